#include "client/analysis/pager.h"

#include "client/analysis/query.h"
#include <assert.h>
#include <inttypes.h>

#define PAGE_EVENTS 1000

gf_result pager_ask(gf_client *client, const gf_history_options *filter, gf_value **page,
                    struct failure *failure) {
    gf_builder *options = query_options();
    if (filter->limit) entry_int(options, "limit", filter->limit);
    entry_int(options, "after", filter->after);
    entry_bool(options, "newest", filter->newest);
    if (filter->before) entry_int(options, "before", filter->before);
    if (filter->run) entry_int(options, "run", filter->run);
    if (filter->after_time_us) entry_int(options, "after_time_us", filter->after_time_us);
    if (filter->before_time_us) entry_int(options, "before_time_us", filter->before_time_us);
    if (filter->under) entry_text(options, "under", filter->under);
    if (filter->source) entry_text(options, "source", filter->source);
    entry_channels(options, "channels", filter->channels);
    return query_send(client, "history", options, page, failure);
}

struct pager pager_of_run(gf_client *client, const struct run_summary *run) {
    return (struct pager){.client = client,
                          .filter = {.after = run->first_seq - 1, .before = run->last_seq + 1},
                          .whole = true};
}

gf_result pager_keep_newest(struct pager *pager, int64_t count, struct failure *failure) {
    assert(!pager->page);
    gf_history_options back = pager->filter;
    back.newest = true;
    for (bool more = true; more && count > 0;) {
        back.limit = count < LIMIT_PAGE_EVENTS ? (int)count : LIMIT_PAGE_EVENTS;
        gf_value *page;
        gf_result result = pager_ask(pager->client, &back, &page, failure);
        if (result) return result;
        const gf_value *events = gf_value_get(page, "events");
        size_t found = gf_value_count(events);
        if (found) back.before = INT_OF(gf_value_at(events, 0), "seq");
        count -= (int64_t)found;
        more = found && BOOL_OF(page, "more");
        gf_value_free(page);
    }
    if (back.before)
        pager->filter.after = back.before - 1;
    else
        pager->ended = true;
    return GF_OK;
}

const gf_value *pager_next_page(struct pager *pager, struct failure *failure) {
    pager_close(pager);
    if (pager->ended) return NULL;
    gf_history_options *filter = &pager->filter;
    filter->limit = PAGE_EVENTS;
    filter->newest = false;
    if (pager_ask(pager->client, filter, &pager->page, failure)) return NULL;
    const gf_value *events = gf_value_get(pager->page, "events");
    size_t count = gf_value_count(events);
    int64_t last = filter->before - 1;
    if (count) last = INT_OF(gf_value_at(events, count - 1), "seq");
    bool has_hole = pager->whole && last != filter->after + (int64_t)count;
    bool went_back = count && last <= filter->after;
    if (has_hole || went_back) {
        failure_set(failure, GF_ERR_NOT_FOUND,
                    "Events after seq %" PRId64 " were pruned while they were being read. Try again.",
                    filter->after);
        return NULL;
    }
    filter->after = last;
    pager->ended = !count || !BOOL_OF(pager->page, "more");
    if (count) pager->events = events;
    return pager->events;
}

gf_result pager_read_event(const gf_value *item, struct event *event, struct failure *failure) {
    if (answer_event(item, event)) return GF_OK;
    return failure_set(failure, GF_ERR_OTHER,
                       "An event cannot be read; the daemon may be newer than this program.");
}

bool pager_next_event(struct pager *pager, struct event *event, struct failure *failure) {
    const gf_value *item = gf_value_at(pager->events, pager->next);
    if (!item) item = gf_value_at(pager_next_page(pager, failure), 0);
    if (!item) return false;
    pager->next++;
    return pager_read_event(item, event, failure) == GF_OK;
}

void pager_close(struct pager *pager) {
    gf_value_free(pager->page);
    pager->page = NULL;
    pager->events = NULL;
    pager->next = 0;
}
