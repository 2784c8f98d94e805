#include "client/analysis/run_summary.h"

#include "client/analysis/query.h"
#include <inttypes.h>

static gf_result find_current_number(gf_client *client, int64_t *number, struct failure *failure) {
    gf_value *snapshot;
    gf_result result = failure_check(failure, client, gf_status(client, &snapshot));
    *number = INT_OF(snapshot, "run");
    gf_value_free(snapshot);
    return result;
}

/* The first run above that number, or NULL. */
static gf_result find_next(gf_client *client, int64_t after, gf_value **run, struct failure *failure) {
    gf_builder *options = query_options();
    entry_int(options, "after", after);
    entry_int(options, "limit", 1);
    gf_value *page;
    gf_result result = query_send(client, "runs", options, &page, failure);
    const gf_value *first = gf_value_at(gf_value_get(page, "runs"), 0);
    *run = gf_value_copy(first);
    if (first && !*run) result = failure_no_memory(failure);
    gf_value_free(page);
    return result;
}

gf_result run_summary_find_answer(gf_client *client, int64_t number, gf_value **run,
                                  struct failure *failure) {
    *run = NULL;
    gf_result result = GF_OK;
    if (!number) result = find_current_number(client, &number, failure);
    if (!result) result = find_next(client, number > 0 ? number - 1 : 0, run, failure);
    if (result) return result;
    if (*run && INT_OF(*run, "run") == number) return GF_OK;
    gf_value_free(*run);
    *run = NULL;
    return failure_set(failure, GF_ERR_ARGUMENT, "There is no run %" PRId64 ". 'gameflow runs' lists them.",
                       number);
}

struct run_summary run_summary_of(const gf_value *run) {
    return (struct run_summary){.number = INT_OF(run, "run"),
                                .first_seq = INT_OF(run, "first_seq"),
                                .last_seq = INT_OF(run, "last_seq"),
                                .started_us = INT_OF(run, "started_us"),
                                .pruned = BOOL_OF(run, "pruned"),
                                .current = BOOL_OF(run, "current")};
}

gf_result run_summary_find(gf_client *client, int64_t number, struct run_summary *run,
                           struct failure *failure) {
    gf_value *answer;
    gf_result result = run_summary_find_answer(client, number, &answer, failure);
    *run = run_summary_of(answer);
    gf_value_free(answer);
    return result;
}

gf_result run_summary_find_oldest(gf_client *client, struct run_summary *run, struct failure *failure) {
    gf_value *answer;
    gf_result result = find_next(client, 0, &answer, failure);
    if (!result && !answer) return run_summary_find(client, 0, run, failure);
    *run = run_summary_of(answer);
    gf_value_free(answer);
    return result;
}
