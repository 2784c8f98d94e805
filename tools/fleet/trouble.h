/* What went wrong, and how the program says so. Whatever is printed here has its control characters spelled
 * out. */
#ifndef FLEET_TROUBLE_H
#define FLEET_TROUBLE_H

#include "proto/base/fault.h"
#include "tools/shared/exit_status.h"
#include <stdnoreturn.h>

/* One that may pass, as a server that is away. */
struct trouble {
    enum status status; /* to exit with if it lasts */
    struct fault fault;
};

/* Sets it and gives -1. */
#define TROUBLE(trouble, its_status, ...)                                                                    \
    ((trouble)->status = (its_status), FAULT(&(trouble)->fault, __VA_ARGS__))

/* A line on standard output, and one on standard error. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
void warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* For a trouble that will not pass. Neither the stream nor a folder is harmed by an exit at any moment. */
noreturn void quit(enum status status, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each quits if memory ran out. */
void *must_exist(void *memory);
slice must_hold(const struct buffer *buffer);

#endif
