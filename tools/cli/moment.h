/* The moment that --at or --at-time-us chooses. */
#ifndef CLI_MOMENT_H
#define CLI_MOMENT_H

#include "tools/cli/session.h"

struct moment_view {
    const gf_value *snapshot; /* kept */
    int64_t time_us;
};

/* With neither flag, the present, or in a file its last event. A time outside the history is called so. */
struct moment_view moment_chosen(const struct cli *cli, gf_client *client);

#endif
