#include "server/service/core/deadlines.h"

#include <assert.h>

static struct deadline *member_at(const struct deadlines *deadlines, size_t place) {
    return BUFFER_ITEMS(&deadlines->heap, void *)[place - 1];
}

static void put(struct deadlines *deadlines, struct deadline *member, size_t place) {
    BUFFER_ITEMS(&deadlines->heap, void *)[place - 1] = member;
    member->place = place;
}

/* Puts the member where it belongs, starting from a place that is free. */
static void settle(struct deadlines *deadlines, struct deadline *member, size_t place) {
    size_t count = BUFFER_COUNT(&deadlines->heap, void *);
    for (; place > 1 && member_at(deadlines, place / 2)->due_us > member->due_us; place /= 2)
        put(deadlines, member_at(deadlines, place / 2), place);
    for (size_t child = 2 * place; child <= count; place = child, child *= 2) {
        if (child < count && member_at(deadlines, child + 1)->due_us < member_at(deadlines, child)->due_us)
            child++;
        if (member_at(deadlines, child)->due_us >= member->due_us) break;
        put(deadlines, member_at(deadlines, child), place);
    }
    put(deadlines, member, place);
}

static void take_out(struct deadlines *deadlines, struct deadline *member) {
    struct deadline *last = member_at(deadlines, BUFFER_COUNT(&deadlines->heap, void *));
    deadlines->heap.len -= sizeof(void *);
    if (last != member) settle(deadlines, last, member->place);
    member->place = 0;
}

bool deadlines_reserve(struct deadlines *deadlines, size_t count) {
    return buffer_reserve(&deadlines->heap, count * sizeof(void *) - deadlines->heap.len);
}

void deadlines_free(struct deadlines *deadlines) {
    buffer_free(&deadlines->heap);
}

void deadlines_set(struct deadlines *deadlines, struct deadline *member, int64_t due_us) {
    member->due_us = due_us;
    if (due_us == INT64_MAX) {
        if (member->place) take_out(deadlines, member);
        return;
    }
    if (!member->place) {
        deadlines->heap.len += sizeof(void *);
        assert(deadlines->heap.len <= deadlines->heap.capacity);
        member->place = BUFFER_COUNT(&deadlines->heap, void *);
    }
    settle(deadlines, member, member->place);
}
