/* A sentence that says what went wrong and what to do about it. */
#ifndef PROTO_BASE_FAULT_H
#define PROTO_BASE_FAULT_H

#include "proto/base/buffer.h"

struct fault {
    char message[1024];
};

/* The message is always valid UTF-8, whatever was quoted in it. */
void fault_format(struct fault *fault, const char *format, ...) PRINTF_LIKE(2, 3);
void fault_vformat(struct fault *fault, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Sets the message and gives -1, for `return FAULT(...)`. */
#define FAULT(fault, ...) (fault_format(fault, __VA_ARGS__), -1)

#endif
