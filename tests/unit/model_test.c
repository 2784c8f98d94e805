/* Random rules and operations, against a model that shares no code with the engine. SEED chooses another
 * game. */
#include "tests/support/peer.h"

#define CHANNELS 3
#define NONE (-1)

static const char *const tags[] = {"A", "A.B", "A.B.C", "A.D", "AB", "E", "E.F"};
#define TAGS ((int)COUNT_OF(tags))

struct model_rule {
    bool exists;
    unsigned allow, deny; /* a bit for each tag */
    int revert, terminal; /* NONE if not set */
};

struct model {
    struct model_rule exact[CHANNELS][TAGS], branch[CHANNELS][TAGS], any[CHANNELS];
    int state[CHANNELS], previous[CHANNELS], initial[CHANNELS];
    int64_t seq;
};

static bool is_under(int tag, int branch) {
    size_t length = strlen(tags[branch]);
    return strncmp(tags[tag], tags[branch], length) == 0 && (!tags[tag][length] || tags[tag][length] == '.');
}

static bool is_covered(unsigned set, int tag) {
    for (int entry = 0; entry < TAGS; entry++)
        if (set >> entry & 1 && is_under(tag, entry)) return true;
    return false;
}

static void overlay(struct model_rule *onto, const struct model_rule *nearer) {
    if (!nearer->exists) return;
    onto->deny |= nearer->deny;
    if (nearer->allow) onto->allow = nearer->allow;
    if (nearer->revert != NONE) onto->revert = nearer->revert;
    if (nearer->terminal != NONE) onto->terminal = nearer->terminal;
}

static struct model_rule rule_of(const struct model *model, int channel) {
    struct model_rule rule = {.revert = true};
    int state = model->state[channel];
    if (state == NONE) return rule;
    overlay(&rule, &model->any[channel]);
    for (int branch = 0; branch < TAGS; branch++) /* parents are listed before their children */
        if (branch != state && is_under(state, branch)) overlay(&rule, &model->branch[channel][branch]);
    overlay(&rule, &model->exact[channel][state]);
    return rule;
}

static const char *move(struct model *model, int channel, int to) {
    model->previous[channel] = model->state[channel];
    model->state[channel] = to;
    model->seq++;
    return NULL;
}

/* Each returns the refusal, or NULL. */
static const char *model_set(struct model *model, int channel, int to, bool force) {
    struct model_rule rule = rule_of(model, channel);
    if (to == model->state[channel]) return "code: redundant_state";
    if (force) return move(model, channel, to);
    if (rule.terminal) return "reason: terminal";
    if (rule.allow && !is_covered(rule.allow, to)) return "reason: not_allowed";
    return is_covered(rule.deny, to) ? "reason: vetoed" : move(model, channel, to);
}

static const char *model_revert(struct model *model, int channel) {
    struct model_rule rule = rule_of(model, channel);
    if (model->previous[channel] == NONE) return "reason: no_previous";
    return rule.terminal || !rule.revert ? "reason: revert_forbidden"
                                         : move(model, channel, model->previous[channel]);
}

static void model_reset(struct model *model) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        model->state[channel] = model->initial[channel];
        model->previous[channel] = NONE;
    }
}

static unsigned invent_list(struct buffer *yaml, const char *key, unsigned most) {
    unsigned set = 0;
    buffer_printf(yaml, "%s: [", key);
    for (unsigned count = pick(most + 1); count; count--) {
        unsigned tag = pick(TAGS);
        set |= 1U << tag;
        buffer_printf(yaml, "%s, ", tags[tag]);
    }
    buffer_add_text(yaml, "], ");
    return set;
}

/* Each call writes a document of its own, so a second one for the same key must merge. */
static void invent_rule(struct buffer *yaml, int channel, const char *key, struct model_rule *rule) {
    if (!rule->exists) *rule = (struct model_rule){true, 0, 0, NONE, NONE};
    buffer_printf(yaml, "---\nchannels: {%s: {rules: {'%s': {", channel_words[channel], key);
    int terminal = pick(8) ? NONE : (int)pick(2), revert = pick(2) ? NONE : (int)pick(2);
    if (terminal != 1) rule->allow |= invent_list(yaml, "allow", 3);
    rule->deny |= invent_list(yaml, "deny", 1);
    if (terminal != NONE) buffer_printf(yaml, "terminal: %s, ", terminal ? "yes" : "no");
    if (revert != NONE) buffer_printf(yaml, "revert: %s, ", revert ? "on" : "off");
    if (terminal != NONE && rule->terminal != 1) rule->terminal = terminal;
    if (revert != NONE && rule->revert != 0) rule->revert = revert;
    buffer_add_text(yaml, "}}}}\n");
}

static void invent_config(struct peer *game, struct model *model) {
    struct buffer yaml = {0};
    for (int channel = 0; channel < CHANNELS; channel++) {
        model->initial[channel] = (int)pick(TAGS + 1) - 1;
        model->seq += model->initial[channel] != NONE;
        if (model->initial[channel] != NONE)
            buffer_printf(&yaml, "---\nchannels: {%s: {initial: %s}}\n", channel_words[channel],
                          tags[model->initial[channel]]);
        for (unsigned count = 1 + pick(8); count; count--) {
            unsigned tag = pick(TAGS), kind = pick(8);
            if (kind == 0)
                invent_rule(&yaml, channel, "*", &model->any[channel]);
            else if (kind < 3)
                invent_rule(&yaml, channel, text("%s.*", tags[tag]), &model->branch[channel][tag]);
            else
                invent_rule(&yaml, channel, tags[tag], &model->exact[channel][tag]);
        }
    }
    model_reset(model);
    assert_matches(apply_yaml(game, buffer_text(&yaml)), "{ok: true}");
    buffer_free(&yaml);
}

/* The question must foretell the change. */
static void check_change(struct peer *game, const struct model *model, const char *methods[2],
                         const char *params, const char *expected) {
    expected = expected ? expected : "code: success";
    assert_matches(call(game, methods[0], params), text("{%s}", expected));
    assert_matches(call(game, methods[1], params), text("{%s, seq: %" PRId64 "}", expected, model->seq));
}

static void play_batch(struct peer *game, struct model *model) {
    struct model before = *model;
    bool parallel = pick(2), skip = pick(2);
    const char *steps = "", *refusal = NULL;
    for (unsigned i = 0, count = 1 + pick(4); i < count; i++) {
        int channel = (int)pick(CHANNELS), to = (int)pick(TAGS);
        steps = text("%s[%d, %s], ", steps, channel, tags[to]);
        const char *step =
            refusal || (skip && to == model->state[channel]) ? NULL : model_set(model, channel, to, false);
        if (step) refusal = text("%s, failed_at: %u", step, i);
    }
    if (refusal && parallel) *model = before;
    check_change(game, model, (const char *[]){"can_batch", "batch"},
                 text("[%s, [%s], {skip_redundant: %s}]", parallel ? "parallel" : "sequential", steps,
                      skip ? "true" : "false"),
                 text("%s, applied: %" PRId64, refusal ? refusal : "code: success", model->seq - before.seq));
}

static void play(struct peer *game, struct model *model) {
    int channel = (int)pick(CHANNELS), to = (int)pick(TAGS), expected = (int)pick(TAGS);
    unsigned kind = pick(20);
    if (kind == 0) {
        call(game, "reset", "[]");
        model_reset(model);
        model->seq += CHANNEL_COUNT;
    } else if (kind < 4) {
        check_change(game, model, (const char *[]){"can_revert", "revert"}, text("[%d]", channel),
                     model_revert(model, channel));
    } else if (kind < 9) {
        play_batch(game, model);
    } else {
        const char *options = kind < 12 ? "force: true" : kind < 14 ? text("expect: %s", tags[expected]) : "";
        bool conflict = kind >= 12 && kind < 14 && expected != model->state[channel];
        check_change(game, model, (const char *[]){"can_change", "set"},
                     text("[%d, %s, {%s}]", channel, tags[to], options),
                     conflict ? "code: conflict" : model_set(model, channel, to, kind < 12));
    }
}

static const char *full(int channel, int tag) {
    return tag == NONE ? "null" : text("PGX.Flow.%s.%s", channel_words[channel], tags[tag]);
}

TEST(the_service_agrees_with_the_model_through_restarts) {
    for (int round = 0; round < 25; round++) {
        struct host *host = host_start(text("db%d", round));
        struct peer *game = peer_join(host, false);
        struct model model = {0};
        invent_config(game, &model);
        for (int step = 1; step <= 150; step++) {
            play(game, &model);
            if (step % 60 == 0) {
                peer_close(game);
                host_restart(host);
                game = peer_join(host, false);
            }
            int channel = (int)pick(CHANNELS);
            assert_matches(call(game, "get", text("[%d]", channel)),
                           text("{state: %s, previous: %s}", full(channel, model.state[channel]),
                                full(channel, model.previous[channel])));
        }
        peer_close(game);
        host_stop(host);
    }
}

RUN_TESTS(CASE(the_service_agrees_with_the_model_through_restarts))
