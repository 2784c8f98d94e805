/* A client is one of each part of the four floors. Only the files of this folder see it: they are the public
 * calls, and hand each to its part. */
#ifndef CLIENT_CLIENT_H
#define CLIENT_CLIENT_H

#include "client/src/events/clock_check.h"
#include "client/src/greeting.h"
#include "client/src/machines/followed.h"
#include "client/src/requests/exports.h"

struct gf_client {
    struct connection connection;

    struct requests requests;
    struct async async;
    struct exports exports;
    struct worlds worlds;
    struct own_will will;
    struct plan_stamps plan_stamps;
    struct warnings warnings;

    struct mirror mirror;
    struct clock_check clock_check;
    struct backlog backlog;
    struct subscriptions subscriptions;

    struct hook_checks hook_checks;
    struct followed followed;

    struct greeting greeting;

    /* The frame loop's own. */
    void (*on_connection)(bool connected, void *user);
    void *user;
    bool reported_up, has_dropped;
    bool in_callbacks, is_closing;
};

#define CLIENT_FAIL(client, result, ...) REQUESTS_FAIL(&(client)->requests, result, __VA_ARGS__)

/* Takes the transport over, also on failure. The client is not connected yet. NULL if memory ran out. */
gf_client *client_new(struct transport *transport, const gf_options *options);
void client_free(gf_client *client);

/* Sends, receives, reconnects and notices deadlines, without waiting. */
void client_service(gf_client *client);

/* The steady time by which it must be serviced, or NO_DEADLINE; and whether it has work to do at once. */
int64_t client_deadline(const gf_client *client);
bool client_has_work(const gf_client *client);

/* Gives the mirror the snapshot in the latest blocking call's result, if there is one. */
void client_take_snapshot(gf_client *client, const msgpack_object *result);

/* Runs the request that was begun, and copies its result for the game. `value` may be NULL. */
gf_result client_ask(gf_client *client, enum request_kind kind, gf_value **value);

/* The same for a method that has no params and only reads. `client` may be NULL. */
gf_result client_ask_plain(gf_client *client, const char *method, gf_value **value);

/* GF_ERR_ARGUMENT, with no value. */
gf_result client_refuse(gf_value **value);

#endif
