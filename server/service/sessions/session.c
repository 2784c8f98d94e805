/* A connection's life and its output. Its input is in input.c. */
#include "proto/wire/keys.h"
#include "server/service/sessions/call.h"
#include "server/service/sessions/subscription.h"
#include "server/service/sessions/world.h"
#include <stdlib.h>

#define FEW_SESSIONS 128

struct session *session_open(struct service *service, const char *peer, bool remote, void *owner,
                             struct moment now) {
    struct session *session = calloc(1, sizeof *session);
    if (!session) return NULL;
    session->service = service;
    session->owner = owner;
    session->id = ++service->last_session;
    service->session_count++;
    session->opened = now;
    session->remote = remote;
    session->access = remote ? ACCESS_NONE : ACCESS_FULL;
    name_set(&session->peer, slice_of(peer));
    chain_init(&session->subscriptions);
    chain_init(&session->worlds);
    chain_add(&service->sessions, &session->in_all);
    if (remote) chain_add(&service->anonymous, &session->in_anonymous);
    return session;
}

static size_t unsent(const struct session *session) {
    return session->output.len - session->sent;
}

/* Gives up all that the session holds on the service, but for its output. */
static void withdraw(struct session *session) {
    job_end(session);
    subscriptions_end(session);
    worlds_end(session);
    instances_end_replay(session);
    session_drop_input(session);
    session->instance = NULL;
    session->dismissed = true;
    chain_remove(&session->in_anonymous);
    chain_remove(&session->in_busy);
}

static void drop_output(struct session *session) {
    session->service->output_bytes -= unsent(session);
    session->sent = 0;
    buffer_free(&session->output);
}

void session_close(struct session *session) {
    withdraw(session);
    drop_output(session);
    session->service->session_count--;
    chain_remove(&session->in_all);
    chain_remove(&session->in_holding);
    chain_remove(&session->in_ready);
    buffer_free(&session->held);
    buffer_free(&session->held_ids);
    free(session);
}

void *session_owner(const struct session *session) {
    return session->owner;
}

void session_dismiss(struct session *session, const char *reason) {
    if (session->dismissed) return;
    service_commit(session->service);
    withdraw(session);
    size_t before = session->output.len;
    pack_notification(&session->output, NOTIFY_CLOSING);
    pack_array(&session->output, 1);
    pack_text(&session->output, reason);
    session_wrote(session, before);
}

/* The stream is cut in the middle, so it can carry nothing more. The host closes it, which frees the rest. */
static void abandon(struct session *session, const char *why) {
    service_log(session->service, LOG_WARNING, "Closing the connection of '%s' (%s): %s", session->name.text,
                session->peer.text, why);
    drop_output(session);
    session->output.failed = true;
    chain_add(&session->service->ready, &session->in_ready);
}

static void shed_output(struct service *service) {
    struct session *largest = NULL;
    CHAIN_EACH (link, &service->sessions) {
        struct session *session = CHAIN_ITEM(link, struct session, in_all);
        if (!largest || unsent(session) > unsent(largest)) largest = session;
    }
    if (largest)
        abandon(largest, "it reads nothing, and unsent output has passed the limit of 128 MiB in all.");
}

void session_wrote(struct session *session, size_t before) {
    struct service *service = session->service;
    service->output_bytes += session->output.len - before;
    chain_add(&service->ready, &session->in_ready);
    if (session->output.failed && session->output.len) abandon(session, "its output could not be kept.");
    while (service->output_bytes > LIMIT_UNSENT_OUTPUT) shed_output(service);
}

bool session_has_room(const struct session *session, size_t room) {
    return !session->output.failed &&
           unsent(session) < (session->service->output_bytes > LIMIT_UNSENT_OUTPUT / 4 ? 1 : room);
}

void session_recycle(const struct session *session, struct buffer *buffer) {
    buffer_release(buffer, session->service->session_count <= FEW_SESSIONS ? 256 * KIB : 8 * KIB);
}

void session_release(struct session *session, bool committed) {
    size_t before = session->output.len;
    const uint32_t *ids = BUFFER_ITEMS(&session->held_ids, uint32_t);
    if (committed) buffer_add_slice(&session->output, buffer_slice(&session->held));
    for (size_t i = 0; !committed && i < BUFFER_COUNT(&session->held_ids, uint32_t); i++)
        pack_error(&session->output, ids[i], RPC_STORAGE, store_error(session->service->store));
    session->output.failed |= session->held.failed || session->held_ids.failed;
    session_recycle(session, &session->held);
    session_recycle(session, &session->held_ids);
    session_wrote(session, before);
}

slice session_output(const struct session *session) {
    return slice_from(buffer_slice(&session->output), session->sent);
}

void session_sent(struct session *session, size_t count) {
    if (session->output.failed || !count) return;
    session->sent += count;
    session->service->output_bytes -= count;
    if (!unsent(session)) {
        session_recycle(session, &session->output);
        session->sent = 0;
    } else if (session->sent > unsent(session)) {
        buffer_consume(&session->output, session->sent);
        session->sent = 0;
    }
    if (session->deferred || subscriptions_lag(session))
        chain_add(&session->service->busy, &session->in_busy);
}

void session_work(struct session *session) {
    struct service *service = session->service;
    if (session->job || subscriptions_lag(session)) service_commit(service);
    if (session->job) job_continue(session);
    subscriptions_catch_up(session);
    if (session->deferred && !session->job) session_resume_input(session);
    chain_add(&service->ready, &session->in_ready);
}

enum session_wish session_wish(const struct session *session) {
    if (session->output.failed || (session->dismissed && session->access == ACCESS_NONE))
        return SESSION_ABORT;
    if (session->dismissed) return SESSION_FINISH;
    if (session->deferred || session->job) return SESSION_PAUSE;
    if (!session->input_ended) return SESSION_READ;
    return session->in_holding.next ? SESSION_PAUSE : SESSION_FINISH;
}
