#include "tools/cli/output_file.h"

#include "proto/os/whole_file.h"
#include "tools/cli/cli.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct whole_file file = {.fd = -1};

void output_discard(void) {
    whole_file_discard(&file);
}

static void on_signal(int number) {
    if (file.fd >= 0) unlink(file.draft);
    raise(number);
}

void output_spare_input(const char *target, const char *input) {
    struct stat from, to;
    if (input && stat(input, &from) == 0 && stat(target, &to) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        fail(STATUS_USAGE, "%s is the file that is being read. Choose another name.", target);
}

const char *output_begin(const char *target, bool overwrite) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    static bool guarded;
    struct fault fault;
    if (!guarded) {
        guarded = atexit(output_discard) == 0;
        for (size_t i = 0; i < COUNT_OF(signals); i++)
            sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
    if (whole_file_begin(&file, target, overwrite, &fault)) fail(STATUS_USAGE, "%s", fault.message);
    return file.draft;
}

void output_publish(void) {
    struct fault fault;
    if (whole_file_publish(&file, &fault)) fail(STATUS_USAGE, "%s", fault.message);
}

void output_write(const char *target, slice content, bool overwrite) {
    struct fault fault;
    if (make_parent_folders(target, 0777, &fault)) fail(STATUS_USAGE, "%s", fault.message);
    output_begin(target, overwrite);
    mode_t mask = umask(0);
    umask(mask);
    fchmod(file.fd, 0666 & ~mask);
    for (ssize_t written; content.len; content = slice_from(content, (size_t)written))
        if ((written = write(file.fd, content.ptr, content.len)) <= 0)
            fail(STATUS_USAGE, "Cannot write %s: %s.", target, strerror(errno));
    output_publish();
}
