/* Publishes one history: finds where the stream has it, and sends what comes after. */
#ifndef FLEET_FOLLOWER_H
#define FLEET_FOLLOWER_H

#include "tools/fleet/patience.h"
#include "tools/fleet/post.h"
#include "tools/fleet/stretch.h"

/* What all followers share. */
struct publishing {
    struct broker *broker;
    struct source source;
    struct post post;
    struct patience patience;
    struct stretch stretch;
    int64_t events, messages, gaps;
};

/* Set the origin, with no branch, and zero the rest. It only saves asking the stream again. */
struct follower {
    struct origin origin;
    bool is_placed; /* the stream is known to end at `position` */
    struct position position;
    int64_t sequence; /* of the message that ends there, or 0 */
    int64_t dropped;  /* the last loss of refusals that was told of */
    int64_t revision; /* the last whose files were read, and those */
    struct parcel config;
};

/* Publishes at least up to the instance's row of `instances`, unless Ctrl-C comes. */
int follower_catch_up(struct follower *follower, struct publishing *publishing, const gf_value *row,
                      struct trouble *trouble);

#endif
