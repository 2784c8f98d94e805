#include "tools/fleet/content.h"

#include "proto/wire/block_reader.h"

#define ZONE_BYTES 8192

static int64_t number_of(const msgpack_object *map, const char *key) {
    return object_int(object_get(map, key));
}

/* The first may be the opening's own event again, for the sake of its amends. */
static bool events_fit(const struct content *content, const struct position *to) {
    struct block_reader reader = {0};
    int64_t seq = content->start.seq, time_us = content->start.time_us;
    bool fits = true, is_first = true;
    for (size_t i = 0; fits && i < object_count(content->blocks); i++) {
        block_reader_open(&reader, object_at(content->blocks, i));
        for (struct event event; fits && block_reader_next(&reader, &event); is_first = false) {
            bool is_repeat = is_first && event.seq == seq && event.time_us == time_us;
            fits = event.run == to->run && (is_repeat || event.seq == seq + 1);
            seq = event.seq;
            time_us = event.time_us;
        }
        if (reader.status) fits = false;
    }
    block_reader_free(&reader);
    return fits && seq == to->seq && time_us == to->time_us;
}

/* Each has a higher `key` than the one before, from above `after` up to `last`. */
static bool notes_fit(const msgpack_object *notes, const char *key, int64_t after, int64_t last,
                      int64_t run) {
    if (notes && !object_is_array(notes)) return false;
    for (size_t i = 0; i < object_count(notes); i++) {
        const msgpack_object *note = object_at(notes, i);
        if (number_of(note, key) <= after || number_of(note, "run") != run) return false;
        after = number_of(note, key);
    }
    return after <= last;
}

static bool configs_fit(const msgpack_object *configs) {
    int64_t revision = 0;
    for (size_t i = 0; i < object_count(configs); i++) {
        const msgpack_object *config = object_at(configs, i);
        struct parcel parcel;
        if (number_of(config, "revision") <= revision) return false;
        if (!parcel_unpack(object_get(config, "parcel"), &parcel)) return false;
        revision = number_of(config, "revision");
    }
    return true;
}

static bool fits(const struct content *content, const struct position *from, const struct position *to) {
    if (number_of(content->run, "run") != to->run || content->start.seq < from->seq) return false;
    if (content->start.seq > to->seq) return false;
    if (content->start.seq == to->seq && number_of(content->opening, "run") != to->run) return false;
    if (content->first_seq < 1 || content->first_seq - 1 > content->start.seq) return false;
    if (content->start.seq == from->seq && !position_same_state(&content->start, from)) return false;
    return events_fit(content, to) && configs_fit(content->configs) &&
           notes_fit(content->markers, "id", from->marker, to->marker, to->run) &&
           notes_fit(content->refusals, "number", from->refusal, to->refusal, to->run);
}

bool content_read(struct content *content, slice bytes, const struct message *message) {
    *content = (struct content){.zone = must_exist(msgpack_zone_new(ZONE_BYTES))};
    const msgpack_object *root = &content->root;
    if (!unpack_whole(bytes, content->zone, &content->root)) return false;
    content->run = object_get(root, "run");
    content->opening = object_get(root, "opening");
    content->blocks = object_get(root, "blocks");
    content->markers = object_get(root, "markers");
    content->refusals = object_get(root, "refusals");
    content->revisions = object_get(root, "revisions");
    content->changes = object_get(root, "changes");
    content->configs = object_get(root, "configs");
    content->dropped = number_of(root, "dropped");
    content->first_seq = number_of(content->run, "first_seq");
    content->started_us = number_of(content->run, "started_us");
    position_set_state(&content->start, content->opening);
    return object_is_map(content->opening) && fits(content, &message->from, &message->to);
}

void content_free(struct content *content) {
    if (content->zone) msgpack_zone_free(content->zone);
    content->zone = NULL;
}

static int64_t time_of_event(const struct content *content, int64_t seq) {
    struct block_reader reader = {0};
    int64_t time_us = -1;
    for (size_t i = 0; i < object_count(content->blocks); i++) {
        block_reader_open(&reader, object_at(content->blocks, i));
        for (struct event event; block_reader_next(&reader, &event);)
            if (event.seq == seq) time_us = event.time_us;
    }
    block_reader_free(&reader);
    return time_us;
}

bool content_contradicts(const struct content *content, const struct message *message,
                         const struct position *known) {
    const struct position *to = &message->to;
    if (known->seq < content->start.seq) return to->run < known->run;
    if (known->seq == content->start.seq) return !position_same_state(known, &content->start);
    if (known->seq == to->seq) return !position_same_state(known, to);
    if (known->seq < to->seq) return time_of_event(content, known->seq) != known->time_us;
    /* It all lies before. Within a run, times never fall. */
    return to->run > known->run || (to->run == known->run && to->time_us > known->time_us);
}
