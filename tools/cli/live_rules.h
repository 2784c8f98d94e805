/* An instance's rules and states, read into this process, where the engine can try moves on them. */
#ifndef CLI_LIVE_RULES_H
#define CLI_LIVE_RULES_H

#include "server/config/config.h"
#include "tools/cli/session.h"

/* A stored revision, for config_free; 0 is no configuration. It exits on failure. */
struct config *live_rules_load(gf_client *client, int64_t revision);

/* The same, read as `check` reads it: its errors are among the diagnostics. */
struct config *live_rules_check(gf_client *client, int64_t revision, struct diagnostics *diagnostics);

/* Set `client` and zero the rest. */
struct live_rules {
    gf_client *client;
    struct config *config;
    int64_t revision;
    gf_value *snapshot;
    struct state state; /* the snapshot's seq, states and stacks */
    struct buffer stacks[CHANNEL_COUNT];
};

/* Reads the present, and the rules if they are new. Then it is true, and what was borrowed from the old ones
 * is gone. It exits on failure. */
bool live_rules_refresh(struct live_rules *live);

/* Reads the states after an earlier event. */
void live_rules_rewind(struct live_rules *live, int64_t seq);

/* Copies the states of a snapshot. */
void live_rules_take(struct live_rules *live, const gf_value *snapshot);

void live_rules_free(struct live_rules *live);

#endif
