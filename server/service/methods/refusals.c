/* Pages of an instance's refusals. A filter may pass over all that are kept, so the search is a job. */
#include "proto/wire/keys.h"
#include "server/service/core/note_codec.h"
#include "server/service/methods/methods.h"
#include <stdlib.h>

#define LATEST_BY_DEFAULT 256
#define ENVELOPE_BYTES 256
#define REFUSAL_EFFORT 4

struct search {
    struct job job;
    struct call *call; /* of this slice */
    enum refusal_order order;
    int64_t cursor, total;
    int64_t after, run, after_seq, before_seq;
    bool skips_redundant, more;
    size_t limit;
    struct buffer found, starts; /* packed refusals in the order found, and where each starts */
};

static void free_search(struct job *job) {
    struct search *search = (struct search *)job;
    buffer_free(&search->found);
    buffer_free(&search->starts);
    free(search);
}

static bool matches(const struct search *search, const struct refusal *refusal) {
    if (refusal->latest.number <= search->after) return false;
    if (search->run && refusal->run != search->run) return false;
    if (search->skips_redundant && refusal->is_redundant) return false;
    return refusal->latest.seq > search->after_seq && refusal->first.seq < search->before_seq;
}

/* Sets `more`, rather than taking the refusal, once the page is full. */
static bool take(const struct refusal *refusal, void *context) {
    struct search *search = context;
    search->call->effort += REFUSAL_EFFORT;
    if (search->order == REFUSALS_NEWEST_FIRST && refusal->latest.number <= search->after) return false;
    if (!matches(search, refusal)) return true;
    size_t start = search->found.len;
    note_pack_refusal(&search->found, refusal);
    search->more = BUFFER_COUNT(&search->starts, size_t) == search->limit ||
                   search->found.len > LIMIT_PAGE_BYTES - ENVELOPE_BYTES;
    if (search->more)
        search->found.len = start;
    else
        buffer_add(&search->starts, &start, sizeof start);
    return !search->more;
}

static void pack_found(const struct search *search, struct buffer *out) {
    const size_t *starts = BUFFER_ITEMS(&search->starts, size_t);
    size_t left = BUFFER_COUNT(&search->starts, size_t);
    pack_array(out, left);
    out->failed |= search->found.failed || search->starts.failed;
    if (search->order != REFUSALS_NEWEST_FIRST) {
        buffer_add_slice(out, buffer_slice(&search->found));
        return;
    }
    for (size_t end = search->found.len; left > 0; end = starts[left]) {
        left--;
        buffer_add(out, search->found.data + starts[left], end - starts[left]);
    }
}

static void pack_page(const struct search *search, const struct refusal_totals *totals, struct buffer *out) {
    struct map result = map_open(out);
    map_int(result, KEY_TOTAL, totals->total);
    pack_found(search, map_key(result, KEY_REFUSALS));
    map_bool(result, KEY_MORE, search->more);
    if (totals->dropped_number) note_pack_loss(map_key(result, KEY_DROPPED), totals);
}

static enum rpc_error step(struct job *job, struct call *call, bool *done) {
    struct search *search = (struct search *)job;
    const struct timeline *timeline = call->instance->timeline;
    search->call = call;
    while (!*done && !call_is_spent(call)) {
        int status = refusals_walk(call->store, timeline, search->order, &search->cursor, take, search);
        if (status < 0) return call_storage_error(call);
        *done = !status;
    }
    if (!*done) return RPC_OK;
    struct refusal_totals totals;
    if (refusals_read_totals(call->store, timeline, &totals)) return call_storage_error(call);
    /* What came during a search from the end is not in its page. */
    if (search->order == REFUSALS_NEWEST_FIRST) totals.total = search->total;
    pack_page(search, &totals, call->out);
    return RPC_OK;
}

static enum rpc_error read_order(struct call *call, struct search *search) {
    bool by_id = OPTION(call, after_id) != NULL;
    bool is_newest = OPTION(call, newest) ? object_bool(OPTION(call, newest)) : !by_id;
    if (by_id && is_newest)
        return REFUSE(call, RPC_BAD_REQUEST, "'after_id' pages from the start. Leave it or 'newest' out.");
    search->order = by_id ? REFUSALS_BY_ID : REFUSALS_BY_NUMBER;
    search->cursor = by_id ? object_int(OPTION(call, after_id)) : search->after;
    enum rpc_error error = call_page_limit(call, &search->limit);
    if (error || !is_newest) return error;
    struct refusal_totals totals;
    if (refusals_read_totals(call->store, call->instance->timeline, &totals)) return call_storage_error(call);
    search->order = REFUSALS_NEWEST_FIRST;
    search->total = totals.total;
    search->cursor = -(totals.total + 1);
    if (!OPTION(call, limit)) search->limit = LATEST_BY_DEFAULT;
    return RPC_OK;
}

enum rpc_error method_refusals(struct call *call) {
    struct search search = {.job = {.step = step, .free = free_search},
                            .after = object_int(OPTION(call, after)),
                            .run = object_int(OPTION(call, run)),
                            .after_seq = -1,
                            .before_seq = INT64_MAX,
                            .skips_redundant = object_bool(OPTION(call, skip_redundant))};
    if (OPTION(call, after_seq)) search.after_seq = object_int(OPTION(call, after_seq));
    if (OPTION(call, before_seq)) search.before_seq = object_int(OPTION(call, before_seq));
    instance_store_refusals(call->instance);
    enum rpc_error error = read_order(call, &search);
    if (error) return error;
    struct search *started = malloc(sizeof *started);
    if (!started) return REFUSE_NO_MEMORY(call);
    *started = search;
    call->session->job = &started->job;
    return RPC_OK;
}
