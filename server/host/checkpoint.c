#include "server/host/checkpoint.h"

#include "proto/os/disk.h"
#include "proto/os/file.h"

#define LOG_PAGES 12000
#define BYTES_IN_A_PAGE 1048 /* with its header in the log */

void checkpoint_init(struct checkpoint *checkpoint, uv_loop_t *loop, struct store *store) {
    const char *log = store_log_path(store);
    *checkpoint = (struct checkpoint){.store = store, .due_at_pages = LOG_PAGES};
    worker_init(&checkpoint->worker, loop);
    /* Without it the checkpoint's own sync does all the work. */
    if (log) file_open(log, FILE_TO_READ, &checkpoint->log);
}

static void sync_log(void *context) {
    const struct checkpoint *checkpoint = context;
    if (handle_is_open(checkpoint->log)) disk_save_gently(checkpoint->log, checkpoint->sync_bytes);
}

static void on_synced(void *checkpoint) {
    ((struct checkpoint *)checkpoint)->stage = CHECKPOINT_SYNCED;
}

void checkpoint_advance(struct checkpoint *checkpoint) {
    int pages = store_log_pages(checkpoint->store);
    if (checkpoint->stage == CHECKPOINT_SYNCED && !store_is_dirty(checkpoint->store)) {
        /* An outside reader may hold the log. Then it grows, and we try again when it has grown as much
         * again. */
        bool emptied = store_checkpoint(checkpoint->store);
        checkpoint->due_at_pages = emptied ? LOG_PAGES : pages + LOG_PAGES;
        checkpoint->stage = CHECKPOINT_IDLE;
    } else if (checkpoint->stage == CHECKPOINT_IDLE && pages >= checkpoint->due_at_pages) {
        checkpoint->sync_bytes = (int64_t)pages * BYTES_IN_A_PAGE;
        checkpoint->stage = CHECKPOINT_SYNCING;
        worker_start(&checkpoint->worker, sync_log, on_synced, checkpoint);
    }
}

void checkpoint_stop(struct checkpoint *checkpoint) {
    worker_close(&checkpoint->worker);
}

void checkpoint_close(struct checkpoint *checkpoint) {
    handle_close(&checkpoint->log);
}
