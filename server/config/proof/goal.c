#include "server/config/proof/goal.h"

#include "server/flow/explain.h"

/* Takes what stands before the next such character off the text, and that character too. */
static slice take_until(slice *text, char end, bool *found) {
    const char *at = text->len ? memchr(text->ptr, end, text->len) : NULL;
    slice taken = {text->ptr, at ? (size_t)(at - text->ptr) : text->len};
    *found = at != NULL;
    *text = slice_from(*text, at ? taken.len + 1 : taken.len);
    return slice_trim(taken);
}

static bool read_tag(struct goal *goal, const struct rules *rules, int channel, slice typed,
                     struct buffer *problem) {
    struct name full;
    const char *flaw = judge_resolve(rules, channel, typed, &full);
    if (flaw) {
        buffer_printf(problem, "'%.*s' is not a tag: it %s.", SLICE_ARG(typed), flaw);
        return false;
    }
    goal->tags[channel] = rules_find(rules, name_slice(&full));
    if (goal->tags[channel] && goal->tags[channel]->channel == channel) return true;
    struct suggestion nearest = explain_nearest_state(rules, channel, name_slice(&full));
    buffer_printf(problem, "The rules know no state '%.*s' of %s.%s", SLICE_ARG(typed),
                  channel_words[channel],
                  nearest.best.len ? suggest_hint(&nearest) : " Name one that they declare.");
    return false;
}

static bool read_pair(struct goal *goal, const struct rules *rules, slice pair, struct buffer *problem) {
    bool has_tag;
    slice rest = pair, word = take_until(&rest, '=', &has_tag);
    int channel = channel_find(word);
    if (!has_tag) {
        buffer_printf(problem, "'%.*s' is not a goal. Write CHANNEL=TAG, such as Global=InGame.",
                      SLICE_ARG(pair));
        return false;
    }
    if (channel < 0) {
        struct suggestion nearest = suggest_for(word);
        suggest_consider_words(&nearest, channel_words);
        buffer_printf(problem, "There is no channel '%.*s'.%s The channels are " CHANNEL_LIST ".",
                      SLICE_ARG(word), suggest_hint(&nearest));
        return false;
    }
    if (goal->channels >> channel & 1) {
        buffer_printf(problem, "%s is named twice, but it is in one state at a time. Keep one of them.",
                      channel_words[channel]);
        return false;
    }
    goal->channels |= 1U << channel;
    rest = slice_trim(rest);
    return !rest.len || read_tag(goal, rules, channel, rest, problem);
}

bool goal_read(struct goal *goal, const struct rules *rules, slice text, struct buffer *problem) {
    for (bool has_more = true; has_more;)
        if (!read_pair(goal, rules, take_until(&text, ',', &has_more), problem)) return false;
    return true;
}

void goal_write(const struct goal *goal, const struct rules *rules, struct buffer *out) {
    const char *separator = "";
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(goal->channels >> channel & 1)) continue;
        buffer_printf(out, "%s%s=", separator, channel_words[channel]);
        if (goal->tags[channel])
            buffer_add_slice(out, rules_typed(rules, channel, goal->tags[channel]->name));
        separator = ",";
    }
}

bool goal_holds(const struct goal *goal, const struct state *state) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (!goal_admits(goal, channel, state->channels[channel].state)) return false;
    return true;
}
