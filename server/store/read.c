/* Reads history: from chunks up to a timeline's folded position, and from the tail after it. */
#include "server/store/db.h"
#include <assert.h>

#define BYTES_IN_AN_EFFORT 64
#define LINKS_IN_AN_EFFORT 32
#define EVENTS_IN_AN_EFFORT 16

size_t store_effort(const struct store *store) {
    return store->effort;
}

/* Should either fail, the reads go on by themselves, or share their lock for longer. */
void store_begin_loading(struct store *store) {
    if (sqlite3_get_autocommit(store->db)) db_step(store, db_query(store, "BEGIN", NULL));
}

void store_end_loading(struct store *store) {
    if (!sqlite3_get_autocommit(store->db)) db_step(store, db_query(store, "ROLLBACK", NULL));
}

void store_begin_reads(struct store *store) {
    if (store->options.mode == STORE_READ_ONLY) store_begin_loading(store);
}

void store_end_reads(struct store *store) {
    if (store->options.mode == STORE_READ_ONLY) store_end_loading(store);
}

int chunk_decode(struct store *store, sqlite3_stmt *row) {
    struct block_row stored = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                               sqlite3_column_int64(row, 2), db_text(row, 3), db_text(row, 4)};
    struct block *block = &store->block;
    store->block_owner = NULL;
    store->effort +=
        (size_t)(sqlite3_column_bytes(row, 3) + sqlite3_column_bytes(row, 4)) / BYTES_IN_AN_EFFORT;
    if (block_decode(&stored, block, &store->block_memory)) return 0;
    return db_fail_damaged(store, "a row of events cannot be read");
}

static bool holds(const struct block *block, int64_t seq) {
    return seq >= block_first(block) && seq <= block_last(block);
}

static void keep_snapshots(struct store *store, const struct timeline *timeline, sqlite3_stmt *row) {
    bool is_last = block_last(&store->block) == timeline->folded_seq;
    buffer_clear(&store->opening);
    buffer_clear(&store->closing);
    buffer_add_slice(&store->opening, db_text(row, 5));
    buffer_add_slice(&store->closing, is_last ? buffer_slice(&timeline->folded) : db_text(row, 6));
}

static int read_chunk(struct store *store, const struct timeline *timeline, int64_t seq) {
    sqlite3_stmt *row =
        db_query(store,
                 "SELECT seq, run, time_us, sources, events, opening, (SELECT opening FROM chunks "
                 "AS next WHERE next.instance = ?1 AND next.seq = chunks.seq + chunks.count) "
                 "FROM chunks WHERE instance = ?1 AND seq <= ?2 ORDER BY seq DESC LIMIT 1",
                 PARAMS(INT(timeline->id), INT(seq)));
    int found = db_step(store, row);
    if (found <= 0) return found < 0 ? -1 : db_fail_missing(store, "events are missing");
    int status = chunk_decode(store, row);
    if (!status) keep_snapshots(store, timeline, row);
    sqlite3_reset(row);
    if (status) return -1;
    if (store->opening.failed || store->closing.failed) return db_fail_memory(store);
    if (!holds(&store->block, seq)) return db_fail_damaged(store, "events are missing");
    store->block_owner = timeline;
    return 0;
}

/* Walks the tail to the event. Blocks start a multiple of their size apart, or with a run, so that readers in
 * either direction get whole ones. */
static void read_tail(struct store *store, const struct timeline *timeline, int64_t seq) {
    bool is_recent = timeline->recent_at && seq >= tail_record(store, timeline->recent_at)->seq;
    uint32_t start = is_recent ? timeline->recent_at : timeline->tail.first;
    int64_t first = tail_record(store, start)->seq;
    store->effort += (size_t)(seq - first + BLOCK_EVENTS) / LINKS_IN_AN_EFFORT;
    for (const struct record *record = tail_record(store, start); record->seq < seq;) {
        const struct record *next = tail_record(store, record->next);
        if (next->run != record->run || (next->seq - first) % BLOCK_EVENTS == 0) start = record->next;
        record = next;
    }
    tail_gather(store, start);
}

const struct block *store_block(struct store *store, const struct timeline *timeline, int64_t seq) {
    if (seq > timeline->folded_seq)
        read_tail(store, timeline, seq);
    else if ((store->block_owner != timeline || !holds(&store->block, seq)) &&
             read_chunk(store, timeline, seq))
        return NULL;
    return &store->block;
}

const struct record *store_record(struct store *store, const struct timeline *timeline, int64_t seq) {
    const struct block *block = store_block(store, timeline, seq);
    return block ? &block->records[seq - block_first(block)] : NULL;
}

int store_tag(struct store *store, int64_t id, slice *tag) {
    return tags_read(store, id, tag);
}

int store_event(struct store *store, const struct block *block, const struct record *record,
                struct event *event) {
    block_event(block, record, event);
    if (tags_read(store, record->from, &event->from)) return -1;
    return tags_read(store, record->to, &event->to);
}

/* Such a change sets its channel's state and previous state, and touches nothing else. */
static bool is_plain(const struct record *record) {
    return !record->has_details && record->kind != KIND_INITIAL && record->kind != KIND_RENAME;
}

int read_apply_block(struct store *store, int64_t seq, struct state *state) {
    const struct block *block = &store->block;
    if (block_first(block) != state->seq + 1)
        return db_fail_damaged(store, "events do not follow on from a state");
    size_t count = seq < block_last(block) ? (size_t)(seq - state->seq) : block->count;
    size_t plain_left[CHANNEL_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        if (is_plain(&block->records[i])) plain_left[block->records[i].channel]++;
    for (size_t i = 0; i < count; i++) {
        const struct record *record = &block->records[i];
        /* Two later ones leave no trace of it. */
        if (is_plain(record) && plain_left[record->channel]-- > 2) continue;
        struct event event;
        if (store_event(store, block, record, &event)) return -1;
        state_apply(state, &event);
    }
    return 0;
}

static int state_in_chunk(struct store *store, int64_t seq, struct state *state) {
    if (snapshot_decode(store, buffer_slice(&store->opening), tags_read, &store->opening_blobs, state))
        return -1;
    return read_apply_block(store, seq, state);
}

/* Amending ends a chunk, so it shows as a difference between its events and the snapshot that follows them.
 */
static int find_amends(struct store *store, bool is_contrary, struct amends *amends) {
    struct state reached, closing;
    amends->channels = amends->detailed = 0;
    if (!store->block_owner || !store->closing.len) return 0;
    if (state_in_chunk(store, block_last(&store->block), &reached) ||
        snapshot_decode(store, buffer_slice(&store->closing), tags_read, &store->closing_blobs, &closing))
        return -1;
    if (is_contrary)
        state_find_amends(&closing, &reached, amends);
    else
        state_find_amends(&reached, &closing, amends);
    return 0;
}

int store_amends(struct store *store, struct amends *amends) {
    return find_amends(store, false, amends);
}

int store_contrary_amends(struct store *store, struct amends *amends) {
    return find_amends(store, true, amends);
}

static int state_in_tail(struct store *store, const struct timeline *timeline, int64_t seq,
                         struct state *state) {
    if (snapshot_decode(store, buffer_slice(&timeline->folded), tags_read, &store->opening_blobs, state))
        return -1;
    store->effort += (size_t)(seq - state->seq) / EVENTS_IN_AN_EFFORT;
    for (uint32_t at = timeline->tail.first; state->seq < seq;) {
        at = tail_gather(store, at);
        if (read_apply_block(store, seq, state)) return -1;
    }
    return 0;
}

int store_state_at(struct store *store, const struct timeline *timeline, int64_t seq, struct state *state) {
    assert(seq >= timeline->first_seq - 1 && seq <= timeline->head.seq);
    if (seq == timeline->head.seq) {
        *state = timeline->head;
        return 0;
    }
    if (seq >= timeline->folded_seq) return state_in_tail(store, timeline, seq, state);
    if (!store_block(store, timeline, seq + 1)) return -1;
    return state_in_chunk(store, seq, state);
}

static int64_t chunk_seq_at_time(struct store *store, const struct timeline *timeline, int64_t time_us) {
    int64_t start = db_number(
        store,
        "SELECT seq FROM chunks WHERE instance = ? AND time_us <= ? ORDER BY time_us DESC, seq DESC LIMIT 1",
        PARAMS(INT(timeline->id), INT(time_us)), 0);
    if (start <= 0) return start;
    if (start > timeline->folded_seq) return timeline->folded_seq;
    const struct block *block = store_block(store, timeline, start);
    if (!block) return -1;
    size_t count = 0;
    while (count < block->count && block->records[count].time_us <= time_us) count++;
    return block_first(block) - 1 + (int64_t)count;
}

int64_t store_seq_at_time(struct store *store, const struct timeline *timeline, int64_t time_us) {
    int64_t seq = time_us >= timeline->head.time_us ? timeline->head.seq : 0;
    for (uint32_t at = seq ? 0 : timeline->tail.first; at && tail_record(store, at)->time_us <= time_us;
         at = tail_record(store, at)->next)
        seq = tail_record(store, at)->seq;
    if (seq > timeline->folded_seq)
        store->effort += (size_t)(seq - timeline->folded_seq) / LINKS_IN_AN_EFFORT;
    if (!seq) seq = chunk_seq_at_time(store, timeline, time_us);
    if (seq < 0) return -1;
    if (seq < timeline->first_seq) return timeline->first_seq - 1;
    return seq < timeline->head.seq ? seq : timeline->head.seq;
}

int store_pass_older(struct store *store, const struct timeline *timeline, int64_t time_us, int64_t last,
                     int64_t *seq, int64_t *blocks_left) {
    while (*seq <= last) {
        if (*blocks_left <= 0) return 0;
        --*blocks_left;
        const struct block *block = store_block(store, timeline, *seq);
        if (!block) return -1;
        for (; *seq <= last && holds(block, *seq); ++*seq)
            if (block->records[*seq - block_first(block)].time_us >= time_us) return 1;
    }
    return 0;
}

int64_t store_skip_to_channel(struct store *store, const struct timeline *timeline, int channel, int64_t seq,
                              bool backwards) {
    int64_t end = timeline->folded_seq + 1;
    if (seq >= end) return seq;
    if (backwards) {
        int64_t last = db_number(
            store,
            "SELECT seq + count - 1 FROM chunks WHERE instance = ?1 AND seq = "
            "(SELECT max(seq) FROM chunk_channels WHERE instance = ?1 AND channel = ?2 AND seq <= ?3)",
            PARAMS(INT(timeline->id), INT(channel), INT(seq)), 0);
        return last < seq ? last : seq;
    }
    int64_t first =
        db_number(store,
                  "SELECT min(seq) FROM chunk_channels WHERE instance = ?1 AND channel = ?2 AND seq >= "
                  "(SELECT coalesce(max(seq), 0) FROM chunks WHERE instance = ?1 AND seq <= ?3)",
                  PARAMS(INT(timeline->id), INT(channel), INT(seq)), end);
    if (first < 0) return -1;
    if (first < seq) return seq;
    return first < end ? first : end;
}
