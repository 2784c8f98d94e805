#include "client/analysis/list_pager.h"

#include "client/analysis/answers.h"
#include "client/analysis/query.h"

struct list_pager list_pager_of_runs(gf_client *client) {
    return (struct list_pager){.client = client, .list = "runs", .key = "run", .cursor = "after"};
}

struct list_pager list_pager_of_markers(gf_client *client, int64_t run) {
    return (struct list_pager){
        .client = client, .list = "markers", .key = "id", .cursor = "after", .run = run};
}

struct list_pager list_pager_of_refusals(gf_client *client, int64_t run) {
    return (struct list_pager){
        .client = client, .list = "refusals", .key = "id", .cursor = "after_id", .run = run};
}

/* Version 0.1.0 knows no cursor but `after`. */
static bool is_unknown_cursor(const struct list_pager *pager, gf_result result) {
    return result == GF_ERR_BAD_REQUEST && strcmp(pager->cursor, "after") != 0;
}

const gf_value *list_pager_next(struct list_pager *pager, struct failure *failure) {
    list_pager_close(pager);
    if (pager->ended) return NULL;
    gf_builder *options = query_options();
    entry_int(options, pager->cursor, pager->after);
    if (pager->run) entry_int(options, "run", pager->run);
    gf_result result = query_send(pager->client, pager->list, options, &pager->page, failure);
    if (is_unknown_cursor(pager, result)) *failure = (struct failure){0};
    if (result) return NULL;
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
