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
    struct buffer records, pool; /* the pool has their sources and details */
    size_t committed_records, committed_pool;
    size_t timelines; /* that have committed records in it */
    bool must_fold;
};

/* stamps.c says what these are for. */
struct stamps {
    int64_t writes, journal_rows, base, stamp; /* as committed */
    int64_t of_file;                           /* read without the log, at the start */
    bool is_due;                               /* the file holds all that the log did */
    bool counted;                              /* this and `next` belong to the open transaction */
    int64_t next;
    unsigned version; /* SQLite's, right after a commit that met no other writer */
    bool has_version;
};
enum { STAMP_UNREADABLE = -1, STAMP_KEEPS_NO_LOG = -2 };

struct log {
    int pages, look_at_pages;
    int held_pages; /* its length when a checkpoint last failed to empty it */
    int64_t reserved_bytes;
    bool owes_stamp; /* the file has not had one since the start */
};

struct watch {
    enum claim_change change;
    struct fault fault; /* what the change was, and what was saved */
    int64_t looked_us;
    bool has_unseen_commits, needs_rescue;
};

struct tag_sweep {
    uint8_t *marks;             /* NULL unless one is under way */
    int64_t newest_id, last_id; /* of all tags, and of those that the latest sweep covers */
    int64_t chunk, last_chunk, tag;
    int64_t rows_kept;
};

/* Ids share a mark when they are this far apart, which at worst keeps an unused tag. */
#define TAG_MARKS ((uint64_t)1 << 23)

static inline void tag_sweep_mark(struct tag_sweep *sweep, int64_t id) {
    uint64_t bit = (uint64_t)id % TAG_MARKS;
    if (sweep->marks) sweep->marks[bit / 8] |= (uint8_t)(1U << bit % 8);
}

struct store {
    size_t effort;
    sqlite3 *db;
    struct store_options options;
    struct claim claim;      /* held by a writer of a file */
    struct table statements; /* by their SQL */
    struct fault fault, warning;
    bool dirty, doomed;
    bool out_of_room; /* that is why the transaction is doomed */
    bool is_short_of_space;
    int64_t format, page_size;
    int64_t failed_commits;
    struct stamps stamps;
    struct log log;
    struct watch watch;
    sqlite3_stmt *pin; /* an unfinished query that holds the read lock, or NULL */

    struct tag_cache tags;
    struct tail tail;
    struct timeline *timelines, *dirty_timelines;
    struct chain unfolded, unswept; /* the timelines touched since the last fold; those with pruned rows */
    bool needs_sweep, is_sweeping;
    int64_t rows_written; /* in this turn */
    struct tag_sweep tag_sweep;

    struct block block;                 /* scratch, and the last block read */
    const struct timeline *block_owner; /* NULL unless `block` is a chunk that may be used again */
    struct buffer opening, closing;     /* the snapshots round that chunk; `closing` is empty if unknown */
    struct blobs opening_blobs, closing_blobs; /* for the states that were last read from snapshots */
    struct block_memory block_memory;
    struct buffer encoded[2];
};

/* A statement's parameter. */
struct param {
    enum { PARAM_END, PARAM_NULL, PARAM_INT, PARAM_TEXT, PARAM_BLOB } type;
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

/* Returns SQLite's status. `query` is a URI's, or "". The connection must be closed even after a failure. */
int db_connect(const char *path, const char *query, int flags, sqlite3 **db);

/* Binds a statement, which is prepared on first use, so `sql` must be a literal. NULL on failure. */
sqlite3_stmt *db_query(struct store *store, const char *sql, const struct param *params);

/* 1 for a row. At the end (0) or on failure (-1, also for a NULL statement) the statement is reset. A caller
 * that stops early must reset it, or the log could never be emptied. */
int db_step(struct store *store, sqlite3_stmt *statement);

/* The first column of the first row; `otherwise` if there is none or it is NULL; -1 on failure. */
int64_t db_number(struct store *store, const char *sql, const struct param *params, int64_t otherwise);

/* Dooms the transaction if this process may not write. */
bool db_may_write(struct store *store);
/* Begins a transaction, unless one is open. */
int db_begin(struct store *store);
/* Runs a statement in the open transaction, beginning one if need be. Returns the rows changed, or -1. */
int db_write(struct store *store, const char *sql, const struct param *params);

slice db_text(sqlite3_stmt *statement, int column);

/* Each sets the store's error, dooms any open transaction, and returns -1. */
int db_fail(struct store *store);
int db_fail_damaged(struct store *store, const char *what);
int db_fail_memory(struct store *store);
int db_fail_second_writer(struct store *store);
/* For a row that is not there, which a daemon may have pruned under a reader. */
int db_fail_missing(struct store *store, const char *what);

void db_finalize_all(struct store *store);

/* What the store's files call of each other. */
int migrations_check(struct store *store);
bool migrations_find_it_empty(struct store *store);
int migrations_run(struct store *store);
int stamps_load(struct store *store);
/* Gives SQL is_as_left(): true if no one has committed since stamps_note_sole_writer. It reads no page. */
int stamps_add_function(struct store *store);
void stamps_note_sole_writer(struct store *store);
/* At the start of each transaction, and after its end. */
int stamps_begin(struct store *store);
void stamps_end(struct store *store, bool committed);
/* The stamp, 0 if it has none, or one of the STAMP_ values. */
int64_t stamps_read_file_alone(const char *path);
/* Refuse another file's log: the first before connecting, and the second after. */
int stamps_check_file(struct store *store, const char *path, const char *log);
int stamps_check_log(struct store *store, const char *path, const char *log);

void wal_watch_length(struct store *store);
void wal_was_emptied(struct store *store);
/* Each checkpoints and says whether it could. The second also cuts the log to nothing. */
bool wal_checkpoint(struct store *store);
bool wal_truncate(struct store *store);
/* Without the frames' headers. */
static inline int64_t wal_bytes(const struct store *store) {
    return store->log.pages * store->page_size;
}

void space_after_commit(struct store *store);
/* For a full disk: looks at the files, truncates the log, and says whether it could. */
bool space_give_back(struct store *store);

/* Whether the files are as we left them. If not, it saves what it can now, or in watch_settle once the open
 * transaction has been undone. */
bool watch_look(struct store *store);
void watch_settle(struct store *store);

/* After a sweep that was not committed. */
void sweep_again(struct store *store);
void tag_sweep_consider(struct store *store);
/* Returns the rows that it looked at. */
int64_t tag_sweep_step(struct store *store);
void tag_sweep_end(struct tag_sweep *sweep);

/* Into the store's block, from a row that starts with seq, run, time_us, sources and events. */
int chunk_decode(struct store *store, sqlite3_stmt *row);

/* The id of a full tag, stored if it is new; 0 for an empty one, or on failure. `spelling` may be NULL. */
int64_t tags_intern(struct store *store, slice tag, slice *spelling);
typedef int tag_reader(struct store *store, int64_t id, slice *tag);
tag_reader tags_read;
void tag_cache_clear(struct tag_cache *cache);

int snapshot_encode(struct store *store, const struct state *state, struct buffer *out);
/* Clears the blobs, from which the state then borrows. */
int snapshot_decode(struct store *store, slice text, tag_reader *reader, struct blobs *blobs,
                    struct state *state);

/* Applies the store's block to the state, as far as `seq`. */
int read_apply_block(struct store *store, int64_t seq, struct state *state);

/* The first once the timelines are loaded and the format is final. The last returns SQLite's status. */
int histories_load(struct store *store);
void histories_add(struct store *store, struct timeline *timeline);
int histories_mark_copy(const struct store *source, sqlite3 *copy);

int timelines_load(struct store *store);
void timeline_free(struct timeline *timeline);
/* Before any change to it, so that a failed commit can be undone. */
void timeline_touch(struct store *store, struct timeline *timeline);

/* Before the head's texts move. */
int tail_keep_committed(struct store *store, struct timeline *timeline);
/* Adds an event in both its forms, and applies it to the head. */
int tail_add(struct store *store, struct timeline *timeline, struct record record, const struct event *event);
/* Copies a block's worth of a timeline's records, from index `at`, into the store's block. Returns the next
 * index. */
uint32_t tail_gather(struct store *store, uint32_t at);
/* The same for a row, which ends early if its details are large. */
uint32_t tail_gather_row(struct store *store, uint32_t at);

static inline struct record *tail_record(const struct store *store, uint32_t index) {
    return BUFFER_ITEMS(&store->tail.records, struct record) + (index - 1);
}

#endif
