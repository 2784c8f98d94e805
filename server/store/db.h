/* Private to the store: the connection, its prepared statements, and how they fail. */
#ifndef STORE_DB_H
#define STORE_DB_H

#include "proto/base/table.h"
#include "server/store/claim.h"
#include "server/store/store.h"
#include <sqlite3.h>

#define RECENT_TAGS 256

struct tag_cache {
    struct arena arena;
    struct table by_name, by_id;
    const struct cached_tag *recent[RECENT_TAGS]; /* by id, in front of the tables */
    bool has_uncommitted;
};

/* The events that are not in chunks yet, of all instances: the journal's, then the uncommitted. */
struct tail {
    struct buffer records, sources;
    size_t committed_records, committed_sources;
    size_t timelines; /* that have committed records in it */
    bool must_fold;
};

struct store {
    size_t effort;
    sqlite3 *db;
    struct store_options options;
    struct claim claim;      /* held by a writer of a file */
    struct table statements; /* by their SQL */
    struct fault fault;
    bool dirty, doomed;
    int log_pages;
    sqlite3_stmt *pin; /* an unfinished query that holds the read lock, or NULL */

    struct tag_cache tags;
    struct tail tail;
    struct timeline *timelines, *deleted, *dirty_timelines;
    bool needs_sweep;

    struct span span;                  /* scratch, and the last span read */
    const struct timeline *span_owner; /* NULL unless `span` is a chunk that may be used again */
    struct buffer span_sources, encoded[3];
};

/* A statement's parameter. */
struct param {
    enum { PARAM_END, PARAM_INT, PARAM_TEXT, PARAM_BLOB } type;
    int64_t number;
    slice bytes;
};
#define INT(value)                                                                                           \
    {                                                                                                        \
        PARAM_INT, value, {                                                                                  \
            NULL, 0                                                                                          \
        }                                                                                                    \
    }
#define TEXT(value)                                                                                          \
    { PARAM_TEXT, 0, value }
#define BLOB(value)                                                                                          \
    { PARAM_BLOB, 0, value }
#define PARAMS(...) ((const struct param[]){__VA_ARGS__, {PARAM_END, 0, {NULL, 0}}})

/* Binds a statement, which is prepared on first use, so `sql` must be a literal. NULL on failure. */
sqlite3_stmt *db_query(struct store *store, const char *sql, const struct param *params);

/* 1 for a row. At the end (0) or on failure (-1, also for a NULL statement) the statement is reset. A caller
 * that stops early must reset it, or the log could never be emptied. */
int db_step(struct store *store, sqlite3_stmt *statement);

/* The first column of the first row; `otherwise` if there is none or it is NULL; -1 on failure. */
int64_t db_number(struct store *store, const char *sql, const struct param *params, int64_t otherwise);

/* Runs a statement in the open transaction, beginning one if need be. Returns the rows changed, or -1. */
int db_write(struct store *store, const char *sql, const struct param *params);

slice db_text(sqlite3_stmt *statement, int column);

/* Each sets the store's error, dooms any open transaction, and returns -1. */
int db_fail(struct store *store);
int db_fail_damaged(struct store *store, const char *what);
int db_fail_memory(struct store *store);

void db_finalize_all(struct store *store);

/* What the store's files call of each other. */
int migrations_check(struct store *store);
bool migrations_are_done(struct store *store);
int migrations_run(struct store *store);
void tag_cache_clear(struct tag_cache *cache);
int timelines_load(struct store *store);
void timelines_free(struct timeline *first);
void timeline_touch(struct store *store, struct timeline *timeline);
bool tail_add(struct store *store, struct timeline *timeline, struct record record, slice source);
/* Copies a span's worth of a timeline's records, from index `at`, into the store's span. Returns the next
 * index. */
uint32_t tail_gather(struct store *store, uint32_t at);

static inline struct record *tail_record(const struct store *store, uint32_t index) {
    return BUFFER_ITEMS(&store->tail.records, struct record) + (index - 1);
}

#endif
