#include "server/store/restore.h"
#include "proto/os/disk.h"
#include "proto/os/file.h"
#include "proto/os/folder.h"
#include "server/store/backup.h"
#include "server/store/claim.h"
#include "server/store/db.h"
#include <stdio.h>

static int open_sound_backup(const char *path, struct store **store, struct fault *fault) {
    if (store_open(&(struct store_options){.path = path, .mode = STORE_READ_ONLY}, store, fault)) return -1;
    int64_t sound = db_number(*store, "SELECT integrity_check = 'ok' FROM pragma_integrity_check", NULL, 0);
    if (sound > 0) return 0;
    return FAULT(fault, "%s is damaged, so nothing was restored. Choose another backup.", path);
}

static int check_target(const char *backup, const char *target, struct fault *fault) {
    struct file_status from, to;
    if (file_look(target, &to) != 0) return 0;
    if (to.kind != FILE_IS_REGULAR)
        return FAULT(fault, "%s is not a regular file. Name the database, as gameflowd's --db does.", target);
    if (file_look(backup, &from) == 0 && file_identity_equal(from.identity, to.identity))
        return FAULT(fault, "%s and %s are the same file. Name the database that is to be replaced.", backup,
                     target);
    return 0;
}

/* Sets *moved if there was such a file. */
static int move_aside(const char *path, const char *kept, const char *suffix, bool *moved,
                      struct fault *fault) {
    char from[4160], to[4160];
    snprintf(from, sizeof from, "%s%s", path, suffix);
    snprintf(to, sizeof to, "%s%s", kept, suffix);
    os_error error = file_move(from, to);
    if (!error)
        *moved = true;
    else if (!os_error_is(error, OS_MISSING))
        return FAULT(fault, "Cannot move %s aside: %s.", from, os_error_text(error));
    return 0;
}

/* The file goes before its log. Stopped in between, that leaves a log alone, on which no daemon starts. */
static int swap_in(struct claim *claim, const char *copy, struct restore_report *report,
                   struct fault *fault) {
    const char *target = buffer_text(&claim->path);
    bool moved = false;
    backup_name_beside(target, "replaced", report->kept, sizeof report->kept);
    if (move_aside(target, report->kept, "", &report->has_file, fault) ||
        move_aside(target, report->kept, "-wal", &moved, fault) ||
        move_aside(target, report->kept, "-journal", &moved, fault))
        return -1;
    if (!moved && !report->has_file) report->kept[0] = '\0';
    file_remove(buffer_text(&claim->index_path));
    os_error error = file_move(copy, target);
    if (error) return FAULT(fault, "Cannot write %s: %s.", target, os_error_text(error));
    disk_save_folder_of(target);
    return 0;
}

static int restore_claimed(struct store *backup, struct claim *claim, struct restore_report *report,
                           struct fault *fault) {
    char copy[sizeof report->kept];
    backup_name_beside(buffer_text(&claim->path), "restoring", copy, sizeof copy);
    if (backup_whole(backup, copy, fault)) return -1;
    if (swap_in(claim, copy, report, fault) == 0) return 0;
    file_remove(copy);
    return -1;
}

int restore_backup(const char *backup, const char *target, struct restore_report *report,
                   struct fault *fault) {
    struct store *store = NULL;
    struct claim claim = {0};
    *report = (struct restore_report){0};
    int status = check_target(backup, target, fault);
    if (!status) status = open_sound_backup(backup, &store, fault);
    if (!status) status = folder_make_parents(target, FOLDER_FOR_OWNER, fault);
    if (!status) status = claim_take(&claim, target, false, fault);
    if (!status) status = restore_claimed(store, &claim, report, fault);
    claim_release(&claim);
    store_close(store);
    return status;
}
