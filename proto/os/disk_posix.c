#include "proto/os/disk.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/file.h"
#include "proto/os/path.h"
#include <limits.h>
#include <stdio.h>
#include <sys/statvfs.h>

/* Not through dirname, whose answer all of a process's threads share on macOS. */
void disk_save_folder_of(const char *path) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s.", (int)(path_last_part(path) - path), path);
    os_handle folder;
    if (file_open(name, FILE_TO_READ, &folder) == 0) disk_save(folder);
    handle_close(&folder);
}

int64_t disk_free_bytes(os_handle file) {
    struct statvfs disk;
    if (fstatvfs(descriptor_of(file), &disk) != 0 || !disk.f_blocks) return INT64_MAX;
    return (int64_t)(disk.f_bavail * disk.f_frsize);
}
