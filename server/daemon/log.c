#include "server/daemon/log.h"

#include "proto/base/printable.h"
#include <stdio.h>
#include <time.h>

void log_from_service(enum log_level level, const char *message, void *unused) {
    (void)unused;
    static const char *const labels[] = {"info ", "WARN ", "ERROR"};
    time_t now = time(NULL);
    struct tm local;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%F %T", localtime_r(&now, &local));
    fprintf(stderr, "%s %s %s\n", stamp, labels[level], message);
}

void log_line(enum log_level level, const char *format, ...) {
    struct buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    log_from_service(level, printable_vformat(&safe, format, arguments), NULL);
    va_end(arguments);
    buffer_free(&safe);
}
