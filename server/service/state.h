/* Private to the service: what it holds, and each session. */
#ifndef SERVICE_STATE_H
#define SERVICE_STATE_H

#include "proto/base/chain.h"
#include "proto/wire/frame.h"
#include "server/config/config.h"
#include "server/flow/step.h"
#include "server/service/core/meters.h"
#include "server/service/service.h"

enum access { ACCESS_NONE, ACCESS_READ, ACCESS_FULL };

struct session {
    struct service *service;
    void *owner;
    int64_t id, requests;
    struct moment opened;
    struct name name, peer, instance_name; /* an empty instance_name is the default */
    struct instance *instance;             /* NULL until first used */
    enum access access;
    bool remote, has_replayed;
    bool must_exist; /* it never makes its instance */
    int failed_tokens;

    struct buffer input; /* a part of a frame, or with `deferred` whole requests that wait their turn */
    struct frame_scanner scanner;
    bool deferred, input_ended, dismissed;

    struct buffer held, held_ids; /* replies that wait for the turn's commit */
    struct buffer output;
    size_t sent; /* of `output` */

    struct job *job; /* a request that takes several turns; later ones wait behind it */
    struct chain subscriptions, worlds;
    size_t subscription_count;
    int64_t last_subscription;

    struct chain in_all, in_anonymous, in_holding, in_busy, in_ready;
};

struct service {
    struct service_options options;
    struct moment now, started;
    struct store *store;
    struct config *config;
    int64_t revision;
    struct diagnostics config_failure;        /* why the host's latest set was not applied */
    struct buffer config_warnings, redirects; /* of the configuration in force, packed */
    struct arena advice;                      /* the warnings about tags that have been logged */
    struct table advice_index;

    struct chain instances, changed_instances;
    struct table instance_index;

    /* Every session; those yet to authenticate; with held replies; with work for the next turn; for the host.
     */
    struct chain sessions, anonymous, holding, busy, ready;
    int64_t last_session;
    size_t session_count, input_bytes, output_bytes, turn_events;

    struct chain tasks; /* that wait for the one that runs */
    size_t task_bytes;
    bool task_running;
    struct job *config_reader;

    int64_t retention_due_us, retry_at_us;
    size_t events_since_retention;
    bool failing; /* the last commit failed, which has been logged */
    struct meters meters;

    /* Scratch, kept so that a steady stream of requests allocates nothing. */
    msgpack_zone zone;
    struct buffer result, text, page, page_index;
    struct change changes[LIMIT_BATCH];
    struct step step;
};

/* Whatever the clock says, this takes a time that can be stored. */
void service_set_time(struct service *service, struct moment now);

void service_log(struct service *service, enum log_level level, const char *format, ...) PRINTF_LIKE(3, 4);

/* Commits now, then releases the events and the held replies, or answers those requests with a storage error.
 */
int service_commit(struct service *service);

/* Adds a value that was packed beforehand, or passes on the failure to pack it. */
static inline void map_packed(struct map map, const char *key, const struct buffer *value) {
    buffer_add_slice(map_key(map, key), buffer_slice(value));
    map.out->failed |= value->failed;
}

/* For messages: its name, or without one its peer. */
static inline const char *session_label(const struct session *session) {
    return session->name.len ? session->name.text : session->peer.text;
}

/* Moves on the session's held replies after a commit. */
void session_release(struct session *session, bool committed);

/* Accounts for what was written to the session's output since it had `before` bytes. */
void session_wrote(struct session *session, size_t before);

/* Whether the session has less than `room` unsent; under memory pressure, whether it has nothing unsent. */
bool session_has_room(const struct session *session, size_t room);

/* Empties one of the session's buffers. It keeps its memory for next time, unless the sessions are many. */
void session_recycle(const struct session *session, struct buffer *buffer);

/* One turn's share of the session's long work. */
void session_work(struct session *session);

/* Handles the requests that were put off. */
void session_resume_input(struct session *session);
void session_drop_input(struct session *session);

#endif
