/* A list from the store that is gathered over as many turns as it takes. */
#ifndef SERVICE_PAGE_H
#define SERVICE_PAGE_H

#include "proto/wire/pack.h"
#include "server/service/sessions/call.h"
#include "server/store/runs.h"

struct page {
    struct job job;
    int (*walk)(struct page *page); /* as the store's walk.h describes */
    struct call *call;              /* of this slice */
    int64_t after;
    struct run run; /* whose revisions are wanted */
    size_t limit;   /* 0 if the list is not paged */
    bool more, failed, paused;
    struct buffer out;
    struct map result;
    struct items items;
};

/* Starts the job that answers the call with the list under `key`. */
enum rpc_error page_begin(struct call *call, const char *key, const struct page *wanted);

/* Whether another item fits. If not, the answer says that there is more. */
bool page_has_room(struct page *page);

#endif
