/* A throwaway copy of an instance, for trying what the protocol has no question for. */
#ifndef CLI_REHEARSAL_H
#define CLI_REHEARSAL_H

#include "tools/cli/session.h"

/* In memory, with the source's configuration and the snapshot's channels. Its seqs are its own. */
gf_client *rehearsal_open(const struct cli *cli, gf_client *source, const gf_value *snapshot);

#endif
