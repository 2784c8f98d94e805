#include "client/src/client.h"
#include "proto/model/tag.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

#define POLL_EVENTS 1024
#define FETCH_EVENTS ((size_t)3 * POLL_EVENTS) /* a page lasts while the next is under way */

bool feed_init(struct feed *feed) {
    chain_init(&feed->subscriptions);
    return event_queue_init(&feed->queue);
}

void feed_free(struct feed *feed) {
    for (struct chain *link; (link = chain_take(&feed->subscriptions));) {
        gf_subscription *subscription = CHAIN_ITEM(link, gf_subscription, link);
        if (subscription->on_close && !subscription->ended)
            subscription->on_close(subscription->options.user);
        free(subscription);
    }
    event_queue_free(&feed->queue);
}

bool feed_read_event(const msgpack_object *object, struct event *event) {
    if (event_unpack(object, event)) return true;
    *event = (struct event){
        .seq = event->seq, .run = event->run, .time_us = event->time_us, .channel = NO_CHANNEL};
    return event->seq > 0 && event->seq < INT64_MAX;
}

static void enqueue(struct feed *feed, const struct event *event) {
    if (feed->gap || event->seq != feed->queued_seq + 1) return;
    if (event_queue_add(&feed->queue, event)) feed->queued_seq = event->seq;
}

void feed_take(struct feed *feed, const struct event *event) {
    feed->wire_seq = event->seq;
    if (chain_is_empty(&feed->subscriptions))
        feed->queued_seq = event->seq;
    else
        enqueue(feed, event);
}

void feed_note_gap(struct feed *feed, enum gap gap, int64_t seq) {
    if (gap > feed->gap) feed->gap = gap;
    feed->gap_seq = seq;
    feed->fetch_id = 0;
    CHAIN_EACH (link, &feed->subscriptions) CHAIN_ITEM(link, gf_subscription, link)->after_gap = false;
    if (!chain_is_empty(&feed->subscriptions)) return;
    feed->gap = GAP_NONE;
    feed->queued_seq = seq;
    event_queue_clear(&feed->queue);
}

bool feed_needs_fetch(const struct feed *feed) {
    return feed->queued_seq < feed->wire_seq && !feed->fetch_id && !feed->gap &&
           event_queue_is_quarter_free(&feed->queue) && !chain_is_empty(&feed->subscriptions);
}

/* It sets no upper bound: the page must reach the live events that are dropped while it is under way. */
void feed_fetch(gf_client *client) {
    struct feed *feed = &client->feed;
    struct map options = request_with_options(client, "history");
    map_int(options, KEY_AFTER, feed->queued_seq);
    size_t room = event_queue_room(&feed->queue) + POLL_EVENTS; /* the game hears more before it comes */
    map_size(options, KEY_LIMIT, room < FETCH_EVENTS ? room : FETCH_EVENTS);
    if (request_queue(client) == GF_OK) feed->fetch_id = client->last_id;
}

void feed_take_history(gf_client *client, const msgpack_object *page) {
    struct feed *feed = &client->feed;
    const msgpack_object *events = object_get(page, KEY_EVENTS);
    struct event event;
    feed->fetch_id = 0;
    /* What was pruned meanwhile, or cannot be read, is a gap. */
    if (!feed_read_event(object_at(events, 0), &event) || event.seq > feed->wire_seq)
        feed_note_gap(feed, GAP_PRUNED, feed->wire_seq);
    else if (event.seq > feed->queued_seq + 1)
        feed_note_gap(feed, GAP_PRUNED, event.seq - 1);
    /* Callbacks are never ahead of the mirror, so the later events are left to the wire. */
    for (size_t i = 0; feed_read_event(object_at(events, i), &event) && event.seq <= feed->wire_seq; i++)
        enqueue(feed, &event);
}

gf_event event_for_game(const struct event *event) {
    slice kind_name = event_kind_word(event);
    return (gf_event){
        .instance = event->instance.len ? event->instance.ptr : "",
        .from = event->from.len ? event->from.ptr : "",
        .to = event->to.len ? event->to.ptr : "",
        .source = event->source.len ? event->source.ptr : "",
        .seq = event->seq,
        .run = event->run,
        .time_us = event->time_us,
        .batch = event->batch,
        .frame = event->frame,
        .channel = (gf_channel)event->channel,
        .kind = (gf_kind)event->kind,
        .has_frame = event->has_frame,
        .replayed = event->replayed,
        .kind_name = kind_name.len ? kind_name.ptr : "",
        .raw = (const gf_value *)event->raw,
    };
}

struct event event_from_game(const gf_event *event) {
    return (struct event){
        .instance = slice_of(event->instance),
        .from = slice_of(event->from),
        .to = slice_of(event->to),
        .source = slice_of(event->source),
        .other_kind = slice_of(event->kind_name),
        .raw = (const msgpack_object *)event->raw,
        .seq = event->seq,
        .run = event->run,
        .time_us = event->time_us,
        .batch = event->batch,
        .frame = event->frame,
        .channel = (int)event->channel,
        .kind = (enum kind)event->kind,
        .has_frame = event->has_frame,
        .replayed = event->replayed,
    };
}

static bool wants(const gf_subscription *subscription, const struct event *event) {
    const struct mirror *mirror = &subscription->client->mirror;
    if (event->channel == NO_CHANNEL) return false;
    if (subscription->whole_channels >> event->channel & 1) return true;
    if (!(subscription->options.channels >> event->channel & 1)) return false;
    slice under = slice_of(subscription->under);
    return !under.len || mirror_is_under(mirror, event->channel, event->to, under) ||
           mirror_is_under(mirror, event->channel, event->from, under);
}

/* No subscription is freed while callbacks run, so the walk is safe whatever they do. */
#define EACH_LIVE(subscription, client)                                                                      \
    for (gf_subscription *subscription = next_live(client, &(client)->feed.subscriptions); (subscription);   \
         (subscription) = next_live(client, &(subscription)->link))

static gf_subscription *next_live(const gf_client *client, const struct chain *link) {
    for (link = link->next; link != &client->feed.subscriptions && !client->closing; link = link->next)
        if (!CHAIN_ITEM(link, gf_subscription, link)->ended) return CHAIN_ITEM(link, gf_subscription, link);
    return NULL;
}

static void deliver(gf_client *client, struct event *event) {
    event->instance = name_slice(&client->mirror.instance);
    gf_event shown = event_for_game(event);
    EACH_LIVE (subscription, client) {
        if (!subscription->after_gap && event->seq == subscription->seen + 1) {
            subscription->seen = event->seq;
            if (subscription->options.on_change && wants(subscription, event))
                subscription->options.on_change(&shown, subscription->options.user);
        }
    }
}

static void settle_gap(struct feed *feed) {
    CHAIN_EACH (link, &feed->subscriptions) {
        gf_subscription *subscription = CHAIN_ITEM(link, gf_subscription, link);
        bool missed =
            subscription->seen < feed->gap_seq || (feed->gap != GAP_PRUNED && !subscription->after_gap);
        subscription->after_gap = false;
        if (!missed) continue;
        subscription->seen = feed->gap_seq;
        subscription->owes_gap |= feed->gap != GAP_FIRST_FILL || subscription->on_resync;
    }
    feed->queued_seq = feed->gap_seq;
    feed->gap = GAP_NONE;
    feed->owes_gaps = true;
}

static void report_gaps(gf_client *client) {
    client->feed.owes_gaps = false;
    EACH_LIVE (subscription, client) {
        void (*report)(void *) =
            subscription->on_resync ? subscription->on_resync : subscription->options.on_gap;
        bool owed = subscription->owes_gap;
        subscription->owes_gap = false;
        if (owed && report) report(subscription->options.user);
    }
}

void feed_free_ended(struct feed *feed) {
    if (!feed->has_ended) return;
    feed->has_ended = false;
    CHAIN_EACH (link, &feed->subscriptions) {
        gf_subscription *subscription = CHAIN_ITEM(link, gf_subscription, link);
        if (!subscription->ended) continue;
        chain_remove(link);
        free(subscription);
    }
}

bool feed_has_callbacks(const struct feed *feed) {
    return !event_queue_is_empty(&feed->queue) || feed->gap || feed->owes_gaps || feed->config_changed;
}

void feed_dispatch(gf_client *client) {
    struct feed *feed = &client->feed;
    struct event_queue *queue = &feed->queue;
    if (feed->owes_gaps) report_gaps(client);
    /* Events that the callbacks cause wait for the next poll, so two that undo each other cannot spin. */
    size_t end = queue->records.len;
    for (int count = 0; count < POLL_EVENTS && queue->head < end && !event_queue_is_empty(queue) &&
                        client->blocking_calls < POLL_BLOCKING_CALLS;
         count++) {
        struct taken_event taken;
        event_queue_take(queue, &taken);
        deliver(client, &taken.event);
        free(taken.raw);
    }
    event_queue_compact(queue);
    if (feed->gap && event_queue_is_empty(queue)) {
        settle_gap(feed);
        report_gaps(client);
    }
    if (feed->config_changed && event_queue_is_empty(queue)) {
        feed->config_changed = false;
        EACH_LIVE (subscription, client)
            if (subscription->options.on_config)
                subscription->options.on_config(client->mirror.config_revision, subscription->options.user);
    }
}

bool feed_owes(const struct feed *feed, int64_t seq) {
    int64_t next_seq =
        event_queue_is_empty(&feed->queue) ? feed->queued_seq + 1 : event_queue_next_seq(&feed->queue);
    return !chain_is_empty(&feed->subscriptions) && seq >= next_seq && seq <= feed->wire_seq;
}

/* Starts the queue again from the subscription that is furthest behind. The others skip what they have seen.
 */
static void rewind_to_slowest(struct feed *feed) {
    if (feed->gap) settle_gap(feed);
    event_queue_clear(&feed->queue);
    feed->fetch_id = 0;
    CHAIN_EACH (link, &feed->subscriptions) {
        const gf_subscription *subscription = CHAIN_ITEM(link, gf_subscription, link);
        if (subscription->seen < feed->queued_seq) feed->queued_seq = subscription->seen;
    }
}

/* GF_ERR_NOT_FOUND if the history has no such point. */
static gf_result check_start(gf_client *client, int64_t after) {
    const msgpack_object *snapshot;
    if (after < 0) return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "'after' cannot be negative.");
    map_int(request_with_options(client, "status"), KEY_AT, after);
    return request_run(client, REQUEST_READ, &snapshot);
}

gf_result gf_subscribe_sized(gf_client *client, const gf_subscribe_options *given, size_t options_size,
                             gf_subscription **result) {
    gf_subscribe_options options;
    struct name under = {0};
    SIZED_READ(options, given, options_size);
    if (result) *result = NULL;
    if (!client) return GF_ERR_ARGUMENT;
    if (client->bare)
        return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "A client with no_mirror or no_instance gets no events.");
    const char *problem =
        options.under && *options.under ? tag_normalize(slice_of(options.under), &under) : NULL;
    if (problem) return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "'under' must be a tag, but it %s.", problem);
    if (options.channels > ALL_CHANNELS)
        return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "'channels' must be made of GF_BIT(channel).");
    gf_result start = options.has_after ? check_start(client, options.after) : GF_OK;
    if (start && start != GF_ERR_NOT_FOUND) return start;
    gf_subscription *subscription = calloc(1, sizeof *subscription + under.len + 1);
    if (!subscription) return CLIENT_FAIL(client, GF_ERR_MEMORY, "Out of memory.");

    struct feed *feed = &client->feed;
    if (!options.channels) options.channels = ALL_CHANNELS;
    if (chain_is_empty(&feed->subscriptions)) feed_note_gap(feed, GAP_NONE, client->mirror.state.seq);
    subscription->client = client;
    subscription->options = options;
    subscription->seen = options.has_after && !start ? options.after : client->mirror.state.seq;
    subscription->after_gap = feed->gap != GAP_NONE;
    subscription->owes_gap = start != GF_OK;
    feed->owes_gaps |= subscription->owes_gap;
    memcpy(subscription->under, under.text, under.len);
    chain_add(&feed->subscriptions, &subscription->link);
    if (subscription->seen < client->mirror.state.seq) rewind_to_slowest(feed);
    if (result) *result = subscription;
    return GF_OK;
}

void gf_unsubscribe(gf_subscription *subscription) {
    if (!subscription) return;
    gf_client *client = subscription->client;
    subscription->ended = true;
    client->feed.has_ended |= client->in_callbacks;
    if (client->in_callbacks) return;
    chain_remove(&subscription->link);
    free(subscription);
}
