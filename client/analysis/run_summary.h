/* Finds one of an instance's runs. */
#ifndef ANALYSIS_RUN_SUMMARY_H
#define ANALYSIS_RUN_SUMMARY_H

#include "client/analysis/answers.h"
#include "client/analysis/failure.h"

/* Of what is kept of a run. */
struct run_summary {
    int64_t number, first_seq, last_seq, started_us;
    bool pruned, current;
};

/* A `number` of 0 is the current run. GF_ERR_ARGUMENT if there is no such run. */
gf_result run_summary_find(gf_client *client, int64_t number, struct run_summary *run,
                           struct failure *failure);
gf_result run_summary_find_oldest(gf_client *client, struct run_summary *run, struct failure *failure);

/* The same as the protocol gives it, for you to free; and the summary of that. */
gf_result run_summary_find_answer(gf_client *client, int64_t number, gf_value **run, struct failure *failure);
struct run_summary run_summary_of(const gf_value *run);

#endif
