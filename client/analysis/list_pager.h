/* Reads all of an instance's runs, markers or refusals, a page at a time. */
#ifndef ANALYSIS_LIST_PAGER_H
#define ANALYSIS_LIST_PAGER_H

#include "client/analysis/failure.h"

struct list_pager {
    gf_client *client;
    const char *list, *key; /* the method, and what numbers its items */
    const char *cursor;     /* the option that takes such a number */
    int64_t run, after;
    bool ended;
    gf_value *page;
};

struct list_pager list_pager_of_runs(gf_client *client);
/* A `run` of 0 is all. */
struct list_pager list_pager_of_markers(gf_client *client, int64_t run);
/* Likewise, in the order of their first occurrences, and with those whose `code` is "redundant_state". A
 * daemon that stores none gives none. */
struct list_pager list_pager_of_refusals(gf_client *client, int64_t run);

/* The next page's items, which may be none, and last until the next call. NULL at the end or on failure. */
const gf_value *list_pager_next(struct list_pager *pager, struct failure *failure);

void list_pager_close(struct list_pager *pager);

#endif
