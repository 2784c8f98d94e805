#include "proto/os/path.h"

#include "proto/os/self.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_is_absolute(slice path) {
    return path.len && path.ptr[0] == '/';
}

void path_add_resolved(struct buffer *out, const char *path) {
    char *real = realpath(path, NULL);
    buffer_add_text(out, real ? real : path);
    free(real);
}

/* The shell's name for the working directory if that still leads there, or else the system's. For free(). */
static char *name_working_directory(void) {
    const char *given = self_variable("PWD");
    struct stat named, here;
    if (!given || given[0] != '/' || stat(given, &named) != 0 || stat(".", &here) != 0)
        return getcwd(NULL, 0);
    return named.st_dev == here.st_dev && named.st_ino == here.st_ino ? strdup(given) : getcwd(NULL, 0);
}

void path_add_anchored(struct buffer *out, const char *path) {
    if (*path && !path_is_absolute(slice_of(path))) {
        char *here = name_working_directory();
        if (here && access(here, X_OK) == 0) buffer_printf(out, "%s/", strcmp(here, "/") == 0 ? "" : here);
        free(here);
    }
    buffer_add_text(out, path);
}

os_error path_add_absolute(struct buffer *out, const char *path) {
    if (!path_is_absolute(slice_of(path))) {
        char here[PATH_MAX];
        if (!getcwd(here, sizeof here)) return errno;
        buffer_printf(out, "%s/", strcmp(here, "/") == 0 ? "" : here);
    }
    buffer_add_text(out, path);
    return 0;
}

const char *path_of_temporary_folder(void) {
    const char *chosen = self_variable("TMPDIR");
    return chosen ? chosen : "/tmp";
}

const char *path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_is_portable(slice path) {
    return !path_is_absolute(path);
}
