/* What stands beside the events on a timeline: runs, markers and config revisions. */
#include "server/service/methods.h"
#include "server/store/ledger.h"
#include <inttypes.h>

struct page {
    struct call *call;
    struct map result;
    struct items items;
    size_t limit;
    bool more, failed;
};

static enum rpc_error begin_page(struct call *call, const char *key, struct page *page) {
    *page = (struct page){.call = call, .result = map_open(call->out)};
    page->items = items_open(map_key(page->result, key));
    return call_page_limit(call, &page->limit);
}

static bool has_room(struct page *page) {
    page->more =
        page->items.count == page->limit || page->call->out->len > LIMIT_PAGE_BYTES - 4 * (size_t)LIMIT_NOTE;
    return !page->more;
}

static enum rpc_error end_page(struct page *page, int status) {
    map_bool(page->result, "more", page->more);
    page->call->effort += 4 * (size_t)page->items.count;
    return status || page->failed ? call_storage_error(page->call) : RPC_OK;
}

static bool add_run(const struct run *run, void *context) {
    struct page *page = context;
    const struct timeline *timeline = page->call->instance->timeline;
    if (!has_room(page)) return false;
    int64_t events = run->last_seq < run->first_seq ? 0 : run->last_seq - run->first_seq + 1;
    const struct record *last =
        events ? store_record(page->call->service->store, timeline, run->last_seq) : NULL;
    page->failed = events && !last;
    struct map map = map_open(items_next(&page->items));
    map_int(map, "run", run->run);
    map_optional(map, "label", run->label);
    map_optional(map, "source", run->source);
    map_int(map, "first_seq", run->first_seq);
    map_int(map, "last_seq", run->last_seq);
    map_int(map, "events", events);
    map_int(map, "started_us", run->time_us);
    map_int(map, "last_us", last ? last->time_us : run->time_us);
    map_bool(map, "pruned", run->pruned);
    map_bool(map, "current", run->run == timeline->head.run);
    return !page->failed;
}

enum rpc_error method_runs(struct call *call) {
    struct page page;
    enum rpc_error error = begin_page(call, "runs", &page);
    return error ? error
                 : end_page(&page, ledger_runs(call->service->store, call->instance->timeline,
                                               object_int(OPTION(call, after)), add_run, &page));
}

static void pack_marker(struct buffer *out, const struct marker *marker) {
    struct map map = map_open(out);
    map_int(map, "id", marker->id);
    map_int(map, "seq", marker->seq);
    map_int(map, "run", marker->run);
    map_int(map, "time_us", marker->time_us);
    map_slice(map, "text", marker->text);
    map_optional(map, "source", marker->source);
}

enum rpc_error method_mark(struct call *call) {
    const struct timeline *timeline = call->instance->timeline;
    struct marker marker = {.seq = timeline->head.seq,
                            .run = timeline->head.run,
                            .time_us = instance_time(call->service, call->instance),
                            .text = object_text(call->arguments),
                            .source = call_source(call)};
    if (!slice_trim(marker.text).len) return REFUSE(call, RPC_BAD_REQUEST, "A marker needs some text.");
    marker.id = ledger_add_marker(call->service->store, timeline, &marker);
    pack_marker(call->out, &marker);
    call->effort += 8;
    return RPC_OK;
}

static bool add_marker(const struct marker *marker, void *context) {
    struct page *page = context;
    if (has_room(page)) pack_marker(items_next(&page->items), marker);
    return !page->more;
}

enum rpc_error method_markers(struct call *call) {
    struct page page;
    enum rpc_error error = begin_page(call, "markers", &page);
    return error ? error
                 : end_page(&page, ledger_markers(call->service->store, call->instance->timeline,
                                                  object_int(OPTION(call, run)),
                                                  object_int(OPTION(call, after)), add_marker, &page));
}

static bool add_revision(int64_t seq, int64_t revision, void *items) {
    struct map map = map_open(items_next(items));
    map_int(map, "after", seq);
    map_int(map, "revision", revision);
    return true;
}

enum rpc_error method_revisions(struct call *call) {
    struct store *store = call->service->store;
    const struct timeline *timeline = call->instance->timeline;
    int64_t number = OPTION(call, run) ? object_int(OPTION(call, run)) : timeline->head.run;
    struct run run;
    int found = ledger_find_run(store, timeline, number, &run);
    if (!found)
        return REFUSE(call, RPC_NOT_FOUND, "There is no run %" PRId64 ". 'gameflow runs' lists them.",
                      number);
    struct items items = items_open(map_key(map_open(call->out), "revisions"));
    return found < 0 || ledger_adoptions(store, timeline, run.first_seq, run.last_seq, add_revision, &items)
               ? call_storage_error(call)
               : RPC_OK;
}
