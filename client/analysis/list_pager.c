#include "client/analysis/list_pager.h"

#include "client/analysis/answers.h"
#include "client/analysis/query.h"

struct list_pager list_pager_of_runs(gf_client *client) {
    return (struct list_pager){.client = client, .list = "runs", .key = "run"};
}

struct list_pager list_pager_of_markers(gf_client *client, int64_t run) {
    return (struct list_pager){.client = client, .list = "markers", .key = "id", .run = run};
}

const gf_value *list_pager_next(struct list_pager *pager, struct failure *failure) {
    list_pager_close(pager);
    if (pager->ended) return NULL;
    gf_builder *options = query_options();
    entry_int(options, "after", pager->after);
    if (pager->run) entry_int(options, "run", pager->run);
    if (query_send(pager->client, pager->list, options, &pager->page, failure)) return NULL;
    const gf_value *items = gf_value_get(pager->page, pager->list);
    int64_t last = INT_OF(gf_value_at(items, gf_value_count(items) - 1), pager->key);
    pager->ended = !BOOL_OF(pager->page, "more") || last <= pager->after;
    pager->after = last;
    return items;
}

void list_pager_close(struct list_pager *pager) {
    gf_value_free(pager->page);
    pager->page = NULL;
}
