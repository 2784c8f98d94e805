/* The public face of the store's restore. */
#include "server/store/restore.h"

#include <gameflow_embed.h>
#include <stdio.h>

gf_result gf_restore_backup(const char *backup, const char *db, gf_restore_report *report, gf_error *error) {
    struct restore_report done = {0};
    struct fault fault = {0};
    gf_result result = GF_OK;
    if (!backup || !*backup || !db || !*db) {
        fault_format(&fault, "Restoring needs the paths of a backup and of a database.");
        result = GF_ERR_ARGUMENT;
    } else if (restore_backup(backup, db, &done, &fault)) {
        result = GF_ERR_STORAGE;
    }
    if (error) snprintf(error->message, sizeof error->message, "%s", result ? fault.message : "");
    if (report) {
        snprintf(report->kept, sizeof report->kept, "%s", done.kept);
        report->has_file = done.has_file;
    }
    return result;
}
