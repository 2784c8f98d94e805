#include "server/service/core/import.h"

#include "proto/base/limits.h"
#include "proto/base/utf8.h"
#include "proto/model/tag.h"
#include "server/service/core/turn.h"
#include "server/store/histories.h"
#include <assert.h>

/* A small block can give the same large details to thousands of events. */
#define MOST_UNCOMMITTED_BYTES (2 * MIB)

bool import_number_fits(int64_t number) {
    return number >= 0 && number < STORE_MAX_NUMBER;
}

static bool is_tag_or_none(slice text) {
    return !text.len || tag_is_normal(text);
}

static bool can_be_stored(const struct state *state) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct channel_state *own = &state->channels[channel];
        if (!import_number_fits(own->since_us)) return false;
        if (!is_tag_or_none(own->state) || !is_tag_or_none(own->previous)) return false;
    }
    return import_number_fits(state->seq) && import_number_fits(state->run) &&
           import_number_fits(state->time_us);
}

bool import_is_started(const struct turn *turn) {
    return store_timelines(turn->store) != NULL;
}

bool import_start(struct turn *turn, slice instance, const struct state *opening, struct run run) {
    assert(turn->mode == STORE_DRAFT);
    if (import_is_started(turn)) return false;
    if (!instance.len || instance.len > LIMIT_NAME || !utf8_is_text(instance)) return false;
    if (!can_be_stored(opening) || !import_number_fits(run.run) || !import_number_fits(run.time_us))
        return false;
    run.first_seq = run.pruned ? opening->seq : opening->seq + 1;
    const struct timeline *timeline = store_add_timeline(turn->store, instance, opening);
    if (timeline) runs_add(turn->store, timeline, &run);
    return true;
}

void import_config_file(struct turn *turn, int64_t revision, slice name, slice text) {
    assert(import_number_fits(revision));
    revisions_add_file(turn->store, revision, name, text);
}

static bool comes_next(const struct timeline *timeline, const struct event *event) {
    const struct state *head = &timeline->head;
    if (event->seq != head->seq + 1 || event->run < head->run) return false;
    if (!import_number_fits(event->run) || !import_number_fits(event->time_us)) return false;
    if (event->seq != timeline->first_seq && event->time_us < head->time_us) return false;
    return !event->batch || (event->batch <= event->seq && event->batch > event->seq - LIMIT_MOVE_EVENTS);
}

bool import_event(struct turn *turn, const struct event *event) {
    assert(import_is_started(turn));
    struct timeline *timeline = store_timelines(turn->store);
    if (event->kind == KIND_OTHER || !comes_next(timeline, event)) return false;
    store_append(turn->store, timeline, event);
    if (event->amends)
        store_amend(turn->store, timeline, event->amends);
    else if (store_uncommitted_bytes(turn->store) < MOST_UNCOMMITTED_BYTES)
        return true;
    return turn_commit(turn) == 0;
}

bool import_history(struct turn *turn, slice id) {
    assert(import_is_started(turn));
    if (!id.len) return true;
    if (!histories_is_id(id)) return false;
    histories_copy_id(turn->store, store_timelines(turn->store), id);
    return true;
}

bool import_event_again(struct turn *turn, const struct event *event) {
    assert(import_is_started(turn));
    struct timeline *timeline = store_timelines(turn->store);
    if (event->seq > timeline->head.seq) return import_event(turn, event);
    if (event->seq < timeline->head.seq) return true;
    /* Amends say what differs from the event, so newer rules that undo older ones leave none. */
    if (event->seq >= timeline->first_seq) {
        struct amends contrary;
        if (turn_commit(turn) || !store_block(turn->store, timeline, event->seq)) return false;
        if (store_contrary_amends(turn->store, &contrary)) return false;
        store_amend(turn->store, timeline, &contrary);
    }
    if (event->amends) store_amend(turn->store, timeline, event->amends);
    return turn_commit(turn) == 0;
}

bool import_marker(struct turn *turn, const struct marker *marker) {
    assert(import_is_started(turn));
    if (!import_number_fits(marker->seq) || !import_number_fits(marker->run) ||
        !import_number_fits(marker->time_us))
        return false;
    markers_add(turn->store, store_timelines(turn->store), marker);
    return true;
}

static bool occurrence_fits(const struct occurrence *occurrence) {
    return occurrence->number > 0 && import_number_fits(occurrence->number) &&
           import_number_fits(occurrence->seq) && import_number_fits(occurrence->time_us);
}

bool import_refusal(struct turn *turn, const struct refusal *refusal) {
    assert(import_is_started(turn));
    if (!occurrence_fits(&refusal->first) || !occurrence_fits(&refusal->latest)) return false;
    if (!import_number_fits(refusal->run) || !import_number_fits(refusal->count)) return false;
    refusals_put(turn->store, store_timelines(turn->store), refusal);
    return true;
}

bool import_adoption(struct turn *turn, int64_t after, int64_t revision) {
    assert(import_is_started(turn));
    if (!import_number_fits(after) || !import_number_fits(revision)) return false;
    revisions_adopt(turn->store, store_timelines(turn->store), after, revision);
    return true;
}

bool import_config_change(struct turn *turn, struct config_change change) {
    assert(import_is_started(turn));
    if (!import_number_fits(change.seq) || !import_number_fits(change.revision) ||
        !import_number_fits(change.time_us))
        return false;
    revisions_add_change(turn->store, store_timelines(turn->store), change);
    return true;
}

int import_finish(struct turn *turn) {
    return turn_commit(turn);
}
