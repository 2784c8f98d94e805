/* Brings a connection up: hello, a new run if one is wanted, the subscription, the client's will and worlds,
 * and the stamps of its plans. Nothing here waits. */
#ifndef CLIENT_GREETING_H
#define CLIENT_GREETING_H

#include "client/src/events/backlog.h"
#include "client/src/events/mirror.h"
#include "client/src/requests/own_will.h"
#include "client/src/requests/plan_stamps.h"
#include "client/src/requests/worlds.h"
#include "proto/base/name.h"

struct greeting {
    struct requests *requests;
    struct mirror *mirror;
    struct backlog *backlog;
    struct plan_stamps *plan_stamps;
    struct worlds *worlds;
    struct own_will *will;

    struct buffer texts; /* holds the next three */
    const char *name, *instance, *token;
    struct name visited, visited_history; /* the first is empty unless it stands in for `instance` */
    bool must_exist, wants_new_run, wants_events;

    struct request hello, reset, subscribe;
    int64_t deadline_us;   /* of the step under way */
    int64_t subscribed_us; /* the steady time before that request */
    bool is_done;          /* but for the will and the worlds */
    bool is_read_only;     /* as the daemon said */
};

/* Once the pointers are set. Looks in the environment for what the options lack. False if memory ran
 * out. */
bool greeting_init(struct greeting *greeting, const gf_options *options);
void greeting_free(struct greeting *greeting);

/* Connects a connection that is down, and says hello. */
void greeting_start(struct greeting *greeting);

/* After each reply, while the connection is greeting. */
void greeting_note_reply(struct greeting *greeting);

#endif
