#include "server/host/checkpoint.h"

#include "proto/os/disk.h"
#include "proto/os/file.h"

#define LOG_PAGES 12000
#define BYTES_IN_A_PAGE 1048 /* with its header in the log */

void checkpoint_init(struct checkpoint *checkpoint, uv_loop_t *loop, struct store *store) {
    const char *log = store_log_path(store);
    *checkpoint = (struct checkpoint){.store = store, .loop = loop, .due_at_pages = LOG_PAGES};
    /* Without it the checkpoint's own sync does all the work. */
    if (log) file_open(log, FILE_TO_READ, &checkpoint->log);
}

static void sync_log(uv_work_t *request) {
    const struct checkpoint *checkpoint = request->data;
    if (handle_is_open(checkpoint->log)) disk_save_gently(checkpoint->log, checkpoint->sync_bytes);
}

static void on_synced(uv_work_t *request, int status) {
    (void)status;
    ((struct checkpoint *)request->data)->stage = CHECKPOINT_SYNCED;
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
        checkpoint->request.data = checkpoint;
        checkpoint->sync_bytes = (int64_t)pages * BYTES_IN_A_PAGE;
        bool started = uv_queue_work(checkpoint->loop, &checkpoint->request, sync_log, on_synced) == 0;
        checkpoint->stage = started ? CHECKPOINT_SYNCING : CHECKPOINT_SYNCED;
    }
}

void checkpoint_close(struct checkpoint *checkpoint) {
    handle_close(&checkpoint->log);
}
