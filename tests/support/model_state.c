#include "tests/support/model_state.h"

static const struct model_stay nowhere = {.state = NONE};

struct model_state model_empty_state(void) {
    struct model_state state = {0};
    for (int i = 0; i < CHANNEL_COUNT; i++) state.channels[i].now = state.channels[i].previous = nowhere;
    return state;
}

void model_pass_time(struct model_state *state, int64_t until_us) {
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (!state->channels[i].held) state->channels[i].now.elapsed_us += until_us - state->time_us;
    state->time_us = until_us;
}

const char *model_read_data(doc data) {
    return object_is_nil(data) ? NULL : json(data);
}

static struct model_stay read_stay(int channel, doc map, const char *state_key) {
    return (struct model_stay){model_read_tag(channel, at(map, state_key)), model_read_data(at(map, "data")),
                               int_at(map, "elapsed_us")};
}

static struct model_stay read_previous(int channel, doc map) {
    return (struct model_stay){model_read_tag(channel, at(map, "previous")),
                               model_read_data(at(map, "previous_data")), 0};
}

static int read_depth(doc map) {
    assert_between(object_count(at(map, "stack")), 0, LIMIT_STACK);
    return (int)object_count(at(map, "stack"));
}

static void read_stack(struct model_channel *into, int channel, doc map) {
    into->depth = read_depth(map);
    for (size_t i = 0; i < (size_t)into->depth; i++)
        into->stack[i] = (struct model_stay){model_read_tag(channel, object_at(at(map, "stack"), i)),
                                             model_read_data(object_at(at(map, "stack_data"), i)),
                                             object_int(object_at(at(map, "stack_elapsed_us"), i))};
}

struct model_state model_read_snapshot(doc snapshot) {
    struct model_state state = {0};
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        doc entry = object_at(at(snapshot, "channels"), (size_t)i);
        state.channels[i].now = read_stay(i, entry, "state");
        state.channels[i].previous = read_previous(i, entry);
        state.channels[i].held = object_bool(at(entry, "held"));
        read_stack(&state.channels[i], i, entry);
    }
    return state;
}

struct model_state model_read_save(const char *save) {
    struct model_state state = {0};
    doc channels = at(parse(save), "channels");
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        struct model_channel *channel = &state.channels[i];
        doc entry = at(channels, channel_words[i]);
        assert_non_null(entry);
        channel->now = read_stay(i, entry, "state");
        channel->previous = read_previous(i, entry);
        channel->depth = read_depth(entry);
        for (size_t level = 0; level < (size_t)channel->depth; level++)
            channel->stack[level] = read_stay(i, object_at(at(entry, "stack"), level), "state");
    }
    return state;
}

static bool says(doc event, const char *key, const char *word) {
    return !object_is_nil(at(event, key)) && strcmp(text_at(event, key), word) == 0;
}

void model_follow(struct model_state *state, doc event) {
    int number = model_read_channel(at(event, "channel"));
    struct model_channel *channel = &state->channels[number];
    assert_int_equal(int_at(event, "seq"), ++state->seq);
    assert_int_equal(model_read_tag(number, at(event, "from")), channel->now.state);

    state->time_us += int_at(event, "jump_us");
    model_pass_time(state, int_at(event, "time_us"));

    doc held = at(event, "held");
    for (int i = 0; !object_is_nil(held) && i < CHANNEL_COUNT; i++) state->channels[i].held = false;
    for (size_t i = 0; i < object_count(held); i++)
        state->channels[model_read_channel(object_at(held, i))].held = true;

    if (says(event, "via", "reenter") || says(event, "via", "restore"))
        channel->previous = read_previous(number, event);
    else if (says(event, "kind", "initial"))
        channel->previous = nowhere;
    else if (!says(event, "kind", "rename"))
        channel->previous = channel->now;

    if (!object_is_nil(at(event, "stack")) || says(event, "kind", "initial"))
        read_stack(channel, number, event);
    channel->now = read_stay(number, event, "to");
}

void model_follow_amendments(struct model_state *state, doc event) {
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        struct model_channel *channel = &state->channels[i];
        doc previous = at(at(event, "amends"), channel_words[i]);
        doc amendment = at(at(event, "amended"), channel_words[i]);
        if (previous) channel->previous.state = model_read_tag(i, previous);
        if (!amendment) continue;
        read_stack(channel, i, amendment);
        channel->now.elapsed_us = int_at(amendment, "elapsed_us");
        channel->held = object_bool(at(amendment, "held"));
    }
}

/* No time is spent in no state, and none before the time began to run. */
static int64_t time_of(const struct model_stay *stay) {
    return stay->state != NONE && stay->elapsed_us > 0 ? stay->elapsed_us : 0;
}

static const char *data_of(const struct model_stay *stay) {
    return stay->data ? stay->data : "";
}

static bool same_place(const struct model_stay *a, const struct model_stay *b) {
    return a->state == b->state && strcmp(data_of(a), data_of(b)) == 0;
}

static bool same_stay(const struct model_stay *a, const struct model_stay *b) {
    return same_place(a, b) && time_of(a) == time_of(b);
}

static bool same_channel(const struct model_channel *a, const struct model_channel *b) {
    if (a->depth != b->depth || (a->now.state != NONE && a->held != b->held)) return false;
    for (int i = 0; i < a->depth; i++)
        if (!same_stay(&a->stack[i], &b->stack[i])) return false;
    return same_stay(&a->now, &b->now) && same_place(&a->previous, &b->previous);
}

static const char *describe_stay(const struct model_stay *stay) {
    return text("%s%s for %" PRId64 " us", model_short_tag(stay->state), data_of(stay), time_of(stay));
}

static const char *describe(const struct model_channel *channel) {
    const char *words =
        text("%s%s, previous %s%s, stack", describe_stay(&channel->now), channel->held ? ", held" : "",
             model_short_tag(channel->previous.state), data_of(&channel->previous));
    for (int i = 0; i < channel->depth; i++)
        words = text("%s (%s)", words, describe_stay(&channel->stack[i]));
    return words;
}

void model_assert_state(const struct model_state *actual, const struct model_state *wanted,
                        const char *what) {
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (!same_channel(&actual->channels[i], &wanted->channels[i]))
            STOP("at seq %" PRId64 ", %s has %s in\n  %s\nand not in\n  %s", wanted->seq, what,
                 channel_words[i], describe(&actual->channels[i]), describe(&wanted->channels[i]));
}

void model_assert_snapshot(doc snapshot, const struct model_state *wanted, const char *what) {
    struct model_state actual = model_read_snapshot(snapshot);
    model_assert_state(&actual, wanted, what);
}

void model_assert_save(const char *save, const struct model_state *wanted, const char *what) {
    struct model_state actual = model_read_save(save);
    for (int i = 0; i < CHANNEL_COUNT; i++) actual.channels[i].held = wanted->channels[i].held;
    model_assert_state(&actual, wanted, what);
}
