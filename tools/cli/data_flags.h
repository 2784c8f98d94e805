/* --data and --data-text. */
#ifndef CLI_DATA_FLAGS_H
#define CLI_DATA_FLAGS_H

#include "tools/cli/cli.h"

/* Adds them, if there are any, as the protocol's option `data`. Exits if a set could not carry them. */
void forward_data(const struct cli *cli, gf_builder *options);

#endif
