#include "server/store/db.h"

#define STEP_EFFORT 4

static int doom(struct store *store) {
    store->doomed |= store->dirty;
    return -1;
}

int db_fail_damaged(struct store *store, const char *what) {
    fault_format(&store->fault,
                 "The database is damaged (%s). Restore a backup, or move it aside to start afresh.", what);
    return doom(store);
}

int db_fail_memory(struct store *store) {
    fault_format(&store->fault, "Out of memory.");
    return doom(store);
}

int db_fail(struct store *store) {
    int code = sqlite3_errcode(store->db), system = sqlite3_system_errno(store->db);
    if (code == SQLITE_CORRUPT || code == SQLITE_ERROR)
        return db_fail_damaged(store, sqlite3_errmsg(store->db));
    const char *detail =
        system && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) ? strerror(system) : NULL;
    const char *advice = code == SQLITE_FULL ? "Free some space, then try again."
                         : code == SQLITE_BUSY
                             ? "Close the other program that is writing to it, then try again."
                         : code == SQLITE_NOTADB ? "It is not a GameFlow database; choose another path."
                                                 : "Check the file and its disk, then try again.";
    fault_format(&store->fault, "The database failed: %s%s%s. %s", sqlite3_errmsg(store->db),
                 detail ? ", " : "", detail ? detail : "", advice);
    return doom(store);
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

sqlite3_stmt *db_query(struct store *store, const char *sql, const struct param *params) {
    sqlite3_stmt *statement = prepare(store, sql);
    for (int i = 0; statement && params && params[i].type != PARAM_END; i++) {
        slice bytes = params[i].bytes.len ? params[i].bytes : slice_of("");
        int status = params[i].type == PARAM_INT ? sqlite3_bind_int64(statement, i + 1, params[i].number)
                     : params[i].type == PARAM_TEXT
                         ? sqlite3_bind_text(statement, i + 1, bytes.ptr, (int)bytes.len, SQLITE_STATIC)
                         : sqlite3_bind_blob(statement, i + 1, bytes.ptr, (int)bytes.len, SQLITE_STATIC);
        if (status == SQLITE_OK) continue;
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
    if (status <= 0) return status ? -1 : otherwise;
    bool null = sqlite3_column_type(row, 0) == SQLITE_NULL;
    int64_t number = sqlite3_column_int64(row, 0);
    sqlite3_reset(row);
    if (number < 0 || number >= SPAN_MAX_NUMBER) return db_fail_damaged(store, "a number is out of range");
    return null ? otherwise : number;
}

int db_write(struct store *store, const char *sql, const struct param *params) {
    store->dirty = true;
    if (store->doomed) return -1;
    if (sqlite3_get_autocommit(store->db) && db_step(store, db_query(store, "BEGIN", NULL)) < 0) return -1;
    return db_step(store, db_query(store, sql, params)) < 0 ? -1 : sqlite3_changes(store->db);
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
