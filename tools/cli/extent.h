/* Says on standard error when a time lies outside what a history covers. */
#ifndef CLI_EXTENT_H
#define CLI_EXTENT_H

#include "tools/cli/session.h"

void extent_tell_if_before(const struct cli *cli, gf_client *client, int64_t time_us);

/* A file ends with its last event or marker, and a daemon's history now. Returns the time, held to that end.
 */
int64_t extent_tell_if_after(const struct cli *cli, gf_client *client, int64_t time_us);

#endif
