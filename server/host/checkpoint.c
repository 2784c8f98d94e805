#include "server/host/checkpoint.h"

#include <fcntl.h>
#include <unistd.h>

#define LOG_PAGES 12000
#define BYTES_IN_A_PAGE 1048 /* with its header in the log */
#define PIECE_BYTES ((off_t)256 * 1024)

void checkpoint_init(struct checkpoint *checkpoint, uv_loop_t *loop, struct store *store) {
    const char *log = store_log_path(store);
    *checkpoint = (struct checkpoint){.store = store,
                                      .loop = loop,
                                      .log_fd = log ? open(log, O_RDONLY | O_CLOEXEC) : -1,
                                      .due_at_pages = LOG_PAGES};
}

/* In pieces, as the system's work for each takes a core that the loop or its client may need. Failures are
 * left for the checkpoint's own sync to meet. */
static void sync_log(uv_work_t *request) {
    const struct checkpoint *checkpoint = request->data;
    for (off_t at = 0; at < checkpoint->sync_bytes; at += PIECE_BYTES)
        sync_file_range(checkpoint->log_fd, at, PIECE_BYTES,
                        SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
    fdatasync(checkpoint->log_fd);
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
        checkpoint->due_at_pages = LOG_PAGES + (store_checkpoint(checkpoint->store) ? 0 : pages);
        checkpoint->stage = CHECKPOINT_IDLE;
    } else if (checkpoint->stage == CHECKPOINT_IDLE && pages >= checkpoint->due_at_pages) {
        checkpoint->request.data = checkpoint;
        checkpoint->sync_bytes = (off_t)pages * BYTES_IN_A_PAGE;
        bool started = uv_queue_work(checkpoint->loop, &checkpoint->request, sync_log, on_synced) == 0;
        checkpoint->stage = started ? CHECKPOINT_SYNCING : CHECKPOINT_SYNCED;
    }
}

void checkpoint_close(struct checkpoint *checkpoint) {
    if (checkpoint->log_fd >= 0) close(checkpoint->log_fd);
}
