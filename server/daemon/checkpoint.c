#include "server/daemon/checkpoint.h"

#include <fcntl.h>
#include <unistd.h>

#define LOG_PAGES 12000

void checkpoint_init(struct checkpoint *checkpoint, uv_loop_t *loop, struct store *store) {
    const char *log = store_log_path(store);
    *checkpoint = (struct checkpoint){.store = store,
                                      .loop = loop,
                                      .log_fd = log ? open(log, O_RDONLY | O_CLOEXEC) : -1,
                                      .due_at_pages = LOG_PAGES};
}

static void on_synced(uv_fs_t *request) {
    ((struct checkpoint *)request->data)->stage = CHECKPOINT_SYNCED;
    uv_fs_req_cleanup(request);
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
        bool started =
            uv_fs_fdatasync(checkpoint->loop, &checkpoint->request, checkpoint->log_fd, on_synced) == 0;
        checkpoint->stage = started ? CHECKPOINT_SYNCING : CHECKPOINT_SYNCED;
    }
}

void checkpoint_close(struct checkpoint *checkpoint) {
    if (checkpoint->log_fd >= 0) close(checkpoint->log_fd);
}
