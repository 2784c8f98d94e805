/* The reference model's instance: what the manual says that each call does. A copy of one may be tried out
 * and dropped. */
#ifndef TESTS_MODEL_MOVES_H
#define TESTS_MODEL_MOVES_H

#include "tests/support/model_state.h"

#define MODEL_MOST_EVENTS 20000

struct model_event {
    int channel, from, to;
    const char *kind, *via, *data;
    bool by_timeout;
    int64_t batch, time_us;
};

struct model {
    const struct model_rules *rules;
    struct model_state state;
    struct model_event *events; /* by seq */
    bool noted[CHANNEL_COUNT];  /* the channel's timeout was refused */
    int refused_timeouts;
};

enum model_op { MODEL_SET, MODEL_REVERT, MODEL_BACK };

struct model_change {
    enum model_op op;
    int channel, tag; /* of a back, its `to` or NONE */
    bool expects, force, push, reenter;
    int expected;
    const char *data;
};

/* What the keys that serve a state come to. */
struct model_policy {
    model_tags allow, always_allow, deny;
    bool closed, terminal, revert;
    int go;
    int64_t after_us;
};

struct model_policy model_policy_of(const struct model *model, int channel, int state);
bool model_initials_break_a_condition(const struct model_rules *rules);

/* Each returns the refusal's reason, "redundant", or NULL. */
const char *model_change(struct model *model, const struct model_change *change);
const char *model_batch(struct model *model, const struct model_change *steps, int count, bool parallel,
                        bool skip_redundant, int *failed_at);
/* `channels` has a bit for each. */
const char *model_restore(struct model *model, const struct model_state *save, unsigned channels, bool force);

void model_reset(struct model *model);
/* Takes up `rules`, which have changed or are the instance's first. */
void model_adopt_rules(struct model *model);
void model_fire_timeouts(struct model *model);

/* So that a test can tell that it reached each case. */
void model_count(const char *what);
int model_times_counted(const char *what);

#endif
