/* Lists an instance's runs. */
#include "server/store/runs.h"
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/page.h"

static bool add_run(const struct run *run, void *context) {
    struct page *page = context;
    const struct timeline *timeline = page->call->instance->timeline;
    if (!page_has_room(page)) return false;
    int64_t events = run->last_seq < run->first_seq ? 0 : run->last_seq - run->first_seq + 1;
    const struct record *last = events ? store_record(page->call->store, timeline, run->last_seq) : NULL;
    page->failed = events && !last;
    struct map map = map_open(items_next(&page->items));
    map_int(map, KEY_RUN, run->run);
    map_optional(map, KEY_LABEL, run->label);
    map_optional(map, KEY_SOURCE, run->source);
    map_int(map, KEY_FIRST_SEQ, run->first_seq);
    map_int(map, KEY_LAST_SEQ, run->last_seq);
    map_int(map, KEY_EVENTS, events);
    map_int(map, KEY_STARTED_US, run->time_us);
    map_int(map, KEY_LAST_US, last ? last->time_us : run->time_us);
    map_bool(map, KEY_PRUNED, run->pruned);
    map_bool(map, KEY_CURRENT, run->run == timeline->head.run);
    /* Ending here keeps a reset between two slices from giving the list a second current run. */
    if (page->failed || run->run == timeline->head.run) return false;
    page->paused = call_is_spent(page->call);
    return !page->paused;
}

static int walk_runs(struct page *page) {
    return runs_walk(page->call->store, page->call->instance->timeline, &page->after, add_run, page);
}

enum rpc_error method_runs(struct call *call) {
    struct page page = {.walk = walk_runs, .after = object_int(OPTION(call, after))};
    enum rpc_error error = call_page_limit(call, &page.limit);
    if (error) return error;
    return page_begin(call, KEY_RUNS, &page);
}
