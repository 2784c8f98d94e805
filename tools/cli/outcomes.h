/* Sends a change, and tells a person what came of it. */
#ifndef CLI_OUTCOMES_H
#define CLI_OUTCOMES_H

#include "tools/cli/session.h"

/* Ends the params of a change with the options that its flags give. Exits if one is wrong. */
void outcome_add_options(const struct cli *cli, gf_builder *params);

/* Frees the params. The outcome is kept, and its warning told. */
const gf_value *outcome_ask(gf_client *client, const char *method, gf_builder *params);

bool outcome_succeeded(const gf_value *outcome);
int outcome_status(const gf_value *outcome);
void outcome_print_refusal(const gf_value *outcome, bool only_asked);

/* Prints the outcome of one move: as JSON, a refusal, "yes", or a line for each event. Returns the exit
 * status. */
int outcome_report(const struct cli *cli, gf_client *client, const gf_value *outcome, bool only_asked);

/* Prints the events of a batch, if any is a follow-up or went to another state than its step named. */
void outcome_print_batch(const struct cli *cli, gf_client *client, const gf_value *outcome);

/* How many of a batch's events are follow-ups. */
int64_t outcome_count_follow_ups(gf_client *client, const gf_value *outcome);

#endif
