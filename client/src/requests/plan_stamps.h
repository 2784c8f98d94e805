/* The stamps that the daemon would give plans now, for each world in which this client has asked for one. A
 * plan is current while its own stamp is among them. */
#ifndef CLIENT_PLAN_STAMPS_H
#define CLIENT_PLAN_STAMPS_H

#include "client/src/requests/requests.h"
#include "proto/base/table.h"

struct plan_stamps {
    struct requests *requests;
    bool are_offered; /* by the daemon, as its hello said */
    struct chain worlds;
    struct table by_name;
    bool must_ask;                /* they are those of an earlier connection */
    struct request last_question; /* about them */
};

void plan_stamps_init(struct plan_stamps *stamps, struct requests *requests);
void plan_stamps_free(struct plan_stamps *stamps);

/* From the connection: the params of a `stamps` notification, and its end. */
void plan_stamps_take(struct plan_stamps *stamps, slice params);
void plan_stamps_note_drop(struct plan_stamps *stamps);

/* On a new connection whose worlds are open: asks for the stamps again, without waiting. True once they are
 * all this daemon's. */
bool plan_stamps_renew(struct plan_stamps *stamps);

/* Whether a plan with this `basis`, which may be NULL, is current. */
bool plan_stamps_match(const struct plan_stamps *stamps, const msgpack_object *basis);

#endif
