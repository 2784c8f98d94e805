#include "proto/os/console.h"

#include <errno.h>
#include <fcntl.h>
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

/* `open` takes the lowest free number. */
os_error console_fill_closed(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open(console_null_device, O_RDWR) < 0) return errno;
    return 0;
}

size_t console_write(enum console_stream stream, slice text) {
    int fd = stream == CONSOLE_OUTPUT ? STDOUT_FILENO : STDERR_FILENO;
    size_t done = 0;
    while (done < text.len) {
        ssize_t count = write(fd, text.ptr + done, text.len - done);
        if (count > 0)
            done += (size_t)count;
        else if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (count == 0 || errno != EINTR)
            break;
    }
    return done;
}

void console_put(FILE *file, slice text) {
    if (text.len) fwrite(text.ptr, 1, text.len, file);
}

bool console_takes_escapes(enum console_stream stream) {
    return isatty(stream == CONSOLE_OUTPUT ? STDOUT_FILENO : STDERR_FILENO);
}
