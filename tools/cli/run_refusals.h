/* run --fail-on refusal. */
#ifndef CLI_RUN_REFUSALS_H
#define CLI_RUN_REFUSALS_H

#include "tools/cli/cli.h"

/* What --fail-on takes. It ends with NULL. */
extern const char *const fail_on_words[];

/* Lists on standard error what the daemon at --address has refused since it started, on any instance and
 * apart from `redundant_state`. Returns whether there was anything. Exits if it cannot tell. */
bool run_refusals_report(const struct cli *cli);

#endif
