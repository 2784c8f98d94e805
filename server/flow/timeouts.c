#include "server/flow/timeouts.h"

#include "server/flow/policy.h"

const struct timeout *timeout_of(const struct rules *rules, const struct state *state, int channel) {
    if (state->replayed || !(rules->timed >> channel & 1)) return NULL;
    slice current = state->channels[channel].state;
    const struct known_tag *known = rules_find(rules, current);
    struct policy policy;
    if (known)
        policy_of_tag(known, &policy);
    else
        policy_of(rules, current, &policy);
    if (!policy.timeout) return NULL;
    const struct timeout *timeout = policy.timeout->timeout;
    return rules_landing(timeout->go) == known ? NULL : timeout;
}

int64_t timeout_deadline(const struct rules *rules, const struct state *state, int channel) {
    if (state->held >> channel & 1) return NO_DEADLINE;
    const struct timeout *timeout = timeout_of(rules, state, channel);
    return timeout ? state->channels[channel].clock_us + timeout->after_us : NO_DEADLINE;
}

int64_t timeouts_deadline(const struct rules *rules, const struct state *state, unsigned channels) {
    int64_t earliest_us = NO_DEADLINE;
    channels &= rules->timed;
    for (int channel = 0; channels >> channel; channel++) {
        if (!(channels >> channel & 1)) continue;
        int64_t deadline_us = timeout_deadline(rules, state, channel);
        if (deadline_us < earliest_us) earliest_us = deadline_us;
    }
    return earliest_us;
}
