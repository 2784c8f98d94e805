#include "client/analysis/diff.h"

#include <assert.h>

static bool is_compared(const struct event *event, unsigned channels) {
    return event_moves_channel(event) && (channels & GF_BIT(event->channel));
}

static gf_result advance(struct diff_side *side, struct failure *failure) {
    do {
        if (side->has_event && held_details_amend(&side->details, &side->event, failure)) break;
        side->has_event = pager_next_event(&side->pager, &side->event, failure);
    } while (side->has_event && !is_compared(&side->event, side->channels));
    return failure->result;
}

static gf_result load_start(struct diff_side *side, gf_client *client, struct failure *failure) {
    gf_value *snapshot;
    gf_result result =
        failure_check(failure, client, gf_status_at(client, side->run.first_seq - 1, &snapshot));
    if (!result) result = held_state_take(&side->start, snapshot, failure);
    if (!result) result = held_details_take(&side->details, snapshot, failure);
    gf_value_free(snapshot);
    return result;
}

/* A first run, a reset and a replay each begin with different `initial` events, so those count only by their
 * effect. */
gf_result diff_open(struct diff_side *side, gf_client *client, int64_t run, unsigned channels,
                    struct failure *failure) {
    assert(!failure->result);
    *side = (struct diff_side){.channels = channels};
    gf_result result = run_summary_find(client, run, &side->run, failure);
    if (!result) result = load_start(side, client, failure);
    if (result) return result;
    side->pager = pager_of_run(client, &side->run);
    result = advance(side, failure);
    while (!result && side->has_event && side->event.kind == KIND_INITIAL) {
        result = held_state_apply(&side->start, &side->event, failure);
        if (!result) result = held_details_apply(&side->details, &side->event, failure);
        if (!result) result = advance(side, failure);
    }
    return result;
}

void diff_close(struct diff_side *side) {
    pager_close(&side->pager);
    held_state_free(&side->start);
    held_details_free(&side->details);
}

static bool details_agree(const struct diff_side *a, const struct diff_side *b, int channel) {
    return a->states_only || held_details_equal(&a->details, &b->details, channel);
}

static int find_different_start(const struct diff_side *a, const struct diff_side *b) {
    for (int channel = CHANNEL_COUNT - 1; channel >= 0; channel--) {
        if (!(a->channels & GF_BIT(channel))) continue;
        if (!slice_equal_fold(a->start.state.channels[channel].state, b->start.state.channels[channel].state))
            return channel;
        if (!details_agree(a, b, channel)) return channel;
    }
    return NO_CHANNEL;
}

static bool in_step(const struct diff_side *a, const struct diff_side *b) {
    return a->has_event && b->has_event && a->event.channel == b->event.channel &&
           slice_equal_fold(a->event.to, b->event.to);
}

gf_result diff_compare(struct diff_side *a, struct diff_side *b, struct diff *diff, struct failure *failure) {
    assert(!failure->result && a->channels == b->channels);
    *diff = (struct diff){.start_channel = find_different_start(a, b)};
    if (diff->start_channel != NO_CHANNEL) return GF_OK;
    while (in_step(a, b)) {
        gf_result result = held_details_apply(&a->details, &a->event, failure);
        if (!result) result = held_details_apply(&b->details, &b->event, failure);
        if (!result && !details_agree(a, b, a->event.channel)) {
            diff->only_details = true;
            return GF_OK;
        }
        if (!result) result = advance(a, failure);
        if (!result) result = advance(b, failure);
        if (result) return result;
        diff->shared++;
    }
    diff->same = !a->has_event && !b->has_event;
    return GF_OK;
}
