#include "client/analysis/held_details.h"

static gf_result replace(gf_value **kept, const gf_value *value, struct failure *failure) {
    gf_value_free(*kept);
    *kept = NULL;
    if (!gf_value_count(value)) return GF_OK;
    *kept = gf_value_copy(value);
    return *kept ? GF_OK : failure_no_memory(failure);
}

gf_result held_details_take(struct held_details *held, const gf_value *snapshot, struct failure *failure) {
    gf_result result = GF_OK;
    for (int channel = 0; channel < CHANNEL_COUNT && !result; channel++) {
        const gf_value *entry = answer_entry(snapshot, channel);
        result = replace(&held->data[channel], gf_value_get(entry, "data"), failure);
        if (!result) result = replace(&held->stacks[channel], gf_value_get(entry, "stack"), failure);
    }
    return result;
}

gf_result held_details_apply(struct held_details *held, const struct event *event, struct failure *failure) {
    if (!event_moves_channel(event)) return GF_OK;
    bool is_plain = !event->raw && event->kind != KIND_INITIAL;
    if (is_plain && !held->data[event->channel]) return GF_OK;
    const gf_value *stack = gf_value_get(event->raw, "stack");
    gf_result result = replace(&held->data[event->channel], gf_value_get(event->raw, "data"), failure);
    if (!result && (stack || event->kind == KIND_INITIAL))
        result = replace(&held->stacks[event->channel], stack, failure);
    return result;
}

gf_result held_details_amend(struct held_details *held, const struct event *event, struct failure *failure) {
    const gf_value *amended = gf_value_get(event->raw, "amended");
    gf_result result = GF_OK;
    for (int channel = 0; amended && channel < CHANNEL_COUNT && !result; channel++) {
        const gf_value *amendment = gf_value_get(amended, channel_words[channel]);
        if (amendment) result = replace(&held->stacks[channel], gf_value_get(amendment, "stack"), failure);
    }
    return result;
}

static bool same_datum(const gf_value *a, const gf_value *b) {
    if (gf_value_type_of(a) != gf_value_type_of(b)) return false;
    switch (gf_value_type_of(a)) {
    case GF_BOOL: return gf_value_bool(a) == gf_value_bool(b);
    case GF_INT: return gf_value_int(a) == gf_value_int(b);
    case GF_FLOAT: return gf_value_float(a) == gf_value_float(b);
    default: return slice_equal(answer_text(a), answer_text(b));
    }
}

static bool same_data(const gf_value *a, const gf_value *b) {
    if (gf_value_count(a) != gf_value_count(b)) return false;
    for (size_t i = 0; i < gf_value_count(a); i++)
        if (!same_datum(gf_value_at(a, i), gf_value_get(b, gf_value_key(a, i)))) return false;
    return true;
}

static bool same_stack(const gf_value *a, const gf_value *b) {
    if (gf_value_count(a) != gf_value_count(b)) return false;
    for (size_t i = 0; i < gf_value_count(a); i++)
        if (!slice_equal_fold(answer_text(gf_value_at(a, i)), answer_text(gf_value_at(b, i)))) return false;
    return true;
}

bool held_details_equal(const struct held_details *a, const struct held_details *b, int channel) {
    return same_data(a->data[channel], b->data[channel]) &&
           same_stack(a->stacks[channel], b->stacks[channel]);
}

void held_details_free(struct held_details *held) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        gf_value_free(held->data[channel]);
        gf_value_free(held->stacks[channel]);
    }
    *held = (struct held_details){0};
}
