/* Running a proof, apart from reporting it. */
#ifndef CLI_PROVE_H
#define CLI_PROVE_H

#include "server/config/proof/proof.h"
#include "tools/cli/cli.h"

/* Fills a zeroed proof, with the questions of --never and --always. Exits unless it is finished. */
void prove_or_fail(const struct cli *cli, const struct rules *rules, struct proof *proof);

/* Adds the entry `proved`: a sentence for each thing that holds. */
void prove_build_claims(const struct proof *proof, const struct rules *rules, gf_builder *out);

#endif
