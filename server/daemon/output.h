/* The daemon's standard descriptors. Threads of their own write to them, so a reader that has stopped holds
 * up nothing else, and the descriptors' flags, which the parent shares, stay as they are. */
#ifndef DAEMON_OUTPUT_H
#define DAEMON_OUTPUT_H

#include "proto/base/slice.h"

/* Past so many waiting bytes, the older half of the lines is dropped. */
#define OUTPUT_QUEUE_BYTES ((size_t)1024 * 1024)

/* Words the line that stands in for lost ones. It runs on the writing thread. */
typedef void output_describe_loss(uint64_t lines, char *line, size_t size);

/* Call before anything is opened: a standard descriptor that is closed becomes the null device, so that no
 * file or socket takes its number. Returns 0 or a libuv error. */
int output_start(output_describe_loss *describe_loss);

/* Queues a line, with its newline, for standard error. An empty one counts as lost. */
void output_add(slice line);

/* Prints "ready" on standard output, after the lines queued so far unless those are stuck. Returns 0 or a
 * libuv error. */
int output_say_ready(void);

/* Waits until the lines queued so far are written, or for so long. */
void output_drain(unsigned patience_ms);

#endif
