#include "proto/os/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int refuse_existing(const char *target, struct fault *fault) {
    return FAULT(fault, "%s already exists. Choose another name, or overwrite it with --force.", target);
}

static int cannot_write(const char *target, struct fault *fault) {
    return FAULT(fault, "Cannot write %s: %s.", target, strerror(errno));
}

int whole_file_begin(struct whole_file *file, const char *target, bool overwrite, struct fault *fault) {
    struct stat status;
    *file = (struct whole_file){.fd = -1, .overwrite = overwrite};
    if (strlen(target) >= sizeof file->target)
        return FAULT(fault, "The path is longer than the limit of 4095 bytes.");
    snprintf(file->target, sizeof file->target, "%s", target);
    if (lstat(target, &status) == 0) {
        if (!overwrite) return refuse_existing(target, fault);
        if (!S_ISREG(status.st_mode))
            return FAULT(fault, "%s is not a regular file. Choose another name.", target);
    }
    snprintf(file->draft, sizeof file->draft, "%s-wal", target);
    if (lstat(file->draft, &status) == 0)
        return FAULT(fault, "%s is a database in use, or its log %s was left behind. Choose another name.",
                     target, file->draft);
    snprintf(file->draft, sizeof file->draft, "%s.part-XXXXXX", target);
    file->fd = mkostemp(file->draft, O_CLOEXEC);
    return file->fd < 0 ? cannot_write(target, fault) : 0;
}

void whole_file_flush_ahead(const struct whole_file *file) {
    sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static int move_into_place(const struct whole_file *file) {
    if (file->overwrite) return rename(file->draft, file->target);
    if (renameat2(AT_FDCWD, file->draft, AT_FDCWD, file->target, RENAME_NOREPLACE) == 0) return 0;
    return errno == EINVAL || errno == ENOSYS ? link(file->draft, file->target) : -1;
}

void sync_folder_of(const char *path) {
    char copy[4160];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

int whole_file_publish(struct whole_file *file, struct fault *fault) {
    int status = 0;
    if (fsync(file->fd) != 0 || move_into_place(file) != 0)
        status = errno == EEXIST ? refuse_existing(file->target, fault) : cannot_write(file->target, fault);
    whole_file_discard(file);
    if (!status) sync_folder_of(file->target);
    return status;
}

void whole_file_discard(struct whole_file *file) {
    if (file->fd < 0) return;
    unlink(file->draft);
    close(file->fd);
    file->fd = -1;
}

int make_parent_folders(const char *path, unsigned mode, struct fault *fault) {
    struct buffer folder = {0};
    int status = 0;
    for (const char *at = path; *at && !status; at++) {
        if (*at == '/' && folder.len && mkdir(buffer_text(&folder), mode) != 0 && errno != EEXIST)
            status = FAULT(fault, "Cannot make the folder %s: %s.", buffer_text(&folder), strerror(errno));
        buffer_add_char(&folder, *at);
    }
    buffer_free(&folder);
    return status;
}
