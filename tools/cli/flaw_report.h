/* One finding of a proof, for people and for scripts. */
#ifndef CLI_FLAW_REPORT_H
#define CLI_FLAW_REPORT_H

#include "server/config/config.h"
#include "server/config/proof/findings.h"
#include "tools/cli/cli.h"

/* The configuration is that of the command's first argument. */
struct flaw_report {
    const struct cli *cli;
    const struct config *config;
    const struct flaw *flaw;
};

void flaw_print(const struct flaw_report *report);
void flaw_build(const struct flaw_report *report, gf_builder *out);
void flaw_add_case(const struct flaw_report *report);

/* Adds only the entries `reasons` and `rule`. */
void flaw_build_grounds(const struct flaw *flaw, gf_builder *out);

#endif
