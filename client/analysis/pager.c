#include "client/analysis/pager.h"

#include "client/analysis/query.h"
#include "proto/wire/event_block.h"
#include "proto/wire/event_codec.h"
#include <assert.h>
#include <inttypes.h>

#define PAGE_EVENTS 1000
#define BLOCK_EVENTS 8192 /* a multiple of what a chunk holds, so that a recording's are full */

static gf_builder *options_of(const gf_history_options *filter) {
    gf_builder *options = query_options();
    if (filter->limit) entry_int(options, "limit", filter->limit);
    entry_int(options, "after", filter->after);
    entry_bool(options, "newest", filter->newest);
    if (filter->before) entry_int(options, "before", filter->before);
    if (filter->run) entry_int(options, "run", filter->run);
    if (filter->after_time_us) entry_int(options, "after_time_us", filter->after_time_us);
    if (filter->before_time_us) entry_int(options, "before_time_us", filter->before_time_us);
    if (filter->under) entry_text(options, "under", filter->under);
    if (filter->source) entry_text(options, "source", filter->source);
    entry_channels(options, "channels", filter->channels);
    return options;
}

gf_result pager_ask(gf_client *client, const gf_history_options *filter, gf_value **page,
                    struct failure *failure) {
    return query_send(client, "history", options_of(filter), page, failure);
}

struct pager pager_of_run(gf_client *client, const struct run_summary *run) {
    return (struct pager){.client = client,
                          .filter = {.after = run->first_seq - 1, .before = run->last_seq + 1},
                          .whole = true};
}

gf_result pager_keep_newest(struct pager *pager, int64_t count, struct failure *failure) {
    assert(!pager->page);
    gf_history_options back = pager->filter;
    back.newest = true;
    for (bool more = true; more && count > 0;) {
        back.limit = count < LIMIT_PAGE_EVENTS ? (int)count : LIMIT_PAGE_EVENTS;
        gf_value *page;
        gf_result result = pager_ask(pager->client, &back, &page, failure);
        if (result) return result;
        const gf_value *events = gf_value_get(page, "events");
        size_t found = gf_value_count(events);
        if (found) back.before = INT_OF(gf_value_at(events, 0), "seq");
        count -= (int64_t)found;
        more = found && BOOL_OF(page, "more");
        gf_value_free(page);
    }
    if (back.before)
        pager->filter.after = back.before - 1;
    else
        pager->ended = true;
    return GF_OK;
}

static gf_result ask_for_events(struct pager *pager, struct failure *failure) {
    pager->filter.limit = PAGE_EVENTS;
    return pager_ask(pager->client, &pager->filter, &pager->page, failure);
}

/* A daemon that does not know the option calls it a bad request. If something else was bad, it says so again.
 */
static gf_result ask_for_block(struct pager *pager, struct failure *failure) {
    struct failure attempt = {0};
    pager->filter.limit = BLOCK_EVENTS;
    gf_builder *options = options_of(&pager->filter);
    entry_int(options, "block", EVENT_BLOCK_VERSION);
    gf_result result = query_send(pager->client, "history", options, &pager->page, &attempt);
    pager->plain = result == GF_ERR_BAD_REQUEST;
    if (pager->plain) return ask_for_events(pager, failure);
    if (result) *failure = attempt;
    return result;
}

static gf_result move_past_page(struct pager *pager, int64_t count, int64_t last, struct failure *failure) {
    gf_history_options *filter = &pager->filter;
    if (!count) last = filter->before - 1;
    bool has_hole = pager->whole && last != filter->after + count;
    bool went_back = count && last <= filter->after;
    if (has_hole || went_back)
        return failure_set(failure, GF_ERR_NOT_FOUND,
                           "Events after seq %" PRId64 " were pruned while they were being read. Try again.",
                           filter->after);
    filter->after = last;
    pager->ended = !count || !BOOL_OF(pager->page, "more");
    return GF_OK;
}

static gf_result fail_to_read(struct failure *failure) {
    return failure_set(failure, GF_ERR_OTHER,
                       "An event cannot be read; the daemon may be newer than this program.");
}

static bool take_events(struct pager *pager, struct failure *failure) {
    const gf_value *events = gf_value_get(pager->page, "events");
    size_t count = gf_value_count(events);
    int64_t last = count ? INT_OF(gf_value_at(events, count - 1), "seq") : 0;
    if (move_past_page(pager, (int64_t)count, last, failure) || !count) return false;
    pager->events = events;
    return true;
}

static bool take_block(struct pager *pager, const gf_value *block, struct failure *failure) {
    /* A gf_value is a MessagePack object whose texts end in NUL. */
    enum block_status status = block_reader_open(&pager->reader, (const msgpack_object *)block);
    if (status == BLOCK_NO_MEMORY)
        failure_no_memory(failure);
    else if (status)
        fail_to_read(failure);
    if (status) return false;
    size_t count = pager->reader.left;
    if (move_past_page(pager, (int64_t)count, INT_OF(block, "last_seq"), failure) || !count) return false;
    pager->block = block;
    return true;
}

static void drop_page(struct pager *pager) {
    gf_value_free(pager->page);
    pager->page = NULL;
    pager->events = pager->block = NULL;
    pager->next = 0;
    pager->filter.newest = false;
}

const gf_value *pager_next_page(struct pager *pager, struct failure *failure) {
    drop_page(pager);
    if (pager->ended || ask_for_events(pager, failure)) return NULL;
    take_events(pager, failure);
    return pager->events;
}

bool pager_next_block(struct pager *pager, struct failure *failure) {
    if (pager->plain) return pager_next_page(pager, failure) != NULL;
    drop_page(pager);
    if (pager->ended || ask_for_block(pager, failure)) return false;
    const gf_value *block = gf_value_get(pager->page, "block");
    return block ? take_block(pager, block, failure) : take_events(pager, failure);
}

gf_result pager_read_event(const gf_value *item, struct event *event, struct failure *failure) {
    return answer_event(item, event) ? GF_OK : fail_to_read(failure);
}

static bool next_plain_event(struct pager *pager, struct event *event, struct failure *failure) {
    if (pager_read_event(gf_value_at(pager->events, pager->next++), event, failure)) return false;
    blobs_clear(&pager->blobs);
    if (event_unpack_rare_keys(event, &pager->blobs)) return true;
    if (pager->blobs.kept.failed)
        failure_no_memory(failure);
    else
        fail_to_read(failure);
    return false;
}

bool pager_next_event(struct pager *pager, struct event *event, struct failure *failure) {
    if (pager_is_between_pages(pager) && !pager_next_block(pager, failure)) return false;
    if (!pager->block) return next_plain_event(pager, event, failure);
    if (block_reader_next(&pager->reader, event)) return true;
    fail_to_read(failure);
    return false;
}

void pager_close(struct pager *pager) {
    drop_page(pager);
    blobs_free(&pager->blobs);
    block_reader_free(&pager->reader);
}
