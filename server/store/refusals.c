#include "server/store/refusals.h"

#include "proto/base/utf8.h"
#include "server/store/walk.h"

#define FIRST_FORMAT_WITH_REFUSALS 2
/* Longer than any that the service words. */
#define LONGEST_TEXT (32 * KIB)

#define COLUMNS                                                                                              \
    "id, first_seq, first_time_us, first_frame, number, seq, time_us, frame, count, redundant, run, "        \
    "error_code, failed_at, code, reason, message, op, channel, from_state, to_state, source, mode, rule, "  \
    "steps"

/* In a row that starts with the cursor, and goes on with COLUMNS. */
enum {
    COLUMN_FIRST = 1,
    COLUMN_LATEST = 5,
    COLUMN_COUNT = 9,
    COLUMN_REDUNDANT,
    COLUMN_RUN,
    COLUMN_ERROR_CODE,
    COLUMN_FAILED_AT,
    COLUMN_TEXTS
};

static struct param optional(bool is_present, int64_t number) {
    if (is_present) return (struct param)INT(number);
    return (struct param){.type = PARAM_NULL};
}

static bool update(struct store *store, const struct timeline *timeline, const struct refusal *refusal) {
    const struct occurrence *latest = &refusal->latest;
    int rows = db_write(store,
                        "UPDATE refusals SET number = ?, seq = ?, time_us = ?, frame = ?, count = ? "
                        "WHERE instance = ? AND id = ?",
                        PARAMS(INT(latest->number), INT(latest->seq), INT(latest->time_us),
                               optional(latest->has_frame, latest->frame), INT(refusal->count),
                               INT(timeline->id), INT(refusal->first.number)));
    return rows > 0;
}

static void insert(struct store *store, const struct timeline *timeline, const struct refusal *refusal) {
    const struct occurrence *first = &refusal->first, *latest = &refusal->latest;
    struct param params[COLUMN_TEXTS + REFUSAL_TEXT_COUNT + 1] = {
        INT(timeline->id),
        INT(first->number),
        INT(first->seq),
        INT(first->time_us),
        optional(first->has_frame, first->frame),
        INT(latest->number),
        INT(latest->seq),
        INT(latest->time_us),
        optional(latest->has_frame, latest->frame),
        INT(refusal->count),
        INT(refusal->is_redundant),
        INT(refusal->run),
        optional(refusal->has_error_code, refusal->error_code),
        optional(refusal->has_failed_at, refusal->failed_at)};
    for (size_t i = 0; i < REFUSAL_TEXT_COUNT; i++)
        params[COLUMN_TEXTS + i] = (struct param)TEXT(refusal->texts[i]);
    db_write(store,
             "INSERT INTO refusals (instance, " COLUMNS ") "
             "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
             params);
}

static void drop_oldest(struct store *store, const struct timeline *timeline, bool is_redundant) {
    if (!is_redundant)
        db_write(
            store,
            "UPDATE refusal_totals SET (dropped_number, dropped_seq) = (SELECT number, seq FROM "
            "refusals WHERE instance = ?1 AND redundant = 0 ORDER BY number LIMIT 1) WHERE instance = ?1",
            PARAMS(INT(timeline->id)));
    db_write(store,
             "DELETE FROM refusals WHERE rowid = "
             "(SELECT rowid FROM refusals WHERE instance = ? AND redundant = ? ORDER BY number LIMIT 1)",
             PARAMS(INT(timeline->id), INT(is_redundant)));
}

/* After a row was added. The count in memory is never too low, so the rows are counted only when it says that
 * there are too many, and may be wrong. */
static void keep_to_quota(struct store *store, struct timeline *timeline, bool is_redundant) {
    struct refusal_rows *rows = is_redundant ? &timeline->redundant_refusals : &timeline->refusals;
    int64_t quota = is_redundant ? LIMIT_REDUNDANT_REFUSALS : LIMIT_REFUSALS;
    bool may_be_high = rows->first_seq != timeline->first_seq;
    bool is_known = rows->count > 0 && rows->failures == store->failed_commits;
    rows->count++;
    if (!is_known || (may_be_high && rows->count > quota)) {
        rows->count = db_number(store, "SELECT count(*) FROM refusals WHERE instance = ? AND redundant = ?",
                                PARAMS(INT(timeline->id), INT(is_redundant)), 0);
        rows->failures = store->failed_commits;
        rows->first_seq = timeline->in_unswept.next ? 0 : timeline->first_seq;
    }
    if (rows->count <= quota) return;
    drop_oldest(store, timeline, is_redundant);
    rows->count--;
}

void refusals_put(struct store *store, struct timeline *timeline, const struct refusal *refusal) {
    db_write(store,
             "INSERT INTO refusal_totals (instance, total) VALUES (?1, ?2) "
             "ON CONFLICT (instance) DO UPDATE SET total = ?2 WHERE total < ?2",
             PARAMS(INT(timeline->id), INT(refusal->latest.number)));
    if (update(store, timeline, refusal)) return;
    insert(store, timeline, refusal);
    if (!store->doomed) keep_to_quota(store, timeline, refusal->is_redundant);
}

int64_t refusals_last_time(struct store *store, const struct timeline *timeline) {
    if (store->format < FIRST_FORMAT_WITH_REFUSALS) return 0;
    return db_number(store, "SELECT time_us FROM refusals WHERE instance = ? ORDER BY number DESC LIMIT 1",
                     PARAMS(INT(timeline->id)), 0);
}

int refusals_read_totals(struct store *store, const struct timeline *timeline,
                         struct refusal_totals *totals) {
    *totals = (struct refusal_totals){0};
    if (store->format < FIRST_FORMAT_WITH_REFUSALS) return 0;
    sqlite3_stmt *row =
        db_query(store, "SELECT total, dropped_number, dropped_seq FROM refusal_totals WHERE instance = ?",
                 PARAMS(INT(timeline->id)));
    int status = db_step(store, row);
    if (status <= 0) return status;
    *totals = (struct refusal_totals){walk_count(row, 0), walk_count(row, 1), walk_count(row, 2)};
    sqlite3_reset(row);
    return 0;
}

static bool has_value(sqlite3_stmt *row, int column) {
    return sqlite3_column_type(row, column) != SQLITE_NULL;
}

static struct occurrence read_occurrence(sqlite3_stmt *row, int column) {
    return (struct occurrence){.number = walk_count(row, column),
                               .seq = walk_count(row, column + 1),
                               .time_us = walk_count(row, column + 2),
                               .has_frame = has_value(row, column + 3),
                               .frame = sqlite3_column_int64(row, column + 3)};
}

static struct refusal read_refusal(sqlite3_stmt *row) {
    struct refusal refusal = {.first = read_occurrence(row, COLUMN_FIRST),
                              .latest = read_occurrence(row, COLUMN_LATEST),
                              .count = walk_count(row, COLUMN_COUNT),
                              .is_redundant = walk_count(row, COLUMN_REDUNDANT) != 0,
                              .run = walk_count(row, COLUMN_RUN),
                              .has_error_code = has_value(row, COLUMN_ERROR_CODE),
                              .error_code = sqlite3_column_int64(row, COLUMN_ERROR_CODE),
                              .has_failed_at = has_value(row, COLUMN_FAILED_AT),
                              .failed_at = walk_count(row, COLUMN_FAILED_AT)};
    for (int i = 0; i < REFUSAL_TEXT_COUNT; i++) {
        slice text = utf8_cut(db_text(row, COLUMN_TEXTS + i), LONGEST_TEXT);
        if (utf8_is_text(text)) refusal.texts[i] = text;
    }
    return refusal;
}

int refusals_walk(struct store *store, const struct timeline *timeline, enum refusal_order order,
                  int64_t *after, bool (*visit)(const struct refusal *, void *), void *context) {
    static const char *const queries[] = {
        [REFUSALS_BY_ID] = "SELECT id, " COLUMNS " FROM refusals WHERE instance = ? AND id > ? ORDER BY id",
        [REFUSALS_BY_NUMBER] =
            "SELECT number, " COLUMNS " FROM refusals WHERE instance = ? AND number > ? ORDER BY number",
        [REFUSALS_NEWEST_FIRST] = "SELECT -number, " COLUMNS
                                  " FROM refusals WHERE instance = ? AND number < -? ORDER BY number DESC"};
    if (store->format < FIRST_FORMAT_WITH_REFUSALS) return 0;
    sqlite3_stmt *row = db_query(store, queries[order], PARAMS(INT(timeline->id), INT(*after)));
    struct walk walk = {row, after, ROWS_IN_A_WALK, 0};
    while (walk_on(store, &walk)) {
        struct refusal refusal = read_refusal(row);
        if (refusal.latest.seq < timeline->first_seq - 1 || refusal.first.seq > timeline->head.seq) continue;
        /* A recording of a live run may have a repeat from after its last event. */
        if (refusal.latest.seq > timeline->head.seq) refusal.latest.seq = timeline->head.seq;
        if (!visit(&refusal, context)) break;
    }
    return walk_end(&walk);
}
