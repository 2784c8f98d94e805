/* The disk under a file: its room, and getting writes on to it. */
#ifndef PROTO_OS_DISK_H
#define PROTO_OS_DISK_H

#include "proto/os/error.h"
#include "proto/os/handle.h"

/* Waits until the file would survive power loss. */
os_error disk_save(os_handle file);

/* Starts on that, so that saving has little left to wait for. */
void disk_start_saving(os_handle file);

/* Saves the content of a file of about `size` bytes that another handle writes, a piece at a time, as the
 * system's work for each takes a core. Failures are left for the writer's own sync to meet. */
void disk_save_gently(os_handle file, int64_t size);

/* Makes a move into the path's folder survive power loss. */
void disk_save_folder_of(const char *path);

/* Sets room aside past the file's end, which stays where it is. Some disks cannot. */
os_error disk_reserve(os_handle file, int64_t end, int64_t more);

/* INT64_MAX if the disk does not say. */
int64_t disk_free_bytes(os_handle file);

#endif
