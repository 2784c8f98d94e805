/* A state as it is stored: a JSON array of seq, run and time_us, then each channel's state, previous state
 * and since_us. Tags are ids, and 0 is none. Unless the state is plain, there follow `held`, `replayed`, and
 * each channel's details. */
#include "server/store/db.h"
#include "server/store/json_row.h"

static void add_field(struct buffer *out, int64_t value) {
    buffer_add_char(out, ',');
    row_add_number(out, value);
}

/* Here `elapsed_us` is what the clock has gained on since_us, so that it is 0 for one that has simply run. */
static struct event_details details_of(const struct channel_state *channel) {
    return (struct event_details){.data = channel->data,
                                  .previous_data = channel->previous_data,
                                  .stack = channel->stack,
                                  .elapsed_us = channel->since_us - channel->clock_us,
                                  .has_stack = channel->stack.len > 0};
}

static bool is_plain(const struct state *state) {
    for (int index = 0; index < CHANNEL_COUNT; index++) {
        struct event_details details = details_of(&state->channels[index]);
        if (details_any(&details) || details.previous_data.len) return false;
    }
    return !state->held && !state->replayed;
}

static void add_details(struct buffer *out, const struct state *state) {
    add_field(out, state->held);
    add_field(out, state->replayed);
    for (int index = 0; index < CHANNEL_COUNT; index++) {
        struct event_details details = details_of(&state->channels[index]);
        buffer_add_char(out, ',');
        details_add_json(out, &details);
    }
}

int snapshot_encode(struct store *store, const struct state *state, struct buffer *out) {
    buffer_clear(out);
    buffer_add_char(out, '[');
    row_add_number(out, state->seq);
    add_field(out, state->run);
    add_field(out, state->time_us);
    for (int index = 0; index < CHANNEL_COUNT; index++) {
        const struct channel_state *channel = &state->channels[index];
        add_field(out, tags_intern(store, channel->state, NULL));
        add_field(out, tags_intern(store, channel->previous, NULL));
        add_field(out, channel->since_us);
    }
    if (!is_plain(state)) add_details(out, state);
    buffer_add_char(out, ']');
    if (out->failed) return db_fail_memory(store);
    return store->doomed ? -1 : 0;
}

struct reading {
    struct store *store;
    slice text;
    tag_reader *read_tag;
    bool is_damaged, has_failed;
};

static int64_t read_field(struct reading *reading, char before, bool is_time) {
    int64_t value = 0;
    if (!row_take(&reading->text, before) || !row_take_number(&reading->text, &value))
        reading->is_damaged = true;
    if (is_time) value = row_time(value);
    if (!row_in_range(value, STORE_MAX_NUMBER)) reading->is_damaged = true;
    return value;
}

static void read_tag(struct reading *reading, slice *tag) {
    int64_t id = read_field(reading, ',', false);
    if (reading->is_damaged || reading->has_failed) return;
    reading->has_failed = reading->read_tag(reading->store, id, tag) != 0;
}

static void read_details(struct reading *reading, struct blobs *blobs, struct state *state) {
    state->held = (unsigned)read_field(reading, ',', false) & ALL_CHANNELS;
    state->replayed = read_field(reading, ',', false) != 0;
    for (int index = 0; index < CHANNEL_COUNT && !reading->is_damaged; index++) {
        struct channel_state *channel = &state->channels[index];
        struct event_details details;
        reading->is_damaged =
            !row_take(&reading->text, ',') || !details_take_json(&reading->text, blobs, &details);
        if (reading->is_damaged) return;
        channel->data = details.data;
        channel->previous_data = details.previous_data;
        channel->stack = details.stack;
        channel->clock_us = channel->since_us - details.elapsed_us;
    }
}

int snapshot_decode(struct store *store, slice text, tag_reader *reader, struct blobs *blobs,
                    struct state *state) {
    blobs_clear(blobs);
    struct reading reading = {.store = store, .text = text, .read_tag = reader};
    *state = (struct state){0};
    state->seq = read_field(&reading, '[', false);
    state->run = read_field(&reading, ',', false);
    state->time_us = read_field(&reading, ',', true);
    for (int index = 0; index < CHANNEL_COUNT; index++) {
        struct channel_state *channel = &state->channels[index];
        read_tag(&reading, &channel->state);
        read_tag(&reading, &channel->previous);
        channel->since_us = channel->clock_us = read_field(&reading, ',', true);
    }
    if (slice_begins(reading.text, ",")) read_details(&reading, blobs, state);
    if (blobs->kept.failed) return db_fail_memory(store);
    if (reading.is_damaged || !row_take(&reading.text, ']'))
        return db_fail_damaged(store, "a stored state cannot be read");
    return reading.has_failed ? -1 : 0;
}
