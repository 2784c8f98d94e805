#include "server/store/db.h"
#include "proto/os/error.h"

#define QUERY_EFFORT 12
#define STEP_EFFORT 4

static int doom(struct store *store) {
    if (store->dirty) store->doomed = true;
    return -1;
}

int db_fail_damaged(struct store *store, const char *what) {
    fault_format(
        &store->fault,
        "The database is damaged (%s). Put a backup in its place with 'gameflow restore-backup FILE --to "
        "DB', or to start afresh move it aside together with its -wal file.",
        what);
    return doom(store);
}

int db_fail_memory(struct store *store) {
    fault_format(&store->fault, "Out of memory.");
    return doom(store);
}

int db_fail_second_writer(struct store *store) {
    fault_format(&store->fault,
                 "Another writer has changed the database, so this one may write no more. Stop "
                 "the other, then restart this one.");
    return doom(store);
}

int db_fail_missing(struct store *store, const char *what) {
    if (store->options.mode != STORE_READ_ONLY) return db_fail_damaged(store, what);
    return FAULT(
        &store->fault,
        "Events are missing: a daemon pruned them during this read, or the file is damaged. Try again.");
}

static const char *advice_for(int code) {
    switch (code) {
    case SQLITE_FULL: return "Free some space, then try again.";
    case SQLITE_BUSY: return "Close the other program that is writing to it, then try again.";
    case SQLITE_NOTADB: return "It is not a GameFlow database; choose another path.";
    default: return "Check the file and its disk, then try again.";
    }
}

int db_fail(struct store *store) {
    int code = sqlite3_errcode(store->db), system = sqlite3_system_errno(store->db);
    if (code == SQLITE_CORRUPT || code == SQLITE_ERROR)
        return db_fail_damaged(store, sqlite3_errmsg(store->db));
    if (code == SQLITE_CONSTRAINT && claim_is_held(&store->claim)) return db_fail_second_writer(store);
    /* A quota, or a limit on a file's size, shows as a failed write. */
    store->out_of_room = code == SQLITE_FULL || sqlite3_extended_errcode(store->db) == SQLITE_IOERR_WRITE;
    bool has_detail = system && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    fault_format(&store->fault, "The database failed: %s%s%s. %s", sqlite3_errmsg(store->db),
                 has_detail ? ", " : "", has_detail ? os_error_text(system) : "", advice_for(code));
    return doom(store);
}

/* Through a URI, so that no path can be mistaken for one. A game may have turned SQLite's shared cache on,
 * under which all databases in memory would be one. */
int db_connect(const char *path, const char *query, int flags, sqlite3 **db) {
    struct buffer uri = {0};
    buffer_add_text(&uri, "file:");
    for (const char *at = path; *at; at++) buffer_printf(&uri, "%%%02x", (unsigned char)*at);
    buffer_add_text(&uri, query);
    flags |= SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_PRIVATECACHE;
    int status = uri.failed ? SQLITE_NOMEM : sqlite3_open_v2(buffer_text(&uri), db, flags, NULL);
    buffer_free(&uri);
    if (status) return status;
    sqlite3_db_config(*db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(*db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_limit(*db, SQLITE_LIMIT_LENGTH, (int)LIMIT_FRAME_CONFIG);
    return SQLITE_OK;
}

const char *store_error(const struct store *store) {
    return store->fault.message;
}

static sqlite3_stmt *prepare(struct store *store, const char *sql) {
    sqlite3_stmt *statement = table_find(&store->statements, slice_of(sql));
    if (statement) return statement;
    if (sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) != SQLITE_OK) {
        db_fail(store);
    } else if (!table_put(&store->statements, slice_of(sql), statement)) {
        sqlite3_finalize(statement);
        db_fail_memory(store);
        return NULL;
    }
    return statement;
}

static int bind_param(sqlite3_stmt *statement, int place, const struct param *param) {
    if (param->type == PARAM_NULL) return sqlite3_bind_null(statement, place);
    if (param->type == PARAM_INT) return sqlite3_bind_int64(statement, place, param->number);
    /* A NULL pointer would bind NULL. */
    slice bytes = param->bytes.len ? param->bytes : slice_of("");
    if (param->type == PARAM_TEXT)
        return sqlite3_bind_text(statement, place, bytes.ptr, (int)bytes.len, SQLITE_STATIC);
    return sqlite3_bind_blob(statement, place, bytes.ptr, (int)bytes.len, SQLITE_STATIC);
}

sqlite3_stmt *db_query(struct store *store, const char *sql, const struct param *params) {
    sqlite3_stmt *statement = prepare(store, sql);
    for (int i = 0; statement && params && params[i].type != PARAM_END; i++) {
        if (bind_param(statement, i + 1, &params[i]) == SQLITE_OK) continue;
        db_fail(store);
        return NULL;
    }
    return statement;
}

int db_step(struct store *store, sqlite3_stmt *statement) {
    if (!statement) return -1;
    store->effort += STEP_EFFORT;
    int status = sqlite3_step(statement);
    if (status == SQLITE_ROW) return 1;
    int result = status == SQLITE_DONE ? 0 : db_fail(store);
    sqlite3_reset(statement);
    return result;
}

int64_t db_number(struct store *store, const char *sql, const struct param *params, int64_t otherwise) {
    sqlite3_stmt *row = db_query(store, sql, params);
    int status = db_step(store, row);
    if (status < 0) return -1;
    if (status == 0) return otherwise;
    bool null = sqlite3_column_type(row, 0) == SQLITE_NULL;
    int64_t number = sqlite3_column_int64(row, 0);
    sqlite3_reset(row);
    if (number < 0 || number >= STORE_MAX_NUMBER) return db_fail_damaged(store, "a number is out of range");
    return null ? otherwise : number;
}

slice db_text(sqlite3_stmt *statement, int column) {
    const char *bytes = sqlite3_column_blob(statement, column);
    return bytes ? (slice){bytes, (size_t)sqlite3_column_bytes(statement, column)} : NO_SLICE;
}

void db_finalize_all(struct store *store) {
    for (sqlite3_stmt *statement; store->db && (statement = sqlite3_next_stmt(store->db, NULL));)
        sqlite3_finalize(statement);
    table_free(&store->statements);
}

int64_t store_size(struct store *store) {
    int64_t pages = db_number(store, "PRAGMA page_count", NULL, 0),
            size = db_number(store, "PRAGMA page_size", NULL, 0);
    return pages < 0 || size < 0 ? -1 : pages * size;
}

const char *store_log_path(const struct store *store) {
    const char *path = sqlite3_db_filename(store->db, "main");
    return path && *path ? sqlite3_filename_wal(path) : NULL;
}
