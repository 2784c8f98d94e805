/* Empties SQLite's log without making a writer wait for the disk: a worker thread syncs the log through a
 * handle of its own, and only then does the loop run the checkpoint, between commits. SQLite itself is
 * never used off the loop, as a checkpoint that overlaps a write can corrupt older versions' files. */
#ifndef HOST_CHECKPOINT_H
#define HOST_CHECKPOINT_H

#include "proto/os/handle.h"
#include "server/host/worker.h"
#include "server/service/service.h"

struct checkpoint {
    struct store *store;
    struct worker worker;
    os_handle log;
    int64_t sync_bytes;
    int due_at_pages;
    enum { CHECKPOINT_IDLE, CHECKPOINT_SYNCING, CHECKPOINT_SYNCED } stage;
};

void checkpoint_init(struct checkpoint *checkpoint, uv_loop_t *loop, struct store *store);

/* Call after each turn's commit. */
void checkpoint_advance(struct checkpoint *checkpoint);

void checkpoint_stop(struct checkpoint *checkpoint);

/* Call once the loop has ended. */
void checkpoint_close(struct checkpoint *checkpoint);

#endif
