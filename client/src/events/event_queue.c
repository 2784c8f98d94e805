#include "client/src/events/event_queue.h"

#include "client/src/values/value.h"
#include <assert.h>

#define QUEUE_BYTES MIB
#define LARGEST_RAW (64 * KIB)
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
    return buffer_reserve(&queue->records, QUEUE_BYTES);
}

void event_queue_free(struct event_queue *queue) {
    buffer_free(&queue->records);
    buffer_free(&queue->packed);
}

static slice pack_raw(struct event_queue *queue, const msgpack_object *raw) {
    if (!raw) return NO_SLICE;
    buffer_release(&queue->packed, LARGEST_RAW);
    pack_object(&queue->packed, raw);
    if (queue->packed.failed || queue->packed.len > LARGEST_RAW) return NO_SLICE;
    return buffer_slice(&queue->packed);
}

bool event_queue_add(struct event_queue *queue, const struct event *event) {
    slice raw = pack_raw(queue, event->raw);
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

void event_queue_take(struct event_queue *queue, struct taken_event *taken) {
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
    taken->raw = object_unpack_copy((slice){rest + size, record.raw_size});
    taken->event.raw = taken->raw;
    queue->head += sizeof record + size + record.raw_size;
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
