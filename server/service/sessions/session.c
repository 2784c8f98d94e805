#include "server/service/sessions/session.h"

#include "proto/wire/keys.h"
#include "proto/wire/pack.h"
#include "server/service/core/core.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/job.h"
#include "server/service/sessions/output.h"
#include "server/service/sessions/plan_watch.h"
#include "server/service/sessions/recording.h"
#include "server/service/sessions/sessions.h"
#include "server/service/sessions/subscription.h"
#include "server/service/sessions/will.h"
#include "server/service/sessions/world.h"
#include <stdlib.h>

struct session *session_add(struct sessions *sessions, const char *peer, bool remote, void *owner,
                            struct moment now) {
    struct session *session = calloc(1, sizeof *session);
    if (!session) return NULL;
    session->sessions = sessions;
    session->owner = owner;
    session->id = ++sessions->last_id;
    sessions->count++;
    session->opened = now;
    session->remote = remote;
    session->access = remote ? ACCESS_NONE : ACCESS_FULL;
    name_set(&session->peer, slice_of(peer));
    chain_init(&session->subscriptions);
    chain_init(&session->worlds);
    chain_init(&session->plan_watches);
    chain_add(&sessions->all, &session->in_all);
    if (remote) chain_add(&sessions->anonymous, &session->in_anonymous);
    return session;
}

struct buffer session_take_input(struct session *session) {
    struct buffer input = session->input;
    session->sessions->input_bytes -= input.len;
    session->input = (struct buffer){0};
    return input;
}

void session_leave_instance(struct session *session) {
    bool only_looks = session->must_exist || session->is_visiting || session->access != ACCESS_FULL;
    if (session->instance && !only_looks) instance_note_use(session->instance);
    session->instance = NULL;
}

static void end_replays(struct session *session) {
    if (!session->has_replayed) return;
    CHAIN_EACH (link, &core_instances(session->sessions->core)->all) {
        struct instance_users *users = instance_users(CHAIN_ITEM(link, struct instance, in_all));
        if (users && users->replayer == session) users->replayer = NULL;
    }
}

/* Gives up all that the session holds on the sessions, but for its output. */
static void withdraw(struct session *session) {
    if (session->job) session->job->free(session->job);
    session->job = NULL;
    recording_drop(session);
    subscriptions_end(session);
    plan_watch_end_session(session);
    worlds_end(session);
    end_replays(session);
    will_end_session(session);
    struct buffer input = session_take_input(session);
    buffer_free(&input);
    session->deferred = false;
    session_leave_instance(session);
    session->dismissed = true;
    chain_remove(&session->in_anonymous);
    chain_remove(&session->in_busy);
}

void session_close(struct session *session) {
    withdraw(session);
    output_drop(session);
    session->sessions->count--;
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
    /* Its held replies come first. */
    core_settle(session->sessions->core);
    withdraw(session);
    size_t before = session->output.len;
    pack_notification(&session->output, NOTIFY_CLOSING);
    pack_array(&session->output, 1);
    pack_text(&session->output, reason);
    output_wrote(session, before);
}

void session_sent(struct session *session, size_t count) {
    if (session->output.failed || !count) return;
    output_sent(session, count);
    if (session->deferred || subscriptions_lag(session))
        chain_add(&session->sessions->busy, &session->in_busy);
}

enum session_wish session_wish(const struct session *session) {
    if (session->output.failed || (session->dismissed && session->access == ACCESS_NONE))
        return SESSION_ABORT;
    if (session->dismissed) return SESSION_FINISH;
    if (session->deferred || session->job) return SESSION_PAUSE;
    if (!session->input_ended) return SESSION_READ;
    return session->in_holding.next ? SESSION_PAUSE : SESSION_FINISH;
}
