#include "client/analysis/visits.h"

#include "client/analysis/held_details.h"
#include <assert.h>

/* A channel's latest visit. */
struct arrival {
    bool is_open;
    int64_t seq, start_us, held_us;
    struct name state, source;
    enum via via;
};

struct walk {
    const struct visitor *visitor;
    struct failure *failure;
    int64_t run, time_us;        /* of the last event */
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
    for (int channel = 0; walk->standing && channel < CHANNEL_COUNT; channel++)
        if ((walk->standing & GF_BIT(channel)) && time_us > walk->counted_us)
            walk->arrivals[channel].held_us += time_us - walk->counted_us;
    walk->counted_us = time_us;
}

/* A hold that a new configuration began or ended counts from the event before it. */
static void follow_holds(struct walk *walk, const struct event *event) {
    if (event->details.has_held) walk->standing = event->details.held;
    for (int channel = 0; event->amends && channel < CHANNEL_COUNT; channel++) {
        if (!(event->amends->detailed & GF_BIT(channel))) continue;
        walk->standing &= ~GF_BIT(channel);
        if (event->amends->details[channel].is_held) walk->standing |= GF_BIT(channel);
    }
}

static gf_result end_visit(struct walk *walk, int channel, int64_t end_us) {
    struct arrival *arrival = &walk->arrivals[channel];
    slice state = name_slice(&arrival->state);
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
    bool turns = visits_turn_at(event);
    gf_result result = GF_OK;
    if (event->run != walk->run) result = end_all(walk, walk->time_us);
    count_held_time(walk, event->time_us);
    follow_holds(walk, event);
    if (!result && turns) result = end_visit(walk, event->channel, event->time_us);
    walk->run = event->run;
    walk->time_us = event->time_us;
    if (event_moves_channel(event)) name_set(&walk->arrivals[event->channel].state, event->to);
    if (!result && turns) result = begin_visit(walk, event);
    return result;
}

static gf_result start_before(struct walk *walk, gf_client *client, const struct run_summary *first,
                              struct roots *roots) {
    gf_value *snapshot;
    gf_result result =
        failure_check(walk->failure, client, gf_status_at(client, first->first_seq - 1, &snapshot));
    if (!result) result = held_details_take(&walk->details, snapshot, walk->failure);
    struct state state = answer_state(snapshot);
    answer_roots(snapshot, roots);
    walk->run = first->number;
    walk->standing = answer_held(snapshot);
    walk->counted_us = walk->time_us = state.time_us;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct arrival *arrival = &walk->arrivals[channel];
        /* What stood before a whole run belongs to the run before it. */
        arrival->is_open = first->pruned;
        arrival->start_us = state.channels[channel].since_us;
        name_set(&arrival->state, state.channels[channel].state);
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
    if (!result) result = start_before(&walk, client, &first, &visitor->roots);
    visitor->run = range.all_runs ? 0 : last.number;
    if (!result) result = take_runs(&walk, client, &first, &last);
    int64_t end_us = walk.time_us;
    if (last.current && range.now_us > end_us) end_us = range.now_us;
    count_held_time(&walk, end_us);
    if (!result) result = end_all(&walk, end_us);
    held_details_free(&walk.details);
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
