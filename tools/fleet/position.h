/* How far along a history is: where a message starts or ends, or what a recording has. Zero is its start. */
#ifndef FLEET_POSITION_H
#define FLEET_POSITION_H

#include "proto/wire/pack.h"
#include "proto/wire/unpack.h"

struct position {
    int64_t run, seq;
    int64_t time_us, check;      /* of the event `seq`, and a hash of the states after it */
    int64_t marker, marker_us;   /* the latest's id and time */
    int64_t refusal, refusal_us; /* the latest's number, which each repeat raises, and its time */
    int64_t revision;
};

/* Its numbers by index, in the order in which they are sent and stored. */
#define POSITION_FIELDS 9
int64_t *position_field(struct position *position, size_t index);

void position_pack(struct buffer *out, const struct position *position);
bool position_unpack(const msgpack_object *object, struct position *position);

/* Sets `seq`, `time_us` and `check`. */
void position_set_state(struct position *position, const msgpack_object *snapshot);

/* Whether the two are at the same event of the same past. */
bool position_same_state(const struct position *a, const struct position *b);

/* Whether `a` has anything that `b` has not. */
bool position_is_ahead(const struct position *a, const struct position *b);

/* Moves it on to whatever `other` has more. */
void position_advance(struct position *position, const struct position *other);

#endif
