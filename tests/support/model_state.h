/* The reference model's eight channels, and how to read them from what the service says. */
#ifndef TESTS_MODEL_STATE_H
#define TESTS_MODEL_STATE_H

#include "tests/support/model_rules.h"

struct model_stay {
    int state;
    const char *data; /* JSON, or NULL */
    int64_t elapsed_us;
};

struct model_channel {
    struct model_stay now, previous, stack[LIMIT_STACK];
    int depth;
    bool held;
};

struct model_state {
    struct model_channel channels[CHANNEL_COUNT];
    int64_t seq, time_us; /* the times in state are as of `time_us` */
};

struct model_state model_empty_state(void);
void model_pass_time(struct model_state *state, int64_t until_us);

/* Both leave `seq` and `time_us` zero. A save does not say what is held. */
struct model_state model_read_snapshot(doc snapshot);
struct model_state model_read_save(const char *save);
const char *model_read_data(doc data);

/* The five steps of "Following events" in the protocol's page, and what `history` adds to them. */
void model_follow(struct model_state *state, doc event);
void model_follow_amendments(struct model_state *state, doc event);

/* Fails the test, naming `what` was read, if a channel differs. */
void model_assert_state(const struct model_state *actual, const struct model_state *wanted, const char *what);
void model_assert_snapshot(doc snapshot, const struct model_state *wanted, const char *what);
void model_assert_save(const char *save, const struct model_state *wanted, const char *what);

#endif
