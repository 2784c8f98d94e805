#include "server/daemon/log.h"

#include "proto/base/printable.h"
#include "proto/os/calendar.h"
#include "server/daemon/output.h"
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

struct heading {
    char text[48];
};

static struct heading heading_now(enum log_level level) {
    static const char *const labels[] = {"info ", "WARN ", "ERROR"};
    struct tm local = {0};
    long offset;
    calendar_split_local(clock_wall_us() / SECOND_US, &local, &offset);
    struct heading heading;
    size_t len = strftime(heading.text, sizeof heading.text, "%Y-%m-%d %H:%M:%S", &local);
    snprintf(heading.text + len, sizeof heading.text - len, " %s", labels[level]);
    return heading;
}

static void describe_loss(uint64_t lines, char *line, size_t size) {
    snprintf(line, size, "%s Log lines dropped here, as standard error did not take them: %" PRIu64 ".\n",
             heading_now(LOG_WARNING).text, lines);
}

int log_start(void) {
    return output_start(describe_loss);
}

void log_from_service(enum log_level level, const char *message, void *unused) {
    (void)unused;
    struct buffer line = {0};
    buffer_printf(&line, "%s %s\n", heading_now(level).text, message);
    output_add(line.failed ? NO_SLICE : buffer_slice(&line));
    buffer_free(&line);
}

void log_line(enum log_level level, const char *format, ...) {
    struct buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    log_from_service(level, printable_vformat(&safe, format, arguments), NULL);
    va_end(arguments);
    buffer_free(&safe);
}
