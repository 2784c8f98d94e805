/* publish and collect, which gameflow-fleet carries out; and the same for `run --nats`. */
#ifndef CLI_FLEET_H
#define CLI_FLEET_H

#include "tools/cli/cli.h"

/* Before a play-test: exits if it has flags for NATS that could never work. */
void fleet_check_for_run(const struct cli *cli);

/* Publishes a play-test's database. Returns the exit status; gaps are told of, and fail nothing. */
int fleet_publish_run(const struct cli *cli, const char *db);

#endif
