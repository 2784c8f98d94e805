#include "server/host/reload.h"

#include "proto/os/folder.h"
#include "server/daemon/log.h"
#include "server/service/core/config_pack.h"
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* A save is several steps, so the folder must be quiet for a moment; but not for ever. */
#define SETTLE_MS 100
#define LONGEST_UNREST_MS 2000
#define LONGEST_SAVE_MS 10000
#define PATROL_MS 1000

struct reading {
    struct config_files files;
    struct diagnostics diagnostics;
};

static void on_settled(uv_timer_t *timer);
static void on_patrol(uv_timer_t *timer);

static void on_change(void *context) {
    struct reload *reload = context;
    uint64_t now = uv_now(reload->settle.loop);
    if (!reload->unsettled_since_ms) reload->unsettled_since_ms = now;
    if (now - reload->unsettled_since_ms < LONGEST_UNREST_MS)
        uv_timer_start(&reload->settle, on_settled, SETTLE_MS, 0);
}

static const char *explain(int watch_error) {
    if (watch_error == ENOSPC) return "out of watches; raise fs.inotify.max_user_watches";
    if (watch_error == EMFILE) return "out of descriptors; raise fs.inotify.max_user_instances or ulimit -n";
    return strerror(watch_error);
}

static void patrol_if_unwatched(struct reload *reload) {
    int error = reload->watch.error;
    bool patrols = uv_is_active((uv_handle_t *)&reload->patrol);
    if (error && !patrols) {
        log_line(LOG_WARNING, "Cannot watch all of %s (%s). Meanwhile it is read once a second.",
                 reload->folder, explain(error));
        uv_timer_start(&reload->patrol, on_patrol, PATROL_MS, PATROL_MS);
    } else if (!error && patrols) {
        log_line(LOG_INFO, "All of %s is watched again.", reload->folder);
        uv_timer_stop(&reload->patrol);
    }
}

static void read_folder(struct reload *reload, struct reading *reading) {
    *reading = (struct reading){0};
    folder_watch_renew(&reload->watch, reload->folder);
    config_read_folder(folder_walk, reload->folder, &reading->files, &reading->diagnostics,
                       &(struct folder_watcher){folder_watch_add, &reload->watch});
    patrol_if_unwatched(reload);
}

static void pack_reading(const struct reading *reading, struct buffer *out) {
    buffer_clear(out);
    config_files_pack(&reading->files, out);
    diagnostics_pack(&reading->diagnostics, out);
}

static void free_reading(struct reading *reading) {
    config_files_free(&reading->files);
    diagnostics_free(&reading->diagnostics);
}

/* For when there may well be no change, and the log should not repeat itself. */
static void look_for_change(struct reload *reload) {
    struct reading reading;
    struct buffer packed = {0};
    read_folder(reload, &reading);
    pack_reading(&reading, &packed);
    if (packed.failed || !slice_equal(buffer_slice(&packed), buffer_slice(&reload->last_read)))
        on_change(reload);
    buffer_free(&packed);
    free_reading(&reading);
}

static void on_patrol(uv_timer_t *timer) {
    look_for_change(timer->data);
}

static void on_mounts_changed(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    look_for_change(poll->data);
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

static enum apply_status apply(struct reload *reload, struct reading *reading) {
    pack_reading(reading, &reload->last_read);
    enum apply_status status =
        service_apply_config(reload->service, &reading->files, &reading->diagnostics, clock_now());
    if (status)
        log_line(LOG_ERROR, "The configuration in %s was not applied.%s", reload->folder,
                 reload->has_applied ? " The old rules stay in force until it can be." : "");
    else if (reload->was_refused)
        log_line(LOG_INFO, "The configuration in %s is in force again.", reload->folder);
    reload->was_refused = status != APPLY_DONE;
    if (status == APPLY_DONE) reload->has_applied = true;
    if (status == APPLY_NOT_STORED) uv_timer_start(&reload->settle, on_settled, LONGEST_UNREST_MS, 0);
    return status;
}

static void on_settled(uv_timer_t *timer) {
    struct reload *reload = timer->data;
    uint64_t since_ms = reload->unsettled_since_ms;
    bool may_wait = since_ms && uv_now(timer->loop) - since_ms < LONGEST_SAVE_MS;
    /* So that a change which the reading itself meets starts the timer, however long the unrest has been. */
    reload->unsettled_since_ms = 0;
    struct reading reading;
    read_folder(reload, &reading);
    if (may_wait && is_being_written(reload, &reading.files)) {
        reload->unsettled_since_ms = since_ms;
        uv_timer_start(timer, on_settled, SETTLE_MS, 0);
    } else {
        apply(reload, &reading);
    }
    free_reading(&reading);
}

enum apply_status reload_now(struct reload *reload) {
    reload->unsettled_since_ms = 0;
    uv_timer_stop(&reload->settle);
    struct reading reading;
    read_folder(reload, &reading);
    enum apply_status status = apply(reload, &reading);
    free_reading(&reading);
    return status;
}

/* The working directory may be replaced too, so we go by its name, with the links in it that $PWD has. NULL
 * if the path must stay as it is, as when we may not pass through the folders above. */
static char *make_absolute(const char *folder) {
    if (!folder[0] || folder[0] == '/') return NULL;
    char *here = get_current_dir_name(), *absolute = NULL;
    if (here && access(here, X_OK) == 0 &&
        asprintf(&absolute, "%s/%s", strcmp(here, "/") == 0 ? "" : here, folder) < 0)
        absolute = NULL;
    free(here);
    return absolute;
}

/* inotify says nothing when a drive is mounted on the path. */
static void watch_mounts(struct reload *reload, uv_loop_t *loop) {
    int fd = open("/proc/self/mounts", O_RDONLY | O_CLOEXEC);
    if (fd < 0) return;
    if (uv_poll_init(loop, &reload->mounts, fd) != 0) {
        close(fd);
        return;
    }
    reload->mounts_fd = fd;
    reload->mounts.data = reload;
    uv_poll_start(&reload->mounts, UV_PRIORITIZED, on_mounts_changed);
}

void reload_init(struct reload *reload, uv_loop_t *loop, struct service *service, const char *folder) {
    *reload = (struct reload){.service = service, .mounts_fd = -1};
    folder_watch_init(&reload->watch, loop, on_change, reload);
    uv_timer_init(loop, &reload->settle);
    uv_timer_init(loop, &reload->patrol);
    reload->settle.data = reload->patrol.data = reload;
    if (!folder) return;
    reload->absolute = make_absolute(folder);
    reload->folder = reload->absolute ? reload->absolute : folder;
    watch_mounts(reload, loop);
}

void reload_close(struct reload *reload) {
    if (reload->mounts_fd >= 0) {
        uv_close((uv_handle_t *)&reload->mounts, NULL);
        close(reload->mounts_fd);
    }
    folder_watch_close(&reload->watch);
    uv_close((uv_handle_t *)&reload->settle, NULL);
    uv_close((uv_handle_t *)&reload->patrol, NULL);
    buffer_free(&reload->last_read);
    free(reload->absolute);
}
