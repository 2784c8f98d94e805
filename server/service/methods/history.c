/* Pages of history. A filter may have to pass over millions of events, so the scan is a job. */
#include "proto/wire/block_writer.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include "server/service/methods/causes.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/phrase.h"
#include "server/service/sessions/filter.h"
#include "server/store/runs.h"
#include <stdlib.h>

#define BLOCK_EFFORT 8
#define SEARCHED_IN_AN_EFFORT 2
#define RECENT_TAGS 256
#define RECENT_SOURCES 16

struct scan {
    struct job job;
    struct filter filter;
    struct name source;
    struct phrase phrase;
    bool by_source, redirected, as_block, explains;
    int64_t first, last; /* the seqs yet to be looked at */
    struct found found;
    struct block_writer block; /* in place of its items */
    struct causes causes;
};

enum match { MATCH_UNKNOWN, MATCH_NO, MATCH_YES };

struct recent_text {
    int64_t key;
    slice text;
    size_t number;    /* in the scan's block; 0 until an event there has it */
    enum match match; /* with the scan's phrase */
};

/* What a slice of work has met, so that it need not search for the same texts at each event. */
struct recent {
    struct recent_text tags[RECENT_TAGS];       /* by id, as the configuration spells them */
    struct recent_text sources[RECENT_SOURCES]; /* by their place in the stored block at hand */
    size_t instance;                            /* its number */
};

static void free_scan(struct job *job) {
    struct scan *scan = (struct scan *)job;
    causes_free(&scan->causes);
    found_free(&scan->found);
    block_writer_free(&scan->block);
    free(scan);
}

static inline size_t number_of_tag(struct scan *scan, struct recent *recent, int64_t id, slice tag) {
    struct recent_text *known = &recent->tags[(uint64_t)id % RECENT_TAGS];
    if (known->key != id) return block_writer_number(&scan->block, tag);
    if (!known->number) known->number = block_writer_number(&scan->block, tag);
    return known->number;
}

static inline struct recent_text *recent_source(struct recent *recent, uint32_t place) {
    struct recent_text *known = &recent->sources[place % RECENT_SOURCES];
    if (known->key != place) *known = (struct recent_text){.key = place};
    return known;
}

static inline size_t number_of_source(struct scan *scan, struct recent *recent, uint32_t place,
                                      slice source) {
    if (!source.len) return 0;
    struct recent_text *known = recent_source(recent, place);
    if (!known->number) known->number = block_writer_number(&scan->block, source);
    return known->number;
}

/* Sets `more`, rather than taking the event, once the page is full. */
static void take_into_block(struct scan *scan, struct recent *recent, const struct record *record,
                            const struct event *event) {
    scan->found.more = scan->block.count == scan->found.limit;
    if (scan->found.more) return;
    if (!recent->instance) recent->instance = block_writer_number(&scan->block, event->instance);
    struct text_numbers texts = {.instance = recent->instance};
    texts.source = number_of_source(scan, recent, record->source_at, event->source);
    texts.from = number_of_tag(scan, recent, record->from, event->from);
    texts.to = number_of_tag(scan, recent, record->to, event->to);
    scan->found.more = !block_writer_add_numbered(&scan->block, event, &texts);
}

static void take_plainly(struct scan *scan, const struct event *event) {
    event_pack(&scan->found.packed, event);
    if (scan->explains) causes_note(&scan->causes, &scan->found, event);
    found_keep(&scan->found);
}

static int skip_other_channels(struct scan *scan, struct store *store, const struct timeline *timeline) {
    int64_t *cursor = scan->found.backwards ? &scan->last : &scan->first,
            nearest = scan->found.backwards ? 0 : INT64_MAX;
    if (scan->filter.channels == ALL_CHANNELS) return 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(scan->filter.channels >> channel & 1)) continue;
        int64_t seq = store_skip_to_channel(store, timeline, channel, *cursor, scan->found.backwards);
        if (seq < 0) return -1;
        if (scan->found.backwards ? seq > nearest : seq < nearest) nearest = seq;
    }
    *cursor = nearest;
    return 0;
}

static inline int spell(struct call *call, struct recent *recent, int64_t id, slice *tag) {
    struct recent_text *known = &recent->tags[(uint64_t)id % RECENT_TAGS];
    if (known->key != id) {
        if (store_tag(call->store, id, tag)) return -1;
        *known = (struct recent_text){.key = id, .text = rules_spell(&call->config->rules, *tag)};
    }
    *tag = known->text;
    return 0;
}

static bool has_phrase(const struct scan *scan, struct call *call, struct recent_text *known, slice text) {
    if (!known->match) known->match = phrase_is_in(&scan->phrase, call, text) ? MATCH_YES : MATCH_NO;
    return known->match == MATCH_YES;
}

/* 1 if the record has the scan's phrase, 0 if not, and -1 on failure. */
static int search_record(const struct scan *scan, struct call *call, struct recent *recent,
                         const struct block *block, const struct record *record) {
    const int64_t ids[] = {record->to, record->from};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (!ids[i]) continue;
        slice tag;
        if (spell(call, recent, ids[i], &tag)) return -1;
        struct recent_text *known = &recent->tags[(uint64_t)ids[i] % RECENT_TAGS];
        if (!known->match) tag = rules_short(&call->config->rules, record->channel, tag);
        if (has_phrase(scan, call, known, tag)) return 1;
    }
    slice source = block_source(block, record);
    return source.len && has_phrase(scan, call, recent_source(recent, record->source_at), source);
}

static bool is_under(const struct scan *scan, const struct rules *rules, const struct event *event,
                     slice renamed) {
    if (!scan->filter.under.len || filter_matches(&scan->filter, rules, event)) return true;
    return tag_is_under(event->to, renamed) || tag_is_under(event->from, renamed);
}

static int scan_block(struct scan *scan, struct call *call, struct recent *recent) {
    int64_t *cursor = scan->found.backwards ? &scan->last : &scan->first;
    if (skip_other_channels(scan, call->store, call->instance->timeline)) return -1;
    if (scan->first > scan->last) return 0;
    const struct block *block = store_block(call->store, call->instance->timeline, *cursor);
    if (!block) return -1;
    memset(recent->sources, 0, sizeof recent->sources);
    slice renamed[CHANNEL_COUNT] = {0};
    if (scan->redirected) filter_renamed(&scan->filter, &call->config->rules, renamed);
    call->effort += BLOCK_EFFORT;
    if (scan->phrase.len) call->effort += block->count / SEARCHED_IN_AN_EFFORT;
    int64_t low = block_first(block), high = block_last(block);
    for (bool spent = false;
         scan->first <= scan->last && *cursor >= low && *cursor <= high && !scan->found.more && !spent;
         *cursor += scan->found.backwards ? -1 : 1) {
        const struct record *record = &block->records[*cursor - low];
        if (!(scan->filter.channels >> record->channel & 1)) continue;
        if (scan->by_source && !slice_equal(block_source(block, record), name_slice(&scan->source))) continue;
        int has = scan->phrase.len ? search_record(scan, call, recent, block, record) : 1;
        if (has < 0) return -1;
        if (!has) continue;
        call->effort++;
        spent = call_is_spent(call);
        struct event event;
        struct amends amends;
        block_event(block, record, &event);
        event.instance = name_slice(&call->instance->name);
        if (spell(call, recent, record->from, &event.from)) return -1;
        if (spell(call, recent, record->to, &event.to)) return -1;
        if (*cursor == high) {
            if (store_amends(call->store, &amends)) return -1;
            if (amends_any(&amends)) event.amends = &amends;
        }
        if (!is_under(scan, &call->config->rules, &event, renamed[event.channel])) continue;
        if (scan->as_block)
            take_into_block(scan, recent, record, &event);
        else
            take_plainly(scan, &event);
    }
    return 0;
}

static void pack_page(const struct scan *scan, struct buffer *out) {
    struct map result = map_open(out);
    if (scan->as_block)
        block_writer_pack(&scan->block, map_key(result, KEY_BLOCK));
    else if (scan->explains)
        causes_pack(&scan->causes, map_key(result, KEY_EVENTS));
    else
        found_pack(&scan->found, map_key(result, KEY_EVENTS));
    map_bool(result, KEY_MORE, scan->found.more);
}

static enum rpc_error step(struct job *job, struct call *call, bool *done) {
    struct scan *scan = (struct scan *)job;
    struct recent recent = {0};
    if (scan->first < call->instance->timeline->first_seq) scan->first = call->instance->timeline->first_seq;
    enum rpc_error error = RPC_OK;
    store_begin_reads(call->store);
    while (!error && scan->first <= scan->last && !scan->found.more && !call_is_spent(call))
        if (scan_block(scan, call, &recent)) error = call_storage_error(call);
    *done = scan->found.more || scan->first > scan->last;
    if (!error && *done && scan->explains) {
        *done = false;
        error = causes_step(&scan->causes, call, &scan->found, done);
    }
    store_end_reads(call->store);
    if (error) return error;
    if (*done) pack_page(scan, call->out);
    return RPC_OK;
}

static void narrow(struct scan *scan, int64_t after, int64_t last) {
    if (after >= scan->first) scan->first = after < scan->last ? after + 1 : scan->last + 1;
    if (last < scan->last) scan->last = last;
}

static int read_range(struct call *call, struct scan *scan) {
    struct store *store = call->store;
    const struct timeline *timeline = call->instance->timeline;
    scan->first = timeline->first_seq;
    scan->last = timeline->head.seq;
    narrow(scan, object_int(OPTION(call, after)),
           OPTION(call, before) ? object_int(OPTION(call, before)) - 1 : INT64_MAX);
    if (OPTION(call, run)) {
        struct run run;
        int found = runs_find(store, timeline, object_int(OPTION(call, run)), &run);
        if (found < 0) return -1;
        narrow(scan, found ? run.first_seq - 1 : 0, found ? run.last_seq : 0);
    }
    int64_t after = 0, last = INT64_MAX;
    if (OPTION(call, after_time_us))
        after = store_seq_at_time(store, timeline, object_int(OPTION(call, after_time_us)));
    if (OPTION(call, before_time_us)) {
        int64_t before_us = object_int(OPTION(call, before_time_us));
        last = store_seq_at_time(store, timeline, before_us > 0 ? before_us - 1 : -1);
    }
    if (after < 0 || last < 0) return -1;
    narrow(scan, after, last);
    return 0;
}

enum rpc_error method_history(struct call *call) {
    struct scan scan = {.job = {.step = step, .free = free_scan},
                        .redirected = object_bool(OPTION(call, redirected)),
                        .by_source = OPTION(call, source) != NULL,
                        .found.backwards = object_bool(OPTION(call, newest)),
                        .explains = object_bool(OPTION(call, explain)),
                        .as_block = object_int(OPTION(call, block)) > 0};
    if (scan.as_block && scan.found.backwards)
        return REFUSE(call, RPC_BAD_REQUEST,
                      "A block is read from the oldest event on. Leave out 'newest' or 'block'.");
    if (scan.as_block && scan.explains)
        return REFUSE(call, RPC_BAD_REQUEST, "A block has no causes. Leave out 'explain' or 'block'.");
    phrase_read(call, &scan.phrase);
    name_set(&scan.source, object_text(OPTION(call, source)));
    enum rpc_error error = call_page_limit(call, &scan.found.limit);
    if (!error) error = filter_read(call, &scan.filter);
    if (!error && read_range(call, &scan)) error = call_storage_error(call);
    if (error) return error;
    struct scan *started = malloc(sizeof *started);
    if (!started) return REFUSE_NO_MEMORY(call);
    *started = scan;
    call->session->job = &started->job;
    return RPC_OK;
}
