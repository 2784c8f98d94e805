/* A file that appears whole or not at all: written beside its target, synced, then moved into place. */
#ifndef PROTO_OS_WHOLE_FILE_H
#define PROTO_OS_WHOLE_FILE_H

#include "proto/base/fault.h"

struct whole_file {
    char target[4096];
    char draft[4112]; /* write here, by name or through `fd` */
    int fd;
    bool overwrite;
};

/* Makes an empty draft that only its owner may read. Fails if the target exists and may not be overwritten,
 * or is a database that is in use. */
int whole_file_begin(struct whole_file *file, const char *target, bool overwrite, struct fault *fault);

/* Starts writing what the draft holds to the disk, so that publishing has little left to wait for. */
void whole_file_flush_ahead(const struct whole_file *file);

/* Either call ends the draft. */
int whole_file_publish(struct whole_file *file, struct fault *fault);
void whole_file_discard(struct whole_file *file);

/* Makes a rename in the path's folder survive power loss. */
void sync_folder_of(const char *path);

/* Makes the folders above a path, with the given mode. */
int make_parent_folders(const char *path, unsigned mode, struct fault *fault);

#endif
