#include "server/service/sessions/output.h"

#include "proto/wire/pack.h"
#include "server/service/core/core.h"
#include "server/service/sessions/sessions.h"
#include <assert.h>

#define FEW_SESSIONS 128

static size_t unsent(const struct session *session) {
    return session->output.len - session->sent;
}

void output_drop(struct session *session) {
    session->sessions->output_bytes -= unsent(session);
    session->sent = 0;
    buffer_free(&session->output);
}

/* The stream is cut in the middle, so it can carry nothing more. The host closes it, which frees the rest. */
static void abandon(struct session *session, const char *why) {
    logger_write(&session->sessions->logger, LOG_WARNING, "Closing the connection of '%s' (%s): %s",
                 session->name.text, session->peer.text, why);
    output_drop(session);
    session->output.failed = true;
    chain_add(&session->sessions->ready, &session->in_ready);
}

static void shed_output(struct sessions *sessions) {
    struct session *largest = NULL;
    CHAIN_EACH (link, &sessions->all) {
        struct session *session = CHAIN_ITEM(link, struct session, in_all);
        if (!largest || unsent(session) > unsent(largest)) largest = session;
    }
    if (largest)
        abandon(largest, "it reads nothing, and unsent output has passed the limit of 128 MiB in all.");
}

void output_wrote(struct session *session, size_t before) {
    struct sessions *sessions = session->sessions;
    sessions->output_bytes += session->output.len - before;
    chain_add(&sessions->ready, &session->in_ready);
    if (session->output.failed && session->output.len) abandon(session, "its output could not be kept.");
    while (sessions->output_bytes > LIMIT_UNSENT_OUTPUT) shed_output(sessions);
}

bool output_has_room(const struct session *session, size_t room) {
    if (session->output.failed) return false;
    if (session->sessions->output_bytes > LIMIT_UNSENT_OUTPUT / 4) return !unsent(session);
    return unsent(session) < room;
}

void output_recycle(const struct session *session, struct buffer *buffer) {
    buffer_release(buffer, session->sessions->count <= FEW_SESSIONS ? 256 * KIB : 8 * KIB);
}

void output_release(struct session *session, bool committed) {
    size_t before = session->output.len;
    const uint32_t *ids = BUFFER_ITEMS(&session->held_ids, uint32_t);
    buffer_add(&session->output, session->held.data, committed ? session->held.len : session->held_safe);
    session->held_safe = 0;
    for (size_t i = 0; !committed && i < BUFFER_COUNT(&session->held_ids, uint32_t); i++)
        pack_error(&session->output, ids[i], RPC_STORAGE, store_error(core_store(session->sessions->core)));
    session->output.failed |= session->held.failed || session->held_ids.failed;
    output_recycle(session, &session->held);
    output_recycle(session, &session->held_ids);
    output_wrote(session, before);
}

slice session_output(const struct session *session) {
    return slice_from(buffer_slice(&session->output), session->sent);
}

void output_sent(struct session *session, size_t count) {
    assert(count <= unsent(session));
    session->sent += count;
    session->sessions->output_bytes -= count;
    if (!unsent(session)) {
        output_recycle(session, &session->output);
        session->sent = 0;
    } else if (session->sent > unsent(session)) {
        buffer_consume(&session->output, session->sent);
        session->sent = 0;
    }
}
