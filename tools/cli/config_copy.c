#include "tools/cli/config_copy.h"

#include "proto/os/folder.h"
#include "proto/os/path.h"
#include "tools/cli/cli.h"
#include <stdio.h>
#include <stdlib.h>

#define LOOK_MS 40

static os_error write_new(const char *path, slice content) {
    os_handle file;
    file_remove(path);
    os_error error = file_open(path, FILE_TO_MAKE, &file);
    if (!error) error = file_write(file, content);
    handle_close(&file);
    return error;
}

/* The daemon sees only whole copies, since it passes over a name that starts with a dot. */
static os_error copy_now(struct config_copy *copy) {
    char draft[PATH_BYTES + 8];
    snprintf(draft, sizeof draft, "%.*s.next", (int)(path_last_part(copy->target) - copy->target),
             copy->target);
    /* One byte too many is enough for it to be refused. */
    char *bytes = must_have(malloc(LIMIT_CONFIG_BYTES + 1));
    slice content = {bytes, 0};
    os_handle file;
    os_error error = file_open(copy->source, FILE_TO_READ, &file);
    if (!error) error = file_read(file, bytes, LIMIT_CONFIG_BYTES + 1, &content.len);
    handle_close(&file);
    if (!error) error = write_new(draft, content);
    free(bytes);
    if (!error) error = file_move(draft, copy->target);
    if (!error) copy->copied = copy->seen;
    return error;
}

bool config_copy_make(struct config_copy *copy, const char *source, const char *folder) {
    struct fault fault;
    *copy = (struct config_copy){.source = source};
    snprintf(copy->target, sizeof copy->target, "%s/%s", folder, path_last_part(source));
    if (folder_make_parents(copy->target, FOLDER_FOR_OWNER, &fault)) {
        notice("%s", fault.message);
        return false;
    }
    os_error error = file_look(source, &copy->seen);
    if (!error) error = copy_now(copy);
    if (error) notice("Cannot copy %s to %s: %s.", source, folder, os_error_text(error));
    return !error;
}

static bool is_same_save(const struct file_status *a, const struct file_status *b) {
    return file_identity_equal(a->identity, b->identity) && a->size == b->size &&
           a->write_mark == b->write_mark;
}

/* A save is taken once it has stood still between two looks. A copy that fails is tried again at the next. */
static void look(uv_timer_t *timer) {
    struct config_copy *copy = timer->data;
    struct file_status before = copy->seen;
    if (file_look(copy->source, &copy->seen) || copy->seen.kind != FILE_IS_REGULAR) return;
    if (is_same_save(&copy->seen, &copy->copied) || !is_same_save(&copy->seen, &before)) return;
    if (!file_has_writer(copy->source)) copy_now(copy);
}

void config_copy_follow(struct config_copy *copy, uv_loop_t *loop) {
    if (!copy->source) return;
    uv_timer_init(loop, &copy->timer);
    copy->timer.data = copy;
    uv_timer_start(&copy->timer, look, LOOK_MS, LOOK_MS);
    uv_unref((uv_handle_t *)&copy->timer);
}
