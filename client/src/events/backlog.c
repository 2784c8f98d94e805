#include "client/src/events/backlog.h"

#include "proto/wire/keys.h"
#include <assert.h>

#define EVENTS_IN_A_PAGE ((size_t)3 * EVENTS_IN_A_POLL) /* a page lasts while the next is under way */

bool backlog_init(struct backlog *backlog, struct requests *requests) {
    backlog->requests = requests;
    notes_init(&backlog->notes, requests);
    return event_queue_init(&backlog->queue);
}

void backlog_free(struct backlog *backlog) {
    notes_free(&backlog->notes);
    event_queue_free(&backlog->queue);
}

bool backlog_read_event(const msgpack_object *object, struct event *event) {
    if (event_unpack(object, event)) return true;
    *event = (struct event){.seq = event->seq,
                            .run = event->run,
                            .time_us = event->time_us,
                            .batch = event->batch,
                            .channel = NO_CHANNEL};
    return event->seq > 0 && event->seq < INT64_MAX;
}

static void enqueue(struct backlog *backlog, const struct event *event) {
    if (backlog->gap || event->seq != backlog->queued_seq + 1) return;
    if (event_queue_add(&backlog->queue, event)) backlog->queued_seq = event->seq;
}

void backlog_add(struct backlog *backlog, const struct event *event) {
    backlog->wire_seq = event->seq;
    if (backlog->is_wanted)
        enqueue(backlog, event);
    else
        backlog->queued_seq = event->seq;
}

struct backlog_mark backlog_mark(const struct backlog *backlog) {
    return (struct backlog_mark){backlog->queue.records.len, backlog->queued_seq, backlog->wire_seq};
}

void backlog_take_back(struct backlog *backlog, struct backlog_mark mark) {
    backlog->queue.records.len = mark.queue_bytes;
    backlog->queued_seq = mark.queued_seq;
    backlog->wire_seq = mark.wire_seq;
}

static void end_fetch(struct backlog *backlog) {
    request_cancel(&backlog->fetch);
    backlog->requests->connection->expects_page = false;
}

void backlog_restart(struct backlog *backlog, int64_t seq) {
    assert(!backlog->gap);
    end_fetch(backlog);
    event_queue_clear(&backlog->queue);
    backlog->queued_seq = seq;
}

void backlog_note_gap(struct backlog *backlog, enum gap gap, int64_t seq) {
    if (!backlog->is_wanted) {
        backlog->gap = GAP_NONE;
        backlog_restart(backlog, seq);
        return;
    }
    if (gap > backlog->gap) backlog->gap = gap;
    backlog->gap_seq = seq;
    backlog->gap_count++;
    end_fetch(backlog);
}

void backlog_cross_gap(struct backlog *backlog) {
    backlog->queued_seq = backlog->gap_seq;
    backlog->gap = GAP_NONE;
}

bool backlog_needs_fetch(const struct backlog *backlog) {
    return backlog->queued_seq < backlog->wire_seq && backlog->is_wanted && !backlog->gap &&
           !request_is_waiting(&backlog->fetch) && event_queue_is_quarter_free(&backlog->queue);
}

static void on_page(void *context, const struct reply *reply) {
    struct backlog *backlog = context;
    end_fetch(backlog);
    if (!reply->is_answer) return;
    const msgpack_object *events = object_get(reply->result, KEY_EVENTS);
    struct event event;
    /* What was pruned meanwhile, or cannot be read, is a gap. */
    if (!backlog_read_event(object_at(events, 0), &event) || event.seq > backlog->wire_seq)
        backlog_note_gap(backlog, GAP_PRUNED, backlog->wire_seq);
    else if (event.seq > backlog->queued_seq + 1)
        backlog_note_gap(backlog, GAP_PRUNED, event.seq - 1);
    /* Callbacks are never ahead of the mirror, so the later events are left to the wire. */
    for (size_t i = 0; backlog_read_event(object_at(events, i), &event) && event.seq <= backlog->wire_seq;
         i++)
        enqueue(backlog, &event);
}

/* It sets no upper bound: the page must reach the live events that are dropped while it is under way. */
void backlog_fetch(struct backlog *backlog) {
    struct requests *requests = backlog->requests;
    size_t limit = event_queue_room(&backlog->queue) + EVENTS_IN_A_POLL; /* the game hears more meanwhile */
    if (limit > EVENTS_IN_A_PAGE) limit = EVENTS_IN_A_PAGE;
    struct map options = requests_begin_options(requests, METHOD_HISTORY);
    map_int(options, KEY_AFTER, backlog->queued_seq);
    map_size(options, KEY_LIMIT, limit);
    if (requests_queue(requests, &backlog->fetch, on_page, backlog) == GF_OK)
        requests->connection->expects_page = true;
}

bool backlog_owes(const struct backlog *backlog, int64_t seq) {
    if (!backlog->is_wanted || seq > backlog->wire_seq) return false;
    if (event_queue_is_empty(&backlog->queue)) return seq > backlog->queued_seq;
    return seq >= event_queue_next_seq(&backlog->queue);
}
