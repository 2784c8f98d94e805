/* Reads any length of history in flat memory, a page at a time. Other calls on the client do not disturb it.
 */
#ifndef ANALYSIS_PAGER_H
#define ANALYSIS_PAGER_H

#include "client/analysis/run_summary.h"
#include "proto/wire/block_reader.h"

/* Set `client` and `filter`, and zero the rest. */
struct pager {
    gf_client *client;
    gf_history_options filter; /* `after` moves on with each page; `limit` and `newest` do not apply */
    bool
        whole; /* the filter is a range, so a hole means that events were pruned under us: GF_ERR_NOT_FOUND */
    bool plain; /* it asks for no blocks; set once the daemon proves not to know them */
    bool ended;
    gf_value *page;
    const gf_value *events, *block; /* the page has one of the two */
    size_t next;                    /* of `events` */
    struct blobs blobs;             /* for the details of the last of `events` that was read */
    struct block_reader reader;
};

/* Over all that is kept of a run, as it stood when it was found. */
struct pager pager_of_run(gf_client *client, const struct run_summary *run);

/* Before the first page: leaves only the last `count` events to read. */
gf_result pager_keep_newest(struct pager *pager, int64_t count, struct failure *failure);

/* The next page's events, which last until the next call. NULL at the end or on failure. */
const gf_value *pager_next_page(struct pager *pager, struct failure *failure);

/* Reads the next page as a block if the daemon can, and else as events. False at the end or on failure. */
bool pager_next_block(struct pager *pager, struct failure *failure);

/* Whether the next event needs a request. */
static inline bool pager_is_between_pages(const struct pager *pager) {
    if (pager->block) return !pager->reader.left;
    return pager->next == gf_value_count(pager->events);
}

/* The next event, which lasts until the next call. It has its details and amends, and `raw` is a gf_value
 * with at least the keys that gave them. False at the end or on failure. */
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
