#include "proto/os/file.h"

/* macOS keeps its leases for programs that Apple has entitled. */
bool file_has_writer(const char *path) {
    (void)path;
    return false;
}
