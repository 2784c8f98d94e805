/* Tarjan's strongly connected components, without recursion. The combinations of one component share their
 * flags. No edges are stored: the successors are asked for again. */
#include "server/config/proof/futures.h"

#include <stdlib.h>

#define FINISHED UINT32_MAX

struct frame {
    uint32_t number, lowest;
    uint32_t turn, next; /* a place in the search's order of channels, and among that one's successors */
};

struct walk {
    struct search *search;
    uint32_t all, entered;
    uint32_t *order; /* by number: 0 until it is entered, and FINISHED once its flags are final */
    struct buffer frames, unfinished;
    bool failed;
};

static uint32_t *flags_of(const struct walk *walk, uint32_t number) {
    return &search_node(walk->search, number)->flags;
}

static struct frame *top_frame(const struct walk *walk) {
    return &BUFFER_ITEMS(&walk->frames, struct frame)[BUFFER_COUNT(&walk->frames, struct frame) - 1];
}

static void enter(struct walk *walk, uint32_t number) {
    walk->order[number] = ++walk->entered;
    search_tell_progress(walk->search, walk->entered);
    struct frame frame = {.number = number, .lowest = walk->entered};
    buffer_add(&walk->frames, &frame, sizeof frame);
    buffer_add(&walk->unfinished, &number, sizeof number);
    if (walk->frames.failed || walk->unfinished.failed) walk->failed = true;
}

/* Gives the flags to each unfinished combination from that one on. */
static void finish_from(struct walk *walk, uint32_t first, uint32_t flags) {
    for (uint32_t number = NO_NUMBER; number != first;) {
        walk->unfinished.len -= sizeof number;
        number = BUFFER_ITEMS(&walk->unfinished, uint32_t)[BUFFER_COUNT(&walk->unfinished, uint32_t)];
        *flags_of(walk, number) = flags;
        walk->order[number] = FINISHED;
    }
}

/* Takes in the frame's successors up to the first that is new, which it returns. NO_NUMBER if there is no
 * more, or nothing more to learn from them. */
static uint32_t next_new(struct walk *walk, struct frame *frame) {
    struct search *search = walk->search;
    const struct tuple *combination = tuples_at(&search->found, frame->number);
    uint32_t *flags = flags_of(walk, frame->number);
    for (; frame->turn < search->width && *flags != walk->all; frame->turn++, frame->next = 0) {
        int channel = search->order[frame->turn];
        struct successor_list list;
        walk->failed = !successors_find(&search->successors, combination, frame->number, channel, &list);
        if (walk->failed) break;
        while (frame->next < list.count) {
            struct tuple next;
            successor_make(&list, frame->next++, combination, &next);
            uint32_t number = tuples_find(&search->found, &next);
            *flags |= *flags_of(walk, number);
            if (*flags == walk->all) return NO_NUMBER;
            if (!walk->order[number]) return number;
            if (walk->order[number] < frame->lowest) frame->lowest = walk->order[number];
        }
    }
    return NO_NUMBER;
}

static void leave(struct walk *walk) {
    struct frame left = *top_frame(walk);
    uint32_t flags = *flags_of(walk, left.number);
    if (flags == walk->all) {
        /* Every unfinished combination leads here, so there is no more to learn of any. */
        finish_from(walk, BUFFER_ITEMS(&walk->unfinished, uint32_t)[0], flags);
        walk->frames.len = 0;
        return;
    }
    if (left.lowest == walk->order[left.number]) finish_from(walk, left.number, flags);
    walk->frames.len -= sizeof left;
    if (!walk->frames.len) return;
    struct frame *parent = top_frame(walk);
    *flags_of(walk, parent->number) |= flags;
    if (left.lowest < parent->lowest) parent->lowest = left.lowest;
}

bool futures_spread(struct search *search, uint32_t *all) {
    uint32_t count = search_count(search);
    struct walk walk = {.search = search, .order = calloc(count, sizeof *walk.order)};
    if (!walk.order) return false;
    for (uint32_t number = 0; number < count; number++) walk.all |= *flags_of(&walk, number);
    for (uint32_t start = 0; start < count && !walk.failed; start++) {
        if (!walk.order[start]) enter(&walk, start);
        while (walk.frames.len && !walk.failed) {
            uint32_t next = next_new(&walk, top_frame(&walk));
            if (next == NO_NUMBER)
                leave(&walk);
            else
                enter(&walk, next);
        }
    }
    *all = walk.all;
    buffer_free(&walk.unfinished);
    buffer_free(&walk.frames);
    free(walk.order);
    return !walk.failed;
}
