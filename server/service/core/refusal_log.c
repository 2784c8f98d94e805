#include "server/service/core/refusal_log.h"

#include "server/service/core/turn.h"
#include <stdlib.h>

#define WRITE_WITHIN_US SECOND_US
/* A repeat that comes this soon folds even if its channel has changed meanwhile. */
#define BURST_US SECOND_US
#define ROOM_FOR_ALL MIB
#define ROOM_FOR_EACH (4 * KIB)
#define ROWS_IN_A_SLICE 256

struct entry {
    struct refusal refusal;    /* its texts are in the key */
    int64_t since_us;          /* of its channel, at the latest occurrence */
    struct refusal_list *list; /* NULL while it is as its row */
    bool is_open;
    /* What a failed commit returns it to, while it is tentative. */
    struct occurrence settled;
    int64_t settled_count;
    struct chain in_chain, in_tentative;
    size_t key_size;
    char key[];
};

/* The texts follow it. It has no padding, as keys are compared as bytes. */
struct key_head {
    int64_t instance, run, error_code, failed_at;
    uint16_t sizes[REFUSAL_TEXT_COUNT], has_error_code;
};

void refusal_log_init(struct refusal_log *log, struct turn *turn) {
    *log = (struct refusal_log){.turn = turn};
    chain_init(&log->stored);
    chain_init(&log->tentative);
    chain_init(&log->waiting);
    chain_init(&log->due);
    chain_init(&log->written);
}

static struct entry *entry_at(const struct chain *link) {
    return CHAIN_ITEM(link, struct entry, in_chain);
}

static struct refusal_list *list_at(const struct chain *link) {
    return CHAIN_ITEM(link, struct refusal_list, in_queue);
}

static void close_entry(struct refusal_log *log, struct entry *entry) {
    if (entry->is_open) table_remove(&log->open, (slice){entry->key, entry->key_size});
    entry->is_open = false;
}

static void free_entry(struct refusal_log *log, struct entry *entry) {
    close_entry(log, entry);
    if (entry->list) entry->list->unstored_count--;
    chain_remove(&entry->in_chain);
    chain_remove(&entry->in_tentative);
    log->bytes -= sizeof *entry + entry->key_size;
    free(entry);
}

void refusal_log_free(struct refusal_log *log) {
    CHAIN_EACH (link, &log->stored) free_entry(log, entry_at(link));
    table_free(&log->open);
    buffer_free(&log->key);
}

void refusal_log_join(struct refusal_log *log, struct refusal_list *list, struct timeline *timeline,
                      int64_t total) {
    *list = (struct refusal_list){.timeline = timeline, .total = total};
    chain_init(&list->unstored);
    log->lists++;
}

void refusal_log_forget(struct refusal_log *log, struct refusal_list *list) {
    CHAIN_EACH (link, &list->unstored) free_entry(log, entry_at(link));
    list->new_count = 0;
    chain_remove(&list->in_queue);
}

/* Its stored entries stay until their room is needed. They match nothing, as no id is used twice. */
void refusal_log_leave(struct refusal_log *log, struct refusal_list *list) {
    refusal_log_forget(log, list);
    chain_remove(&list->in_written);
    log->lists--;
}

static size_t room(const struct refusal_log *log) {
    return ROOM_FOR_ALL + log->lists * ROOM_FOR_EACH;
}

static void forget_stored(struct refusal_log *log) {
    CHAIN_EACH (link, &log->stored) {
        if (log->bytes <= room(log)) return;
        free_entry(log, entry_at(link));
    }
}

bool refusal_log_is_full(const struct refusal_log *log) {
    return log->bytes > room(log) && log->turn->awaits_refusals;
}

static void wait_a_second(struct refusal_log *log, struct refusal_list *list) {
    if (list->in_queue.next) return;
    list->due_us = log->turn->now.steady_us + WRITE_WITHIN_US;
    chain_add(&log->waiting, &list->in_queue);
}

void refusal_log_hasten(struct refusal_log *log, struct refusal_list *list) {
    if (!list->in_queue.next) return;
    chain_remove(&list->in_queue);
    chain_add(&log->due, &list->in_queue);
    log->turn->awaits_refusals = true;
}

static void hasten_oldest(struct refusal_log *log, size_t rows) {
    for (size_t taken = 0; taken < rows && !chain_is_empty(&log->waiting);) {
        struct refusal_list *list = list_at(log->waiting.next);
        taken += list->unstored_count;
        refusal_log_hasten(log, list);
    }
}

void refusal_log_hasten_all(struct refusal_log *log) {
    hasten_oldest(log, SIZE_MAX);
}

int64_t refusal_log_deadline(const struct refusal_log *log) {
    return chain_is_empty(&log->waiting) ? INT64_MAX : list_at(log->waiting.next)->due_us;
}

void refusal_log_hasten_late(struct refusal_log *log) {
    if (refusal_log_deadline(log) <= log->turn->now.steady_us) hasten_oldest(log, ROWS_IN_A_SLICE);
}

/* Empty if memory ran out. */
static slice make_key(struct buffer *key, const struct timeline *timeline, const struct refusal *refusal) {
    struct key_head head = {.instance = timeline->id,
                            .run = refusal->run,
                            .error_code = refusal->error_code,
                            .failed_at = refusal->failed_at,
                            .has_error_code = refusal->has_error_code};
    for (size_t i = 0; i < REFUSAL_TEXT_COUNT; i++) head.sizes[i] = (uint16_t)refusal->texts[i].len;
    buffer_clear(key);
    buffer_add(key, &head, sizeof head);
    for (size_t i = 0; i < REFUSAL_TEXT_COUNT; i++) buffer_add_slice(key, refusal->texts[i]);
    return key->failed ? NO_SLICE : buffer_slice(key);
}

static bool takes_repeat(const struct entry *entry, const struct timeline *timeline, int64_t since_us,
                         int64_t time_us) {
    const struct occurrence *latest = &entry->refusal.latest;
    if (latest->seq < timeline->first_seq - 1) return false;
    return since_us == entry->since_us || time_us - latest->time_us <= BURST_US;
}

/* With no occurrence yet. NULL if there is no room or memory. */
static struct entry *open_entry(struct refusal_log *log, slice key, const struct refusal *refusal) {
    size_t most = refusal->is_redundant ? room(log) : 2 * room(log);
    if (log->is_failing && log->bytes > most) return NULL;
    struct entry *entry = malloc(sizeof *entry + key.len);
    if (!entry) return NULL;
    *entry = (struct entry){.refusal = *refusal, .is_open = true, .key_size = key.len};
    memcpy(entry->key, key.ptr, key.len);
    if (!table_put(&log->open, (slice){entry->key, key.len}, entry)) {
        free(entry);
        return NULL;
    }
    const char *text = entry->key + sizeof(struct key_head);
    for (size_t i = 0; i < REFUSAL_TEXT_COUNT; i++) {
        entry->refusal.texts[i].ptr = text;
        text += refusal->texts[i].len;
    }
    entry->refusal.count = 0;
    log->bytes += sizeof *entry + key.len;
    return entry;
}

static void count_occurrence(struct refusal_log *log, struct refusal_list *list, struct entry *entry,
                             const struct occurrence *occurrence, bool is_tentative) {
    struct refusal *refusal = &entry->refusal;
    if (is_tentative && !entry->in_tentative.next) {
        entry->settled = refusal->latest;
        entry->settled_count = refusal->count;
        chain_add(&log->tentative, &entry->in_tentative);
    }
    refusal->latest = *occurrence;
    refusal->latest.number = list->total;
    if (!refusal->count) refusal->first = refusal->latest;
    refusal->count++;
    if (entry->list) return;
    entry->list = list;
    list->unstored_count++;
    chain_remove(&entry->in_chain);
    chain_add(&list->unstored, &entry->in_chain);
    wait_a_second(log, list);
}

static void plan_first_write(struct refusal_log *log, struct refusal_list *list, bool is_redundant) {
    list->new_count++;
    bool is_awaited = !is_redundant || list->listeners > 0;
    bool has_many = list->new_count >= ROWS_IN_A_SLICE;
    forget_stored(log);
    /* Each try at a failing disk writes the whole list again. */
    if (log->is_failing) {
        if (is_awaited && !has_many) refusal_log_hasten(log, list);
        return;
    }
    if (is_awaited || has_many) refusal_log_hasten(log, list);
    if (log->bytes > room(log)) hasten_oldest(log, ROWS_IN_A_SLICE);
}

bool refusal_log_add(struct refusal_log *log, struct refusal_list *list, const struct refusal *refusal,
                     int channel, bool is_tentative) {
    const struct timeline *timeline = list->timeline;
    int64_t since_us = channel == NO_CHANNEL ? 0 : timeline->head.channels[channel].since_us;
    list->total++;
    slice key = make_key(&log->key, timeline, refusal);
    if (!key.len) return false;
    struct entry *entry = table_find(&log->open, key);
    bool is_new = !entry || !takes_repeat(entry, timeline, since_us, refusal->latest.time_us);
    if (is_new) {
        if (entry) close_entry(log, entry);
        entry = open_entry(log, key, refusal);
        if (!entry) return false;
    }
    entry->since_us = since_us;
    count_occurrence(log, list, entry, &refusal->latest, is_tentative);
    if (is_new) plan_first_write(log, list, refusal->is_redundant);
    return is_new;
}

static void settle_tentative(struct refusal_log *log, bool stored) {
    CHAIN_EACH (link, &log->tentative) {
        struct entry *entry = CHAIN_ITEM(link, struct entry, in_tentative);
        chain_remove(link);
        if (stored) continue;
        entry->refusal.latest = entry->settled;
        entry->refusal.count = entry->settled_count;
        if (!entry->settled_count) free_entry(log, entry);
    }
}

/* Repeats go first, so that the quota does not take one for old that has just come again. */
static void write_list(struct store *store, const struct refusal_list *list, bool repeats) {
    CHAIN_EACH (link, &list->unstored) {
        const struct refusal *refusal = &entry_at(link)->refusal;
        if (repeats == (refusal->count > 1)) refusals_put(store, list->timeline, refusal);
    }
}

static bool write_due(struct refusal_log *log) {
    struct turn *turn = log->turn;
    if (log->is_failing) store_look_again(turn->store);
    CHAIN_EACH (link, &log->due) {
        write_list(turn->store, list_at(link), true);
        write_list(turn->store, list_at(link), false);
    }
    if (!store_is_dirty(turn->store)) return true;
    bool is_written = turn_commit_rows(turn) == 0;
    if (!is_written && !log->is_failing)
        logger_write(&turn->logger, LOG_WARNING, "Refusals are kept in memory until they can be stored. %s",
                     store_error(turn->store));
    log->is_failing = !is_written;
    return is_written;
}

static void note_written(struct refusal_log *log, struct refusal_list *list) {
    CHAIN_EACH (link, &list->unstored) {
        entry_at(link)->list = NULL;
        chain_remove(link);
        chain_add(&log->stored, link);
    }
    list->unstored_count = list->new_count = 0;
    chain_add(&log->written, &list->in_written);
}

void refusal_log_settle(struct refusal_log *log, bool stored) {
    settle_tentative(log, stored);
    log->turn->awaits_refusals = false;
    if (chain_is_empty(&log->due)) return;
    if (!stored) log->is_failing = true;
    bool is_written = stored && write_due(log);
    while (!chain_is_empty(&log->due)) {
        struct refusal_list *list = list_at(chain_take(&log->due));
        if (is_written)
            note_written(log, list);
        else if (list->unstored_count)
            wait_a_second(log, list);
    }
    forget_stored(log);
}
