/* Stacks, data and times in words, for people. Each text lasts until the next call of any of these. */
#ifndef CLI_DETAILS_H
#define CLI_DETAILS_H

#include "tools/cli/session.h"

/* "to Race in 1.2s" */
const char *details_of_timer(const struct roots *roots, int channel, const gf_value *timer);

/* "stack [Main, Karts], data {...}", with the oldest entry first, and without whichever is empty. */
const char *details_of_contents(const struct roots *roots, int channel, const gf_value *stack,
                                const gf_value *data);

/* Whichever a snapshot's entry has of a hold, a timeout, a stack and data. Empty if it has none. */
const char *details_of_entry(const struct roots *roots, int channel, const gf_value *entry);

/* What an event carries besides its states. Empty if it is a plain one. */
const char *details_of_event(const struct roots *roots, const struct event *event);

/* "set", "back" or "force follow": its kind, unless `via` implies that, and its `via`. */
const char *details_of_cause(const struct event *event);

#endif
