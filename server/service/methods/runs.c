/* What stands beside the events on a timeline: runs, markers and config revisions. */
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/store/ledger.h"
#include <inttypes.h>
#include <stdlib.h>

#define BYTES_IN_AN_EFFORT 64

/* A list that is gathered over as many turns as it takes. */
struct page {
    struct job job;
    int (*walk)(struct page *page); /* as ledger.h describes */
    struct call *call;              /* of this slice */
    int64_t after;
    struct run run; /* whose markers or revisions are wanted */
    size_t limit;   /* 0 if the list is not paged */
    bool more, failed, paused;
    struct buffer out;
    struct map result;
    struct items items;
};

static bool has_room(struct page *page) {
    page->more =
        page->items.count == page->limit || page->out.len > LIMIT_PAGE_BYTES - 4 * (size_t)LIMIT_NOTE;
    return !page->more;
}

static enum rpc_error fill_slice(struct job *job, struct call *call, bool *done) {
    struct page *page = (struct page *)job;
    page->call = call;
    while (!*done && !call_is_spent(call)) {
        size_t before = page->out.len;
        page->paused = false;
        int status = page->walk(page);
        if (status < 0 || page->failed) return call_storage_error(call);
        call->effort += (page->out.len - before) / BYTES_IN_AN_EFFORT;
        *done = !status && !page->paused;
    }
    if (!*done) return RPC_OK;
    if (page->limit) map_bool(page->result, KEY_MORE, page->more);
    call_answer_with(call, &page->out);
    return RPC_OK;
}

static void free_page(struct job *job) {
    buffer_free(&((struct page *)job)->out);
    free(job);
}

static enum rpc_error begin_page(struct call *call, const char *key, const struct page *wanted) {
    struct page *page = malloc(sizeof *page);
    if (!page) return REFUSE_NO_MEMORY(call);
    *page = *wanted;
    page->job = (struct job){.step = fill_slice, .free = free_page};
    page->result = map_open(&page->out);
    page->items = items_open(map_key(page->result, key));
    call->session->job = &page->job;
    return RPC_OK;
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
    return ledger_runs(page->call->service->store, page->call->instance->timeline, &page->after, add_run,
                       page);
}

enum rpc_error method_runs(struct call *call) {
    struct page page = {.walk = walk_runs, .after = object_int(OPTION(call, after))};
    enum rpc_error error = call_page_limit(call, &page.limit);
    return error ? error : begin_page(call, KEY_RUNS, &page);
}

static void pack_marker(struct buffer *out, const struct marker *marker) {
    struct map map = map_open(out);
    map_int(map, KEY_ID, marker->id);
    map_int(map, KEY_SEQ, marker->seq);
    map_int(map, KEY_RUN, marker->run);
    map_int(map, KEY_TIME_US, marker->time_us);
    map_slice(map, KEY_TEXT, marker->text);
    map_optional(map, KEY_SOURCE, marker->source);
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

static int walk_markers(struct page *page) {
    return ledger_markers(page->call->service->store, page->call->instance->timeline, page->run.run,
                          &page->after, add_marker, page);
}

enum rpc_error method_markers(struct call *call) {
    struct page page = {.walk = walk_markers,
                        .after = object_int(OPTION(call, after)),
                        .run.run = object_int(OPTION(call, run))};
    enum rpc_error error = call_page_limit(call, &page.limit);
    return error ? error : begin_page(call, KEY_MARKERS, &page);
}

static bool add_revision(int64_t seq, int64_t revision, void *items) {
    struct map map = map_open(items_next(items));
    map_int(map, KEY_AFTER, seq);
    map_int(map, KEY_REVISION, revision);
    return true;
}

static int walk_revisions(struct page *page) {
    return ledger_adoptions(page->call->service->store, page->call->instance->timeline, page->run.first_seq,
                            page->run.last_seq, &page->after, add_revision, &page->items);
}

enum rpc_error method_revisions(struct call *call) {
    const struct timeline *timeline = call->instance->timeline;
    int64_t number = OPTION(call, run) ? object_int(OPTION(call, run)) : timeline->head.run;
    struct page page = {.walk = walk_revisions, .after = -1};
    int found = ledger_find_run(call->service->store, timeline, number, &page.run);
    if (!found)
        return REFUSE(call, RPC_NOT_FOUND, "There is no run %" PRId64 ". 'gameflow runs' lists them.",
                      number);
    return found < 0 ? call_storage_error(call) : begin_page(call, KEY_REVISIONS, &page);
}
