#include "server/store/histories.h"

#include "server/store/db.h"
#include <assert.h>
#include <stdio.h>

#define FIRST_FORMAT_WITH_HISTORIES 2
#define WITHOUT_OWN_ID                                                                                       \
    "FROM instances WHERE name IS NOT NULL AND id NOT IN (SELECT instance FROM histories WHERE NOT is_copy)"

void histories_make_id(char id[HISTORY_ID_DIGITS + 1]) {
    unsigned char bytes[HISTORY_ID_DIGITS / 2];
    sqlite3_randomness(sizeof bytes, bytes);
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(id + 2 * i, 3, "%02x", bytes[i]);
}

bool histories_is_id(slice text) {
    for (size_t i = 0; i < text.len; i++)
        if (!text.ptr[i] || !strchr("0123456789abcdef", text.ptr[i])) return false;
    return text.len == HISTORY_ID_DIGITS;
}

static void write_id(struct store *store, const struct timeline *timeline, bool is_copy) {
    db_write(store, "INSERT OR REPLACE INTO histories VALUES (?, ?, ?)",
             PARAMS(INT(timeline->id), TEXT(slice_of(timeline->history)), INT(is_copy)));
}

void histories_add(struct store *store, struct timeline *timeline) {
    if (store->options.mode == STORE_DRAFT) return;
    histories_make_id(timeline->history);
    write_id(store, timeline, false);
}

void histories_copy_id(struct store *store, struct timeline *timeline, slice id) {
    assert(store->options.mode == STORE_DRAFT && histories_is_id(id));
    memcpy(timeline->history, id.ptr, id.len);
    write_id(store, timeline, true);
}

int histories_mark_copy(const struct store *source, sqlite3 *copy) {
    if (source->format < FIRST_FORMAT_WITH_HISTORIES) return SQLITE_OK;
    return sqlite3_exec(copy, "UPDATE histories SET is_copy = 1", NULL, NULL, NULL);
}

/* It writes only if it must, so that a daemon still starts on a full disk. */
static int renew(struct store *store) {
    int64_t is_needed = db_number(store, "SELECT EXISTS (SELECT 1 " WITHOUT_OWN_ID ")", NULL, 0);
    if (is_needed <= 0) return (int)is_needed;
    const char *sql =
        "INSERT OR REPLACE INTO histories SELECT id, lower(hex(randomblob(16))), 0 " WITHOUT_OWN_ID;
    return db_step(store, db_query(store, sql, NULL));
}

static int read_id(struct store *store, struct timeline *timeline) {
    sqlite3_stmt *row =
        db_query(store, "SELECT id FROM histories WHERE instance = ?", PARAMS(INT(timeline->id)));
    int status = db_step(store, row);
    if (status <= 0) return status;
    slice id = db_text(row, 0);
    bool is_sound = histories_is_id(id);
    if (is_sound) memcpy(timeline->history, id.ptr, id.len);
    sqlite3_reset(row);
    return is_sound ? 0 : db_fail_damaged(store, "a history's id cannot be read");
}

int histories_load(struct store *store) {
    if (store->format < FIRST_FORMAT_WITH_HISTORIES || !store->timelines) return 0;
    if (store->options.mode == STORE_SERVE && renew(store)) return -1;
    int status = 0;
    store_begin_loading(store);
    for (struct timeline *timeline = store->timelines; timeline && !status; timeline = timeline->next)
        status = read_id(store, timeline);
    store_end_loading(store);
    return status;
}
