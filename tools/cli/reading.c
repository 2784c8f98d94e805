#include "tools/cli/reading.h"

#include "tools/cli/terminal.h"
#include "tools/cli/times.h"

int64_t chosen_run(const struct cli *cli) {
    if (!FLAG(cli, run)) return 0;
    int64_t run = flag_count(cli, FLAG_run);
    if (!run) fail(STATUS_USAGE, "Runs are numbered from 1.");
    return run;
}

struct run_summary find_chosen_run(const struct cli *cli, gf_client *client) {
    struct run_summary run;
    struct failure failure = {0};
    if (run_summary_find(client, chosen_run(cli), &run, &failure)) fail_with(&failure);
    return run;
}

struct visit_range chosen_range(const struct cli *cli) {
    if (FLAG(cli, all_runs) && FLAG(cli, run)) fail(STATUS_USAGE, "Give --run or --all-runs, not both.");
    return (struct visit_range){
        .run = chosen_run(cli), .all_runs = FLAG(cli, all_runs) != NULL, .now_us = time_horizon(cli, 0)};
}

const gf_value *next_events(struct pager *pager) {
    struct failure failure = {0};
    terminal_flush();
    const gf_value *events = pager_next_page(pager, &failure);
    if (failure.result) fail_with(&failure);
    return events;
}

const gf_value *next_items(struct list_pager *pager) {
    struct failure failure = {0};
    terminal_flush();
    const gf_value *items = list_pager_next(pager, &failure);
    if (failure.result) fail_with(&failure);
    return items;
}

bool next_event(struct pager *pager, struct event *event) {
    static struct failure failure; /* too large to zero for each event, and any failure exits */
    if (pager_is_between_pages(pager)) terminal_flush();
    if (pager_next_event(pager, event, &failure)) return true;
    if (failure.result) fail_with(&failure);
    return false;
}
