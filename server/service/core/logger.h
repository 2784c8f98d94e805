/* The way to the host's log. */
#ifndef SERVICE_LOGGER_H
#define SERVICE_LOGGER_H

#include "proto/base/buffer.h"

enum log_level { LOG_INFO, LOG_WARNING, LOG_ERROR };

struct logger {
    void (*write)(enum log_level level, const char *message, void *context); /* may be NULL */
    void *context;
};

/* Makes the message safe to print. */
void logger_write(const struct logger *logger, enum log_level level, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
