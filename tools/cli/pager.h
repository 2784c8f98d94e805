/* Reads any length of history in flat memory, a page at a time. Between pages, the program ends if its
 * output cannot be written. */
#ifndef CLI_PAGER_H
#define CLI_PAGER_H

#include "proto/wire/event_codec.h"
#include "tools/cli/session.h"

/* Zero leaves a part out. The bounds exclude themselves. */
struct filter {
    int64_t run, after, before, after_time_us, before_time_us;
    unsigned channels;
    const char *under, *source;
};

/* Asks for one page. The result lasts until the client's next call. */
const msgpack_object *ask_history(gf_client *client, const struct filter *filter, int64_t limit, bool newest);

/* Set `client` and `filter`, and zero the rest. */
struct pager {
    gf_client *client;
    struct filter filter;
    bool whole; /* the filter is a range, so a hole means that events were pruned under us: an error */
    msgpack_object *page;
    size_t next;
};

/* The next page's events, or NULL at the end. Other calls on the client do not disturb them. */
const msgpack_object *pager_page(struct pager *pager);

/* The next event, whose texts end in NUL and last until the next call. */
bool pager_event(struct pager *pager, struct event *event);

void pager_close(struct pager *pager);

/* One run as `runs` gives it, kept; with 0, the current one. */
const msgpack_object *find_run(gf_client *client, int64_t number);
const msgpack_object *oldest_run(gf_client *client);

/* The --run flag, or 0. */
int64_t chosen_run(const struct cli *cli);

/* A pager over all that is kept of a run, as it stands now. */
struct pager pager_of_run(gf_client *client, const msgpack_object *run);

/* Calls `visit` with each page of a paged method's `list`, whose items are numbered by `key`. */
void each_page(gf_client *client, const char *list, const char *key, int64_t run,
               void (*visit)(const msgpack_object *items, void *), void *context);

#endif
