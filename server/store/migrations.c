/* Knows our files from others, and brings them up to the current format. */
#include "proto/base/embedded_file.h"
#include "server/store/db.h"
#include <stdio.h>

#define APPLICATION_ID 0x47466c77 /* "GFlw" */
/* Checking every page of a larger file would make start-up grow with history. */
#define LARGEST_CHECKED (4 * (int64_t)MIB)

extern const struct embedded_file schema_migrations[];

static int64_t newest_format(void) {
    int64_t count = 0;
    while (schema_migrations[count].name) count++;
    return count;
}

static int check_pages(struct store *store) {
    int64_t size = store_size(store);
    if (size < 0) return -1;
    if (size > LARGEST_CHECKED) return 0;
    int64_t sound = db_number(store, "SELECT quick_check = 'ok' FROM pragma_quick_check", NULL, 0);
    if (sound < 0) return -1;
    return sound ? 0 : db_fail_damaged(store, "SQLite's quick_check fails");
}

/* A view or trigger under one of our names could make a hostile file's queries run for ever. */
static int check_tables(struct store *store) {
    int64_t strangers =
        db_number(store,
                  "SELECT count(*) FROM sqlite_master WHERE (type = 'view' OR sql LIKE 'CREATE VIRTUAL%') "
                  "AND lower(name) IN ('tags', 'instances', "
                  "'journal', 'chunks', 'chunk_channels', 'runs', 'markers', 'config_files', 'adoptions', "
                  "'refusals', 'refusal_totals', 'config_changes', 'histories')",
                  NULL, 0);
    if (strangers < 0) return -1;
    return strangers ? db_fail_damaged(store, "a table was replaced") : 0;
}

int migrations_check(struct store *store) {
    int64_t objects = db_number(store, "SELECT count(*) FROM sqlite_master", NULL, 0);
    if (objects < 0) return -1;
    int64_t application = db_number(store, "PRAGMA application_id", NULL, 0),
            format = db_number(store, "PRAGMA user_version", NULL, 0);
    bool read_only = store->options.mode == STORE_READ_ONLY;
    if (!objects && !application && !format && !read_only) return 0;
    if (application != APPLICATION_ID)
        return FAULT(&store->fault, "It is not a GameFlow database or recording. Choose another path.");
    if (format > newest_format())
        return FAULT(
            &store->fault,
            "It has format %d, from a newer GameFlow; this version reads up to format %d. Upgrade GameFlow.",
            (int)format, (int)newest_format());
    if (format < 1) return db_fail_damaged(store, "it has no format number");
    store->format = format;
    if (check_tables(store)) return -1;
    return check_pages(store);
}

bool migrations_find_it_empty(struct store *store) {
    return db_number(store, "PRAGMA user_version", NULL, 0) == 0;
}

/* All pending migrations share one transaction, so a crash leaves the old format whole. */
int migrations_run(struct store *store) {
    int64_t format = db_number(store, "PRAGMA user_version", NULL, 0);
    if (format < 0) return -1;
    if (format == newest_format()) return 0;
    int status = sqlite3_exec(store->db, "BEGIN IMMEDIATE", NULL, NULL, NULL);
    for (; !status && format < newest_format(); format++)
        status = sqlite3_exec(store->db, schema_migrations[format].text, NULL, NULL, NULL);
    char seal[128];
    snprintf(seal, sizeof seal, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
             APPLICATION_ID, (int)format);
    if (!status) status = sqlite3_exec(store->db, seal, NULL, NULL, NULL);
    if (status) return db_fail(store);
    store->format = format;
    return 0;
}
