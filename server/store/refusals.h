/* The refusals of a timeline. Failure is as store.h describes, and walks as walk.h does. A file of format 1
 * that is only read has none. */
#ifndef STORE_REFUSALS_H
#define STORE_REFUSALS_H

#include "server/store/store.h"

/* In the order of their columns. */
enum refusal_text {
    REFUSAL_CODE,
    REFUSAL_REASON,
    REFUSAL_MESSAGE,
    REFUSAL_OP,
    REFUSAL_CHANNEL,
    REFUSAL_FROM,
    REFUSAL_TO,
    REFUSAL_SOURCE,
    REFUSAL_MODE,
    REFUSAL_RULE, /* this and the next have an item on each line */
    REFUSAL_STEPS,
    REFUSAL_TEXT_COUNT
};

/* One time that something was refused. */
struct occurrence {
    int64_t number, seq, time_us, frame;
    bool has_frame;
};

/* A refusal and its repeats. The number of the first is its id. */
struct refusal {
    struct occurrence first, latest;
    int64_t count, run, error_code, failed_at;
    bool is_redundant, has_error_code, has_failed_at;
    slice texts[REFUSAL_TEXT_COUNT];
};

/* Adds it, or brings the one with its id up to date. Past the quota of its kind, the one that has gone
 * longest without a repeat is dropped. */
void refusals_put(struct store *store, struct timeline *timeline, const struct refusal *refusal);

struct refusal_totals {
    int64_t total;                       /* the highest number that was ever stored */
    int64_t dropped_number, dropped_seq; /* of the latest that the quota dropped, redundant ones aside */
};

int refusals_read_totals(struct store *store, const struct timeline *timeline, struct refusal_totals *totals);

/* Of the latest that is stored; 0 if there is none, or -1. */
int64_t refusals_last_time(struct store *store, const struct timeline *timeline);

/* With REFUSALS_NEWEST_FIRST the cursor is a number with a minus sign, so that it too only grows. */
enum refusal_order { REFUSALS_BY_ID, REFUSALS_BY_NUMBER, REFUSALS_NEWEST_FIRST };

/* Visits the kept refusals after the cursor. */
int refusals_walk(struct store *store, const struct timeline *timeline, enum refusal_order order,
                  int64_t *after, bool (*visit)(const struct refusal *, void *), void *context);

#endif
