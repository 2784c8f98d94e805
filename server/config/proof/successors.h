/* Where one channel's moves lead from a combination. They depend on few of the other channels, so the step
 * function's answers are kept, in bounded memory, for all combinations that are alike in those. */
#ifndef PROOF_SUCCESSORS_H
#define PROOF_SUCCESSORS_H

#include "server/config/proof/attempts.h"

/* A listed set or a timeout that has been refused wherever it was tried. */
struct doubt {
    const struct known_tag *target; /* NULL for the timeout */
    uint32_t first_tried;           /* the number of that combination */
    size_t place;                   /* of a set, in its state's list of attempts */
    bool is_cleared;                /* it has passed since */
};

/* What is known of the ways out of one state. */
struct exits {
    const struct stop *from;
    unsigned moved;
    bool was_tried, was_timeout_tried;
    struct list doubts;
};

struct successors {
    struct attempts *attempts;
    struct arena arena;
    struct list exits; /* by the stop's number; NULL for one that no combination has been in */
    struct successor_memory {
        struct tuples keys;
        struct buffer starts, words;
    } channels[CHANNEL_COUNT];
    struct buffer scratch;
};

struct successor_list {
    size_t count, width;
    int channels[CHANNEL_COUNT]; /* the `width` that may differ */
    const uint32_t *positions;   /* theirs, for each successor in turn */
    unsigned changed;            /* the channels that have another state in some successor */
};

/* Set `attempts` and zero the rest. The list lasts until the next call. False if memory ran out. */
bool successors_find(struct successors *successors, const struct tuple *combination, uint32_t number,
                     int channel, struct successor_list *list);
void successors_free(struct successors *successors);

static inline void successor_make(const struct successor_list *list, size_t index, const struct tuple *from,
                                  struct tuple *next) {
    const uint32_t *positions = list->positions + index * list->width;
    *next = *from;
    for (size_t i = 0; i < list->width; i++) next->of[list->channels[i]] = positions[i];
}

#endif
