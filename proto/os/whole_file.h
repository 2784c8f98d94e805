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
    int64_t maker; /* the process that may remove the draft; 0 if that has no name */
    bool overwrite;
};

/* Makes an empty draft that only its owner may read. Fails if the target exists and may not be overwritten,
 * or is a database that is in use, or one of the files beside that. */
int whole_file_begin(struct whole_file *file, const char *target, bool overwrite, struct fault *fault);

/* Makes such a draft among the temporary files, with no target: it can only be discarded. */
int whole_file_begin_temporary(struct whole_file *file, struct fault *fault);

/* Leaves the draft to those who have it open, so that not even a kill leaves it behind. Windows allows that
 * only once SQLite has closed it, so it may be called again. */
void whole_file_drop_name(struct whole_file *file);

/* Writes at the draft's end, through `handle`. */
int whole_file_add(struct whole_file *file, slice bytes, struct fault *fault);

/* Starts writing what the draft holds to the disk, so that publishing has little left to wait for. */
void whole_file_flush_ahead(const struct whole_file *file);

/* Either call ends the draft. A forked child that discards it leaves it to its parent. */
int whole_file_publish(struct whole_file *file, struct fault *fault);
void whole_file_discard(struct whole_file *file);

#endif
