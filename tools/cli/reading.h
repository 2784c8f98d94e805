/* The history that the flags choose, read through client/analysis. A failure ends the program. So does output
 * that cannot be written, which is checked between pages. */
#ifndef CLI_READING_H
#define CLI_READING_H

#include "client/analysis/list_pager.h"
#include "client/analysis/visits.h"
#include "tools/cli/session.h"

/* The --run flag, or 0. */
int64_t chosen_run(const struct cli *cli);

/* That run, or the current one. */
struct run_summary find_chosen_run(const struct cli *cli, gf_client *client);

/* By --run and --all-runs. Call it once the client is open, as it reads the clock. */
struct visit_range chosen_range(const struct cli *cli);

/* NULL or false at the end. */
const gf_value *next_events(struct pager *pager);
const gf_value *next_items(struct list_pager *pager);
bool next_event(struct pager *pager, struct event *event);

#endif
