/* The moment that --at or --at-time-us chooses, and the rules of --revision. */
#ifndef CLI_MOMENT_H
#define CLI_MOMENT_H

#include "tools/cli/session.h"

struct moment_view {
    const gf_value *snapshot; /* kept */
    int64_t time_us;
};

/* With neither flag, the present, or in a file its last event. A time outside the history is called so. */
struct moment_view moment_chosen(const struct cli *cli, gf_client *client);

/* Adds --revision, if it was given, to the options of a request to that client. */
void forward_revision(const struct cli *cli, const gf_client *client, gf_builder *options);

#endif
