#include "server/daemon/reload.h"

#include "server/daemon/log.h"
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

/* A save is several steps, so the folder must be quiet for a moment; but not for ever. */
#define SETTLE_MS 100
#define LONGEST_UNREST_MS 2000
#define LONGEST_SAVE_MS 10000

struct watch {
    uv_fs_event_t handle;
    struct reload *reload;
    struct chain link;
    char only[]; /* in the folder's parent, the one name that matters; else empty */
};

static void on_settled(uv_timer_t *timer);

static bool matters(const struct watch *watch, slice name, int events) {
    if (*watch->only || !name.len) return !name.len || slice_is(name, watch->only);
    /* Editors' swap files start with one dot. Kubernetes swaps a whole folder through "..data". */
    if (name.ptr[0] == '.' && name.ptr[1] != '.') return false;
    return config_file_format(name) || (events & UV_RENAME);
}

static void on_change(uv_fs_event_t *handle, const char *name, int events, int status) {
    struct watch *watch = handle->data;
    struct reload *reload = watch->reload;
    if (status == 0 && !matters(watch, slice_of(name), events)) return;
    uint64_t now = uv_now(handle->loop);
    if (!reload->unsettled_since_ms) reload->unsettled_since_ms = now;
    if (now - reload->unsettled_since_ms < LONGEST_UNREST_MS)
        uv_timer_start(&reload->settle, on_settled, SETTLE_MS, 0);
}

static void add_watch(struct reload *reload, const char *path, const char *only) {
    struct watch *watch = calloc(1, sizeof *watch + strlen(only) + 1);
    int error = UV_ENOMEM;
    if (watch) {
        memcpy(watch->only, only, strlen(only) + 1);
        watch->reload = reload;
        uv_fs_event_init(reload->settle.loop, &watch->handle);
        watch->handle.data = watch;
        chain_add(&reload->watches, &watch->link);
        error = uv_fs_event_start(&watch->handle, on_change, path, 0);
    }
    if (error && !*only)
        log_line(LOG_WARNING, "Cannot watch %s (%s). After a save there, send SIGHUP.", path,
                 uv_strerror(error));
}

static void watch_folder(const char *path, void *reload) {
    add_watch(reload, path, "");
}

/* So that the folder itself may be removed and made again, as a change of branch does. */
static void watch_parent(struct reload *reload) {
    char *parent = strdup(reload->folder), *name = strdup(reload->folder);
    if (parent && name) add_watch(reload, dirname(parent), basename(name));
    free(parent);
    free(name);
}

static void on_watch_closed(uv_handle_t *handle) {
    free(handle->data);
}

static void close_watches(struct reload *reload, size_t count) {
    for (; count; count--)
        uv_close((uv_handle_t *)&CHAIN_ITEM(chain_take(&reload->watches), struct watch, link)->handle,
                 on_watch_closed);
}

static void read_folder(struct reload *reload, struct config_files *files, struct diagnostics *diagnostics) {
    size_t old = chain_count(&reload->watches);
    watch_parent(reload);
    config_read_folder(reload->folder, files, diagnostics, &(struct folder_watcher){watch_folder, reload});
    close_watches(reload, old); /* only now, so that no save falls between the old and the new */
}

/* The start of a file can be valid YAML that lacks most rules. A read lease is refused while a writer has it
 * open. */
static bool is_being_written(const struct reload *reload, const struct config_files *files) {
    int folder = open(reload->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool busy = false;
    for (size_t i = 0; folder >= 0 && i < files->items.count && !busy; i++) {
        int fd = openat(folder, ((const struct config_file *)files->items.items[i])->name.ptr,
                        O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0) continue;
        busy = fcntl(fd, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
        close(fd);
    }
    if (folder >= 0) close(folder);
    return busy;
}

static enum apply_status apply(struct reload *reload, struct config_files *files,
                               struct diagnostics *diagnostics) {
    reload->unsettled_since_ms = 0;
    uv_timer_stop(&reload->settle);
    enum apply_status status = service_apply_config(reload->service, files, diagnostics, clock_now());
    if (status)
        log_line(LOG_ERROR, "The configuration in %s was not applied, and the rules stay as they were.",
                 reload->folder);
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
    *reload = (struct reload){.service = service, .folder = folder};
    chain_init(&reload->watches);
    uv_timer_init(loop, &reload->settle);
    reload->settle.data = reload;
}

void reload_close(struct reload *reload) {
    close_watches(reload, chain_count(&reload->watches));
    uv_close((uv_handle_t *)&reload->settle, NULL);
}
