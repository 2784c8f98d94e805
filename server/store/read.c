/* Reads history: from chunks up to a timeline's folded position, and from the tail after it. */
#include "server/store/db.h"

#define BYTES_IN_AN_EFFORT 64
#define LINKS_IN_AN_EFFORT 32

size_t store_effort(const struct store *store) {
    return store->effort;
}

int chunk_decode(struct store *store, sqlite3_stmt *row) {
    struct block_row stored = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                               sqlite3_column_int64(row, 2), db_text(row, 3), db_text(row, 4)};
    struct block *block = &store->block;
    store->block_owner = NULL;
    store->effort +=
        (size_t)(sqlite3_column_bytes(row, 3) + sqlite3_column_bytes(row, 4)) / BYTES_IN_AN_EFFORT;
    if (block_decode(&stored, block, &store->block_sources) &&
        position_decode(db_text(row, 5), &block->opening) && block->records[0].seq == block->opening.seq + 1)
        return 0;
    return db_fail_damaged(store, "a row of events cannot be read");
}

/* Amending a previous state ends the chunk, so it shows as a difference from the position that follows. */
static void find_amendments(struct block *block, const struct position *following) {
    struct position closing = block->opening;
    for (size_t i = 0; i < block->count; i++) position_advance(&closing, &block->records[i]);
    block->amended_channels = 0;
    for (int channel = 0; channel < CHANNEL_COUNT && following->seq == closing.seq; channel++) {
        block->amended_previous[channel] = following->channels[channel].previous;
        if (block->amended_previous[channel] != closing.channels[channel].previous)
            block->amended_channels |= 1U << channel;
    }
}

static bool holds(const struct block *block, int64_t seq) {
    return seq > block->opening.seq && seq - block->opening.seq <= (int64_t)block->count;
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
    struct position following;
    int status = chunk_decode(store, row);
    if (!position_decode(db_text(row, 6), &following)) following = timeline->folded;
    sqlite3_reset(row);
    if (status) return -1;
    if (!holds(&store->block, seq)) return db_fail_damaged(store, "events are missing");
    find_amendments(&store->block, &following);
    store->block_owner = timeline;
    return 0;
}

/* Walks the tail to the event, and starts the block at a multiple of its size so that readers in either
 * direction get whole blocks. */
static void read_tail(struct store *store, const struct timeline *timeline, int64_t seq) {
    bool recent = timeline->recent_at && seq > timeline->recent.seq;
    struct position position = recent ? timeline->recent : timeline->folded;
    uint32_t at = recent ? timeline->recent_at : timeline->tail.first;
    store->effort += (size_t)(seq - position.seq + BLOCK_EVENTS) / LINKS_IN_AN_EFFORT;
    int64_t start = seq - (seq - position.seq - 1) % BLOCK_EVENTS;
    for (uint32_t i = at; i && tail_record(store, i)->seq < seq; i = tail_record(store, i)->next) {
        const struct record *record = tail_record(store, i);
        if (record->seq >= start && tail_record(store, record->next)->run != record->run)
            start = record->seq + 1;
    }
    for (; position.seq + 1 < start; at = tail_record(store, at)->next)
        position_advance(&position, tail_record(store, at));
    tail_gather(store, at);
    store->block.opening = position;
}

const struct block *store_block(struct store *store, const struct timeline *timeline, int64_t seq) {
    if (seq > timeline->folded.seq)
        read_tail(store, timeline, seq);
    else if ((store->block_owner != timeline || !holds(&store->block, seq)) &&
             read_chunk(store, timeline, seq))
        return NULL;
    return &store->block;
}

const struct record *store_record(struct store *store, const struct timeline *timeline, int64_t seq) {
    const struct block *block = store_block(store, timeline, seq);
    return block ? &block->records[seq - block->opening.seq - 1] : NULL;
}

int store_position_at(struct store *store, const struct timeline *timeline, int64_t seq,
                      struct position *position) {
    *position = timeline->head;
    if (seq == timeline->head.seq) return 0;
    const struct block *block = store_block(store, timeline, seq + 1);
    if (!block) return -1;
    *position = block->opening;
    for (size_t i = 0; position->seq < seq; i++) position_advance(position, &block->records[i]);
    return 0;
}

static int64_t chunk_seq_at_time(struct store *store, const struct timeline *timeline, int64_t time_us) {
    int64_t start = db_number(
        store,
        "SELECT seq FROM chunks WHERE instance = ? AND time_us <= ? ORDER BY time_us DESC, seq DESC LIMIT 1",
        PARAMS(INT(timeline->id), INT(time_us)), 0);
    if (start <= 0) return start;
    if (start > timeline->folded.seq) return timeline->folded.seq;
    const struct block *block = store_block(store, timeline, start);
    if (!block) return -1;
    size_t count = 0;
    while (count < block->count && block->records[count].time_us <= time_us) count++;
    return block->opening.seq + (int64_t)count;
}

int64_t store_seq_at_time(struct store *store, const struct timeline *timeline, int64_t time_us) {
    int64_t seq = time_us >= timeline->head.time_us ? timeline->head.seq : 0;
    for (uint32_t at = seq ? 0 : timeline->tail.first; at && tail_record(store, at)->time_us <= time_us;
         at = tail_record(store, at)->next)
        seq = tail_record(store, at)->seq;
    if (seq > timeline->folded.seq)
        store->effort += (size_t)(seq - timeline->folded.seq) / LINKS_IN_AN_EFFORT;
    if (!seq) seq = chunk_seq_at_time(store, timeline, time_us);
    if (seq < 0) return -1;
    return seq < timeline->first_seq  ? timeline->first_seq - 1
           : seq < timeline->head.seq ? seq
                                      : timeline->head.seq;
}

int store_pass_older(struct store *store, const struct timeline *timeline, int64_t time_us, int64_t last,
                     int64_t *seq, int64_t *blocks_left) {
    while (*seq <= last) {
        if (*blocks_left <= 0) return 0;
        --*blocks_left;
        const struct block *block = store_block(store, timeline, *seq);
        if (!block) return -1;
        for (; *seq <= last && holds(block, *seq); ++*seq)
            if (block->records[*seq - block->opening.seq - 1].time_us >= time_us) return 1;
    }
    return 0;
}

int64_t store_skip_to_channel(struct store *store, const struct timeline *timeline, int channel, int64_t seq,
                              bool backwards) {
    int64_t end = timeline->folded.seq + 1;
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
    return first < 0 ? -1 : first < seq ? seq : first < end ? first : end;
}
