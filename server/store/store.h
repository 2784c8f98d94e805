/* History and configuration in SQLite.
 *
 * Writes join one open transaction and report nothing: after the first failure they do nothing, and
 * store_commit fails and puts memory back to what is stored. Reads return -1 or NULL on failure. Either way
 * store_error says why. Reads of history need a store with no uncommitted events. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "proto/base/arena.h"
#include "proto/base/chain.h"
#include "proto/base/fault.h"
#include "proto/base/name.h"
#include "proto/model/state_texts.h"
#include "server/store/block.h"

struct store;

#define HISTORY_ID_DIGITS 32

/* The stored side of one instance. Read it freely; only the store changes it. */
struct timeline {
    int64_t id;
    struct name name;
    char history[HISTORY_ID_DIGITS + 1]; /* empty in a file that has none, and is only read */
    int64_t first_seq;                   /* the oldest event that is kept */
    struct state head; /* with uncommitted events; its tags are spelled as they were first stored */
    struct timeline *next, *previous;

    struct state committed; /* while it is dirty */
    struct state_texts head_texts, committed_texts;
    bool has_committed_texts;         /* until the head's texts move, `committed` borrows them */
    int64_t state_ids[CHANNEL_COUNT]; /* of the head's states; 0 if none, or not known */
    int64_t committed_first_seq, folded_seq;
    struct buffer folded, folding; /* the snapshot after its last chunk, and that of a fold under way */
    struct tail_range {
        uint32_t first, last; /* counted from 1; 0 is none */
    } tail, committed_tail;
    uint32_t
        recent_at; /* in the tail, the first event of the last commit, which subscribers read next; or 0 */
    /* How many rows each quota has, or 0; and what the store and the timeline had when that was exact. */
    struct refusal_rows {
        int64_t count, failures, first_seq;
    } refusals, redundant_refusals;
    struct timeline *next_dirty;
    struct chain in_unfolded, in_unswept;
    bool dirty, added, deleted;
};

enum store_mode {
    STORE_SERVE,     /* write-ahead log, one writer */
    STORE_READ_ONLY, /* never changes the file, and sees it as it was when opened */
    STORE_DRAFT,     /* a new file that the caller publishes or discards: no log, no lock */
};

struct store_options {
    const char *path; /* or ":memory:" */
    enum store_mode mode;
    bool sync_full;
    bool host_checkpoints; /* the caller watches store_log_pages and calls store_checkpoint */
};

/* Tunes SQLite for a process in which one thread, and no other code, uses it. Call before the first
 * store_open. */
void store_own_the_process(void);

/* Refuses, and leaves untouched, a file that is not ours, is damaged, is from a newer version, or lies beside
 * another file's log. */
int store_open(const struct store_options *options, struct store **store, struct fault *fault);
/* In a forked child this leaves the files, and the parent's hold on them, as they are. */
void store_close(struct store *store);
const char *store_error(const struct store *store);

/* ---- Transactions */

/* Fails the open transaction, for a caller that ran out of memory in the middle of its writes. */
void store_fail_memory(struct store *store);
bool store_is_dirty(const struct store *store);
/* The bytes of the uncommitted events' sources and details. */
size_t store_uncommitted_bytes(const struct store *store);
/* A failed commit frees the timelines that were added since the last. */
int store_commit(struct store *store);

/* ---- Timelines */

/* The first of a list, which leaves out deleted ones. */
struct timeline *store_timelines(const struct store *store);
/* NULL on failure. */
struct timeline *store_add_timeline(struct store *store, slice name, const struct state *start);
/* A successful commit frees the timeline, and leaves its rows to store_sweep. */
void store_delete_timeline(struct store *store, struct timeline *timeline);

/* Adds an event with the next seq, and the channel's state as `from`. */
void store_append(struct store *store, struct timeline *timeline, const struct event *event);
/* No event tells of this, so commit before the timeline gets another. */
void store_amend(struct store *store, struct timeline *timeline, const struct amends *amends);

/* ---- Reading history. A seq must be from first_seq to the head's.
 *
 * Tags that are read last until store_trim_tags, store_sweep or a failed commit. */
void store_trim_tags(struct store *store);

/* Round many reads. A file that is only read is then locked once, and not for each of them. */
void store_begin_reads(struct store *store);
void store_end_reads(struct store *store);
/* The same for any file, before its first write. */
void store_begin_loading(struct store *store);
void store_end_loading(struct store *store);

/* The block that holds the event. It lasts until the next read, append or commit. */
const struct block *store_block(struct store *store, const struct timeline *timeline, int64_t seq);
const struct record *store_record(struct store *store, const struct timeline *timeline, int64_t seq);
/* The tag that a record's `from` or `to` stands for. */
int store_tag(struct store *store, int64_t id, slice *tag);
/* Without `instance`. It borrows its source and details from the block. */
int store_event(struct store *store, const struct block *block, const struct record *record,
                struct event *event);
/* What was amended after the last event of the block that store_block has just given. */
int store_amends(struct store *store, struct amends *amends);
/* The amends that would take those back. They last until the next read, append or commit. */
int store_contrary_amends(struct store *store, struct amends *amends);
/* Also takes first_seq - 1. The state lasts until the next read, append or commit. */
int store_state_at(struct store *store, const struct timeline *timeline, int64_t seq, struct state *state);
/* The last event at or before a time; first_seq - 1 if there is none. */
int64_t store_seq_at_time(struct store *store, const struct timeline *timeline, int64_t time_us);
/* Moves *seq on, to `last` + 1 at most, over events that are older than the time. Times may fall from one run
 * to the next, so it reads every block, and counts them off. Returns 1 if it stopped at an event that is not
 * older. */
int store_pass_older(struct store *store, const struct timeline *timeline, int64_t time_us, int64_t last,
                     int64_t *seq, int64_t *blocks_left);
/* Skips from `seq` over chunks without the channel. The result may lie outside the kept range. */
int64_t store_skip_to_channel(struct store *store, const struct timeline *timeline, int channel, int64_t seq,
                              bool backwards);

/* A running count of the work that reads and writes have done, in units of about half a microsecond. */
size_t store_effort(const struct store *store);

/* ---- Pruning */

/* Hides the events before `first_seq` at once, and leaves their rows to store_sweep. */
void store_prune(struct store *store, struct timeline *timeline, int64_t first_seq);
bool store_needs_sweep(const struct store *store);
/* Deletes some rows: a few, and more for each that was written since the last turn ended. Needs a store with
 * nothing uncommitted. */
void store_sweep(struct store *store);

/* ---- The file */

/* Whether the path leads to the store's own file. */
bool store_is_file(const struct store *store, const char *path);
/* The write-ahead log's path, or NULL; and its length in pages after the last commit. */
const char *store_log_path(const struct store *store);
int store_log_pages(const struct store *store);
/* False if an outside reader kept the log from being emptied. */
bool store_checkpoint(struct store *store);
/* Keeps SQLite's locks from one commit to the next, which saves six system calls on each. Outside readers are
 * not affected, but outside writers and checkpoints are shut out. A checkpoint or a failed commit lets the
 * locks go. */
void store_keep_locks(struct store *store, bool keep);
/* These look whether the files were removed, moved or written over. If so they save what they can,
 * store_error says what happened, and commits fail; those that return give false. Times are a steady clock's.
 * Call the first before each commit, and the second after each turn and by the deadline, which may be
 * INT64_MAX. */
void store_watch(struct store *store, int64_t now_us);
bool store_end_turn(struct store *store, int64_t now_us);
bool store_watch_now(struct store *store);
/* After a failed commit, and before the next write: sees whether the file is back, or the disk has room
 * again. */
void store_look_again(struct store *store);
/* What should be said once the file is open, or NULL. */
const char *store_warning(const struct store *store);
int64_t store_deadline(const struct store *store);

int64_t store_size(struct store *store);

#endif
