#include "server/service/methods/causes.h"

#include "proto/wire/keys.h"
#include "proto/wire/pack.h"
#include "server/flow/cause.h"
#include "server/service/core/config_pack.h"
#include "server/store/revisions.h"

#define LONGEST_CAUSE (RULE_KEY_SIZE + sizeof(struct place) + 64)
#define LONGEST_CHAIN (1 + LIMIT_FOLLOW_UPS)
#define CAUSE_EFFORT 8

void causes_note(struct causes *causes, struct found *found, const struct event *event) {
    bool is_by_rule = event->via == VIA_FOLLOW || event->via == VIA_TIMEOUT;
    /* A replayed one was made elsewhere, under rules that are not known here. */
    int64_t seq = is_by_rule && !event->replayed ? event->seq : 0;
    if (seq) found->reserved += LONGEST_CAUSE;
    buffer_add(&causes->seqs, &seq, sizeof seq);
}

/* Fills the end of `chain` with the event and those that led to it. Returns how many there are: 0 if some are
 * gone, and -1 on failure. */
static int read_chain(struct call *call, int64_t seq, struct event chain[LONGEST_CHAIN]) {
    const struct timeline *timeline = call->instance->timeline;
    const struct block *block = NULL;
    for (int count = 1; count <= LONGEST_CHAIN && seq >= timeline->first_seq; count++, seq--) {
        if (!block || seq < block_first(block)) block = store_block(call->store, timeline, seq);
        struct event *event = &chain[LONGEST_CHAIN - count];
        if (!block || store_event(call->store, block, &block->records[seq - block_first(block)], event))
            return -1;
        call->effort++;
        if (event->via != VIA_FOLLOW) return count;
    }
    return 0;
}

static enum rpc_error add_cause(struct call *call, const struct rules *rules, int64_t seq, struct map event) {
    struct event chain[LONGEST_CHAIN];
    int count = read_chain(call, seq, chain);
    if (count < 0) return call_storage_error(call);
    if (!count) return RPC_OK;
    struct cause cause = cause_find(rules, &chain[LONGEST_CHAIN - count], (size_t)count);
    if (!cause.rule) return RPC_OK;
    struct map map = map_open(map_key(event, KEY_CAUSE));
    map_text(map, KEY_CHANNEL, channel_words[cause.channel]);
    rule_key_pack(cause.rule, map_key(map, KEY_KEY));
    pack_array(map_key(map, KEY_RULE), 1);
    pack_text(map.out, explain_place(&cause.origin).text);
    return RPC_OK;
}

/* The configuration that ruled the event, or NULL if that is not known. */
static enum rpc_error find_config(struct causes *causes, struct call *call, int64_t seq,
                                  const struct config **config, bool *must_wait) {
    int64_t revision = revisions_at(call->store, call->instance->timeline, seq);
    if (revision < 0) return call_storage_error(call);
    call->effort += CAUSE_EFFORT;
    if (revision >= call->configuration->revision) {
        past_loader_stop(&causes->loader);
        *config = revision == call->configuration->revision ? call->config : NULL;
        return RPC_OK;
    }
    const struct past_config *loaded;
    enum rpc_error error = past_loader_step(&causes->loader, call, revision, &loaded);
    *must_wait = !loaded;
    if (loaded) *config = loaded->config;
    return error;
}

enum rpc_error causes_step(struct causes *causes, struct call *call, const struct found *found, bool *done) {
    if (causes->seqs.failed || found->packed.failed || found->ends.failed) return REFUSE_NO_MEMORY(call);
    size_t count = found_count(found);
    for (; causes->done < count && !call_is_spent(call); causes->done++) {
        int64_t seq = BUFFER_ITEMS(&causes->seqs, int64_t)[found_place(found, causes->done)];
        const struct config *config = NULL;
        bool must_wait = false;
        enum rpc_error error = seq ? find_config(causes, call, seq, &config, &must_wait) : RPC_OK;
        if (error || must_wait) return error;
        struct map event = {&causes->events, causes->events.len};
        buffer_add_slice(&causes->events, found_item(found, causes->done));
        if (config) error = add_cause(call, &config->rules, seq, event);
        if (error) return error;
    }
    *done = causes->done == count;
    return RPC_OK;
}

void causes_pack(const struct causes *causes, struct buffer *out) {
    pack_array(out, causes->done);
    buffer_add_slice(out, buffer_slice(&causes->events));
    out->failed |= causes->events.failed;
}

void causes_free(struct causes *causes) {
    past_loader_stop(&causes->loader);
    buffer_free(&causes->seqs);
    buffer_free(&causes->events);
}
