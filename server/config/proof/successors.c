#include "server/config/proof/successors.h"

#include <assert.h>

/* Of each channel. Past either, answers are worked out each time. */
#define MOST_KEPT_LISTS 65536
#define MOST_KEPT_BYTES (8 * MIB)

/* A list is these words, and then its positions. */
enum { WORD_COUNT, WORD_CHANGED, HEAD_WORDS };

/* NULL if memory ran out. */
static struct exits *exits_of(struct successors *successors, const struct stop *from) {
    while (successors->exits.count <= from->number)
        if (!list_add(&successors->exits, &successors->arena, NULL)) return NULL;
    struct exits *exits = successors->exits.items[from->number];
    if (exits) return exits;
    exits = arena_alloc(&successors->arena, sizeof *exits);
    if (!exits) return NULL;
    exits->from = from;
    exits->moved = attempts_may_move(successors->attempts, from);
    successors->exits.items[from->number] = exits;
    return exits;
}

static void add_doubt(struct successors *successors, struct exits *exits, struct doubt doubt) {
    struct doubt *kept = arena_alloc(&successors->arena, sizeof *kept);
    if (!kept) return;
    *kept = doubt;
    list_add(&exits->doubts, &successors->arena, kept);
}

static void weigh_doubts(struct successors *successors, struct exits *exits, uint32_t number,
                         const struct attempt *tried, size_t count) {
    const struct attempt *timeout = NULL;
    if (count && tried[count - 1].kind == WAY_TIMEOUT) timeout = &tried[count - 1];
    for (size_t i = 0; i < exits->doubts.count; i++) {
        struct doubt *doubt = exits->doubts.items[i];
        const struct attempt *again = doubt->target ? &tried[doubt->place] : timeout;
        if (again && again->has_passed) doubt->is_cleared = true;
    }
    for (size_t i = 0; i < count && !exits->was_tried; i++)
        if (tried[i].is_listed && !tried[i].has_passed)
            add_doubt(successors, exits,
                      (struct doubt){.target = tried[i].target, .first_tried = number, .place = i});
    exits->was_tried = true;
    if (!timeout || exits->was_timeout_tried) return;
    exits->was_timeout_tried = true;
    if (!timeout->has_passed) add_doubt(successors, exits, (struct doubt){.first_tried = number});
}

/* Leaves the list's words in the scratch buffer. */
static bool work_out(struct successors *successors, const struct tuple *combination, uint32_t number,
                     struct exits *exits, const struct successor_list *list) {
    struct attempts *attempts = successors->attempts;
    const struct positions *positions = attempts->positions;
    struct buffer *words = &successors->scratch;
    uint32_t head[HEAD_WORDS] = {0};
    buffer_clear(words);
    buffer_add(words, head, sizeof head);
    size_t count;
    struct attempt *tried = attempts_list(attempts, combination, exits->from->channel, &count);
    if (attempts->failed) return false;
    for (size_t i = 0; i < count; i++) {
        if (!attempts_make(attempts, exits->from->channel, &tried[i])) continue;
        head[WORD_COUNT]++;
        for (size_t j = 0; j < list->width; j++) {
            int channel = list->channels[j];
            uint32_t position = tried[i].after.of[channel];
            buffer_add(words, &position, sizeof position);
            if (positions_stop(positions, position) != positions_stop(positions, combination->of[channel]))
                head[WORD_CHANGED] |= 1U << channel;
        }
    }
    weigh_doubts(successors, exits, number, tried, count);
    if (words->failed || attempts->failed || positions->failed || successors->arena.failed) return false;
    memcpy(words->data, head, sizeof head);
    return true;
}

static bool keep(struct successor_memory *memory, const struct tuple *key, const struct buffer *words) {
    if (tuples_count(&memory->keys) == MOST_KEPT_LISTS || memory->words.len + words->len > MOST_KEPT_BYTES)
        return true;
    size_t start = BUFFER_COUNT(&memory->words, uint32_t);
    buffer_add(&memory->starts, &start, sizeof start);
    buffer_add_slice(&memory->words, buffer_slice(words));
    return !memory->starts.failed && !memory->words.failed && tuples_add(&memory->keys, key) != NO_NUMBER;
}

/* All that the channel's moves depend on: the positions of the channels that they may move, and what
 * conditions see of the others. Its own position tells which are which. */
static struct tuple key_of(const struct positions *positions, const struct tuple *combination, int own,
                           unsigned moved) {
    unsigned seen = links_judged_with(positions->links, moved) | positions->links->held_by[own];
    struct tuple key = {{0}};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (moved >> channel & 1)
            key.of[channel] = combination->of[channel];
        else if (seen >> channel & 1)
            key.of[channel] = positions_stop(positions, combination->of[channel])->view;
    }
    return key;
}

bool successors_find(struct successors *successors, const struct tuple *combination, uint32_t number,
                     int channel, struct successor_list *list) {
    const struct positions *positions = successors->attempts->positions;
    struct exits *exits = exits_of(successors, positions_stop(positions, combination->of[channel]));
    if (!exits) return false;
    assert(exits->from->channel == channel);
    unsigned moved = exits->moved;
    uint32_t below = positions_below(positions, combination->of[channel]);
    if (below != NO_NUMBER) moved |= positions_stop(positions, below)->followers;
    list->width = 0;
    for (int other = 0; other < CHANNEL_COUNT; other++)
        if (moved >> other & 1) list->channels[list->width++] = other;

    struct successor_memory *memory = &successors->channels[channel];
    struct tuple key = key_of(positions, combination, channel, moved);
    /* If the key has the whole group's positions, no other combination has the same. */
    bool is_shared = moved != positions->links->group[channel];
    uint32_t kept = is_shared ? tuples_find(&memory->keys, &key) : NO_NUMBER;
    const uint32_t *words;
    if (kept != NO_NUMBER) {
        words = BUFFER_ITEMS(&memory->words, uint32_t) + BUFFER_ITEMS(&memory->starts, size_t)[kept];
    } else {
        if (!work_out(successors, combination, number, exits, list)) return false;
        if (is_shared && !keep(memory, &key, &successors->scratch)) return false;
        words = BUFFER_ITEMS(&successors->scratch, uint32_t);
    }
    list->count = words[WORD_COUNT];
    list->changed = words[WORD_CHANGED];
    list->positions = words + HEAD_WORDS;
    return true;
}

void successors_free(struct successors *successors) {
    buffer_free(&successors->scratch);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct successor_memory *memory = &successors->channels[channel];
        tuples_free(&memory->keys);
        buffer_free(&memory->starts);
        buffer_free(&memory->words);
    }
    arena_free(&successors->arena);
}
