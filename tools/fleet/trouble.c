#include "tools/fleet/trouble.h"

#include "proto/base/printable.h"
#include <stdio.h>
#include <stdlib.h>

PRINTF_LIKE(3, 0) static void put(FILE *file, const char *prefix, const char *format, va_list arguments) {
    struct buffer safe = {0};
    fprintf(file, "%s%s\n", prefix, printable_vformat(&safe, format, arguments));
    fflush(file);
    buffer_free(&safe);
}

void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put(stdout, "", format, arguments);
    va_end(arguments);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put(stderr, "gameflow: ", format, arguments);
    va_end(arguments);
}

void quit(enum status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put(stderr, "gameflow: ", format, arguments);
    va_end(arguments);
    _Exit((int)status); /* libnats's threads are still at work, so nothing may be taken down under them */
}

void *must_exist(void *memory) {
    if (!memory) quit(STATUS_USAGE, "Out of memory.");
    return memory;
}

slice must_hold(const struct buffer *buffer) {
    if (buffer->failed) must_exist(NULL);
    return buffer_slice(buffer);
}
