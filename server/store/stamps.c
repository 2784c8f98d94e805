/* Three numbers by which the database itself shows a second writer, and a log that is another file's.
 *
 * "(writes)" counts transactions. A writer whose count, or whose idea of the journal's length, is not the
 * file's has missed another's commit, and may not write.
 *
 * SQLite applies whatever log lies beside a file. So the first commit of each log notes the file's "(stamp)"
 * as its "(base)", and gives it a new stamp. Read without its log, the right file has one of those two.
 *
 * They are rows of sqlite_sequence, which is on the same page of every GameFlow file, so that a log's numbers
 * show through whichever file it is laid over. */
#include "proto/os/file.h"
#include "server/store/db.h"

#define READ_NUMBER "SELECT seq FROM sqlite_sequence WHERE name = "
/* From SQLite's file format. */
#define LOG_HEADER_BYTES 32
#define AT_WRITE_VERSION 18
#define VERSION_WITH_LOG 2

/* It changes with each commit of any connection, once this one has begun a transaction after it. */
static unsigned data_version(const struct store *store) {
    unsigned version = 0;
    sqlite3_file_control(store->db, NULL, SQLITE_FCNTL_DATA_VERSION, &version);
    return version;
}

static void is_as_left(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count, (void)arguments;
    const struct store *store = sqlite3_user_data(call);
    sqlite3_result_int(call, store->stamps.has_version && data_version(store) == store->stamps.version);
}

int stamps_add_function(struct store *store) {
    int status = sqlite3_create_function(store->db, "is_as_left", 0, SQLITE_UTF8 | SQLITE_DIRECTONLY, store,
                                         is_as_left, NULL, NULL);
    return status ? db_fail(store) : 0;
}

int stamps_load(struct store *store) {
    struct stamps *stamps = &store->stamps;
    stamps->writes = db_number(store, READ_NUMBER "'(writes)'", NULL, 0);
    stamps->base = db_number(store, READ_NUMBER "'(base)'", NULL, 0);
    stamps->stamp = db_number(store, READ_NUMBER "'(stamp)'", NULL, 0);
    return stamps->writes < 0 || stamps->base < 0 || stamps->stamp < 0 ? -1 : 0;
}

static int execute(struct store *store, const char *sql, const struct param *params) {
    if (db_step(store, db_query(store, sql, params)) < 0) return -1;
    return sqlite3_changes(store->db);
}

static int count_transaction(struct store *store) {
    const struct stamps *stamps = &store->stamps;
    if (!stamps->writes && execute(store,
                                   "INSERT INTO sqlite_sequence SELECT column1, 0 FROM (VALUES ('(writes)'), "
                                   "('(base)'), ('(stamp)')) EXCEPT SELECT name, 0 FROM sqlite_sequence",
                                   NULL) < 0)
        return -1;
    int counted = execute(store,
                          "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = '(writes)' AND seq = ? "
                          "AND (SELECT coalesce(max(id), 0) FROM journal) = ?",
                          PARAMS(INT(stamps->writes), INT(stamps->journal_rows)));
    if (counted == 0) return db_fail_second_writer(store);
    return counted < 0 ? -1 : 0;
}

int stamps_begin(struct store *store) {
    struct stamps *stamps = &store->stamps;
    if (!claim_is_held(&store->claim)) return 0;
    if (count_transaction(store)) return -1;
    stamps->counted = true;
    if (!stamps->is_due) return 0;
    uint64_t random;
    sqlite3_randomness(sizeof random, &random);
    stamps->next = (int64_t)(random % (uint64_t)(STORE_MAX_NUMBER - 1)) + 1;
    int changed = execute(store,
                          "UPDATE sqlite_sequence SET seq = CASE name WHEN '(base)' THEN ? ELSE ? END "
                          "WHERE name IN ('(base)', '(stamp)')",
                          PARAMS(INT(stamps->stamp), INT(stamps->next)));
    return changed < 0 ? -1 : 0;
}

void stamps_end(struct store *store, bool committed) {
    struct stamps *stamps = &store->stamps;
    if (committed && stamps->counted) stamps->writes++;
    if (committed && stamps->next) {
        stamps->base = stamps->stamp;
        stamps->stamp = stamps->next;
        stamps->is_due = false;
    }
    stamps->counted = false;
    stamps->next = 0;
    stamps->has_version = false;
}

static bool keeps_a_log(sqlite3 *db) {
    sqlite3_file *file = NULL;
    unsigned char version = 0;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (file && file->pMethods) file->pMethods->xRead(file, &version, 1, AT_WRITE_VERSION);
    return version == VERSION_WITH_LOG;
}

/* Through SQLite, as closing a descriptor of our own would drop this process's locks on the file. */
int64_t stamps_read_file_alone(const char *path) {
    sqlite3 *db = NULL;
    sqlite3_stmt *row = NULL;
    int64_t stamp = STAMP_UNREADABLE;
    if (db_connect(path, "?immutable=1", SQLITE_OPEN_READONLY, &db) == SQLITE_OK) {
        int status = sqlite3_prepare_v2(db, READ_NUMBER "'(stamp)'", -1, &row, NULL);
        if (status == SQLITE_OK) status = sqlite3_step(row);
        if (!keeps_a_log(db))
            stamp = STAMP_KEEPS_NO_LOG;
        else if (status == SQLITE_ROW)
            stamp = sqlite3_column_int64(row, 0);
        else if (status == SQLITE_DONE || status == SQLITE_ERROR) /* no such row, or no table yet */
            stamp = 0;
    }
    sqlite3_finalize(row);
    sqlite3_close(db);
    return stamp;
}

static int refuse_log(struct store *store, const char *path, const char *log) {
    return FAULT(&store->fault,
                 "The log %s belongs to the database that was here before, and may hold its newest events. "
                 "Nothing was changed. Put that file back; or move the log away too, under that file's name "
                 "with -wal; or run 'gameflow restore-backup FILE --to %s', which keeps both.",
                 log, path);
}

static bool holds_frames(const char *log) {
    struct file_status status;
    return file_look(log, &status) == 0 && status.size > LOG_HEADER_BYTES;
}

int stamps_check_file(struct store *store, const char *path, const char *log) {
    struct file_status status;
    store->stamps.of_file = STAMP_UNREADABLE;
    if (!holds_frames(log)) return 0;
    if (file_look(path, &status) != 0) return refuse_log(store, path, log);
    store->stamps.of_file = stamps_read_file_alone(path);
    return store->stamps.of_file == STAMP_KEEPS_NO_LOG ? refuse_log(store, path, log) : 0;
}

int stamps_check_log(struct store *store, const char *path, const char *log) {
    const struct stamps *stamps = &store->stamps;
    /* A file that was left in the middle of a checkpoint may not be readable without its log. Other failures
     * are for the checks that follow to name. */
    if (stamps->of_file == STAMP_UNREADABLE || stamps_load(store)) return 0;
    if (stamps->of_file == stamps->base || stamps->of_file == stamps->stamp) return 0;
    bool is_being_written = stamps_read_file_alone(path) != stamps->of_file;
    return is_being_written ? 0 : refuse_log(store, path, log);
}

void stamps_note_sole_writer(struct store *store) {
    store->stamps.version = data_version(store);
    store->stamps.has_version = true;
}
