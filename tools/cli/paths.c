#include "tools/cli/paths.h"

#include "proto/os/file.h"
#include "proto/os/path.h"
#include "tools/cli/cli.h"
#include <uv.h>

static int look_at(const char *path, uv_stat_t *status) {
    uv_fs_t request;
    int error = uv_fs_stat(NULL, &request, path, NULL);
    if (!error) *status = request.statbuf;
    uv_fs_req_cleanup(&request);
    return error;
}

int path_kind(const char *path) {
    uv_stat_t status;
    int error = look_at(path, &status);
    if (error) return error;
    switch (status.st_mode & S_IFMT) {
    case S_IFREG: return PATH_FILE;
    case S_IFDIR: return PATH_FOLDER;
    default: return PATH_OTHER;
    }
}

bool path_exists(const char *path) {
    return path_kind(path) >= 0;
}

bool paths_are_one_file(const char *first, const char *second) {
    struct file_status one, other;
    if (file_look(first, &one) || file_look(second, &other)) return false;
    return file_identity_equal(one.identity, other.identity);
}

void path_add_joined(struct buffer *out, const char *folder, slice name) {
    bool backslash_separates = !*path_last_part("\\");
    char separator = backslash_separates && strchr(folder, '\\') ? '\\' : '/';
    buffer_add_text(out, folder);
    if (*path_last_part(folder)) buffer_add_char(out, separator);
    for (size_t i = 0; i < name.len; i++) {
        if (name.ptr[i] == '/')
            buffer_add_char(out, separator);
        else
            buffer_add_char(out, name.ptr[i]);
    }
}

const char *path_from_root(const char *path) {
    static struct buffer whole;
    buffer_clear(&whole);
    if (path_add_absolute(&whole, path))
        fail(STATUS_USAGE, "Cannot tell the current folder. Give an absolute path.");
    if (whole.failed) must_have(NULL);
    return buffer_text(&whole);
}
