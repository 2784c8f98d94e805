/* What tests need of the system, and proto/os lacks. Paths are UTF-8. Nothing here uses cmocka, so the
 * programs that tests start may call it too. */
#ifndef TESTS_SYSTEM_H
#define TESTS_SYSTEM_H

#include "proto/base/buffer.h"
#include <stdio.h>

/* Whether tests that need a shell, a fork or /proc can run. */
extern const bool system_is_posix;

/* Makes a new, empty folder, and adds its path. On Windows the name has a space and an accent. */
bool system_make_scratch(struct buffer *path);
bool system_enter(const char *folder);
/* A folder with all that is in it, or a file. It follows no link. */
bool system_remove_tree(const char *path);
/* As fopen. */
FILE *system_open(const char *path, const char *mode);

/* Memory that is shared through a file, which it makes if need be. It aborts on failure. */
void *system_map(const char *path, size_t size);
void system_unmap(void *memory, size_t size);

/* In this process's environment. NULL removes it. */
void system_set_variable(const char *name, const char *value);
/* Leads the default database, and the default address where that is a file, into this folder. */
void system_confine_defaults(const char *folder);

int system_count_threads(void);

/* Ends this process as kill -9 would. */
_Noreturn void system_die(void);

#endif
