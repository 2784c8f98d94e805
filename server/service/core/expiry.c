#include "server/service/core/expiry.h"

#include "server/service/core/turn.h"
#include <assert.h>

#define INSTANCES_IN_A_TURN 32
/* After a start, for games to connect again and publishers to catch up. */
#define LONGEST_GRACE_US (600 * SECOND_US)
#define LONGEST_BETWEEN_LOOKS_US (60 * SECOND_US)

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* A time that is still to come counts as the start. */
static int64_t steady_time_of(const struct expiry *expiry, int64_t wall_us) {
    if (wall_us > expiry->started.wall_us) return expiry->started.steady_us;
    return expiry->started.steady_us - (expiry->started.wall_us - wall_us);
}

void expiry_start(struct expiry *expiry, struct instances *instances, int64_t after_us) {
    const struct turn *turn = instances->context.turn;
    *expiry = (struct expiry){.instances = instances, .started = turn->now};
    if (!after_us || turn->mode != STORE_SERVE) return;
    expiry->after_us = after_us;
    expiry->not_before_us = turn->now.steady_us + least(after_us, LONGEST_GRACE_US);
    CHAIN_EACH (link, &instances->all) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        instance->active_us = steady_time_of(expiry, instance->timeline->head.time_us);
        deadlines_set(&instances->idle, &instance->idle, instance->active_us);
    }
}

int64_t expiry_deadline(const struct expiry *expiry) {
    const struct deadline *first = deadlines_first(&expiry->instances->idle);
    if (!expiry->after_us || !first) return INT64_MAX;
    if (!chain_is_empty(&expiry->instances->context.used)) return 0;
    int64_t due_us = first->due_us + expiry->after_us;
    return due_us > expiry->not_before_us ? due_us : expiry->not_before_us;
}

/* Markers and refusals from before the start are read only now, as most instances never need them. */
static int count_stored_notes(const struct expiry *expiry, struct instance *instance) {
    if (instance->active_us >= expiry->started.steady_us) return 0;
    struct store *store = instance->context->turn->store;
    int64_t marked_us = markers_last_time(store, instance->timeline);
    int64_t refused_us = refusals_last_time(store, instance->timeline);
    if (marked_us < 0 || refused_us < 0) return -1;
    int64_t noted_us = steady_time_of(expiry, marked_us > refused_us ? marked_us : refused_us);
    if (noted_us > instance->active_us) instance->active_us = noted_us;
    return 0;
}

static bool is_held(struct instance *instance) {
    const struct core_listener *listener = &instance->context->listener;
    if (instance->timer.place || instance->exports || instance->refusals.unstored_count) return true;
    return listener->is_needed && listener->is_needed(listener->context, instance);
}

/* Queues it for another look in any case, as its deletion may fail. */
static bool look_at(const struct expiry *expiry, struct instance *instance) {
    int64_t cutoff_us = instance->context->turn->now.steady_us - expiry->after_us;
    bool is_known = count_stored_notes(expiry, instance) == 0;
    if (instance->active_us > cutoff_us) {
        deadlines_set(&expiry->instances->idle, &instance->idle, instance->active_us);
        return false;
    }
    deadlines_set(&expiry->instances->idle, &instance->idle,
                  cutoff_us + least(expiry->after_us, LONGEST_BETWEEN_LOOKS_US));
    return is_known && !is_held(instance);
}

void expiry_work(struct expiry *expiry) {
    struct turn *turn = expiry->instances->context.turn;
    assert(!store_is_dirty(turn->store));
    for (struct chain *link; (link = chain_take(&expiry->instances->context.used));)
        CHAIN_ITEM(link, struct instance, in_used)->active_us = turn->now.steady_us;
    struct instance *expired[INSTANCES_IN_A_TURN];
    struct name names[INSTANCES_IN_A_TURN];
    size_t count = 0;
    for (int i = 0; i < INSTANCES_IN_A_TURN && expiry_deadline(expiry) <= turn->now.steady_us; i++) {
        struct instance *instance =
            CHAIN_ITEM(deadlines_first(&expiry->instances->idle), struct instance, idle);
        if (!look_at(expiry, instance)) continue;
        names[count] = instance->name;
        expired[count++] = instance;
    }
    if (!count) return;
    if (turn->failing) store_look_again(turn->store);
    if (instances_delete(expiry->instances, expired, count)) {
        expiry->not_before_us = turn->now.steady_us + SECOND_US;
        return;
    }
    for (size_t i = 0; i < count; i++)
        logger_write(&turn->logger, LOG_INFO,
                     "The instance '%s' has expired, and is deleted with its history.", names[i].text);
}
