/* The daemon's log, on standard error. Logging never waits: lines that are not read in time are dropped, and
 * a line in their place counts them. */
#ifndef DAEMON_LOG_H
#define DAEMON_LOG_H

#include "server/service/service.h"

/* Call first, as output_start says. Returns 0 or a libuv error. */
int log_start(void);

void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* For host_options.log. */
void log_from_service(enum log_level level, const char *message, void *unused);

#endif
