/* The library's answers as slices and as the model's types. What is read borrows from the answer, and each of
 * its texts ends in NUL. As with gf_value's accessors, what is missing reads as empty. */
#ifndef ANALYSIS_ANSWERS_H
#define ANALYSIS_ANSWERS_H

#include "proto/base/name.h"
#include "proto/model/state.h"
#include <gameflow.h>

slice answer_text(const gf_value *value);

#define TEXT_OF(map, key) answer_text(gf_value_get(map, key))
#define INT_OF(map, key) gf_value_int(gf_value_get(map, key))
#define BOOL_OF(map, key) gf_value_bool(gf_value_get(map, key))

struct item_cursor {
    const gf_value *items;
    size_t next;
};

/* The outer loop runs once, and only declares the cursor. */
#define EACH_ITEM(item, list)                                                                                \
    for (struct item_cursor item##_at = {list, 0}; item##_at.items; item##_at.items = NULL)                  \
        for (const gf_value *(item); ((item) = gf_value_at(item##_at.items, item##_at.next++));)

/* `raw` is a gf_value in these events, and their details are only there. */
struct event event_from_library(const gf_event *event);
/* The event's texts must end in NUL. */
gf_event event_for_library(const struct event *event);
/* False if it is no event, or one of an unknown channel. */
bool answer_event(const gf_value *value, struct event *event);

const gf_value *answer_entry(const gf_value *snapshot, int channel);

/* A bit for each channel whose time stands still. */
unsigned answer_held(const gf_value *snapshot);

/* Without stacks, data and times in state. */
struct state answer_state(const gf_value *snapshot);

/* The channels' roots, for showing tags short. These are copies. */
struct roots {
    struct name of[CHANNEL_COUNT];
};

void answer_roots(const gf_value *snapshot, struct roots *roots);

#endif
