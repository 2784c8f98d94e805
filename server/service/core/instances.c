#include "server/service/core/instances.h"

#include "proto/base/limits.h"
#include "server/service/core/turn.h"
#include "server/store/histories.h"
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

void instances_init(struct instances *instances, struct turn *turn, const struct core_listener *listener) {
    *instances = (struct instances){.context = {.turn = turn, .listener = *listener}};
    histories_make_id(instances->start_id);
    chain_init(&instances->all);
    chain_init(&instances->context.changed);
    chain_init(&instances->context.noted);
    chain_init(&instances->context.used);
    refusal_log_init(&instances->context.refusals, turn);
}

/* If the clock was set back while we were down, the run goes on from its last event. */
static void anchor_clock(struct instance *instance) {
    const struct turn *turn = instance->context->turn;
    int64_t start = instance->timeline->head.time_us;
    if (start < turn->now.wall_us) start = turn->now.wall_us;
    instance->anchor_us = start - turn->now.steady_us;
    if (start - turn->now.wall_us > DAY_US && turn->mode == STORE_SERVE)
        logger_write(&turn->logger, LOG_WARNING,
                     "The instance '%s' is dated %" PRId64
                     " days ahead of the system's clock, and time never goes back "
                     "within a run. If the clock is right, 'gameflow reset' starts a run that follows it.",
                     instance->name.text, (start - turn->now.wall_us) / DAY_US);
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(struct instance *const *)a)->name.text, (*(struct instance *const *)b)->name.text);
}

static void sort_by_name(struct instance_list list) {
    if (list.count) qsort((void *)list.items, list.count, sizeof(struct instance *), by_name);
}

struct instance_list instances_by_name(const struct instances *instances) {
    return (struct instance_list){BUFFER_ITEMS(&instances->sorted, struct instance *),
                                  BUFFER_COUNT(&instances->sorted, struct instance *)};
}

size_t instance_list_after(struct instance_list list, const char *name) {
    size_t low = 0, high = list.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(list.items[middle]->name.text, name) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void move_last_into_order(struct instances *instances) {
    struct instance_list others = instances_by_name(instances);
    others.count--;
    struct instance *last = others.items[others.count];
    size_t place = instance_list_after(others, last->name.text);
    for (size_t i = others.count; i > place; i--) others.items[i] = others.items[i - 1];
    others.items[place] = last;
}

static void remove_from_order(struct instances *instances, const struct instance *instance) {
    struct instance_list list = instances_by_name(instances);
    for (size_t i = instance_list_after(list, instance->name.text); i < list.count; i++)
        list.items[i - 1] = list.items[i];
    instances->sorted.len -= sizeof(struct instance *);
}

static void note_change(struct instances *instances, struct instance *instance) {
    instance->active_us = instances->context.turn->now.steady_us;
    instance->change_number = ++instances->changes;
    chain_remove(&instance->in_all);
    chain_add(&instances->all, &instance->in_all);
}

bool instances_changed_after(const struct instances *instances, int64_t number, struct instance_list *list) {
    size_t room = list->count;
    list->count = 0;
    for (struct chain *link = instances->all.previous; link != &instances->all; link = link->previous) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        if (instance->change_number <= number) break;
        if (list->count == room) return false;
        list->items[list->count++] = instance;
    }
    sort_by_name(*list);
    return true;
}

/* Wraps a committed timeline that has had so many refusals, and puts it last in `sorted`. NULL if memory ran
 * out. */
static struct instance *adopt(struct instances *instances, struct timeline *timeline, int64_t refusals) {
    if (!deadlines_reserve(&instances->context.timers, instances->index.count + 1)) return NULL;
    if (!deadlines_reserve(&instances->idle, instances->index.count + 1)) return NULL;
    instances->sorted.failed = false;
    if (!buffer_reserve(&instances->sorted, sizeof(struct instance *))) return NULL;
    struct instance *instance = malloc(sizeof *instance);
    if (!instance) return NULL;
    *instance = (struct instance){.name = timeline->name,
                                  .context = &instances->context,
                                  .timeline = timeline,
                                  .stored_seq = timeline->head.seq,
                                  .misdated_last = timeline->head.seq};
    refusal_log_join(&instances->context.refusals, &instance->refusals, timeline, refusals);
    if (!table_put(&instances->index, name_slice(&instance->name), instance)) {
        refusal_log_leave(&instances->context.refusals, &instance->refusals);
        free(instance);
        return NULL;
    }
    anchor_clock(instance);
    note_change(instances, instance);
    deadlines_set(&instances->idle, &instance->idle, instance->active_us);
    buffer_add(&instances->sorted, (const void *)&instance, sizeof(struct instance *));
    return instance;
}

static int load(struct instances *instances, struct timeline *timeline, struct fault *fault) {
    struct store *store = instances->context.turn->store;
    struct refusal_totals refusals;
    int64_t last_marker = markers_last_id(store, timeline);
    if (last_marker < 0 || refusals_read_totals(store, timeline, &refusals))
        return FAULT(fault, "%s", store_error(store));
    struct instance *instance = adopt(instances, timeline, refusals.total);
    if (!instance) return FAULT(fault, "Out of memory.");
    instance->last_marker = instance->stored_marker = last_marker;
    return 0;
}

int instances_load(struct instances *instances, struct fault *fault) {
    struct store *store = instances->context.turn->store;
    int status = 0;
    store_begin_loading(store);
    for (struct timeline *timeline = store_timelines(store); timeline && !status; timeline = timeline->next)
        status = load(instances, timeline, fault);
    store_end_loading(store);
    sort_by_name(instances_by_name(instances));
    return status;
}

static void free_instance(struct instances *instances, struct instance *instance) {
    const struct core_listener *listener = &instance->context->listener;
    if (listener->instance_ending) listener->instance_ending(listener->context, instance);
    deadlines_set(&instance->context->timers, &instance->timer, NO_DEADLINE);
    deadlines_set(&instances->idle, &instance->idle, NO_DEADLINE);
    chain_remove(&instance->in_all);
    chain_remove(&instance->in_changed);
    chain_remove(&instance->in_noted);
    chain_remove(&instance->in_used);
    refusal_log_leave(&instance->context->refusals, &instance->refusals);
    free(instance);
}

void instances_free(struct instances *instances) {
    CHAIN_EACH (link, &instances->all) free_instance(instances, CHAIN_ITEM(link, struct instance, in_all));
    table_free(&instances->index);
    buffer_free(&instances->sorted);
    deadlines_free(&instances->idle);
    step_free(&instances->context.step);
    buffer_free(&instances->context.message);
    buffer_free(&instances->context.lines);
    refusal_log_free(&instances->context.refusals);
    deadlines_free(&instances->context.timers);
}

void instances_schedule(struct instances *instances) {
    CHAIN_EACH (link, &instances->all) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        instance->refused_timeouts = 0;
        instance_schedule(instance);
    }
}

struct instance *instances_find(const struct instances *instances, slice name) {
    return table_find(&instances->index, name);
}

enum create_status instances_create(struct instances *instances, slice name, slice source, int64_t revision,
                                    struct instance **instance) {
    assert(!instances_find(instances, name));
    struct turn *turn = instances->context.turn;
    if (instances->index.count >= LIMIT_INSTANCES) return CREATE_TOO_MANY;
    /* What others wrote has a commit of its own, so that neither can fail the other. */
    turn_commit(turn);
    struct timeline *timeline = instances->has_orphan ? store_timelines(turn->store) : NULL;
    while (timeline && !slice_equal(name_slice(&timeline->name), name)) timeline = timeline->next;
    if (!timeline) timeline = instance_write_timeline(&instances->context, name, source, revision);
    int status = turn_commit(turn);
    if (status || !timeline) return CREATE_NOT_STORED;
    *instance = adopt(instances, timeline, 0);
    if (!*instance) {
        instances->has_orphan = true;
        return CREATE_NO_MEMORY;
    }
    move_last_into_order(instances);
    (*instance)->misdated_last = 0; /* its first events too are dated by today's clock */
    instance_schedule(*instance);
    return CREATE_DONE;
}

int instances_delete(struct instances *instances, struct instance *const *doomed, size_t count) {
    struct turn *turn = instances->context.turn;
    /* The commit frees the timelines, so no refusal may be left to write after it. */
    for (size_t i = 0; i < count; i++) instance_store_refusals(doomed[i]);
    for (size_t i = 0; i < count; i++) {
        refusal_log_forget(&instances->context.refusals, &doomed[i]->refusals);
        store_delete_timeline(turn->store, doomed[i]->timeline);
    }
    if (turn_commit(turn)) return -1;
    for (size_t i = 0; i < count; i++) {
        table_remove(&instances->index, name_slice(&doomed[i]->name));
        remove_from_order(instances, doomed[i]);
        free_instance(instances, doomed[i]);
    }
    return 0;
}

static void settle_notes(struct instance_context *context, bool stored) {
    const struct core_listener *listener = &context->listener;
    refusal_log_settle(&context->refusals, stored);
    for (struct chain *link; (link = chain_take(&context->refusals.written));)
        chain_add(&context->noted, &CHAIN_ITEM(link, struct instance, refusals.in_written)->in_noted);
    for (struct chain *link; (link = chain_take(&context->noted));) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_noted);
        if (!stored) {
            instance->last_marker = instance->stored_marker;
            continue;
        }
        instance->stored_marker = instance->last_marker;
        chain_add(&context->changed, &instance->in_changed);
        if (listener->notes_stored) listener->notes_stored(listener->context, instance);
    }
}

void instances_settle(struct instances *instances, bool stored) {
    const struct core_listener *listener = &instances->context.listener;
    settle_notes(&instances->context, stored);
    while (!chain_is_empty(&instances->context.changed)) {
        struct instance *instance =
            CHAIN_ITEM(chain_take(&instances->context.changed), struct instance, in_changed);
        int64_t seq = instance->stored_seq;
        instance->stored_seq = instance->timeline->head.seq;
        if (!stored) {
            instance->refused_timeouts = instance->reported_timeouts = 0;
            instance_schedule(instance);
        }
        if (stored) note_change(instances, instance);
        if (stored && listener->events_stored) listener->events_stored(listener->context, instance, seq);
    }
}
