#include "proto/os/console.h"

#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>
#include <wchar.h>

const char console_null_device[] = "/dev/null";

void console_init(void) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* for wcwidth alone */
}

size_t console_columns(uint32_t point) {
    if (point < 0x80) return 1;
    int columns = wcwidth((wchar_t)point);
    return columns < 0 ? 1 : (size_t)columns;
}

bool console_probe_reader(void) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) <= 0) return true;
    raise(SIGPIPE);
    return false;
}
