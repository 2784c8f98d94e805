#include "tools/cli/paths.h"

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
    uv_stat_t one, other;
    if (look_at(first, &one) || look_at(second, &other)) return false;
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

const char *path_from_root(const char *path) {
    static struct buffer whole;
    if (path_is_absolute(slice_of(path))) return path;
    char folder[PATH_BYTES];
    size_t size = sizeof folder;
    if (uv_cwd(folder, &size)) fail(STATUS_USAGE, "Cannot tell the current folder. Give an absolute path.");
    buffer_clear(&whole);
    buffer_printf(&whole, "%s/%s", folder, path);
    if (whole.failed) must_have(NULL);
    return buffer_text(&whole);
}
