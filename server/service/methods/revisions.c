/* Lists the config revisions that ruled a run. */
#include "server/store/revisions.h"
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/named.h"
#include "server/service/methods/page.h"

static bool add_revision(int64_t seq, int64_t revision, void *items) {
    struct map map = map_open(items_next(items));
    map_int(map, KEY_AFTER, seq);
    map_int(map, KEY_REVISION, revision);
    return true;
}

static bool add_change(struct config_change change, void *items) {
    struct map map = map_open(items_next(items));
    map_int(map, KEY_AFTER, change.seq);
    map_int(map, KEY_REVISION, change.revision);
    map_int(map, KEY_TIME_US, change.time_us);
    return true;
}

static int walk_changes(struct page *page) {
    return revisions_walk_changes(page->call->store, page->call->instance->timeline, page->run.first_seq,
                                  page->run.last_seq, &page->after, add_change, &page->items);
}

/* At its end, it goes on to the second list. */
static int walk_revisions(struct page *page) {
    int status =
        revisions_walk_adoptions(page->call->store, page->call->instance->timeline, page->run.first_seq,
                                 page->run.last_seq, &page->after, add_revision, &page->items);
    if (status) return status;
    page->items = items_open(map_key(page->result, KEY_CHANGES));
    page->walk = walk_changes;
    page->after = 0;
    return 1;
}

enum rpc_error method_revisions(struct call *call) {
    struct page page = {.walk = walk_revisions, .after = -1};
    enum rpc_error error = run_named(call, &page.run);
    return error ? error : page_begin(call, KEY_REVISIONS, &page);
}
