#include "client/analysis/extent.h"

#include "client/analysis/list_pager.h"
#include "client/analysis/run_summary.h"

gf_result extent_find_start(gf_client *client, int64_t *time_us, struct failure *failure) {
    struct run_summary oldest;
    gf_result result = run_summary_find_oldest(client, &oldest, failure);
    *time_us = oldest.started_us;
    if (result || !oldest.pruned) return result;
    gf_value *snapshot;
    result = failure_check(failure, client, gf_status_at(client, oldest.first_seq - 1, &snapshot));
    *time_us = INT_OF(snapshot, "time_us");
    gf_value_free(snapshot);
    return result;
}

gf_result extent_find_end(gf_client *client, int64_t *time_us, struct failure *failure) {
    gf_value *snapshot;
    gf_result result = failure_check(failure, client, gf_status(client, &snapshot));
    *time_us = INT_OF(snapshot, "time_us");
    if (result) return result;
    struct list_pager pager = list_pager_of_markers(client, INT_OF(snapshot, "run"));
    gf_value_free(snapshot);
    for (const gf_value *markers; (markers = list_pager_next(&pager, failure));) {
        EACH_ITEM (marker, markers)
            if (INT_OF(marker, "time_us") > *time_us) *time_us = INT_OF(marker, "time_us");
    }
    list_pager_close(&pager);
    return failure->result;
}
