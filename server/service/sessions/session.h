/* A connection as the service sees it, and its life. Its bytes are input.c's and output.c's, and service.h
 * declares what a host may do with it. */
#ifndef SERVICE_SESSION_H
#define SERVICE_SESSION_H

#include "proto/base/chain.h"
#include "proto/wire/frame.h"
#include "server/service/service.h"

struct sessions;

enum access { ACCESS_NONE, ACCESS_READ, ACCESS_FULL };

struct session {
    struct sessions *sessions;
    void *owner;
    int64_t id, requests;
    struct moment opened;
    struct name name, peer, instance_name; /* an empty instance_name is the default */
    struct instance *instance;             /* NULL until first used */
    enum access access;
    bool remote, has_replayed;
    bool must_exist;     /* it never makes its instance */
    bool is_visiting;    /* nor does it keep that from being deleted */
    struct name history; /* the id that a visited instance must have, or empty */
    bool is_writing;     /* its request that writes is running, and the reply is yet to come */
    int failed_tokens;

    struct buffer input; /* a part of a frame, or with `deferred` whole requests that wait their turn */
    struct frame_scanner scanner;
    bool deferred, input_ended, dismissed;

    struct buffer held; /* replies that wait for the turn's commit */
    size_t held_safe;   /* the bytes of those that came before its first write, and stand even if it fails */
    struct buffer held_ids; /* of the others */
    struct buffer output;
    size_t sent; /* of `output` */

    struct job *job;             /* a request that takes several turns; later ones wait behind it */
    struct recording *recording; /* that it has yet to fetch, or NULL */
    struct will *will;           /* or NULL */
    struct chain subscriptions, worlds, plan_watches;
    size_t subscription_count, plan_watch_count;
    int64_t last_subscription;

    struct chain in_all, in_anonymous, in_holding, in_busy, in_ready;
};

/* As session_open. */
struct session *session_add(struct sessions *sessions, const char *peer, bool remote, void *owner,
                            struct moment now);

/* An instance is idle from the moment that a session which could have made it leaves. */
void session_leave_instance(struct session *session);

/* Gives the caller the input that waits, and leaves the session with none. */
struct buffer session_take_input(struct session *session);

/* For messages: its name, or without one its peer. */
static inline const char *session_label(const struct session *session) {
    return session->name.len ? session->name.text : session->peer.text;
}

#endif
