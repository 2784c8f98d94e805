/* This process: its id and its environment. */
#ifndef PROTO_OS_SELF_H
#define PROTO_OS_SELF_H

#include <stdbool.h>
#include <stdint.h>

/* A forked child has another. */
int64_t self_id(void);

/* Whether the process that had this id has ended. */
bool self_has_outlived(int64_t id);

/* A variable of the environment, in UTF-8. NULL if it is not set, or empty. It lasts until this thread has
 * asked for four more. */
const char *self_variable(const char *name);

#endif
