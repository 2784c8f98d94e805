#include "client/analysis/held_state.h"

#include "proto/wire/state_codec.h"

gf_result held_state_take(struct held_state *held, const gf_value *snapshot, struct failure *failure) {
    answer_roots(snapshot, &held->roots);
    struct state borrowed = answer_state(snapshot);
    return held_state_assign(held, &borrowed, failure);
}

static gf_result take_whole(struct held_state *held, const gf_value *snapshot, struct failure *failure) {
    struct blobs blobs = {0};
    struct state borrowed;
    gf_result result;
    answer_roots(snapshot, &held->roots);
    if (state_unpack((const msgpack_object *)snapshot, &blobs, &borrowed))
        result = held_state_assign(held, &borrowed, failure);
    else if (blobs.kept.failed)
        result = failure_no_memory(failure);
    else
        result = failure_set(failure, GF_ERR_OTHER,
                             "A state cannot be read; the daemon may be newer than this program.");
    blobs_free(&blobs);
    return result;
}

gf_result held_state_load(struct held_state *held, gf_client *client, int64_t seq, struct failure *failure) {
    gf_value *snapshot;
    gf_result result = failure_check(failure, client, gf_status_at(client, seq, &snapshot));
    if (!result) result = take_whole(held, snapshot, failure);
    gf_value_free(snapshot);
    return result;
}

gf_result held_state_assign(struct held_state *held, const struct state *state, struct failure *failure) {
    if (!state_texts_assign(&held->texts, &held->state, state)) return failure_no_memory(failure);
    return GF_OK;
}

gf_result held_state_apply(struct held_state *held, const struct event *event, struct failure *failure) {
    if (!state_texts_apply(&held->texts, &held->state, event)) return failure_no_memory(failure);
    return GF_OK;
}

void held_state_free(struct held_state *held) {
    state_texts_free(&held->texts);
}
