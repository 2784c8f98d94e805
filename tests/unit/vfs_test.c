/* server/store/vfs.c, over the disk that records and fails. */
#include "server/store/vfs.h"
#include "tests/support/files.h"
#include "tests/support/power_loss.h"
#include "tests/support/process.h"
#include <errno.h>

#define PLAIN "faulty" /* the VFS under ours */

static struct faults *faults;

static void close_connection(void *db) {
    vfs_keep_write_lock(db, false);
    sqlite3_close(db);
}

static int attempt(sqlite3 *db, const char *sql) {
    return sqlite3_exec(db, sql, NULL, NULL, NULL);
}

static void execute(sqlite3 *db, const char *sql) {
    if (attempt(db, sql)) STOP("%s: %s", sql, sqlite3_errmsg(db));
}

static sqlite3 *connect_to(const char *path, const char *vfs) {
    sqlite3 *db;
    assert_int_equal(sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, vfs), SQLITE_OK);
    defer(close_connection, db);
    execute(db, "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA wal_autocheckpoint = 0; CREATE TABLE IF NOT EXISTS t (n, text)");
    return db;
}

static sqlite3 *begin(void) {
    static bool registered;
    if (!registered) vfs_register();
    registered = true;
    faults = faults_start_in_process();
    return connect_to("db", "gameflow");
}

/* A page for each row. */
static const char *insert(int rows) {
    return text("WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < %d) "
                "INSERT INTO t SELECT n, printf('%%0900d', n) FROM s",
                rows);
}

static int writes_of(sqlite3 *db, const char *sql) {
    int before = faults->recorded;
    faults->recording = true;
    execute(db, sql);
    faults->recording = false;
    return faults->recorded - before;
}

/* From a copy, as after a kill: only what reached the files counts, and the log's checksums are checked. */
static const char *stored(const char *query) {
    files_remove_named("copy");
    files_copy("db", "copy/db");
    files_copy("db-wal", "copy/db-wal");
    assert_string_equal(query_file("copy/db", "PRAGMA integrity_check"), "ok");
    return query_file("copy/db", query);
}

TEST(a_commit_is_one_write_where_sqlite_makes_two_for_each_page) {
    sqlite3 *db = begin(), *plain = connect_to("plain", PLAIN);
    assert_true(writes_of(plain, insert(20)) > 40);
    assert_int_equal(writes_of(db, insert(20)), 1);
    assert_int_equal(read_file("db-wal").len, read_file("plain-wal").len);
    assert_string_equal(stored("SELECT count(*) FROM t"), "20");
}

TEST(a_commit_of_any_size_is_in_the_file_when_it_returns) {
    sqlite3 *db = begin();
    int total = 0;
    /* Around the 62 pages that one write holds, and far past. */
    static const int sizes[] = {1, 56, 57, 58, 59, 60, 61, 62, 63, 64, 500};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_between(writes_of(db, insert(sizes[i])), 1, 2 + sizes[i] / 55);
        total += sizes[i];
        assert_string_equal(stored("SELECT count(*) FROM t"), text("%d", total));
    }
}

TEST(pages_that_spill_may_be_read_back_rewritten_and_rolled_back) {
    sqlite3 *db = begin();
    execute(db, "PRAGMA cache_size = 10");
    execute(db, text("BEGIN; %s; UPDATE t SET n = n + 1000; COMMIT", insert(200)));
    assert_string_equal(stored("SELECT count(*) || ' ' || min(n) FROM t"), "200 1001");
    execute(db, text("BEGIN; %s; ROLLBACK", insert(30)));
    vfs_discard(db);
    execute(db,
            text("BEGIN; %s; SAVEPOINT s; %s; ROLLBACK TO s; %s; COMMIT", insert(25), insert(40), insert(5)));
    assert_string_equal(stored("SELECT count(*) FROM t"), "230");
}

TEST(a_failure_of_any_gathered_write_fails_its_commit_and_no_later_one) {
    sqlite3 *db = begin();
    int point = 1;
    for (;; point++) {
        *faults = (struct faults){.countdown = point, .error = ENOSPC};
        int status = attempt(db, insert(200));
        if (!faults->struck) break;
        assert_int_equal(status, SQLITE_FULL);
        vfs_discard(db);
        *faults = (struct faults){0};
        execute(db, insert(1));
        assert_string_equal(stored("SELECT count(*) FROM t"), text("%d", point));
    }
    assert_true(point > 3);
}

TEST(what_is_held_is_written_before_a_sync) {
    sqlite3 *db = begin();
    sqlite3_file *log = NULL;
    sqlite3_file_control(db, NULL, SQLITE_FCNTL_JOURNAL_POINTER, &log);
    sqlite3_int64 end = (sqlite3_int64)read_file("db-wal").len;
    faults->recording = true;
    assert_int_equal(log->pMethods->xWrite(log, "held", 4, end), SQLITE_OK);
    assert_int_equal(faults->recorded, 0);
    assert_int_equal(log->pMethods->xSync(log, SQLITE_SYNC_NORMAL), SQLITE_OK);
    struct disk_record record = disk_record_read();
    assert_int_equal(record.count, 2);
    assert_int_equal(record.steps[0].operation.offset, end);
    assert_memory_equal(record.steps[0].bytes, "held", 4);
    assert_int_equal(record.steps[1].operation.action, DISK_SYNC);
}

TEST(a_kept_write_lock_shuts_out_writers_but_not_readers_until_it_is_let_go) {
    sqlite3 *db = begin(), *other = connect_to("db", PLAIN);
    vfs_keep_write_lock(db, true);
    for (int rows = 1; rows <= 2; rows++) {
        execute(db, insert(1));
        assert_int_equal(attempt(other, insert(1)), SQLITE_BUSY);
        assert_string_equal(query_file("db", "SELECT count(*) FROM t"), text("%d", rows));
    }
    vfs_keep_write_lock(db, false);
    execute(other, insert(1));
    execute(db, insert(1));
    execute(other, insert(1));
    assert_string_equal(stored("SELECT count(*) FROM t"), "5");
}

TEST(a_lock_that_another_holds_is_not_taken_for_kept) {
    sqlite3 *db = begin(), *other = connect_to("db", PLAIN);
    execute(other, "BEGIN IMMEDIATE");
    vfs_keep_write_lock(db, true);
    assert_int_equal(attempt(db, insert(1)), SQLITE_BUSY);
    assert_int_equal(attempt(db, insert(1)), SQLITE_BUSY);
    execute(other, "COMMIT");
    execute(db, insert(1));
}

TEST(a_connection_through_another_vfs_is_left_alone) {
    sqlite3 *db = begin(), *plain = connect_to("db", PLAIN);
    vfs_keep_write_lock(plain, true);
    execute(plain, insert(1));
    vfs_discard(plain);
    execute(db, insert(1));
    assert_string_equal(stored("SELECT count(*) FROM t"), "2");
}

RUN_TESTS(CASE(a_commit_is_one_write_where_sqlite_makes_two_for_each_page),
          CASE(a_commit_of_any_size_is_in_the_file_when_it_returns),
          CASE(pages_that_spill_may_be_read_back_rewritten_and_rolled_back),
          CASE(a_failure_of_any_gathered_write_fails_its_commit_and_no_later_one),
          CASE(what_is_held_is_written_before_a_sync),
          CASE(a_kept_write_lock_shuts_out_writers_but_not_readers_until_it_is_let_go),
          CASE(a_lock_that_another_holds_is_not_taken_for_kept),
          CASE(a_connection_through_another_vfs_is_left_alone))
