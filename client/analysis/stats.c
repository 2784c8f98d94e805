#include "client/analysis/stats.h"

#include <assert.h>
#include <stdlib.h>

/* NULL if memory ran out. */
static struct tally *tally_of(struct stats *stats, struct tallies *tallies, slice from, slice to) {
    assert(from.len <= LIMIT_NAME && to.len <= LIMIT_NAME);
    char text[2 * LIMIT_NAME + 1];
    if (from.len) memcpy(text, from.ptr, from.len);
    text[from.len] = ','; /* no tag has one */
    if (to.len) memcpy(text + from.len + 1, to.ptr, to.len);
    slice key = {text, from.len + 1 + to.len};
    tallies->index.fold = true;
    struct tally *tally = table_find(&tallies->index, key);
    if (tally) return tally;
    key = arena_copy(&stats->arena, key);
    tally = arena_alloc(&stats->arena, sizeof *tally);
    if (!key.len || !tally) return NULL;
    *tally = (struct tally){.from = {key.ptr, from.len}, .to = slice_from(key, from.len + 1)};
    if (!table_put(&tallies->index, key, tally)) return NULL;
    if (!list_add(&tallies->items, &stats->arena, tally)) return NULL;
    return tally;
}

static inline struct tally *cached_tally(struct stats *stats, void **cached, struct tallies *tallies,
                                         slice from, slice to) {
    if (!cached) return NULL;
    if (!*cached) *cached = tally_of(stats, tallies, from, to);
    return *cached;
}

static gf_result count_visit(const struct visit *visit, void *context, struct failure *failure) {
    struct stats *stats = context;
    if (!(stats->channels & GF_BIT(visit->channel))) return GF_OK;
    void **cached = transition_cache_state(&stats->cache, visit->channel, visit->state);
    struct tally *tally = cached_tally(stats, cached, &stats->states[visit->channel], NO_SLICE, visit->state);
    if (!tally) return failure_no_memory(failure);
    int64_t lasted_us = visit->end_us - visit->start_us;
    tally->count++;
    tally->total_us += lasted_us;
    tally->held_us += visit->held_us;
    if (lasted_us > tally->longest_us) tally->longest_us = lasted_us;
    return GF_OK;
}

static gf_result count_transition(const struct event *event, void *context, struct failure *failure) {
    struct stats *stats = context;
    if (event->kind == KIND_INITIAL || !(stats->channels & GF_BIT(event->channel))) return GF_OK;
    void **cached = transition_cache_follow(&stats->cache, event->channel, event->from, event->to);
    struct tally *tally =
        cached_tally(stats, cached, &stats->transitions[event->channel], event->from, event->to);
    if (!tally) return failure_no_memory(failure);
    tally->count++;
    tally->by_via[event->via]++;
    return GF_OK;
}

int64_t stats_weight(const struct tally *tally) {
    if (tally->total_us) return tally->total_us;
    return tally->count;
}

static int heaviest_first(const void *left, const void *right) {
    const struct tally *a = *(void *const *)left, *b = *(void *const *)right;
    if (stats_weight(a) > stats_weight(b)) return -1;
    if (stats_weight(a) < stats_weight(b)) return 1;
    int order = slice_compare_fold(a->from, b->from);
    if (order) return order;
    return slice_compare_fold(a->to, b->to);
}

static void finish(struct tallies *tallies) {
    if (tallies->items.count)
        qsort(tallies->items.items, tallies->items.count, sizeof(void *), heaviest_first);
    table_free(&tallies->index);
}

gf_result stats_gather(struct stats *stats, gf_client *client, struct visit_range range, unsigned channels,
                       struct failure *failure) {
    *stats = (struct stats){.channels = channels};
    struct visitor visitor = {.on_visit = count_visit, .on_event = count_transition, .context = stats};
    gf_result result = visits_walk(client, range, &visitor, failure);
    transition_cache_free(&stats->cache);
    stats->run = visitor.run;
    stats->roots = visitor.roots;
    stats_finish(stats);
    return result;
}

static bool add_tallies(struct stats *sum, struct tallies *sums, const struct tallies *parts) {
    for (size_t i = 0; i < parts->items.count; i++) {
        const struct tally *part = parts->items.items[i];
        struct tally *tally = tally_of(sum, sums, part->from, part->to);
        if (!tally) return false;
        tally->histories++;
        tally->count += part->count;
        tally->total_us += part->total_us;
        tally->held_us += part->held_us;
        if (part->longest_us > tally->longest_us) tally->longest_us = part->longest_us;
        for (int via = 0; via < VIA_COUNT; via++) tally->by_via[via] += part->by_via[via];
    }
    return true;
}

bool stats_add(struct stats *sum, const struct stats *part) {
    if (!sum->histories) sum->roots = part->roots;
    sum->histories++;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!add_tallies(sum, &sum->states[channel], &part->states[channel])) return false;
        if (!add_tallies(sum, &sum->transitions[channel], &part->transitions[channel])) return false;
    }
    return true;
}

void stats_finish(struct stats *sum) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        finish(&sum->states[channel]);
        finish(&sum->transitions[channel]);
    }
}

void stats_free(struct stats *stats) {
    arena_free(&stats->arena);
}
