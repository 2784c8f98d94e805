/* Parcels in the stream. Each is cut into pieces that fit a message, with a subject for each piece. */
#ifndef FLEET_POST_H
#define FLEET_POST_H

#include "tools/fleet/broker.h"

#define REMEMBERED_PARCELS 64

/* Set `broker`, and zero the rest; also to forget what was sent. */
struct post {
    struct broker *broker;
    struct sent_parcel {
        struct parcel parcel;
        int64_t good_until_us; /* by the steady clock */
    } sent[REMEMBERED_PARCELS];
    size_t next;
};

/* Whether it is known to be in the stream, and young enough for a new message to rest on. */
bool post_has(const struct post *post, const struct parcel *parcel);

/* Makes that so, sending the bytes only if need be. */
int post_send(struct post *post, slice bytes, struct parcel *parcel, struct trouble *trouble);

/* A leader of nats-server 2.9.10 that is killed in the middle of a write may come back without the first
 * message that its successor stored, and a consumer on that server never gets it. After an outage, this lets
 * empty pieces be the first. */
int post_send_fillers(struct broker *broker, struct trouble *trouble);

struct parcel_source post_as_source(struct broker *broker);

#endif
