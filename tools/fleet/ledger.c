#include "tools/fleet/ledger.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#define FORMAT 1
#define LABEL_DIGITS 8

#define POSITION "at_run, seq, time_us, state, marker, marker_us, refusal, refusal_us, revision"
#define POSITION_SLOTS "?, ?, ?, ?, ?, ?, ?, ?, ?"

static const char schema[] =
    "CREATE TABLE reading (machine, instance, since_us, until_us, stream_created_ns, sequence, stored_ns);"
    "INSERT INTO reading VALUES ('', '', 0, 0, 0, 0, 0);"
    "CREATE TABLE pasts (id INTEGER PRIMARY KEY, machine, instance, history, branch, label, " POSITION ");"
    "CREATE INDEX pasts_by_origin ON pasts (machine, instance, history, branch);"
    "CREATE UNIQUE INDEX pasts_by_label ON pasts (machine, instance, label);"
    "CREATE TABLE recordings (past, run, path, bytes, configured, lacked, dropped, " POSITION
    ", PRIMARY KEY (past, run)) WITHOUT ROWID;"
    "CREATE TABLE drafts (id INTEGER PRIMARY KEY AUTOINCREMENT, path UNIQUE);"
    "PRAGMA user_version = 1";

struct ledger {
    sqlite3 *db;
    sqlite3_stmt *row; /* of the latest query */
    int bound, read;   /* its parameters and columns so far */
    char path[];
};

static void check(const struct ledger *ledger, int code) {
    if (code != SQLITE_OK) quit(STATUS_USAGE, "Cannot use %s: %s.", ledger->path, sqlite3_errmsg(ledger->db));
}

static void query(struct ledger *ledger, const char *sql) {
    sqlite3_finalize(ledger->row);
    ledger->bound = 0;
    check(ledger, sqlite3_prepare_v2(ledger->db, sql, -1, &ledger->row, NULL));
}

static void execute(struct ledger *ledger, const char *sql) {
    query(ledger, "");
    check(ledger, sqlite3_exec(ledger->db, sql, NULL, NULL, NULL));
}

static bool step(struct ledger *ledger) {
    int code = sqlite3_step(ledger->row);
    ledger->read = 0;
    if (code != SQLITE_ROW && code != SQLITE_DONE) check(ledger, code);
    return code == SQLITE_ROW;
}

static void bind_int(struct ledger *ledger, int64_t value) {
    check(ledger, sqlite3_bind_int64(ledger->row, ++ledger->bound, value));
}

static void bind_text(struct ledger *ledger, const char *text) {
    check(ledger, sqlite3_bind_text(ledger->row, ++ledger->bound, text, -1, SQLITE_STATIC));
}

static int64_t next_int(struct ledger *ledger) {
    return sqlite3_column_int64(ledger->row, ledger->read++);
}

static const char *next_text(struct ledger *ledger) {
    const unsigned char *text = sqlite3_column_text(ledger->row, ledger->read++);
    return text ? (const char *)text : "";
}

static void bind_position(struct ledger *ledger, struct position position) {
    for (size_t i = 0; i < POSITION_FIELDS; i++) bind_int(ledger, *position_field(&position, i));
}

static struct position next_position(struct ledger *ledger) {
    struct position position;
    for (size_t i = 0; i < POSITION_FIELDS; i++) *position_field(&position, i) = next_int(ledger);
    return position;
}

struct ledger *ledger_open(const char *path) {
    struct ledger *ledger = must_exist(calloc(1, sizeof *ledger + strlen(path) + 1));
    memcpy(ledger->path, path, strlen(path) + 1);
    check(ledger, sqlite3_open(path, &ledger->db));
    execute(ledger,
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN");
    query(ledger, "PRAGMA user_version");
    step(ledger);
    int64_t format = next_int(ledger);
    if (format > FORMAT) quit(STATUS_USAGE, "%s is of a newer version. Upgrade GameFlow.", path);
    if (!format) execute(ledger, schema);
    return ledger;
}

void ledger_close(struct ledger *ledger) {
    sqlite3_finalize(ledger->row);
    sqlite3_close(ledger->db);
    free(ledger);
}

void ledger_commit(struct ledger *ledger) {
    execute(ledger, "COMMIT; BEGIN");
}

void ledger_mark(struct ledger *ledger) {
    execute(ledger, "SAVEPOINT mark");
}

void ledger_keep(struct ledger *ledger) {
    execute(ledger, "RELEASE mark");
}

void ledger_undo(struct ledger *ledger) {
    execute(ledger, "ROLLBACK TO mark; RELEASE mark");
}

void ledger_set_filter(struct ledger *ledger, const struct filter *filter) {
    struct filter last;
    query(ledger, "SELECT machine, instance, since_us, until_us FROM reading");
    step(ledger);
    last.machine = next_text(ledger);
    last.instance = next_text(ledger);
    last.since_us = next_int(ledger);
    last.until_us = next_int(ledger);
    if (!filter_covers(&last, filter)) execute(ledger, "UPDATE reading SET sequence = 0, stored_ns = 0");
    query(ledger, "UPDATE reading SET machine = ?, instance = ?, since_us = ?, until_us = ?");
    bind_text(ledger, filter->machine);
    bind_text(ledger, filter->instance);
    bind_int(ledger, filter->since_us);
    bind_int(ledger, filter->until_us);
    step(ledger);
}

struct bookmark ledger_bookmark(struct ledger *ledger) {
    struct bookmark bookmark;
    query(ledger, "SELECT stream_created_ns, sequence, stored_ns FROM reading");
    step(ledger);
    bookmark.stream_created_ns = next_int(ledger);
    bookmark.sequence = next_int(ledger);
    bookmark.stored_ns = next_int(ledger);
    return bookmark;
}

void ledger_set_bookmark(struct ledger *ledger, struct bookmark bookmark) {
    query(ledger, "UPDATE reading SET stream_created_ns = ?, sequence = ?, stored_ns = ?");
    bind_int(ledger, bookmark.stream_created_ns);
    bind_int(ledger, bookmark.sequence);
    bind_int(ledger, bookmark.stored_ns);
    step(ledger);
}

static void bind_origin(struct ledger *ledger, const struct origin *origin) {
    bind_text(ledger, origin->machine.text);
    bind_text(ledger, origin->instance.text);
    bind_text(ledger, origin->history);
    bind_int(ledger, origin->branch);
}

struct past ledger_past(struct ledger *ledger, const struct origin *origin) {
    query(ledger, "SELECT id, label, " POSITION " FROM pasts "
                  "WHERE machine = ? AND instance = ? AND history = ? AND branch = ? ORDER BY id DESC");
    bind_origin(ledger, origin);
    if (!step(ledger)) return ledger_add_past(ledger, origin);
    struct past past = {.id = next_int(ledger)};
    name_set(&past.label, slice_of(next_text(ledger)));
    past.position = next_position(ledger);
    return past;
}

struct past ledger_add_past(struct ledger *ledger, const struct origin *origin) {
    char label[64];
    snprintf(label, sizeof label, "%.*s", LABEL_DIGITS, origin->history);
    query(ledger,
          "SELECT count(*) FROM pasts WHERE machine = ? AND instance = ? AND label BETWEEN ?3 AND ?3 || '/'");
    bind_text(ledger, origin->machine.text);
    bind_text(ledger, origin->instance.text);
    bind_text(ledger, label);
    step(ledger);
    int64_t namesakes = next_int(ledger);
    query(ledger, "INSERT INTO pasts (machine, instance, history, branch, label) VALUES (?, ?, ?, ?, ?)");
    if (namesakes) snprintf(label + LABEL_DIGITS, sizeof label - LABEL_DIGITS, ".%" PRId64, namesakes + 1);
    bind_origin(ledger, origin);
    bind_text(ledger, label);
    step(ledger);
    struct past past = {.id = sqlite3_last_insert_rowid(ledger->db)};
    name_set(&past.label, slice_of(label));
    return past;
}

void ledger_put_past(struct ledger *ledger, const struct past *past) {
    query(ledger, "UPDATE pasts SET (" POSITION ") = (" POSITION_SLOTS ") WHERE id = ?");
    bind_position(ledger, past->position);
    bind_int(ledger, past->id);
    step(ledger);
}

struct recording ledger_recording(struct ledger *ledger, int64_t past, int64_t run) {
    struct recording recording = {.past = past, .run = run};
    query(ledger, "SELECT path, bytes, configured, lacked, dropped, " POSITION
                  " FROM recordings WHERE past = ? AND run = ?");
    bind_int(ledger, past);
    bind_int(ledger, run);
    if (!step(ledger)) return recording;
    snprintf(recording.path, sizeof recording.path, "%s", next_text(ledger));
    recording.bytes = next_int(ledger);
    recording.configured = next_int(ledger);
    recording.lacked = next_int(ledger);
    recording.dropped = next_int(ledger);
    recording.position = next_position(ledger);
    return recording;
}

void ledger_put_recording(struct ledger *ledger, const struct recording *recording) {
    query(ledger, "REPLACE INTO recordings VALUES (?, ?, ?, ?, ?, ?, ?, " POSITION_SLOTS ")");
    bind_int(ledger, recording->past);
    bind_int(ledger, recording->run);
    bind_text(ledger, recording->path);
    bind_int(ledger, recording->bytes);
    bind_int(ledger, recording->configured);
    bind_int(ledger, recording->lacked);
    bind_int(ledger, recording->dropped);
    bind_position(ledger, recording->position);
    step(ledger);
}

int64_t ledger_add_draft(struct ledger *ledger, const char *path) {
    query(ledger, "INSERT INTO drafts (path) VALUES (?)");
    bind_text(ledger, path);
    step(ledger);
    return sqlite3_last_insert_rowid(ledger->db);
}

int64_t ledger_find_draft(struct ledger *ledger, const char *path) {
    query(ledger, "SELECT id FROM drafts WHERE path = ?");
    bind_text(ledger, path);
    return step(ledger) ? next_int(ledger) : 0;
}

void ledger_each_draft(struct ledger *ledger, void (*visit)(int64_t draft, const char *path, void *context),
                       void *context) {
    query(ledger, "SELECT id, path FROM drafts ORDER BY id");
    while (step(ledger)) {
        int64_t draft = next_int(ledger);
        visit(draft, next_text(ledger), context);
    }
}

void ledger_clear_drafts(struct ledger *ledger) {
    execute(ledger, "DELETE FROM drafts");
}
