#include "server/service/core/core.h"

#include "server/service/core/expiry.h"
#include "server/service/core/retention.h"
#include "server/service/core/timers.h"
#include "server/service/core/turn.h"
#include <stdlib.h>

#define MOST_TURN_EVENTS 4096
#define MOST_TURN_BYTES (4 * MIB)

struct core {
    struct turn turn;
    struct instances instances;
    struct configuration configuration;
    struct retention retention;
    struct expiry expiry;
    int64_t started_us; /* by the steady clock */
};

static void after_commit(void *context, bool stored, size_t events) {
    struct core *core = context;
    const struct core_listener *listener = &core->instances.context.listener;
    if (stored) retention_note_events(&core->retention, events);
    if (!stored) timers_back_off(&core->instances.context);
    instances_settle(&core->instances, stored);
    if (listener->commit_ended) listener->commit_ended(listener->context, stored);
}

static int load(struct core *core, const struct core_options *options, struct fault *fault) {
    if (store_open(&options->store, &core->turn.store, fault)) return -1;
    /* A draft that goes on has a timeline already. As an instance, it would have timeouts that fire. */
    if (options->store.mode != STORE_DRAFT && instances_load(&core->instances, fault)) return -1;
    if (configuration_open(&core->configuration, &core->instances, options->config_cache,
                           options->host_configures, fault))
        return -1;
    expiry_start(&core->expiry, &core->instances, options->expire_us);
    const char *warning = store_warning(core->turn.store);
    if (warning) logger_write(&options->logger, LOG_WARNING, "%s", warning);
    return 0;
}

struct core *core_open(const struct core_options *options, struct moment now, struct fault *fault) {
    struct core *core = calloc(1, sizeof *core);
    if (!core) {
        fault_format(fault, "Out of memory.");
        return NULL;
    }
    core->turn = (struct turn){.mode = options->store.mode,
                               .logger = options->logger,
                               .stopwatch_us = options->stopwatch_us,
                               .after_commit = after_commit,
                               .context = core};
    turn_set_time(&core->turn, now);
    core->started_us = now.steady_us;
    instances_init(&core->instances, &core->turn, &options->listener);
    core->retention = (struct retention){.instances = &core->instances,
                                         .keep_events = options->retain_events,
                                         .keep_us = options->retain_us,
                                         .started_wall_us = core->turn.now.wall_us};
    if (load(core, options, fault)) {
        core_close(core);
        return NULL;
    }
    return core;
}

void core_close(struct core *core) {
    if (!core) return;
    if (core->turn.store && !store_is_dirty(core->turn.store)) core_store_refusals(core);
    instances_free(&core->instances);
    configuration_free(&core->configuration);
    if (core->turn.store && !store_watch_now(core->turn.store)) turn_note_failure(&core->turn);
    store_close(core->turn.store);
    free(core);
}

struct store *core_store(const struct core *core) {
    return core->turn.store;
}

struct instances *core_instances(struct core *core) {
    return &core->instances;
}

struct configuration *core_configuration(struct core *core) {
    return &core->configuration;
}

struct turn *core_turn(struct core *core) {
    return &core->turn;
}

void core_set_time(struct core *core, struct moment now) {
    turn_set_time(&core->turn, now);
}

void core_look_again(struct core *core) {
    if (core->turn.failing) store_look_again(core->turn.store);
}

int core_settle(struct core *core) {
    return turn_commit(&core->turn);
}

void core_store_refusals(struct core *core) {
    refusal_log_hasten_all(&core->instances.context.refusals);
    turn_commit(&core->turn);
}

bool core_awaits_refusals(const struct core *core) {
    return core->turn.awaits_refusals;
}

void core_count_request(struct core *core) {
    core->turn.meters.totals[METER_REQUESTS]++;
}

void core_end_request(struct core *core) {
    store_trim_tags(core->turn.store);
    if (core->turn.events >= MOST_TURN_EVENTS ||
        store_uncommitted_bytes(core->turn.store) >= MOST_TURN_BYTES ||
        refusal_log_is_full(&core->instances.context.refusals))
        turn_commit(&core->turn);
}

void core_end_turn(struct core *core) {
    struct turn *turn = &core->turn;
    timers_work(&core->instances.context);
    refusal_log_hasten_late(&core->instances.context.refusals);
    turn_commit(turn);
    if (expiry_deadline(&core->expiry) <= turn->now.steady_us) expiry_work(&core->expiry);
    if (retention_deadline(&core->retention) <= turn->now.steady_us) retention_work(&core->retention);
    if (!store_end_turn(turn->store, turn->now.steady_us)) turn_note_failure(turn);
}

int64_t core_deadline(const struct core *core) {
    int64_t deadlines[] = {retention_deadline(&core->retention), expiry_deadline(&core->expiry),
                           store_deadline(core->turn.store), timers_deadline(&core->instances.context),
                           refusal_log_deadline(&core->instances.context.refusals)};
    int64_t earliest_us = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(deadlines); i++)
        if (deadlines[i] < earliest_us) earliest_us = deadlines[i];
    return earliest_us;
}

struct core_figures core_figures(const struct core *core) {
    const struct turn *turn = &core->turn;
    return (struct core_figures){.meters = &turn->meters,
                                 .steady_us = turn->now.steady_us,
                                 .uptime_us = turn->now.steady_us - core->started_us,
                                 .failing = turn->failing};
}
