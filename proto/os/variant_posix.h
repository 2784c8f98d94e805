/* The small things that Linux and macOS spell differently, for this folder's POSIX files alone. */
#ifndef PROTO_OS_VARIANT_POSIX_H
#define PROTO_OS_VARIANT_POSIX_H

#include <signal.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <time.h>

/* It never jumps, and counts time spent suspended. */
extern const clockid_t variant_steady_clock;

struct timespec variant_write_time(const struct stat *status);

/* As rename, but gives EEXIST if the new name is taken, and ENOTSUP on a disk that cannot tell. */
int variant_rename_to_new(const char *from, const char *to);

/* Names the calling thread, and keeps it from taking the core of a thread that wakes it, if the system can.
 */
void variant_enter_background(const char *name);

/* Whether the terminal sent it, to the whole group of processes. Safe in a signal's handler. */
bool variant_is_from_terminal(const siginfo_t *info);

#endif
