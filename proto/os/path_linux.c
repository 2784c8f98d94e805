#include "proto/os/path.h"

#include <stdlib.h>
#include <unistd.h>

bool path_is_absolute(slice path) {
    return path.len && path.ptr[0] == '/';
}

void path_add_resolved(struct buffer *out, const char *path) {
    char *real = realpath(path, NULL);
    buffer_add_text(out, real ? real : path);
    free(real);
}

void path_add_anchored(struct buffer *out, const char *path) {
    if (*path && !path_is_absolute(slice_of(path))) {
        char *here = get_current_dir_name();
        if (here && access(here, X_OK) == 0) buffer_printf(out, "%s/", strcmp(here, "/") == 0 ? "" : here);
        free(here);
    }
    buffer_add_text(out, path);
}

const char *path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
