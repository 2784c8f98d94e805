/* Reads any length of history in flat memory, a page at a time. Other calls on the client do not disturb it.
 */
#ifndef ANALYSIS_PAGER_H
#define ANALYSIS_PAGER_H

#include "client/analysis/run_summary.h"

/* Set `client` and `filter`, and zero the rest. */
struct pager {
    gf_client *client;
    gf_history_options filter; /* `after` moves on with each page; `limit` and `newest` do not apply */
    bool
        whole; /* the filter is a range, so a hole means that events were pruned under us: GF_ERR_NOT_FOUND */
    bool ended;
    gf_value *page;
    const gf_value *events;
    size_t next;
};

/* Over all that is kept of a run, as it stood when it was found. */
struct pager pager_of_run(gf_client *client, const struct run_summary *run);

/* Before the first page: leaves only the last `count` events to read. */
gf_result pager_keep_newest(struct pager *pager, int64_t count, struct failure *failure);

/* The next page's events, which last until the next call. NULL at the end or on failure. */
const gf_value *pager_next_page(struct pager *pager, struct failure *failure);

/* The next event, which lasts until the next call. False at the end or on failure. */
bool pager_next_event(struct pager *pager, struct event *event, struct failure *failure);

/* One of a page's events. GF_ERR_OTHER if this version cannot read it. */
gf_result pager_read_event(const gf_value *item, struct event *event, struct failure *failure);

/* Frees the page. A later read goes on with the next one. */
void pager_close(struct pager *pager);

/* Like gf_history, but the same on any client: `under` stands for no redirected name, and an empty `source`
 * is that of a nameless client. */
gf_result pager_ask(gf_client *client, const gf_history_options *filter, gf_value **page,
                    struct failure *failure);

#endif
