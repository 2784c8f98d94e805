#include "proto/os/whole_file.h"

#include "proto/os/disk.h"
#include "proto/os/file.h"
#include <stdio.h>

static int refuse_existing(const char *target, struct fault *fault) {
    return FAULT(fault, "%s already exists. Choose another name, or overwrite it with --force.", target);
}

static int cannot_write(const char *target, os_error error, struct fault *fault) {
    return FAULT(fault, "Cannot write %s: %s.", target, os_error_text(error));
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
    snprintf(file->draft, sizeof file->draft, "%s-wal", target);
    if (file_look_at_name(file->draft, &status) == 0)
        return FAULT(fault, "%s is a database in use, or its log %s was left behind. Choose another name.",
                     target, file->draft);
    snprintf(file->draft, sizeof file->draft, "%s.part-XXXXXX", target);
    os_error error = file_make_unique(file->draft, &file->handle);
    return error ? cannot_write(target, error, fault) : 0;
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
    if (!error) error = move_into_place(file);
    whole_file_discard(file);
    if (os_error_is(error, OS_EXISTS)) return refuse_existing(file->target, fault);
    if (error) return cannot_write(file->target, error, fault);
    disk_save_folder_of(file->target);
    return 0;
}

void whole_file_discard(struct whole_file *file) {
    if (!handle_is_open(file->handle)) return;
    file_remove(file->draft);
    handle_close(&file->handle);
}
