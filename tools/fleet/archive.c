#include "tools/fleet/archive.h"

#include "proto/os/disk.h"
#include "proto/os/file.h"
#include "proto/os/folder.h"
#include "tools/shared/instance_file.h"
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <uv.h>

#define OWN_FOLDER ".collect"
#define DRAFTS OWN_FOLDER "/drafts"

static struct path path_of(const struct archive *archive, const char *name) {
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", archive->folder, name);
    return path;
}

static struct path path_of_draft(const struct archive *archive, int64_t draft) {
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/" DRAFTS "/%" PRId64, archive->folder, draft);
    return path;
}

static void must_write(os_error error, const char *path) {
    if (error) quit(STATUS_USAGE, "Cannot write %s: %s.", path, os_error_text(error));
}

static void make_parents(const char *path) {
    struct fault fault;
    if (folder_make_parents(path, FOLDER_AS_USUAL, &fault)) quit(STATUS_USAGE, "%s", fault.message);
}

static void save_draft(int64_t draft, const char *target, void *archive) {
    (void)target;
    struct path path = path_of_draft(archive, draft);
    os_handle file;
    must_write(file_open(path.text, FILE_TO_WRITE, &file), path.text);
    must_write(disk_save(file), path.text);
    handle_close(&file);
}

/* One that is gone was moved before a kill. */
static void move_draft(int64_t draft, const char *target, void *archive) {
    struct path from = path_of_draft(archive, draft), to = path_of(archive, target);
    if (!file_exists(from.text)) return;
    make_parents(to.text);
    must_write(file_move(from.text, to.text), to.text);
}

static void save_move(int64_t draft, const char *target, void *archive) {
    (void)draft;
    disk_save_folder_of(path_of(archive, target).text);
}

static void remove_stray_drafts(const struct archive *archive) {
    struct path folder = path_of(archive, DRAFTS);
    struct buffer names = {0}, path = {0};
    must_write(folder_list(folder.text, &names), folder.text);
    for (size_t at = 0; at < names.len; at += strlen(names.data + at) + 1) {
        buffer_clear(&path);
        buffer_printf(&path, "%s/%s", folder.text, names.data + at);
        must_write(file_remove(buffer_text(&path)), buffer_text(&path));
    }
    buffer_free(&names);
    buffer_free(&path);
}

static void finish_moves(struct archive *archive) {
    ledger_each_draft(archive->ledger, move_draft, archive);
    ledger_each_draft(archive->ledger, save_move, archive);
    ledger_clear_drafts(archive->ledger);
    ledger_commit(archive->ledger);
    remove_stray_drafts(archive);
}

void archive_open(struct archive *archive, const char *folder) {
    *archive = (struct archive){.folder = folder};
    if (!*folder || strlen(folder) >= LIMIT_PATH - RECORDING_PATH_BYTES)
        quit(STATUS_USAGE, "The folder's path is empty or too long. Choose another.");
    make_parents(path_of_draft(archive, 1).text);
    struct path lock = path_of(archive, OWN_FOLDER "/lock");
    must_write(file_open(lock.text, FILE_TO_WRITE_OR_MAKE, &archive->lock), lock.text);
    os_error error = file_lock_byte(archive->lock, 0);
    if (os_error_is(error, OS_LOCKED))
        quit(STATUS_USAGE, "Another collector is writing to %s. Stop it, or choose another folder.", folder);
    must_write(error, lock.text);
    /* SQLite would take a name that starts with "file:" for a URI. */
    char whole[LIMIT_PATH + 2];
    snprintf(whole, sizeof whole, "%s%s", *folder == '/' ? "" : "./",
             path_of(archive, OWN_FOLDER "/ledger").text);
    archive->ledger = ledger_open(whole);
    finish_moves(archive);
}

void archive_close(struct archive *archive) {
    ledger_close(archive->ledger);
    handle_close(&archive->lock);
}

static bool is_taken(struct archive *archive, const char *name) {
    struct file_status status;
    return ledger_find_draft(archive->ledger, name) ||
           !file_look_at_name(path_of(archive, name).text, &status);
}

void archive_name(struct archive *archive, const struct origin *origin, const struct past *past,
                  int64_t first_seq, struct recording *recording) {
    struct buffer stem = {0};
    buffer_printf(&stem, "%s/%s/%s-run%" PRId64, instance_file_stem(name_slice(&origin->machine)).text,
                  instance_file_stem(name_slice(&origin->instance)).text, past->label.text, recording->run);
    if (first_seq) buffer_printf(&stem, "-from%" PRId64, first_seq);
    slice text = must_hold(&stem);
    snprintf(recording->path, sizeof recording->path, "%.*s.gfrec", SLICE_ARG(text));
    for (int copy = 2; is_taken(archive, recording->path); copy++)
        snprintf(recording->path, sizeof recording->path, "%.*s+%d.gfrec", SLICE_ARG(text), copy);
    buffer_free(&stem);
}

bool archive_has(struct archive *archive, const struct recording *recording) {
    struct file_status status;
    if (!*recording->path) return false;
    if (ledger_find_draft(archive->ledger, recording->path)) return true;
    return !file_look(path_of(archive, recording->path).text, &status) && status.size == recording->bytes;
}

struct path archive_draft(struct archive *archive, const struct recording *recording, bool is_new) {
    int64_t draft = ledger_find_draft(archive->ledger, recording->path);
    if (draft) return path_of_draft(archive, draft);
    struct path path = path_of_draft(archive, ledger_add_draft(archive->ledger, recording->path));
    file_remove(path.text); /* that of work which was undone */
    if (is_new) return path;
    struct path original = path_of(archive, recording->path);
    uv_fs_t request;
    int error = uv_fs_copyfile(NULL, &request, original.text, path.text, UV_FS_COPYFILE_FICLONE, NULL);
    uv_fs_req_cleanup(&request);
    if (error) quit(STATUS_USAGE, "Cannot copy %s to add to it: %s.", original.text, uv_strerror(error));
    return path;
}

void archive_end_draft(struct archive *archive, struct recording *recording, const struct path *draft) {
    struct file_status status;
    os_handle file;
    must_write(file_open(draft->text, FILE_TO_WRITE, &file), draft->text);
    must_write(file_look_at_open(file, &status), draft->text);
    disk_start_saving(file);
    handle_close(&file);
    recording->bytes = status.size;
    ledger_put_recording(archive->ledger, recording);
}

void archive_log(struct archive *archive, slice lines) {
    struct path path = path_of(archive, "gaps.log");
    FILE *log = fopen(path.text, "a");
    if (!log || fwrite(lines.ptr, 1, lines.len, log) != lines.len || fclose(log))
        quit(STATUS_USAGE, "Cannot write %s: %s.", path.text, strerror(errno));
}

void archive_commit(struct archive *archive) {
    ledger_each_draft(archive->ledger, save_draft, archive);
    disk_save_folder_of(path_of_draft(archive, 1).text);
    ledger_commit(archive->ledger);
    finish_moves(archive);
}
