#include "server/host/reload.h"

#include "proto/os/file.h"
#include "proto/os/folder.h"
#include "proto/os/folder_watch.h"
#include "server/host/readiness.h"
#include "server/service/core/config_pack.h"
#include <stdlib.h>

/* A save is several steps, so the folder must be quiet for a moment; but not for ever. */
#define SETTLE_MS 100
#define LONGEST_UNREST_MS 2000
#define LONGEST_SAVE_MS 10000
#define PATROL_MS 1000

struct reload {
    struct service *service;
    const struct logger *logger;
    const struct config_files *beside;
    struct folder_watch *watch;
    struct readiness changes, mounts;
    bool hears_changes;
    os_handle mounts_handle;
    uv_timer_t settle;
    uv_timer_t patrol;           /* runs only while the folder cannot be watched */
    uint64_t unsettled_since_ms; /* 0 if no change is waiting */
    struct buffer last_read;     /* a summary of what was last applied or refused */
    bool has_applied, was_refused;
    char folder[];
};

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

static void on_watch_ready(void *watch) {
    folder_watch_read(watch);
}

/* Returns why a change may go untold, or NULL. */
static const char *listen_to_watch(struct reload *reload) {
    os_handle handle = folder_watch_handle(reload->watch);
    if (!reload->hears_changes && handle_is_open(handle)) {
        int error = readiness_start(&reload->changes, reload->settle.loop, handle, READY_FOR_INPUT,
                                    on_watch_ready, reload->watch);
        if (error) return uv_strerror(error);
        reload->hears_changes = true;
    }
    return folder_watch_problem(reload->watch);
}

static void patrol_if_unwatched(struct reload *reload, const char *problem) {
    bool patrols = uv_is_active((uv_handle_t *)&reload->patrol);
    if (problem && !patrols) {
        logger_write(reload->logger, LOG_WARNING,
                     "Cannot watch all of %s (%s). Meanwhile it is read once a second.", reload->folder,
                     problem);
        uv_timer_start(&reload->patrol, on_patrol, PATROL_MS, PATROL_MS);
    } else if (!problem && patrols) {
        logger_write(reload->logger, LOG_INFO, "All of %s is watched again.", reload->folder);
        uv_timer_stop(&reload->patrol);
    }
}

static void watch_folder(const char *path, void *watch) {
    folder_watch_add(watch, path);
}

static void read_folder(struct reload *reload, struct reading *reading) {
    *reading = (struct reading){0};
    folder_watch_renew(reload->watch, reload->folder);
    config_read_folder(folder_walk, reload->folder, &reading->files, &reading->diagnostics,
                       &(struct folder_watcher){watch_folder, reload->watch});
    if (reload->beside) config_files_add_all(&reading->files, reload->beside, &reading->diagnostics);
    patrol_if_unwatched(reload, listen_to_watch(reload));
}

/* Tells one version of a file from the next, so that no second copy of its text need be kept. */
static uint64_t digest_of(slice text) {
    uint64_t digest = text.len;
    for (size_t at = 0; at < text.len; at += sizeof digest) {
        uint64_t word = 0;
        if (text.len - at >= sizeof word)
            memcpy(&word, text.ptr + at, sizeof word);
        else
            memcpy(&word, text.ptr + at, text.len - at);
        digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        digest ^= digest >> 32;
    }
    return digest;
}

static void pack_reading(const struct reading *reading, struct buffer *out) {
    buffer_clear(out);
    for (size_t i = 0; i < reading->files.items.count; i++) {
        const struct config_file *file = reading->files.items.items[i];
        uint64_t digest = digest_of(file->text);
        buffer_add(out, file->name.ptr, file->name.len + 1);
        buffer_add(out, &digest, sizeof digest);
    }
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

static void on_mounts_changed(void *reload) {
    look_for_change(reload);
}

static bool has_writer(const struct reload *reload, const char *name) {
    struct buffer path = {0};
    buffer_printf(&path, "%s/%s", reload->folder, name);
    bool busy = file_has_writer(buffer_text(&path));
    buffer_free(&path);
    return busy;
}

/* The start of a file can be valid YAML that lacks most rules, and a file that was passed over may be a tag
 * file whose rows are still to come. */
static bool is_being_written(const struct reload *reload, const struct config_files *files) {
    for (size_t i = 0; i < files->items.count; i++)
        if (has_writer(reload, ((const struct config_file *)files->items.items[i])->name.ptr)) return true;
    for (size_t i = 0; i < files->passed_over.count; i++)
        if (has_writer(reload, files->passed_over.items[i])) return true;
    return false;
}

static enum apply_status apply(struct reload *reload, struct reading *reading) {
    pack_reading(reading, &reload->last_read);
    enum apply_status status =
        service_apply_config(reload->service, &reading->files, &reading->diagnostics, clock_now());
    if (status != APPLY_DONE && reload->has_applied)
        logger_write(reload->logger, LOG_ERROR,
                     "The configuration in %s was not applied. The old rules stay in force until it can be.",
                     reload->folder);
    else if (status == APPLY_DONE && reload->was_refused)
        logger_write(reload->logger, LOG_INFO, "The configuration in %s is in force again.", reload->folder);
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

static void watch_mounts(struct reload *reload, uv_loop_t *loop) {
    reload->mounts_handle = folder_watch_open_mounts();
    if (handle_is_open(reload->mounts_handle))
        readiness_start(&reload->mounts, loop, reload->mounts_handle, READY_FOR_URGENT_INPUT,
                        on_mounts_changed, reload);
}

struct reload *reload_new(uv_loop_t *loop, struct service *service, const char *folder,
                          const struct config_files *beside, const struct logger *logger) {
    struct reload *reload = calloc(1, sizeof *reload + strlen(folder) + 1);
    if (!reload) return NULL;
    reload->watch = folder_watch_new(
        &(struct folder_watch_options){config_name_is_hidden, config_name_matters, on_change, reload});
    if (!reload->watch) {
        free(reload);
        return NULL;
    }
    reload->service = service;
    reload->beside = beside;
    reload->logger = logger;
    memcpy(reload->folder, folder, strlen(folder) + 1);
    uv_timer_init(loop, &reload->settle);
    uv_timer_init(loop, &reload->patrol);
    reload->settle.data = reload;
    reload->patrol.data = reload;
    watch_mounts(reload, loop);
    return reload;
}

void reload_stop(struct reload *reload) {
    readiness_stop(&reload->mounts);
    readiness_stop(&reload->changes);
    uv_close((uv_handle_t *)&reload->settle, NULL);
    uv_close((uv_handle_t *)&reload->patrol, NULL);
}

void reload_free(struct reload *reload) {
    handle_close(&reload->mounts_handle);
    folder_watch_free(reload->watch);
    buffer_free(&reload->last_read);
    free(reload);
}
