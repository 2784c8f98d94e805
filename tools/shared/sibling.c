#include "tools/shared/sibling.h"

#include "proto/os/path.h"
#include "proto/os/shell.h"
#include <stdio.h>
#include <uv.h>

static bool is_file(const char *path) {
    uv_fs_t look;
    bool found = uv_fs_stat(NULL, &look, path, NULL) == 0 && (look.statbuf.st_mode & S_IFMT) == S_IFREG;
    uv_fs_req_cleanup(&look);
    return found;
}

const char *sibling_find(const char *name, struct sibling *room) {
    char own[4096];
    size_t size = sizeof own;
    if (uv_exepath(own, &size)) return name;
    snprintf(room->path, sizeof room->path, "%.*s%s%s", (int)(path_last_part(own) - own), own, name,
             shell_program_ending);
    return is_file(room->path) ? room->path : name;
}
