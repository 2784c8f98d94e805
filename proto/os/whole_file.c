#include "proto/os/whole_file.h"

#include "proto/os/disk.h"
#include "proto/os/file.h"
#include "proto/os/path.h"
#include "proto/os/self.h"
#include "proto/os/shield.h"
#include <stdio.h>

static int refuse_existing(const char *target, struct fault *fault) {
    return FAULT(
        fault,
        "%s already exists. Choose another name, or overwrite it with --force (in a call, 'overwrite').",
        target);
}

static int cannot_write(const char *target, os_error error, struct fault *fault) {
    return FAULT(fault, "Cannot write %s: %s.", target, os_error_text(error));
}

/* A database that is open for writing has a log beside it, and may have any of these endings there. */
static int spare_database(const char *target, struct fault *fault) {
    static const char *const endings[] = {"", "-wal", "-shm", ".lock"};
    size_t len = strlen(target);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        size_t ending = strlen(endings[i]);
        if (len < ending || strcmp(target + len - ending, endings[i]) != 0) continue;
        char log[4112];
        struct file_status status;
        snprintf(log, sizeof log, "%.*s-wal", (int)(len - ending), target);
        if (file_look_at_name(log, &status) == 0)
            return FAULT(fault,
                         "%s is %sa database in use, or its log %s was left behind. Choose another name.",
                         target, ending ? "part of " : "", log);
    }
    return 0;
}

static int make_draft(struct whole_file *file, struct fault *fault) {
    snprintf(file->draft, sizeof file->draft, "%s.part-XXXXXX", file->target);
    file->maker = self_id();
    os_error error = file_make_unique(file->draft, &file->handle);
    return error ? cannot_write(file->target, error, fault) : 0;
}

int whole_file_begin(struct whole_file *file, const char *target, bool overwrite, struct fault *fault) {
    struct file_status status;
    *file = (struct whole_file){.overwrite = overwrite};
    if (strlen(target) >= sizeof file->target)
        return FAULT(fault, "The path is longer than the limit of 4095 bytes.");
    snprintf(file->target, sizeof file->target, "%s", target);
    if (file_look_at_name(target, &status) == 0) {
        if (!overwrite) return refuse_existing(target, fault);
        if (status.kind != FILE_IS_REGULAR)
            return FAULT(fault, "%s is not a regular file. Choose another name.", target);
    }
    if (spare_database(target, fault)) return -1;
    return make_draft(file, fault);
}

int whole_file_begin_temporary(struct whole_file *file, struct fault *fault) {
    *file = (struct whole_file){0};
    snprintf(file->target, sizeof file->target, "%s/gameflow", path_of_temporary_folder());
    return make_draft(file, fault);
}

void whole_file_drop_name(struct whole_file *file) {
    if (file->maker && file_remove(file->draft) == 0) file->maker = 0;
}

int whole_file_add(struct whole_file *file, slice bytes, struct fault *fault) {
    struct shield shield = shield_raise();
    os_error error = file_write(file->handle, bytes);
    shield_lower(shield);
    if (error) return cannot_write(file->target, error, fault);
    whole_file_flush_ahead(file);
    return 0;
}

void whole_file_flush_ahead(const struct whole_file *file) {
    disk_start_saving(file->handle);
}

static os_error move_into_place(const struct whole_file *file) {
    if (file->overwrite) return file_move(file->draft, file->target);
    return file_move_to_new(file->draft, file->target);
}

int whole_file_publish(struct whole_file *file, struct fault *fault) {
    os_error error = disk_save(file->handle);
    /* One may have been opened there meanwhile. */
    if (spare_database(file->target, fault)) {
        whole_file_discard(file);
        return -1;
    }
    if (!error) error = move_into_place(file);
    whole_file_discard(file);
    if (os_error_is(error, OS_EXISTS)) return refuse_existing(file->target, fault);
    if (error) return cannot_write(file->target, error, fault);
    disk_save_folder_of(file->target);
    return 0;
}

void whole_file_discard(struct whole_file *file) {
    if (!handle_is_open(file->handle)) return;
    if (file->maker == self_id()) file_remove(file->draft);
    handle_close(&file->handle);
}
