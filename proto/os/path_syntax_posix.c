#include "proto/os/path_syntax.h"

#include <string.h>

bool path_starts_at_root(const char *path) {
    return *path == '/';
}

const char *path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
