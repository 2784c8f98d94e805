#include "client/src/events/event_queue.h"

#include "client/src/values/value.h"
#include "proto/wire/keys.h"
#include <assert.h>

#define QUEUE_BYTES MIB
/* An event from history may amend all eight stacks, which takes up to 440 KiB. */
#define LARGEST_RAW (512 * KIB)
#define KEPT_SCRATCH (128 * KIB)
#define ZONE_SIZE (32 * KIB) /* enough for a full stack with all its data */
#define TEXT_COUNT 4

/* It is followed by the event's texts, each with a NUL, and then by its packed `raw`. */
struct record {
    struct event event;
    size_t raw_size;
};

struct texts {
    slice *each[TEXT_COUNT];
};

static struct texts texts_of(struct event *event) {
    return (struct texts){{&event->from, &event->to, &event->source, &event->other_kind}};
}

bool event_queue_init(struct event_queue *queue) {
    queue->latest_size = sizeof(struct record);
    queue->has_zone = msgpack_zone_init(&queue->zone, ZONE_SIZE);
    return queue->has_zone && buffer_reserve(&queue->records, QUEUE_BYTES);
}

void event_queue_free(struct event_queue *queue) {
    buffer_free(&queue->records);
    buffer_free(&queue->packed);
    buffer_free(&queue->taken_raw);
    if (queue->has_zone) msgpack_zone_destroy(&queue->zone);
}

static void pack_known_details(struct buffer *out, const msgpack_object *raw) {
    struct map map = map_open(out);
    for (uint32_t i = 0; i < raw->via.map.size; i++) {
        const msgpack_object_kv *entry = &raw->via.map.ptr[i];
        slice key = object_text(&entry->key);
        if (details_have_key(key) || slice_is(key, KEY_VIA))
            pack_object(map_key_slice(map, key), &entry->val);
    }
}

/* Of one that is too large, a newer daemon's keys are left out. False if memory ran out. */
static bool pack_raw(struct buffer *packed, const msgpack_object *raw) {
    buffer_release(packed, KEPT_SCRATCH);
    if (!raw) return true;
    pack_object(packed, raw);
    if (packed->len > LARGEST_RAW) {
        buffer_clear(packed);
        pack_known_details(packed, raw);
    }
    if (packed->len > LARGEST_RAW) buffer_clear(packed);
    return !packed->failed;
}

bool event_queue_add(struct event_queue *queue, const struct event *event) {
    if (!pack_raw(&queue->packed, event->raw)) return false;
    slice raw = buffer_slice(&queue->packed);
    struct record record = {*event, raw.len};
    struct texts texts = texts_of(&record.event);
    size_t size = sizeof record + raw.len;
    for (size_t i = 0; i < TEXT_COUNT; i++) size += texts.each[i]->len + 1;
    queue->latest_size = size;
    if (queue->records.len + size > QUEUE_BYTES) return false;
    buffer_add(&queue->records, &record, sizeof record);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        buffer_add_slice(&queue->records, *texts.each[i]);
        buffer_add_char(&queue->records, '\0');
    }
    buffer_add_slice(&queue->records, raw);
    return true;
}

static struct record next_record(const struct event_queue *queue) {
    assert(!event_queue_is_empty(queue));
    struct record record;
    memcpy(&record, queue->records.data + queue->head, sizeof record);
    return record;
}

int64_t event_queue_next_seq(const struct event_queue *queue) {
    return next_record(queue).event.seq;
}

static const msgpack_object *unpack_raw(struct event_queue *queue, slice packed) {
    msgpack_object object;
    buffer_release(&queue->taken_raw, KEPT_SCRATCH);
    msgpack_zone_clear(&queue->zone);
    return unpack_next(&packed, &queue->zone, &object) ? object_copy_into(&queue->taken_raw, &object) : NULL;
}

bool event_queue_take(struct event_queue *queue, struct taken_event *taken) {
    struct record record = next_record(queue);
    const char *rest = queue->records.data + queue->head + sizeof record;
    taken->event = record.event;
    struct texts texts = texts_of(&taken->event);
    size_t size = 0;
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        texts.each[i]->ptr = taken->texts + size;
        size += texts.each[i]->len + 1;
    }
    memcpy(taken->texts, rest, size);
    taken->event.raw = record.raw_size ? unpack_raw(queue, (slice){rest + size, record.raw_size}) : NULL;
    if (record.raw_size && !taken->event.raw) return false;
    queue->head += sizeof record + size + record.raw_size;
    return true;
}

void event_queue_compact(struct event_queue *queue) {
    buffer_consume(&queue->records, queue->head);
    queue->head = 0;
}

bool event_queue_is_quarter_free(const struct event_queue *queue) {
    return queue->records.len <= QUEUE_BYTES / 4 * 3;
}

size_t event_queue_room(const struct event_queue *queue) {
    return (QUEUE_BYTES - queue->records.len) / queue->latest_size;
}
