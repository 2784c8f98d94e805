#include "server/service/core/retention.h"

#include "server/service/core/turn.h"
#include <assert.h>

/* A burst of so many events is pruned at once; a trickle waits a second, to share one commit. */
#define PRUNE_AT_ONCE 8192
#define BLOCKS_IN_A_SLICE 32
#define ROUND_EFFORT_IN_A_SLICE 2048
/* Enough to get past most moves, which are kept whole. */
#define FEWEST_BLOCKS 8
/* However many exports follow one another, pruning waits no longer. */
#define LONGEST_SPARED_US (60 * SECOND_US)

static bool is_enabled(const struct retention *retention) {
    return retention->keep_events || retention->keep_us;
}

static void come_back_in(struct retention *retention, int64_t wait_us) {
    int64_t due_us = retention->instances->context.turn->now.steady_us + wait_us;
    if (due_us < retention->due_us) retention->due_us = due_us;
}

void retention_note_events(struct retention *retention, size_t count) {
    if (!count || !is_enabled(retention)) return;
    retention->new_events += count;
    come_back_in(retention, retention->new_events < PRUNE_AT_ONCE ? SECOND_US : 0);
}

int64_t retention_deadline(const struct retention *retention) {
    int64_t due_us = INT64_MAX;
    if (is_enabled(retention)) due_us = retention->due_us;
    if (retention->is_in_round || store_needs_sweep(retention->instances->context.turn->store)) due_us = 0;
    return due_us > retention->retry_at_us ? due_us : retention->retry_at_us;
}

static int prune(struct instance *instance, int64_t first) {
    struct turn *turn = instance->context->turn;
    struct timeline *timeline = instance->timeline;
    if (first > timeline->head.seq) first = timeline->head.seq + 1;
    if (first > timeline->first_seq && first <= timeline->head.seq) {
        const struct record *record = store_record(turn->store, timeline, first);
        if (!record) return -1;
        if (record->batch) first = record->batch;
    }
    if (first <= timeline->first_seq) return 0;
    store_prune(turn->store, timeline, first);
    instance->oldest_us = 0;
    return 0;
}

/* Prunes the events before the first that is not older than the mark, whatever times follow that one. Returns
 * 1 if the blocks ran out first, 0 once it is done, or -1. */
static int prune_older(struct instance *instance, int64_t mark_us, int64_t *blocks_left) {
    const struct timeline *timeline = instance->timeline;
    instance_check_clock(instance);
    const struct {
        int64_t last, mark_us;
    } stretches[] = {{instance->misdated_first - 1, mark_us},
                     {instance->misdated_last, mark_us - instance->misdated_by_us},
                     {timeline->head.seq, mark_us}};
    int64_t seq = timeline->first_seq;
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(stretches) && !found; i++) {
        int64_t last = stretches[i].last < timeline->head.seq ? stretches[i].last : timeline->head.seq;
        found = store_pass_older(instance->context->turn->store, timeline, stretches[i].mark_us, last, &seq,
                                 blocks_left);
    }
    int64_t first_before = timeline->first_seq;
    if (found < 0 || prune(instance, seq)) return -1;
    if (found || seq > timeline->head.seq) return 0;
    if (timeline->first_seq > first_before || seq == first_before) return 1;
    /* All that was read belongs to one long move, whose events are of one age. */
    int64_t last = instance_batch_end(instance, seq);
    return last < 0 || prune(instance, last + 1) ? -1 : 1;
}

static int find_oldest(struct instance *instance) {
    const struct timeline *timeline = instance->timeline;
    if (instance->oldest_us || timeline->first_seq > timeline->head.seq) return 0;
    const struct record *record = store_record(instance->context->turn->store, timeline, timeline->first_seq);
    if (!record) return -1;
    bool is_misdated = record->seq >= instance->misdated_first && record->seq <= instance->misdated_last;
    instance->oldest_us = record->time_us;
    if (is_misdated) instance->oldest_us += instance->misdated_by_us;
    return 0;
}

int retention_prune_before(struct instance *instance, int64_t first) {
    if (prune(instance, first)) return -1;
    return turn_commit(instance->context->turn);
}

int retention_prune_older(struct instance *instance, int64_t mark_us) {
    int64_t blocks_left = BLOCKS_IN_A_SLICE;
    int more = prune_older(instance, mark_us, &blocks_left);
    if (turn_commit(instance->context->turn)) return -1;
    return more;
}

static int apply_age(struct retention *retention, struct instance *instance, int64_t *blocks_left) {
    const struct turn *turn = instance->context->turn;
    /* A run whose clock is a little behind the system's must not lose its events the sooner for it. */
    int64_t now_us = instance_time(instance);
    if (now_us > turn->now.wall_us) now_us = turn->now.wall_us;
    int64_t cutoff_us = now_us - retention->keep_us;
    if (find_oldest(instance)) return -1;
    if (instance->oldest_us && instance->oldest_us <= cutoff_us) {
        int more = 1;
        if (*blocks_left >= FEWEST_BLOCKS) more = prune_older(instance, cutoff_us + 1, blocks_left);
        if (more < 0 || find_oldest(instance)) return -1;
        if (more) come_back_in(retention, 0);
        if (!instance->oldest_us &&
            instance->timeline->head.time_us < retention->started_wall_us - retention->keep_us)
            logger_write(
                &turn->logger, LOG_INFO,
                "By the system's clock, all events of the instance '%s' were too old to keep at this start.",
                instance->name.text);
    }
    int64_t wait_us = instance->oldest_us - cutoff_us;
    if (instance->oldest_us) come_back_in(retention, wait_us > SECOND_US ? wait_us : SECOND_US);
    return 0;
}

/* An export fails if its run is pruned under it. */
static bool spare_for_exports(struct retention *retention, struct instance *instance) {
    int64_t now_us = instance->context->turn->now.steady_us;
    if (!instance->spared_until_us) instance->spared_until_us = now_us + LONGEST_SPARED_US;
    if (!instance->exports || now_us >= instance->spared_until_us) {
        instance->spared_until_us = 0;
        return false;
    }
    come_back_in(retention, SECOND_US);
    return true;
}

static void begin_round(struct retention *retention) {
    /* A block may be as short as a new run, and pruning must outrun the writers. */
    retention->blocks_left = BLOCKS_IN_A_SLICE + (int64_t)retention->new_events / (CHANNEL_COUNT / 2);
    retention->due_us = INT64_MAX;
    retention->new_events = 0;
    retention->is_in_round = true;
    name_set(&retention->visited, NO_SLICE);
}

static int apply_settings_to(struct retention *retention, struct instance *instance) {
    if (spare_for_exports(retention, instance)) return 0;
    int status = 0;
    if (retention->keep_events)
        status = prune(instance, instance->timeline->head.seq - retention->keep_events + 1);
    if (retention->keep_us) status |= apply_age(retention, instance, &retention->blocks_left);
    return status;
}

/* Goes on with the round. A slice is the longer for the events that have come meanwhile. */
static int apply_settings(struct retention *retention) {
    const struct store *store = retention->instances->context.turn->store;
    struct instance_list list = instances_by_name(retention->instances);
    size_t first = instance_list_after(list, retention->visited.text);
    size_t end = store_effort(store) + ROUND_EFFORT_IN_A_SLICE + retention->new_events;
    int status = 0;
    for (size_t i = first; i < list.count; i++) {
        status |= apply_settings_to(retention, list.items[i]);
        if (store_effort(store) + (i - first) < end) continue;
        retention->visited = list.items[i]->name;
        return status;
    }
    retention->is_in_round = false;
    return status;
}

void retention_work(struct retention *retention) {
    struct turn *turn = retention->instances->context.turn;
    assert(!store_is_dirty(turn->store));
    int status = 0;
    if (!retention->is_in_round && is_enabled(retention) && retention->due_us <= turn->now.steady_us)
        begin_round(retention);
    if (retention->is_in_round) {
        status = apply_settings(retention);
        status |= turn_commit(turn);
    }
    if (store_needs_sweep(turn->store)) {
        store_sweep(turn->store);
        status |= turn_commit(turn);
    }
    if (!status) return;
    retention->is_in_round = false;
    CHAIN_EACH (link, &retention->instances->all) CHAIN_ITEM(link, struct instance, in_all)->oldest_us = 0;
    retention->due_us = retention->retry_at_us = turn->now.steady_us + SECOND_US;
}
