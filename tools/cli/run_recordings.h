/* What `run` keeps of a play-test: --record and --record-dir. A failure exits. */
#ifndef CLI_RUN_RECORDINGS_H
#define CLI_RUN_RECORDINGS_H

#include "tools/cli/cli.h"

/* Before the command: better to learn now than after a long play-test that they cannot be written. */
void run_recordings_prepare(const struct cli *cli);

/* After it, from the daemon at --address. */
void run_recordings_write(const struct cli *cli);

#endif
