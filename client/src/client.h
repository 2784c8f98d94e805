/* Private to the library: the client, and what its files call of each other. */
#ifndef CLIENT_CLIENT_H
#define CLIENT_CLIENT_H

#include "client/src/feed.h"
#include "client/src/hook_checks.h"
#include "client/src/mirror.h"
#include "client/src/pending.h"
#include "client/src/raw.h"
#include "client/src/sized.h"
#include "proto/os/clock.h"
#include "proto/wire/frame.h"

#define OUTCOME_UNKNOWN_FORMAT                                                                               \
    "Outcome unknown: the change may or may not have been made, and it will not be sent again. %s"

/* The requests that bring a connection up, in the order sent. */
enum greeting { GREETING_HELLO, GREETING_RESET, GREETING_SUBSCRIBE, GREETING_COUNT };

/* The reply that a blocking call waits for. */
struct awaited {
    uint32_t id;
    bool answered;
    gf_result error;
    msgpack_object result;
};

/* How many blocking calls one poll's callbacks may make before the remaining events wait for the next. */
#define POLL_BLOCKING_CALLS 64

struct gf_client {
    struct transport *transport;
    gf_options options; /* its texts point into `texts` */
    struct buffer texts;
    bool bare, read_only;
    struct fault error, last_warning;

    enum { LINK_DOWN, LINK_GREETING, LINK_UP } link;
    int64_t link_deadline_us; /* when to try again, or to give up on the greeting */
    int64_t back_off_us;
    uint32_t greeting_ids[GREETING_COUNT];
    gf_result link_result; /* why it is down */
    struct fault link_fault;
    bool greeted; /* all but its worlds is in place */
    bool reported_up, dropped;

    struct buffer request, output, input;
    size_t input_at; /* the next frame's start */
    struct frame_scanner scanner;
    bool input_unread; /* whole frames may be waiting in `input` or the transport */
    msgpack_zone zone;
    bool has_zone;
    uint32_t last_id;
    struct awaited awaited;
    uint32_t unanswered_id; /* of the latest async write until its reply comes, however late; else 0 */
    int64_t writer;         /* the process that waits for that reply */

    struct mirror mirror;
    struct feed feed;
    struct pending pending;
    struct hook_checks hook_checks;
    struct chain worlds;
    int64_t worlds_due_us; /* when to restore those that are not open on the daemon; 0 if all are */

    bool in_callbacks, closing;
    int blocking_calls; /* made by this poll's callbacks */
};

#define CLIENT_FAIL(client, result, ...) (fault_format(&(client)->error, __VA_ARGS__), result)

/* ---- client.c */

/* Hands the text to on_warning, unless it is empty or was the last one. */
void client_warn(gf_client *client, slice text);

/* ---- link.c: the connection's state */

void link_start(gf_client *client);
/* `link_fault` must say why. */
void link_drop(gf_client *client, gf_result why);
/* Takes the redirects of a subscription's snapshot. If memory runs out it drops the link, and is false. */
bool link_take_redirects(gf_client *client, const msgpack_object *snapshot);
/* Sends, receives, reconnects and notices deadlines, without waiting. */
void link_service(gf_client *client);
/* The steady time of its next deadline, or INT64_MAX. */
int64_t link_deadline(const gf_client *client);
/* A reply that came during the greeting. */
void link_take_reply(gf_client *client, uint32_t id, gf_result error, const struct fault *fault,
                     const msgpack_object *result);

/* ---- inbound.c: frames from the daemon */

/* Handles what has arrived, up to a bound or the awaited reply. `awaited` may be NULL. */
void inbound_read(gf_client *client, struct awaited *awaited);

/* ---- request.c */

void request_flush(gf_client *client);
/* Waits, up to the timeout, until the async writes of this process are answered. Closing a TCP socket with
 * replies unread resets the connection, which discards the requests that are still on their way. */
void request_finish_writes(gf_client *client);
/* Sends at once if that is cheap. A failure is left for the next poll to find, so the mirror stays still. */
void request_offer(gf_client *client);
/* Adds the request that was begun to the output, with the id `last_id`. */
gf_result request_queue(gf_client *client);
int64_t request_timeout_us(const gf_client *client, enum request_kind kind);
gf_result request_check_link(gf_client *client);
/* Runs the request, and copies its result for the game. */
gf_result request_value(gf_client *client, enum request_kind kind, gf_value **value);

/* A method with no params. */
gf_result request_plain(gf_client *client, const char *method, gf_value **value);
/* GF_ERR_ARGUMENT, with no value. */
gf_result request_refuse(gf_value **value);

/* ---- changes.c */

/* gf_set_async for a machine, whose outcomes pending_forget can cancel. */
gf_result change_for_owner(gf_client *client, gf_channel channel, const char *tag, gf_outcome_fn on_outcome,
                           void *user, const void *owner);

/* ---- worlds.c */

void worlds_lost(gf_client *client);
void worlds_restore(gf_client *client);
void worlds_take_reply(gf_client *client, uint32_t id, gf_result error);
bool worlds_are_opening(const gf_client *client);
void worlds_free(gf_client *client);

#endif
