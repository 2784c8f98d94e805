#include "server/daemon/reload.h"

#include "server/daemon/log.h"
#include <fcntl.h>
#include <unistd.h>

/* A save is several steps, so the folder must be quiet for a moment; but not for ever. */
#define SETTLE_MS 100
#define LONGEST_UNREST_MS 2000
#define LONGEST_SAVE_MS 10000

static void on_settled(uv_timer_t *timer);

static void on_change(void *context) {
    struct reload *reload = context;
    uint64_t now = uv_now(reload->settle.loop);
    if (!reload->unsettled_since_ms) reload->unsettled_since_ms = now;
    if (now - reload->unsettled_since_ms < LONGEST_UNREST_MS)
        uv_timer_start(&reload->settle, on_settled, SETTLE_MS, 0);
}

static void read_folder(struct reload *reload, struct config_files *files, struct diagnostics *diagnostics) {
    config_read_folder(reload->folder, files, diagnostics,
                       &(struct folder_watcher){folder_watch_add, &reload->watch});
}

/* The start of a file can be valid YAML that lacks most rules. A read lease is refused while a writer has it
 * open. */
static bool has_writer(int folder, const char *name) {
    int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return false;
    bool busy = fcntl(fd, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    close(fd);
    return busy;
}

/* A file that was passed over may be a tag file whose rows are still to come. */
static bool is_being_written(const struct reload *reload, const struct config_files *files) {
    int folder = open(reload->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return false;
    bool busy = false;
    for (size_t i = 0; i < files->items.count && !busy; i++)
        busy = has_writer(folder, ((const struct config_file *)files->items.items[i])->name.ptr);
    for (size_t i = 0; i < files->passed_over.count && !busy; i++)
        busy = has_writer(folder, files->passed_over.items[i]);
    close(folder);
    return busy;
}

static enum apply_status apply(struct reload *reload, struct config_files *files,
                               struct diagnostics *diagnostics) {
    reload->unsettled_since_ms = 0;
    uv_timer_stop(&reload->settle);
    enum apply_status status = service_apply_config(reload->service, files, diagnostics, clock_now());
    if (status) log_line(LOG_ERROR, "The configuration in %s was not applied.", reload->folder);
    if (status == APPLY_NOT_STORED) uv_timer_start(&reload->settle, on_settled, LONGEST_UNREST_MS, 0);
    return status;
}

static void on_settled(uv_timer_t *timer) {
    struct reload *reload = timer->data;
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    read_folder(reload, &files, &diagnostics);
    bool may_wait = uv_now(timer->loop) - reload->unsettled_since_ms < LONGEST_SAVE_MS;
    if (may_wait && is_being_written(reload, &files))
        uv_timer_start(timer, on_settled, SETTLE_MS, 0);
    else
        apply(reload, &files, &diagnostics);
    config_files_free(&files);
    diagnostics_free(&diagnostics);
}

enum apply_status reload_now(struct reload *reload) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    read_folder(reload, &files, &diagnostics);
    enum apply_status status = apply(reload, &files, &diagnostics);
    diagnostics_free(&diagnostics);
    return status;
}

void reload_init(struct reload *reload, uv_loop_t *loop, struct service *service, const char *folder) {
    *reload = (struct reload){.service = service, .folder = folder, .watch.fd = -1};
    if (folder) folder_watch_start(&reload->watch, loop, folder, on_change, reload);
    uv_timer_init(loop, &reload->settle);
    reload->settle.data = reload;
}

void reload_close(struct reload *reload) {
    folder_watch_close(&reload->watch);
    uv_close((uv_handle_t *)&reload->settle, NULL);
}
