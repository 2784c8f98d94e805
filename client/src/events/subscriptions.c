#include "client/src/events/subscriptions.h"

#include "client/src/values/game_event.h"
#include "client/src/values/value.h"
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
    notes_stop_listening(&subscriptions->backlog->notes, &subscription->notes);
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

static bool wants_refusal(const gf_subscription *subscription, const msgpack_object *refusal) {
    bool is_redundant =
        slice_is(object_text(object_get(refusal, KEY_CODE)), code_words[CODE_REDUNDANT_STATE]);
    if (is_redundant && subscription->options.skip_redundant) return false;
    if (subscription->options.channels == ALL_CHANNELS && !*subscription->under) return true;
    struct event asked = {.channel = object_channel(object_get(refusal, KEY_CHANNEL)),
                          .from = object_text(object_get(refusal, KEY_FROM)),
                          .to = object_text(object_get(refusal, KEY_TO))};
    return wants(subscription, &asked);
}

/* False if memory ran out, which leaves the note where it is. */
static bool deliver_note(struct subscriptions *subscriptions) {
    const struct note *next = notes_next(&subscriptions->backlog->notes);
    msgpack_object *object = object_unpack_copy((slice){next->packed, next->size});
    if (!object) return false;
    struct note *note = notes_take_next(&subscriptions->backlog->notes);
    EACH_LIVE (subscription, subscriptions) {
        if (!note_listener_hears(&subscription->notes, note)) continue;
        const gf_subscribe_options *options = &subscription->options;
        if (note->kind == NOTE_MARKER)
            options->on_marker((const gf_value *)object, options->user);
        else if (wants_refusal(subscription, object))
            options->on_refusal((const gf_value *)object, options->user);
    }
    free(object);
    free(note);
    return true;
}

enum next_up { NEXT_NOTHING, NEXT_EVENT, NEXT_NOTE };

/* A note comes after the event of its seq, and before the next. */
static enum next_up next_up(const struct backlog *backlog) {
    bool has_event = !event_queue_is_empty(&backlog->queue);
    if (backlog->notes.wanted) {
        if (notes_are_awaited(&backlog->notes)) return NEXT_NOTHING;
        const struct note *note = notes_next(&backlog->notes);
        int64_t passed = has_event ? event_queue_next_seq(&backlog->queue) - 1 : backlog->queued_seq;
        if (note && note->seq <= passed) return NEXT_NOTE;
    }
    return has_event ? NEXT_EVENT : NEXT_NOTHING;
}

static void deliver_queued(struct subscriptions *subscriptions) {
    struct event_queue *queue = &subscriptions->backlog->queue;
    const struct requests *requests = subscriptions->backlog->requests;
    unsigned calls_before = requests->blocking_calls;
    unsigned timeouts_before = requests->timeouts;
    /* What the callbacks cause waits for the next poll, so two that undo each other cannot spin. */
    size_t end = queue->records.len, notes_left = subscriptions->backlog->notes.count;
    for (int count = 0; count < EVENTS_IN_A_POLL; count++) {
        enum next_up next = next_up(subscriptions->backlog);
        if (next == NEXT_NOTE) {
            if (!notes_left || !deliver_note(subscriptions)) break;
            notes_left--;
        } else {
            struct taken_event taken;
            if (next == NEXT_NOTHING || queue->head >= end || !event_queue_take(queue, &taken)) break;
            deliver(subscriptions, &taken.event);
        }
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

static void owe_missed_notes(struct subscriptions *subscriptions) {
    subscriptions->backlog->notes.has_missed = false;
    CHAIN_EACH (link, &subscriptions->all) {
        gf_subscription *subscription = subscription_at(link);
        if (subscription->notes.has_missed) subscription->owes_gap = subscriptions->owes_gaps = true;
        subscription->notes.has_missed = false;
    }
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
    if (subscriptions->owes_gaps || backlog->notes.has_missed || next_up(backlog) != NEXT_NOTHING)
        return true;
    return event_queue_is_empty(&backlog->queue) && (backlog->gap || backlog->config_changed);
}

void subscriptions_dispatch(struct subscriptions *subscriptions) {
    assert(!subscriptions->is_dispatching);
    const struct backlog *backlog = subscriptions->backlog;
    subscriptions->is_dispatching = true;
    if (backlog->notes.has_missed) owe_missed_notes(subscriptions);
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

static gf_result listen_for_notes(struct notes *notes, gf_subscription *subscription,
                                  const gf_subscribe_options *options, bool from_past) {
    struct note_listener *listener = &subscription->notes;
    if (options->on_marker) listener->choice |= HEARS_MARKERS;
    if (options->on_refusal) listener->choice |= HEARS_REFUSALS;
    if (options->on_refusal && !options->skip_redundant) listener->choice |= HEARS_REDUNDANT;
    if (!listener->choice) return GF_OK;
    return notes_listen(notes, listener, from_past ? &options->after : NULL);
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
    error = listen_for_notes(&backlog->notes, subscription, &options, options.has_after && !start_is_gone);
    if (error) {
        free(subscription);
        return error;
    }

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
