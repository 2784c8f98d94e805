#include "server/config/proof/positions.h"

#include "proto/model/stack.h"
#include "server/flow/conditions.h"
#include <assert.h>

static struct stop *add_stop(struct positions *positions, int channel, slice name) {
    const struct rules *rules = positions->links->rules;
    struct stop *stop = arena_alloc(&positions->arena, sizeof *stop);
    if (!stop) return NULL;
    struct policy policy;
    policy_of(rules, name, &policy);
    struct tuple view = links_view(positions->links, name, &policy);
    const struct known_tag *known = rules_find(rules, name);
    *stop = (struct stop){.name = known ? known->name : arena_copy(&positions->arena, name),
                          .number = (uint32_t)positions->stops.count,
                          .channel = channel,
                          .is_terminal = policy_is_terminal(&policy),
                          .followers = links_followers(positions->links, &policy),
                          .view = tuples_add(&positions->views, &view)};
    if (stop->view == NO_NUMBER || positions->arena.failed) return NULL;
    if (!list_add(&positions->stops, &positions->arena, stop)) return NULL;
    if (name.len && !table_put(&positions->by_name[channel], stop->name, stop)) return NULL;
    return stop;
}

/* The first stops and positions are those of "no state", and have their channels' numbers. */
static uint32_t position_of(struct positions *positions, int channel, slice name, uint32_t below) {
    const struct stop *stop = positions->stops.items[channel];
    if (name.len) stop = table_find(&positions->by_name[channel], name);
    if (!stop) stop = add_stop(positions, channel, name);
    uint32_t position = NO_NUMBER;
    if (stop) position = tuples_add(&positions->pairs, &(struct tuple){{stop->number, below}});
    if (position != NO_NUMBER) return position;
    positions->failed = true;
    return (uint32_t)channel;
}

bool positions_init(struct positions *positions, const struct links *links) {
    *positions = (struct positions){.links = links};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        positions->by_name[channel].fold = true;
        if (!add_stop(positions, channel, NO_SLICE)) return false;
        position_of(positions, channel, NO_SLICE, NO_NUMBER);
    }
    return !positions->failed;
}

void positions_free(struct positions *positions) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) table_free(&positions->by_name[channel]);
    tuples_free(&positions->views);
    tuples_free(&positions->pairs);
    arena_free(&positions->arena);
}

/* As far as the states are those of `known`, so are the positions, which saves looking them up. */
static uint32_t read_channel(struct positions *positions, int channel, const struct channel_state *own,
                             const struct spelled_channel *known) {
    uint32_t position = NO_NUMBER;
    size_t shared = known->length;
    slice rest = own->stack;
    for (size_t depth = 0;; depth++) {
        struct stack_entry entry;
        bool is_on_stack = stack_next(&rest, &entry);
        slice name = is_on_stack ? entry.state : own->state;
        if (depth < shared && slice_equal_fold(name, known->chain[depth].name)) {
            position = known->chain[depth].position;
        } else {
            position = position_of(positions, channel, name, position);
            shared = 0;
        }
        if (!is_on_stack) return position;
    }
}

struct tuple positions_read(struct positions *positions, const struct state *state, unsigned channels) {
    struct spelled nothing = {0};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        nothing.combination.of[channel] = (uint32_t)channel;
    return positions_read_after(positions, &nothing, state, channels);
}

struct tuple positions_read_after(struct positions *positions, const struct spelled *before,
                                  const struct state *after, unsigned moved) {
    struct tuple combination = before->combination;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (moved >> channel & 1)
            combination.of[channel] =
                read_channel(positions, channel, &after->channels[channel], &before->channels[channel]);
    return combination;
}

static void spell_channel(struct positions *positions, uint32_t position, struct spelled_channel *spelled,
                          struct channel_state *own) {
    own->state = positions_stop(positions, position)->name;
    spelled->length = 0;
    for (uint32_t at = position; at != NO_NUMBER; at = positions_below(positions, at)) spelled->length++;
    assert(spelled->length <= COUNT_OF(spelled->chain));
    for (size_t i = spelled->length; i-- > 0; position = positions_below(positions, position))
        spelled->chain[i] = (struct spelled_entry){position, positions_stop(positions, position)->name};
    buffer_clear(&spelled->stack);
    for (size_t i = 0; i + 1 < spelled->length; i++)
        stack_add(&spelled->stack, &(struct stack_entry){.state = spelled->chain[i].name});
    if (spelled->stack.failed) positions->failed = true;
    own->stack = buffer_slice(&spelled->stack);
}

void positions_spell(struct positions *positions, const struct tuple *combination, struct spelled *spelled) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        uint32_t position = combination->of[channel];
        if (spelled->channels[channel].length && spelled->combination.of[channel] == position) continue;
        spell_channel(positions, position, &spelled->channels[channel], &spelled->state.channels[channel]);
    }
    spelled->combination = *combination;
    struct states states = states_of(&spelled->state);
    spelled->state.held = conditions_held(positions->links->rules, &states);
}

void spelled_free(struct spelled *spelled) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) buffer_free(&spelled->channels[channel].stack);
}
