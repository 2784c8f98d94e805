/* Looks at the files' sizes and times four times a second. The system's own watch holds folders open, so that
 * no one could rename those above them, and it misses what happens behind a junction or to the way there. */
#include "proto/os/folder_watch.h"

#include "proto/os/clock.h"
#include "proto/os/file.h"
#include "proto/os/folder.h"
#include "proto/os/native_windows.h"
#include <stdlib.h>

#define LEAST_PAUSE_US (SECOND_US / 4)
#define LONGEST_PAUSE_US (5 * SECOND_US)
/* In a large folder the pause is so many times as long as a look. */
#define PAUSE_FOR_A_LOOK 100

struct folder_watch {
    struct folder_watch_options options;
    os_handle timer;
    os_error error;
    struct buffer folders; /* their paths, each with its NUL */
    struct buffer locked;  /* the same of the files that another program did not let us read */
    struct buffer seen, now;
};

static bool is_locked(const char *path) {
    os_handle file;
    os_error error = file_open(path, FILE_TO_READ, &file);
    handle_close(&file);
    return os_error_is(error, OS_LOCKED);
}

/* By its own name, as a folder's listing is out of date while an editor holds the file open. */
static void describe_entry(struct folder_watch *watch, const char *path, const char *name, bool is_first_look,
                           struct buffer *out) {
    struct file_status status = {0};
    file_look(path, &status);
    bool is_folder = status.kind == FILE_IS_FOLDER;
    if (!is_folder && !watch->options.file_matters(name)) return;
    buffer_add(out, name, strlen(name) + 1);
    buffer_add(out, &status.identity, sizeof status.identity);
    if (is_folder) return;
    buffer_add(out, &status.size, sizeof status.size);
    buffer_add(out, &status.write_mark, sizeof status.write_mark);
    if (is_first_look && is_locked(path)) buffer_add(&watch->locked, path, strlen(path) + 1);
}

static void describe_folder(struct folder_watch *watch, const char *folder, bool is_first_look,
                            struct buffer *out) {
    struct buffer names = {0}, path = {0};
    os_error error = folder_list(folder, &names);
    buffer_add(out, &error, sizeof error);
    for (size_t at = 0; !error && at < names.len; at += strlen(names.data + at) + 1) {
        if (watch->options.is_hidden(names.data + at)) continue;
        buffer_clear(&path);
        buffer_printf(&path, "%s/%s", folder, names.data + at);
        describe_entry(watch, buffer_text(&path), names.data + at, is_first_look, out);
    }
    buffer_free(&path);
    buffer_free(&names);
}

static void look_again_after(struct folder_watch *watch, int64_t pause_us) {
    if (pause_us < LEAST_PAUSE_US) pause_us = LEAST_PAUSE_US;
    if (pause_us > LONGEST_PAUSE_US) pause_us = LONGEST_PAUSE_US;
    LARGE_INTEGER from_now = {.QuadPart = -10 * pause_us};
    if (!SetWaitableTimer(handle_of(watch->timer), &from_now, 0, NULL, NULL, FALSE))
        watch->error = (os_error)GetLastError();
}

static bool was_unlocked(struct folder_watch *watch) {
    for (size_t at = 0; at < watch->locked.len; at += strlen(watch->locked.data + at) + 1) {
        if (is_locked(watch->locked.data + at)) continue;
        buffer_clear(&watch->locked);
        return true;
    }
    return false;
}

void folder_watch_read(struct folder_watch *watch) {
    int64_t start_us = clock_steady_us();
    struct buffer now = watch->now;
    buffer_clear(&now);
    for (size_t at = 0; at < watch->folders.len; at += strlen(watch->folders.data + at) + 1)
        describe_folder(watch, watch->folders.data + at, false, &now);
    bool has_changed = !slice_equal(buffer_slice(&now), buffer_slice(&watch->seen)) || was_unlocked(watch);
    watch->now = watch->seen;
    watch->seen = now;
    look_again_after(watch, (clock_steady_us() - start_us) * PAUSE_FOR_A_LOOK);
    if (has_changed) watch->options.on_change(watch->options.context);
}

void folder_watch_add(struct folder_watch *watch, const char *path) {
    /* The renewal has added the top one. */
    if (watch->folders.len && strcmp(watch->folders.data, path) == 0) return;
    buffer_add(&watch->folders, path, strlen(path) + 1);
    describe_folder(watch, path, true, &watch->seen);
    if (watch->folders.failed || watch->seen.failed) watch->error = ERROR_NOT_ENOUGH_MEMORY;
}

void folder_watch_renew(struct folder_watch *watch, const char *path) {
    watch->error = 0;
    if (!handle_is_open(watch->timer))
        watch->error = take_handle(CreateWaitableTimerW(NULL, FALSE, NULL), &watch->timer);
    if (!watch->error) look_again_after(watch, LEAST_PAUSE_US);
    buffer_clear(&watch->folders);
    buffer_clear(&watch->locked);
    buffer_clear(&watch->seen);
    folder_watch_add(watch, path);
}

const char *folder_watch_problem(const struct folder_watch *watch) {
    return watch->error ? os_error_text(watch->error) : NULL;
}

os_handle folder_watch_handle(const struct folder_watch *watch) {
    return watch->timer;
}

os_handle folder_watch_open_mounts(void) {
    return (os_handle){0};
}

struct folder_watch *folder_watch_new(const struct folder_watch_options *options) {
    struct folder_watch *watch = calloc(1, sizeof *watch);
    if (watch) watch->options = *options;
    return watch;
}

void folder_watch_free(struct folder_watch *watch) {
    if (!watch) return;
    handle_close(&watch->timer);
    buffer_free(&watch->folders);
    buffer_free(&watch->locked);
    buffer_free(&watch->seen);
    buffer_free(&watch->now);
    free(watch);
}
