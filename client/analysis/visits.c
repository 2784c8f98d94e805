#include "client/analysis/visits.h"

#include "client/analysis/held_details.h"
#include "client/analysis/held_state.h"
#include <assert.h>

/* What the state does not tell of a channel's visit. */
struct arrival {
    bool is_open;
    int64_t seq, start_us, held_us;
    struct name source;
    enum via via;
};

struct walk {
    const struct visitor *visitor;
    struct failure *failure;
    struct held_state held;
    struct held_details details; /* as each visit began */
    struct arrival arrivals[CHANNEL_COUNT];
    unsigned standing;  /* a bit for each channel whose time stands still */
    int64_t counted_us; /* the arrivals have their held time up to here */
};

bool visits_turn_at(const struct event *event) {
    bool stays =
        event->via == VIA_RESTORE && event->kind != KIND_INITIAL && slice_equal_fold(event->from, event->to);
    return event_moves_channel(event) && !stays;
}

static void count_held_time(struct walk *walk, int64_t time_us) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if ((walk->standing & GF_BIT(channel)) && time_us > walk->counted_us)
            walk->arrivals[channel].held_us += time_us - walk->counted_us;
    walk->counted_us = time_us;
}

/* A hold that a new configuration began or ended counts from the event before it. */
static void follow_holds(struct walk *walk, const gf_value *keys) {
    const gf_value *held = gf_value_get(keys, "held"), *amended = gf_value_get(keys, "amended");
    if (held) walk->standing = 0;
    EACH_ITEM (name, held) {
        int channel = channel_find(answer_text(name));
        if (channel >= 0) walk->standing |= GF_BIT(channel);
    }
    for (int channel = 0; amended && channel < CHANNEL_COUNT; channel++) {
        const gf_value *amendment = gf_value_get(amended, channel_words[channel]);
        if (amendment) walk->standing &= ~GF_BIT(channel);
        if (BOOL_OF(amendment, "held")) walk->standing |= GF_BIT(channel);
    }
}

static gf_result end_visit(struct walk *walk, int channel, int64_t end_us) {
    slice state = walk->held.state.channels[channel].state;
    struct arrival *arrival = &walk->arrivals[channel];
    if (!arrival->is_open || !state.len) return GF_OK;
    arrival->is_open = false;
    if (end_us < arrival->start_us) end_us = arrival->start_us;
    struct visit visit = {.channel = channel,
                          .state = state,
                          .source = name_slice(&arrival->source),
                          .seq = arrival->seq,
                          .via = arrival->via,
                          .data = walk->details.data[channel],
                          .start_us = arrival->start_us,
                          .end_us = end_us,
                          .held_us = arrival->held_us};
    return walk->visitor->on_visit(&visit, walk->visitor->context, walk->failure);
}

static gf_result end_all(struct walk *walk, int64_t end_us) {
    gf_result result = GF_OK;
    for (int channel = 0; channel < CHANNEL_COUNT && !result; channel++)
        result = end_visit(walk, channel, end_us);
    return result;
}

static gf_result begin_visit(struct walk *walk, const struct event *event) {
    struct arrival *arrival = &walk->arrivals[event->channel];
    arrival->is_open = true;
    arrival->seq = event->seq;
    arrival->via = event->via;
    arrival->start_us = event->time_us;
    arrival->held_us = 0;
    name_set(&arrival->source, event->source);
    gf_result result = held_details_apply(&walk->details, event, walk->failure);
    if (result || !walk->visitor->on_event) return result;
    return walk->visitor->on_event(event, walk->visitor->context, walk->failure);
}

static gf_result take_event(struct walk *walk, const struct event *event) {
    const struct state *state = &walk->held.state;
    bool turns = visits_turn_at(event);
    gf_result result = GF_OK;
    if (event->run != state->run) result = end_all(walk, state->time_us);
    count_held_time(walk, event->time_us);
    follow_holds(walk, event->raw);
    if (!result && turns) result = end_visit(walk, event->channel, event->time_us);
    if (!result) result = held_state_apply(&walk->held, event, walk->failure);
    if (!result && turns) result = begin_visit(walk, event);
    return result;
}

static gf_result start_before(struct walk *walk, gf_client *client, const struct run_summary *first) {
    gf_value *snapshot;
    gf_result result =
        failure_check(walk->failure, client, gf_status_at(client, first->first_seq - 1, &snapshot));
    if (!result) result = held_state_take(&walk->held, snapshot, walk->failure);
    if (!result) result = held_details_take(&walk->details, snapshot, walk->failure);
    walk->held.state.run = first->number;
    walk->standing = answer_held(snapshot);
    walk->counted_us = walk->held.state.time_us;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct arrival *arrival = &walk->arrivals[channel];
        /* What stood before a whole run belongs to the run before it. */
        arrival->is_open = first->pruned;
        arrival->start_us = walk->held.state.channels[channel].since_us;
    }
    gf_value_free(snapshot);
    return result;
}

static gf_result take_runs(struct walk *walk, gf_client *client, const struct run_summary *first,
                           const struct run_summary *last) {
    struct pager pager = pager_of_run(client, first);
    pager.filter.before = last->last_seq + 1;
    struct event event;
    while (pager_next_event(&pager, &event, walk->failure))
        if (take_event(walk, &event)) break;
    pager_close(&pager);
    return walk->failure->result;
}

gf_result visits_walk(gf_client *client, struct visit_range range, struct visitor *visitor,
                      struct failure *failure) {
    assert(!failure->result && !(range.all_runs && range.run));
    struct run_summary last;
    gf_result result = run_summary_find(client, range.run, &last, failure);
    if (result) return result;
    struct run_summary first = last;
    if (range.all_runs) result = run_summary_find_oldest(client, &first, failure);
    struct walk walk = {.visitor = visitor, .failure = failure};
    if (!result) result = start_before(&walk, client, &first);
    visitor->roots = walk.held.roots;
    visitor->run = range.all_runs ? 0 : last.number;
    if (!result) result = take_runs(&walk, client, &first, &last);
    int64_t end_us = walk.held.state.time_us;
    if (last.current && range.now_us > end_us) end_us = range.now_us;
    count_held_time(&walk, end_us);
    if (!result) result = end_all(&walk, end_us);
    held_details_free(&walk.details);
    held_state_free(&walk.held);
    return result;
}

static gf_result find_next_change(gf_client *client, int channel, int64_t seq, int64_t *time_us,
                                  struct failure *failure) {
    gf_history_options filter = {.channels = 1U << channel, .after = seq, .limit = 1};
    *time_us = NOT_ENDED;
    for (bool looking = true; looking;) {
        gf_value *page;
        gf_result result = pager_ask(client, &filter, &page, failure);
        if (result) return result;
        struct event next;
        looking =
            answer_event(gf_value_at(gf_value_get(page, "events"), 0), &next) && next.seq > filter.after;
        if (looking) filter.after = next.seq;
        if (looking && visits_turn_at(&next)) {
            *time_us = next.time_us;
            looking = false;
        }
        gf_value_free(page);
    }
    return GF_OK;
}

gf_result visits_find_ends(const struct pager *pager, const gf_value *events, size_t count, int64_t *ends_us,
                           struct failure *failure) {
    assert(count <= gf_value_count(events));
    bool sees_all = !pager->filter.under && !pager->filter.source;
    int64_t next_us[CHANNEL_COUNT] = {0};
    for (size_t i = count; i-- > 0;) {
        struct event event;
        if (!answer_event(gf_value_at(events, i), &event))
            return failure_set(failure, GF_ERR_OTHER, "An event cannot be read.");
        assert(event.channel >= 0);
        ends_us[i] = next_us[event.channel];
        if (sees_all && visits_turn_at(&event)) next_us[event.channel] = event.time_us;
        if (ends_us[i]) continue;
        gf_result result = find_next_change(pager->client, event.channel, event.seq, &ends_us[i], failure);
        if (result) return result;
    }
    return GF_OK;
}
