#include "client/src/events/subscriptions.h"

#include "client/src/values/game_event.h"
#include "proto/model/tag.h"
#include "proto/wire/keys.h"
#include <assert.h>
#include <stdlib.h>

/* How many blocking calls one poll's callbacks may make before the remaining events wait for the next. */
#define BLOCKING_CALLS_IN_A_POLL 64

static gf_subscription *subscription_at(const struct chain *link) {
    return CHAIN_ITEM(link, gf_subscription, in_all);
}

void subscriptions_init(struct subscriptions *subscriptions, const struct mirror *mirror,
                        struct backlog *backlog) {
    subscriptions->mirror = mirror;
    subscriptions->backlog = backlog;
    chain_init(&subscriptions->all);
}

static void destroy(gf_subscription *subscription) {
    struct subscriptions *subscriptions = subscription->owner;
    chain_remove(&subscription->in_all);
    subscriptions->backlog->is_wanted = !chain_is_empty(&subscriptions->all);
    free(subscription);
}

void subscriptions_free(struct subscriptions *subscriptions) {
    CHAIN_EACH (link, &subscriptions->all) {
        gf_subscription *subscription = subscription_at(link);
        if (subscription->on_close) subscription->on_close(subscription->options.user);
        destroy(subscription);
    }
}

static bool wants(const gf_subscription *subscription, const struct event *event) {
    const struct mirror *mirror = subscription->owner->mirror;
    if (event->channel == NO_CHANNEL) return false;
    if (subscription->whole_channels & GF_BIT(event->channel)) return true;
    if (!(subscription->options.channels & GF_BIT(event->channel))) return false;
    slice under = slice_of(subscription->under);
    return !under.len || mirror_is_under(mirror, event->channel, event->to, under) ||
           mirror_is_under(mirror, event->channel, event->from, under);
}

/* If so, the queue holds nothing for it. */
static bool was_made_after_gap(const gf_subscription *subscription) {
    const struct backlog *backlog = subscription->owner->backlog;
    return backlog->gap && subscription->gaps_before == backlog->gap_count;
}

/* No subscription is freed during a dispatch, so the walk is safe whatever the callbacks do. */
#define EACH_LIVE(subscription, subscriptions)                                                               \
    for (gf_subscription *subscription = next_live(subscriptions, &(subscriptions)->all); (subscription);    \
         (subscription) = next_live(subscriptions, &(subscription)->in_all))

static gf_subscription *next_live(const struct subscriptions *subscriptions, const struct chain *link) {
    if (subscriptions->is_stopped) return NULL;
    for (link = link->next; link != &subscriptions->all; link = link->next)
        if (!subscription_at(link)->ended) return subscription_at(link);
    return NULL;
}

static void deliver(struct subscriptions *subscriptions, struct event *event) {
    event->instance = name_slice(&subscriptions->mirror->instance);
    gf_event shown = event_for_game(event);
    EACH_LIVE (subscription, subscriptions) {
        if (event->seq != subscription->seen + 1 || was_made_after_gap(subscription)) continue;
        subscription->seen = event->seq;
        if (subscription->options.on_change && wants(subscription, event))
            subscription->options.on_change(&shown, subscription->options.user);
    }
}

static void deliver_queued(struct subscriptions *subscriptions) {
    struct event_queue *queue = &subscriptions->backlog->queue;
    const struct requests *requests = subscriptions->backlog->requests;
    unsigned calls_before = requests->blocking_calls;
    unsigned timeouts_before = requests->timeouts;
    /* Events that the callbacks cause wait for the next poll, so two that undo each other cannot spin. */
    size_t end = queue->records.len;
    for (int count = 0; count < EVENTS_IN_A_POLL && queue->head < end && !event_queue_is_empty(queue);
         count++) {
        struct taken_event taken;
        if (!event_queue_take(queue, &taken)) break;
        deliver(subscriptions, &taken.event);
        if (requests->blocking_calls - calls_before >= BLOCKING_CALLS_IN_A_POLL) break;
        if (requests->timeouts != timeouts_before) break;
    }
    event_queue_compact(queue);
}

static void cross_gap(struct subscriptions *subscriptions) {
    struct backlog *backlog = subscriptions->backlog;
    CHAIN_EACH (link, &subscriptions->all) {
        gf_subscription *subscription = subscription_at(link);
        bool has_other_history = backlog->gap != GAP_PRUNED && !was_made_after_gap(subscription);
        if (subscription->seen >= backlog->gap_seq && !has_other_history) continue;
        subscription->seen = backlog->gap_seq;
        if (backlog->gap != GAP_FIRST_FILL || subscription->on_resync) subscription->owes_gap = true;
    }
    backlog_cross_gap(backlog);
    subscriptions->owes_gaps = true;
}

static void report_gaps(struct subscriptions *subscriptions) {
    subscriptions->owes_gaps = false;
    EACH_LIVE (subscription, subscriptions) {
        if (!subscription->owes_gap) continue;
        subscription->owes_gap = false;
        if (subscription->on_resync)
            subscription->on_resync(subscription->options.user);
        else if (subscription->options.on_gap)
            subscription->options.on_gap(subscription->options.user);
    }
}

static void report_config(struct subscriptions *subscriptions) {
    subscriptions->backlog->config_changed = false;
    EACH_LIVE (subscription, subscriptions)
        if (subscription->options.on_config)
            subscription->options.on_config(subscriptions->mirror->config_revision,
                                            subscription->options.user);
}

static void free_ended(struct subscriptions *subscriptions) {
    subscriptions->has_ended = false;
    CHAIN_EACH (link, &subscriptions->all)
        if (subscription_at(link)->ended) destroy(subscription_at(link));
}

bool subscriptions_have_callbacks(const struct subscriptions *subscriptions) {
    const struct backlog *backlog = subscriptions->backlog;
    return !event_queue_is_empty(&backlog->queue) || backlog->gap || backlog->config_changed ||
           subscriptions->owes_gaps;
}

void subscriptions_dispatch(struct subscriptions *subscriptions) {
    assert(!subscriptions->is_dispatching);
    const struct backlog *backlog = subscriptions->backlog;
    subscriptions->is_dispatching = true;
    if (subscriptions->owes_gaps) report_gaps(subscriptions);
    deliver_queued(subscriptions);
    if (backlog->gap && event_queue_is_empty(&backlog->queue)) {
        cross_gap(subscriptions);
        report_gaps(subscriptions);
    }
    if (backlog->config_changed && event_queue_is_empty(&backlog->queue)) report_config(subscriptions);
    subscriptions->is_dispatching = false;
    if (subscriptions->has_ended) free_ended(subscriptions);
}

/* The others skip what they have seen. */
static void rewind_to_slowest(struct subscriptions *subscriptions) {
    if (subscriptions->backlog->gap) cross_gap(subscriptions);
    int64_t slowest = subscriptions->backlog->queued_seq;
    CHAIN_EACH (link, &subscriptions->all)
        if (subscription_at(link)->seen < slowest) slowest = subscription_at(link)->seen;
    backlog_restart(subscriptions->backlog, slowest);
}

/* GF_ERR_NOT_FOUND if the history has no such point. */
static gf_result check_start(struct requests *requests, int64_t after) {
    const msgpack_object *snapshot;
    if (after < 0) return REQUESTS_FAIL(requests, GF_ERR_ARGUMENT, "'after' cannot be negative.");
    map_int(requests_begin_options(requests, METHOD_STATUS), KEY_AT, after);
    return requests_run(requests, REQUEST_READ, &snapshot);
}

static gf_result check_filter(struct requests *requests, const gf_subscribe_options *options,
                              struct name *under) {
    slice given = slice_of(options->under);
    const char *problem = given.len ? tag_normalize(given, under) : NULL;
    if (problem)
        return REQUESTS_FAIL(requests, GF_ERR_ARGUMENT, "'under' must be a tag, but it %s.", problem);
    if (options->channels > ALL_CHANNELS)
        return REQUESTS_FAIL(requests, GF_ERR_ARGUMENT, "'channels' must be made of GF_BIT(channel).");
    return GF_OK;
}

gf_result subscriptions_add(struct subscriptions *subscriptions, gf_subscribe_options options,
                            gf_subscription **result) {
    struct backlog *backlog = subscriptions->backlog;
    struct name under = {0};
    gf_result error = check_filter(backlog->requests, &options, &under);
    if (!error && options.has_after) error = check_start(backlog->requests, options.after);
    bool start_is_gone = error == GF_ERR_NOT_FOUND;
    if (error && !start_is_gone) return error;
    gf_subscription *subscription = calloc(1, sizeof *subscription + under.len + 1);
    if (!subscription) return REQUESTS_FAIL(backlog->requests, GF_ERR_MEMORY, "Out of memory.");

    int64_t latest = subscriptions->mirror->state.seq;
    if (!options.channels) options.channels = ALL_CHANNELS;
    if (!backlog->is_wanted) backlog_note_gap(backlog, GAP_NONE, latest);
    backlog->is_wanted = true;
    subscription->owner = subscriptions;
    subscription->options = options;
    subscription->seen = options.has_after && !start_is_gone ? options.after : latest;
    subscription->gaps_before = backlog->gap_count;
    subscription->owes_gap = start_is_gone;
    if (start_is_gone) subscriptions->owes_gaps = true;
    memcpy(subscription->under, under.text, under.len);
    chain_add(&subscriptions->all, &subscription->in_all);
    if (subscription->seen < latest) rewind_to_slowest(subscriptions);
    if (result) *result = subscription;
    return GF_OK;
}

void gf_unsubscribe(gf_subscription *subscription) {
    if (!subscription) return;
    if (!subscription->owner->is_dispatching) {
        destroy(subscription);
        return;
    }
    subscription->ended = true;
    subscription->owner->has_ended = true;
}
