/* A file that appears whole or not at all: written beside its target, synced, then moved into place. */
#ifndef PROTO_OS_WHOLE_FILE_H
#define PROTO_OS_WHOLE_FILE_H

#include "proto/base/fault.h"
#include "proto/os/handle.h"

/* Zero-initialised, it has no draft. */
struct whole_file {
    char target[4096];
    char draft[4112]; /* write here, by name or through `handle` */
    os_handle handle;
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

#endif
