#include "server/service/sessions/subscription.h"
#include "proto/wire/event_codec.h"

#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/filter.h"
#include <inttypes.h>
#include <stdlib.h>

#define EVENT_ROOM (256 * KIB)
/* A writer's own events must come before its replies. Its requests stop being read well before this. */
#define WRITER_ROOM (16 * MIB)
#define PAGE_EVENTS 512
#define PAGES_IN_A_SLICE 4

struct subscription {
    int64_t id;
    struct session *session;
    struct instance *instance;
    struct filter filter;
    int64_t cursor; /* the last event that it was given or that did not match */
    bool owes_config;
    struct chain in_session, in_instance;
};

/* One event of the service's `page`. */
struct page_entry {
    size_t end;
    int channel;
    slice from, to;
};

/* Encodes events after `after`, to the end of a parallel batch. Returns the last one's seq, or -1. */
static int64_t fill_page(struct service *service, const struct instance *instance, int64_t after) {
    const struct timeline *timeline = instance->timeline;
    buffer_clear(&service->page);
    buffer_clear(&service->page_index);
    size_t effort_before = store_effort(service->store);
    int64_t seq = after;
    while (seq < timeline->head.seq) {
        const struct block *block = store_block(service->store, timeline, seq + 1);
        if (!block) return -1;
        for (size_t i = (size_t)(seq + 1 - block_first(block)); i < block->count && seq < timeline->head.seq;
             i++, seq++) {
            const struct record *record = &block->records[i];
            bool inside_batch =
                record->batch && record->batch <= seq && seq - after < PAGE_EVENTS + LIMIT_BATCH;
            bool full = seq - after >= PAGE_EVENTS ||
                        (seq > after && store_effort(service->store) - effort_before >= SLICE_EFFORT);
            if (full && !inside_batch) return seq;
            struct event event;
            if (instance_event(service, instance, block, record, &event)) return -1;
            event_pack(&service->page, &event);
            struct page_entry entry = {service->page.len, event.channel, event.from, event.to};
            buffer_add(&service->page_index, &entry, sizeof entry);
            if (service->page.failed || service->page_index.failed) return -1;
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
    const struct service *service = session->service;
    const struct page_entry *entries = BUFFER_ITEMS(&service->page_index, struct page_entry);
    size_t count = BUFFER_COUNT(&service->page_index, struct page_entry), before = session->output.len;
    subscription->cursor = last;
    begin_notification(subscription, NOTIFY_EVENTS);
    if (subscription->filter.channels == ALL_CHANNELS && !subscription->filter.under.len) {
        pack_array(&session->output, count);
        buffer_add_slice(&session->output, buffer_slice(&service->page));
    } else {
        slice renamed[CHANNEL_COUNT];
        filter_renamed(&subscription->filter, &service->config->rules, renamed);
        struct items events = items_open(&session->output);
        for (size_t i = 0, start = 0; i < count; start = entries[i++].end) {
            struct event event = {
                .channel = entries[i].channel, .from = entries[i].from, .to = entries[i].to};
            if (filter_matches(&subscription->filter, &service->config->rules, &event) ||
                tag_is_under(event.to, renamed[event.channel]) ||
                tag_is_under(event.from, renamed[event.channel]))
                buffer_add(items_next(&events), service->page.data + start, entries[i].end - start);
        }
        if (!events.count) session->output.len = before;
    }
    if (session->output.len > before || session->output.failed) session_wrote(session, before);
}

static bool keeps_up(const struct subscription *subscription, int64_t seq) {
    const struct session *session = subscription->session;
    return subscription->cursor == seq && !subscription->owes_config &&
           session_has_room(session, session->in_holding.next ? WRITER_ROOM : EVENT_ROOM);
}

static bool lags(const struct subscription *subscription) {
    return subscription->cursor < subscription->instance->published_seq || subscription->owes_config;
}

/* Those without room are woken when their output is sent. */
static void wake_if_able(const struct subscription *subscription) {
    struct session *session = subscription->session;
    if (lags(subscription) && session_has_room(session, EVENT_ROOM))
        chain_add(&session->service->busy, &session->in_busy);
}

void subscriptions_publish(struct service *service, struct instance *instance) {
    int64_t seq = instance->published_seq;
    instance->published_seq = instance->timeline->head.seq;
    while (seq < instance->published_seq) {
        int64_t last = 0;
        CHAIN_EACH (link, &instance->subscriptions) {
            struct subscription *subscription = CHAIN_ITEM(link, struct subscription, in_instance);
            if (!keeps_up(subscription, seq)) continue;
            if (!last) last = fill_page(service, instance, seq);
            if (last > 0) deliver_page(subscription, last);
        }
        if (last <= 0) break;
        seq = last;
    }
    CHAIN_EACH (link, &instance->subscriptions)
        wake_if_able(CHAIN_ITEM(link, struct subscription, in_instance));
}

/* Only a subscriber's snapshots carry the redirects, which may be many. */
static void pack_snapshot(struct service *service, const struct instance *instance, struct buffer *out) {
    struct map snapshot = map_open(out);
    instance_fill_snapshot(service, instance, snapshot);
    map_packed(snapshot, KEY_REDIRECTS, &service->redirects);
}

static void send_snapshot(struct subscription *subscription, const char *method) {
    struct session *session = subscription->session;
    size_t before = session->output.len;
    begin_notification(subscription, method);
    pack_snapshot(session->service, subscription->instance, &session->output);
    subscription->cursor = subscription->instance->published_seq;
    session_wrote(session, before);
}

static int advance(struct subscription *subscription) {
    const struct instance *instance = subscription->instance;
    if (subscription->cursor + 1 < instance->timeline->first_seq) {
        send_snapshot(subscription, NOTIFY_GAP);
        return 0;
    }
    if (subscription->cursor == instance->published_seq) {
        subscription->owes_config = false;
        send_snapshot(subscription, NOTIFY_CONFIG);
        return 0;
    }
    int64_t last = fill_page(subscription->session->service, instance, subscription->cursor);
    if (last >= 0) deliver_page(subscription, last);
    return last < 0 ? -1 : 0;
}

void subscriptions_announce_config(struct service *service, const struct instance *only) {
    CHAIN_EACH (each, &service->sessions) {
        struct session *session = CHAIN_ITEM(each, struct session, in_all);
        CHAIN_EACH (link, &session->subscriptions) {
            struct subscription *subscription = CHAIN_ITEM(link, struct subscription, in_session);
            if (only && subscription->instance != only) continue;
            bool live = keeps_up(subscription, subscription->instance->published_seq);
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

void subscriptions_catch_up(struct session *session) {
    const struct store *store = session->service->store;
    size_t effort_before = store_effort(store);
    struct subscription *subscription;
    for (int pages = 0; (subscription = first_lagging(session)) && session_has_room(session, EVENT_ROOM);
         pages++) {
        if (pages == PAGES_IN_A_SLICE || store_effort(store) - effort_before >= SLICE_EFFORT) {
            wake_if_able(subscription);
            return;
        }
        if (advance(subscription)) {
            /* Better than silence: the client can resume from where it stopped. */
            session_dismiss(session, store_error(session->service->store));
            return;
        }
        store_trim_tags(session->service->store);
        chain_remove(&subscription->in_session);
        chain_add(&session->subscriptions, &subscription->in_session);
    }
}

static void end(struct subscription *subscription) {
    subscription->session->subscription_count--;
    chain_remove(&subscription->in_session);
    chain_remove(&subscription->in_instance);
    free(subscription);
}

void subscriptions_end(struct session *session) {
    CHAIN_EACH (link, &session->subscriptions) end(CHAIN_ITEM(link, struct subscription, in_session));
}

/* 1 if the events after `after` are all here and are the ones that the client means, 0 if not, or -1. */
static int can_resume(struct call *call) {
    const struct timeline *timeline = call->instance->timeline;
    int64_t after = object_int(OPTION(call, after)), time_us = object_int(OPTION(call, after_time_us));
    if (after > timeline->head.seq || after + 1 < timeline->first_seq) return 0;
    if (!OPTION(call, after_time_us) || (!after && !time_us)) return 1;
    struct state state;
    if (store_state_at(call->service->store, timeline, after, &state)) return -1;
    return state.time_us == time_us;
}

enum rpc_error method_subscribe(struct call *call) {
    struct session *session = call->session;
    struct subscription wanted = {
        .id = session->last_subscription + 1, .session = session, .instance = call->instance};
    if (session->subscription_count == LIMIT_SUBSCRIPTIONS)
        return REFUSE(call, RPC_LIMIT,
                      "This connection has its limit of %d subscriptions. Unsubscribe from one.",
                      LIMIT_SUBSCRIPTIONS);
    enum rpc_error error = filter_read(call, &wanted.filter);
    if (error) return error;
    int resumes = OPTION(call, after) ? can_resume(call) : 0;
    wanted.cursor = resumes > 0 ? object_int(OPTION(call, after)) : call->instance->published_seq;
    struct map result = map_open(call->out);
    map_int(result, KEY_SUBSCRIPTION, wanted.id);
    map_bool(result, KEY_GAP, OPTION(call, after) && !resumes);
    if (resumes < 0) return call_storage_error(call);
    pack_snapshot(call->service, call->instance, map_key(result, KEY_SNAPSHOT));
    struct subscription *subscription = call->out->failed ? NULL : malloc(sizeof *subscription);
    if (!subscription) return REFUSE_NO_MEMORY(call);
    *subscription = wanted;
    subscription->in_session = subscription->in_instance = (struct chain){0};
    session->last_subscription++;
    session->subscription_count++;
    chain_add(&session->subscriptions, &subscription->in_session);
    chain_add(&call->instance->subscriptions, &subscription->in_instance);
    wake_if_able(subscription);
    return RPC_OK;
}

enum rpc_error method_unsubscribe(struct call *call) {
    CHAIN_EACH (link, &call->session->subscriptions) {
        struct subscription *subscription = CHAIN_ITEM(link, struct subscription, in_session);
        if (subscription->id != object_int(call->arguments)) continue;
        end(subscription);
        pack_bool(call->out, true);
        return RPC_OK;
    }
    return REFUSE(call, RPC_NOT_FOUND, "This connection has no subscription %" PRId64 ".",
                  object_int(call->arguments));
}
