/* The daemon's log, on standard error. */
#ifndef DAEMON_LOG_H
#define DAEMON_LOG_H

#include "server/service/service.h"

void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* For service_options.log. */
void log_from_service(enum log_level level, const char *message, void *unused);

#endif
