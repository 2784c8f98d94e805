/* New texts go after the old ones. When the buffer is full, those still in use move to the spare, and the two
 * swap. */
#include "proto/model/state_texts.h"
#include <assert.h>

/* So that a stream of events moves the texts only once in some dozens. */
#define SLACK_FOR_EVENTS 768

static size_t room_for(slice text) {
    return text.len ? text.len + 1 : 0;
}

static size_t room_for_channel(const struct channel_state *channel) {
    return room_for(channel->state) + room_for(channel->previous) + room_for(channel->data) +
           room_for(channel->previous_data) + room_for(channel->stack);
}

static bool holds(const struct buffer *buffer, slice text) {
    return (uintptr_t)text.ptr - (uintptr_t)buffer->data < buffer->len;
}

static inline void keep_text(struct buffer *buffer, slice *text) {
    if (!text->len) {
        text->ptr = "";
        return;
    }
    if (holds(buffer, *text)) return;
    assert(buffer->capacity - buffer->len > text->len);
    char *copy = memcpy(buffer->data + buffer->len, text->ptr, text->len);
    copy[text->len] = '\0';
    buffer->len += text->len + 1;
    text->ptr = copy;
}

static void keep_channel(struct buffer *buffer, struct channel_state *channel) {
    keep_text(buffer, &channel->state);
    keep_text(buffer, &channel->previous);
    keep_text(buffer, &channel->data);
    keep_text(buffer, &channel->previous_data);
    keep_text(buffer, &channel->stack);
}

static bool move_to_spare(struct state_texts *texts, struct state *state, const struct state *source,
                          size_t slack) {
    size_t bytes = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        bytes += room_for_channel(&source->channels[channel]);
    buffer_clear(&texts->spare);
    if (!buffer_reserve(&texts->spare, 2 * bytes + slack)) return false;
    *state = *source;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        keep_channel(&texts->spare, &state->channels[channel]);
    *texts = (struct state_texts){.used = texts->spare, .spare = texts->used};
    return true;
}

bool state_texts_assign(struct state_texts *texts, struct state *state, const struct state *source) {
    return move_to_spare(texts, state, source, 0);
}

bool state_texts_stay(const struct state_texts *texts, const struct event *event) {
    const struct event_details *details = &event->details;
    size_t most_bytes = room_for(event->from) + room_for(event->to);
    if (details_any(details))
        most_bytes += room_for(details->data) + room_for(details->previous) +
                      room_for(details->previous_data) + room_for(details->stack);
    return texts->used.capacity - texts->used.len >= most_bytes;
}

bool state_texts_apply(struct state_texts *texts, struct state *state, const struct event *event) {
    if (!state_texts_stay(texts, event)) {
        struct state next = *state;
        state_apply(&next, event);
        return move_to_spare(texts, state, &next, SLACK_FOR_EVENTS);
    }
    state_apply(state, event);
    if (event_moves_channel(event)) keep_channel(&texts->used, &state->channels[event->channel]);
    return true;
}

bool state_texts_reserve(struct state_texts *texts, size_t bytes) {
    assert(!texts->used.len);
    size_t room = 2 * bytes + SLACK_FOR_EVENTS;
    return buffer_reserve(&texts->used, room) && buffer_reserve(&texts->spare, room);
}

void state_texts_free(struct state_texts *texts) {
    buffer_free(&texts->used);
    buffer_free(&texts->spare);
}
