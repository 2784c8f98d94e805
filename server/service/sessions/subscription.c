#include "server/service/sessions/subscription.h"

#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include "server/service/core/core.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/output.h"
#include "server/service/sessions/sessions.h"
#include "server/service/sessions/snapshot.h"
#include <assert.h>
#include <stdlib.h>

#define EVENT_ROOM (256 * KIB)
/* A writer's own events must come before its replies. Its requests stop being read well before this. */
#define WRITER_ROOM (16 * MIB)
#define PAGE_EVENTS 512
#define PAGES_IN_A_SLICE 4
/* More than it takes to give out what one commit can store. */
#define STEPS_FOR_A_WRITER 1024

struct subscription {
    int64_t id;
    struct session *session;
    struct instance *instance;
    struct filter filter;
    int64_t cursor; /* the last event that it was given or that did not match */
    bool owes_config;
    struct note_feed notes;
    struct chain in_session, in_instance;
};

/* One event of an event_page. */
struct page_entry {
    size_t end;
    int channel;
    slice from, to;
};

void event_page_free(struct event_page *page) {
    buffer_free(&page->events);
    buffer_free(&page->index);
    for (size_t i = 0; i < COUNT_OF(page->notes); i++) buffer_free(&page->notes[i]);
}

/* Encodes events after `after`, to the end of a move and to `last` at most. Returns the last one's seq, or
 * -1. */
static int64_t fill_page(struct sessions *sessions, const struct instance *instance, int64_t after,
                         int64_t last) {
    const struct timeline *timeline = instance->timeline;
    struct store *store = core_store(sessions->core);
    struct event_page *page = sessions->event_page;
    buffer_clear(&page->events);
    buffer_clear(&page->index);
    size_t effort_before = store_effort(store);
    int64_t seq = after;
    while (seq < last) {
        const struct block *block = store_block(store, timeline, seq + 1);
        if (!block) return -1;
        for (size_t i = (size_t)(seq + 1 - block_first(block)); i < block->count && seq < last; i++, seq++) {
            const struct record *record = &block->records[i];
            bool inside_batch =
                record->batch && record->batch <= seq && seq - after < PAGE_EVENTS + LIMIT_MOVE_EVENTS;
            bool full = seq - after >= PAGE_EVENTS || page->events.len >= EVENT_ROOM ||
                        (seq > after && store_effort(store) - effort_before >= SLICE_EFFORT);
            if (full && !inside_batch) return seq;
            struct event event;
            if (instance_event(instance, block, record, &event)) return -1;
            event_pack(&page->events, &event);
            struct page_entry entry = {page->events.len, event.channel, event.from, event.to};
            buffer_add(&page->index, &entry, sizeof entry);
            if (page->events.failed || page->index.failed) return -1;
        }
    }
    return seq;
}

static void begin_notification(const struct subscription *subscription, const char *method) {
    struct buffer *out = &subscription->session->output;
    pack_notification(out, method);
    pack_array(out, 2);
    pack_int(out, subscription->id);
}

static void deliver_page(struct subscription *subscription, int64_t last) {
    struct session *session = subscription->session;
    const struct event_page *page = session->sessions->event_page;
    const struct page_entry *entries = BUFFER_ITEMS(&page->index, struct page_entry);
    size_t count = BUFFER_COUNT(&page->index, struct page_entry), before = session->output.len;
    subscription->cursor = last;
    begin_notification(subscription, NOTIFY_EVENTS);
    if (filter_is_open(&subscription->filter)) {
        pack_array(&session->output, count);
        buffer_add_slice(&session->output, buffer_slice(&page->events));
    } else {
        const struct rules *rules = subscription->instance->context->rules;
        slice renamed[CHANNEL_COUNT];
        filter_renamed(&subscription->filter, rules, renamed);
        struct items events = items_open(&session->output);
        for (size_t i = 0, start = 0; i < count; start = entries[i++].end) {
            struct event event = {
                .channel = entries[i].channel, .from = entries[i].from, .to = entries[i].to};
            if (filter_matches_either(&subscription->filter, rules, renamed, &event))
                buffer_add(items_next(&events), page->events.data + start, entries[i].end - start);
        }
        if (!events.count) session->output.len = before;
    }
    if (session->output.len > before || session->output.failed) output_wrote(session, before);
}

static bool awaits_reply(const struct session *session) {
    return session->is_writing || session->in_holding.next;
}

static bool keeps_up(const struct subscription *subscription, int64_t seq) {
    const struct session *session = subscription->session;
    if (subscription->cursor != seq || subscription->owes_config) return false;
    if (note_feed_lags(&subscription->notes)) return false;
    return output_has_room(session, awaits_reply(session) ? WRITER_ROOM : EVENT_ROOM);
}

static bool lags(const struct subscription *subscription) {
    return subscription->cursor < subscription->instance->stored_seq || subscription->owes_config ||
           note_feed_lags(&subscription->notes);
}

/* Those without room are woken when their output is sent. */
static void wake_if_able(const struct subscription *subscription) {
    struct session *session = subscription->session;
    if (lags(subscription) && output_has_room(session, EVENT_ROOM))
        chain_add(&session->sessions->busy, &session->in_busy);
}

static void send_snapshot(struct subscription *subscription, const char *method) {
    struct session *session = subscription->session;
    size_t before = session->output.len;
    begin_notification(subscription, method);
    snapshot_pack_for_subscriber(core_configuration(session->sessions->core), subscription->instance,
                                 &session->output);
    subscription->cursor = subscription->instance->stored_seq;
    output_wrote(session, before);
}

/* As note_feed_send. */
static int64_t send_notes(struct subscription *subscription) {
    struct session *session = subscription->session;
    if (!note_feed_lags(&subscription->notes)) return subscription->instance->stored_seq;
    size_t before = session->output.len;
    struct note_reader reader = {.id = subscription->id,
                                 .store = core_store(session->sessions->core),
                                 .instance = subscription->instance,
                                 .filter = &subscription->filter,
                                 .seq = subscription->cursor,
                                 .out = &session->output,
                                 .scratch = session->sessions->event_page->notes};
    int64_t last = note_feed_send(&subscription->notes, &reader);
    if (session->output.len > before || session->output.failed) output_wrote(session, before);
    return last;
}

static int advance(struct subscription *subscription) {
    const struct instance *instance = subscription->instance;
    if (subscription->cursor + 1 < instance->timeline->first_seq) {
        send_snapshot(subscription, NOTIFY_GAP);
        return 0;
    }
    if (subscription->cursor == instance->stored_seq && subscription->owes_config) {
        subscription->owes_config = false;
        send_snapshot(subscription, NOTIFY_CONFIG);
        return 0;
    }
    int64_t last = send_notes(subscription);
    if (last < 0) return -1;
    if (last == subscription->cursor || subscription->session->output.failed) return 0;
    last = fill_page(subscription->session->sessions, instance, subscription->cursor, last);
    if (last < 0) return -1;
    deliver_page(subscription, last);
    return 0;
}

void subscriptions_wake_notes(struct instance *instance) {
    struct instance_users *users = instance_users(instance);
    if (!users) return;
    CHAIN_EACH (link, &users->subscriptions)
        note_feed_wake(&CHAIN_ITEM(link, struct subscription, in_instance)->notes);
}

/* One with notes to get reads its own pages, and mostly in the next turn. A writer cannot wait for that. */
static void serve_writer(struct subscription *subscription) {
    const struct session *session = subscription->session;
    if (!awaits_reply(session) || subscription->owes_config) return;
    for (int steps = 0; steps < STEPS_FOR_A_WRITER && lags(subscription); steps++)
        if (!output_has_room(session, WRITER_ROOM) || advance(subscription)) return;
}

void subscriptions_publish(struct sessions *sessions, struct instance *instance, int64_t seq) {
    struct instance_users *users = instance_users(instance);
    if (!users) return;
    int64_t first = seq;
    while (seq < instance->stored_seq) {
        int64_t last = 0;
        CHAIN_EACH (link, &users->subscriptions) {
            struct subscription *subscription = CHAIN_ITEM(link, struct subscription, in_instance);
            if (!keeps_up(subscription, seq)) continue;
            if (!last) last = fill_page(sessions, instance, seq, instance->stored_seq);
            if (last > 0) deliver_page(subscription, last);
        }
        if (last <= 0) break;
        seq = last;
    }
    CHAIN_EACH (link, &users->subscriptions) {
        struct subscription *subscription = CHAIN_ITEM(link, struct subscription, in_instance);
        if (subscription->cursor == first && note_feed_lags(&subscription->notes)) serve_writer(subscription);
        wake_if_able(subscription);
    }
}

void subscriptions_announce_config(struct sessions *sessions, const struct instance *only) {
    CHAIN_EACH (each, &sessions->all) {
        struct session *session = CHAIN_ITEM(each, struct session, in_all);
        CHAIN_EACH (link, &session->subscriptions) {
            struct subscription *subscription = CHAIN_ITEM(link, struct subscription, in_session);
            if (only && subscription->instance != only) continue;
            bool live = keeps_up(subscription, subscription->instance->stored_seq);
            subscription->owes_config = true;
            if (live) advance(subscription);
            wake_if_able(subscription);
        }
    }
}

static struct subscription *first_lagging(const struct session *session) {
    for (struct chain *link = session->subscriptions.next; link != &session->subscriptions; link = link->next)
        if (lags(CHAIN_ITEM(link, struct subscription, in_session)))
            return CHAIN_ITEM(link, struct subscription, in_session);
    return NULL;
}

bool subscriptions_lag(const struct session *session) {
    return first_lagging(session) != NULL;
}

int subscriptions_catch_up(struct session *session) {
    struct store *store = core_store(session->sessions->core);
    size_t effort_before = store_effort(store);
    for (int pages = 0; output_has_room(session, EVENT_ROOM); pages++) {
        struct subscription *subscription = first_lagging(session);
        if (!subscription) break;
        if (pages == PAGES_IN_A_SLICE || store_effort(store) - effort_before >= SLICE_EFFORT) {
            wake_if_able(subscription);
            break;
        }
        if (advance(subscription)) return -1;
        store_trim_tags(store);
        chain_remove(&subscription->in_session);
        chain_add(&session->subscriptions, &subscription->in_session);
    }
    return 0;
}

int subscription_begin(struct session *session, const struct filter *filter, const struct note_choice *notes,
                       int64_t after) {
    assert(session->instance && after <= session->instance->stored_seq);
    struct subscription *subscription = malloc(sizeof *subscription);
    if (!subscription) return -1;
    session->last_subscription++;
    session->subscription_count++;
    *subscription = (struct subscription){.id = session->last_subscription,
                                          .session = session,
                                          .instance = session->instance,
                                          .filter = *filter,
                                          .cursor = after,
                                          .notes.least_seq = after};
    note_feed_choose(&subscription->notes, subscription->instance, notes);
    chain_add(&session->subscriptions, &subscription->in_session);
    chain_add(&instance_users(session->instance)->subscriptions, &subscription->in_instance);
    wake_if_able(subscription);
    return 0;
}

static void end(struct subscription *subscription) {
    note_feed_choose(&subscription->notes, subscription->instance, &(struct note_choice){0});
    subscription->session->subscription_count--;
    chain_remove(&subscription->in_session);
    chain_remove(&subscription->in_instance);
    free(subscription);
}

static struct subscription *find(const struct session *session, int64_t id) {
    CHAIN_EACH (link, &session->subscriptions) {
        struct subscription *subscription = CHAIN_ITEM(link, struct subscription, in_session);
        if (subscription->id == id) return subscription;
    }
    return NULL;
}

bool subscription_change(struct session *session, int64_t id, const struct note_choice *notes) {
    struct subscription *subscription = find(session, id);
    if (!subscription) return false;
    note_feed_choose(&subscription->notes, subscription->instance, notes);
    wake_if_able(subscription);
    return true;
}

bool subscription_end(struct session *session, int64_t id) {
    struct subscription *subscription = find(session, id);
    if (subscription) end(subscription);
    return subscription != NULL;
}

void subscriptions_end(struct session *session) {
    CHAIN_EACH (link, &session->subscriptions) end(CHAIN_ITEM(link, struct subscription, in_session));
}
