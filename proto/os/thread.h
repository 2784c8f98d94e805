/* A thread that works in another program's background. None of the program's signals is handled on it, and
 * where the system can tell, waking it does not take the core from the thread that woke it. */
#ifndef PROTO_OS_THREAD_H
#define PROTO_OS_THREAD_H

#include "proto/os/error.h"

struct thread;

/* The name is for debuggers and profilers: static, and of at most 15 bytes. On failure it gives NULL. */
os_error thread_start(const char *name, void (*run)(void *context), void *context, struct thread **thread);

/* Waits for its end, and frees it. */
void thread_join(struct thread *thread);

#endif
