/* Pages of an instance's refusals. A filter may pass over all that are kept, so the search is a job. */
#include "proto/wire/keys.h"
#include "server/service/core/note_codec.h"
#include "server/service/methods/found.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/note_filter.h"
#include <stdlib.h>

#define LATEST_BY_DEFAULT 256
#define REFUSAL_EFFORT 4

struct search {
    struct job job;
    struct call *call; /* of this slice */
    enum refusal_order order;
    int64_t cursor, total;
    struct note_filter filter;
    int64_t after_seq, before_seq;
    const char *channel; /* or NULL for all */
    bool skips_redundant;
    struct found found;
};

static void free_search(struct job *job) {
    found_free(&((struct search *)job)->found);
    free(job);
}

static bool has_phrase(const struct search *search, const struct refusal *refusal) {
    if (!search->filter.phrase.len) return true;
    const struct rules *rules = &search->call->config->rules;
    slice from = refusal->texts[REFUSAL_FROM], to = refusal->texts[REFUSAL_TO];
    int channel = channel_find(refusal->texts[REFUSAL_CHANNEL]);
    if (channel >= 0) {
        from = rules_short(rules, channel, from);
        to = rules_short(rules, channel, to);
    }
    const slice texts[] = {from, to, refusal->texts[REFUSAL_SOURCE], refusal->texts[REFUSAL_MESSAGE]};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (phrase_is_in(&search->filter.phrase, search->call, texts[i])) return true;
    return false;
}

static bool matches(const struct search *search, const struct refusal *refusal) {
    const struct occurrence *latest = &refusal->latest;
    if (!note_filter_passes(&search->filter, latest->number, refusal->run, latest->time_us)) return false;
    if (search->skips_redundant && refusal->is_redundant) return false;
    if (search->channel && !slice_is(refusal->texts[REFUSAL_CHANNEL], search->channel)) return false;
    if (latest->seq <= search->after_seq || refusal->first.seq >= search->before_seq) return false;
    return has_phrase(search, refusal);
}

static bool take(const struct refusal *refusal, void *context) {
    struct search *search = context;
    int64_t number = refusal->latest.number;
    search->call->effort += REFUSAL_EFFORT;
    if (search->order == REFUSALS_NEWEST_FIRST && number <= search->filter.after) return false;
    if (search->order == REFUSALS_BY_NUMBER && number >= search->filter.before) return false;
    if (!matches(search, refusal)) return true;
    note_pack_refusal(&search->found.packed, refusal);
    return found_keep(&search->found);
}

static void pack_page(const struct search *search, const struct refusal_totals *totals, struct buffer *out) {
    struct map result = map_open(out);
    map_int(result, KEY_TOTAL, totals->total);
    found_pack(&search->found, map_key(result, KEY_REFUSALS));
    map_bool(result, KEY_MORE, search->found.more);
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
    search->cursor = by_id ? object_int(OPTION(call, after_id)) : search->filter.after;
    enum rpc_error error = call_page_limit(call, &search->found.limit);
    if (error || !is_newest) return error;
    struct refusal_totals totals;
    if (refusals_read_totals(call->store, call->instance->timeline, &totals)) return call_storage_error(call);
    search->order = REFUSALS_NEWEST_FIRST;
    search->total = totals.total;
    search->found.backwards = true;
    search->cursor = search->filter.before <= totals.total ? -search->filter.before : -(totals.total + 1);
    if (!OPTION(call, limit)) search->found.limit = LATEST_BY_DEFAULT;
    return RPC_OK;
}

enum rpc_error method_refusals(struct call *call) {
    struct search search = {.job = {.step = step, .free = free_search},
                            .after_seq = -1,
                            .before_seq = INT64_MAX,
                            .skips_redundant = object_bool(OPTION(call, skip_redundant))};
    note_filter_read(call, &search.filter);
    if (OPTION(call, channel)) search.channel = channel_words[object_channel(OPTION(call, channel))];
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
