#include "tools/fleet/position.h"

#include "proto/model/event.h"

int64_t *position_field(struct position *position, size_t index) {
    int64_t *fields[POSITION_FIELDS] = {&position->run,     &position->seq,        &position->time_us,
                                        &position->check,   &position->marker,     &position->marker_us,
                                        &position->refusal, &position->refusal_us, &position->revision};
    return fields[index];
}

void position_pack(struct buffer *out, const struct position *position) {
    struct position copy = *position;
    pack_array(out, POSITION_FIELDS);
    for (size_t i = 0; i < POSITION_FIELDS; i++) pack_int(out, *position_field(&copy, i));
}

bool position_unpack(const msgpack_object *object, struct position *position) {
    for (size_t i = 0; i < POSITION_FIELDS; i++) {
        const msgpack_object *item = object_at(object, i);
        if (!object_is_int(item) || object_int(item) < 0 || !event_time_fits(object_int(item))) return false;
        *position_field(position, i) = object_int(item);
    }
    return true;
}

/* In lower case, since new rules may spell the same state in another way. */
static uint64_t hash_state(uint64_t hash, slice state) {
    for (size_t i = 0; i < state.len; i++) {
        char lower = ascii_lower(state.ptr[i]);
        hash = slice_fingerprint(hash, (slice){&lower, 1});
    }
    return slice_fingerprint(hash, slice_of("\n"));
}

void position_set_state(struct position *position, const msgpack_object *snapshot) {
    const msgpack_object *channels = object_get(snapshot, "channels");
    uint64_t hash = FINGERPRINT_START;
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        hash = hash_state(hash, object_text(object_get(object_at(channels, i), "state")));
    position->seq = object_int(object_get(snapshot, "seq"));
    position->time_us = position->seq ? object_int(object_get(snapshot, "time_us")) : 0;
    position->check = position->seq ? (int64_t)(hash >> 32) : 0;
}

bool position_same_state(const struct position *a, const struct position *b) {
    return a->seq == b->seq && a->time_us == b->time_us && a->check == b->check;
}

bool position_is_ahead(const struct position *a, const struct position *b) {
    if (a->run > b->run || a->seq > b->seq) return true;
    return a->marker > b->marker || a->refusal > b->refusal || a->revision > b->revision;
}

void position_advance(struct position *position, const struct position *other) {
    if (other->run > position->run) position->run = other->run;
    if (other->revision > position->revision) position->revision = other->revision;
    if (other->seq > position->seq) {
        position->seq = other->seq;
        position->time_us = other->time_us;
        position->check = other->check;
    }
    if (other->marker > position->marker) {
        position->marker = other->marker;
        position->marker_us = other->marker_us;
    }
    if (other->refusal > position->refusal) {
        position->refusal = other->refusal;
        position->refusal_us = other->refusal_us;
    }
}
