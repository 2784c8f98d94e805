/* Which of a change's options were given, to refuse those that a call does not take. */
#ifndef CLIENT_CHANGE_OPTIONS_H
#define CLIENT_CHANGE_OPTIONS_H

#include <gameflow.h>

enum {
    TAKES_SOURCE = 1 << 0,
    TAKES_FRAME = 1 << 1,
    TAKES_EXPECT = 1 << 2,
    TAKES_FORCE = 1 << 3,
    TAKES_SKIP_REDUNDANT = 1 << 4,
    TAKES_TO = 1 << 5,
    TAKES_DATA = 1 << 6,
    TAKES_CHANNELS = 1 << 7,
    TAKES_PUSH = 1 << 8,
    TAKES_REENTER = 1 << 9,
};

/* The name of an option that is given but is not among those taken, or NULL. */
const char *change_options_stray(const gf_change_options *options, unsigned taken);

#endif
