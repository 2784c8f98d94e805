/* The events that wait for gf_poll, in a fixed amount of memory. */
#ifndef CLIENT_EVENT_QUEUE_H
#define CLIENT_EVENT_QUEUE_H

#include "proto/base/limits.h"
#include "proto/wire/event_codec.h"

struct event_queue {
    struct buffer records; /* never grows */
    size_t head;           /* where the next record starts */
    size_t latest_size;    /* of the record that was last offered */
    struct buffer packed;  /* scratch, for an event's `raw` */
    msgpack_zone zone;     /* likewise */
    bool has_zone;
    struct buffer taken_raw;
};

/* An event that no change to the queue touches, but whose `raw` lasts only until the next is taken. Each text
 * ends in NUL. */
struct taken_event {
    struct event event;
    char texts[4 * (LIMIT_NAME + 1)];
};

bool event_queue_init(struct event_queue *queue);
void event_queue_free(struct event_queue *queue);

static inline bool event_queue_is_empty(const struct event_queue *queue) {
    return queue->head == queue->records.len;
}

static inline void event_queue_clear(struct event_queue *queue) {
    queue->records.len = 0;
    queue->head = 0;
}

/* False if there is no room or memory. The event's `instance` is not kept. */
bool event_queue_add(struct event_queue *queue, const struct event *event);

/* Both need an event to be there. If memory runs out, taking is false and leaves it there. */
int64_t event_queue_next_seq(const struct event_queue *queue);
bool event_queue_take(struct event_queue *queue, struct taken_event *taken);

/* Gives the room of the events taken to new ones. */
void event_queue_compact(struct event_queue *queue);

bool event_queue_is_quarter_free(const struct event_queue *queue);

/* How many more events like the latest would fit. */
size_t event_queue_room(const struct event_queue *queue);

#endif
