#include "tests/support/model_moves.h"

#define EACH_RULE(rule, of)                                                                                  \
    for (const struct model_rule *rule = (of)->rules; rule < (of)->rules + (of)->count; rule++)

static struct {
    const char *what;
    int times;
} counts[128];

static int *counter(const char *what) {
    size_t i = 0;
    while (counts[i].what && strcmp(counts[i].what, what) != 0) i++;
    assert_true(i + 1 < COUNT_OF(counts));
    counts[i].what = what;
    return &counts[i].times;
}

void model_count(const char *what) {
    ++*counter(what);
}

int model_times_counted(const char *what) {
    return *counter(what);
}

static const struct model_channel_rules *rules_of(const struct model *model, int channel) {
    return &model->rules->channels[channel];
}

static int state_of(const struct model *model, int channel) {
    return model->state.channels[channel].now.state;
}

static int descend(const struct model_channel_rules *rules, int tag) {
    EACH_RULE(rule, rules) {
        if (rule->default_tag == NONE || rule->tag != tag) continue;
        model_count("default");
        tag = rule->default_tag;
    }
    return tag;
}

struct model_policy model_policy_of(const struct model *model, int channel, int state) {
    struct model_policy policy = {.revert = true, .go = NONE};
    const struct model_rule *allow = NULL, *terminal = NULL, *revert = NULL; /* who last gave each */
    EACH_RULE(rule, rules_of(model, channel)) {
        if (!model_serves(rule, state)) continue;
        policy.deny |= rule->deny;
        policy.always_allow |= rule->always_allow;
        if (rule->allow) {
            if (!allow || !model_same_key(allow, rule)) policy.allow = 0;
            policy.allow |= rule->allow;
            allow = rule;
        }
        if (rule->terminal != NONE) {
            if (!terminal || !model_same_key(terminal, rule) || rule->terminal)
                policy.terminal = rule->terminal;
            terminal = rule;
        }
        if (rule->revert != NONE) {
            if (!revert || !model_same_key(revert, rule) || !rule->revert) policy.revert = rule->revert;
            revert = rule;
        }
        if (rule->closed != NONE) policy.closed = rule->closed;
        if (rule->go != NONE) {
            policy.go = descend(rules_of(model, channel), rule->go);
            policy.after_us = rule->after_us;
        }
    }
    return policy;
}

/* Of a rule's conditions on one other channel, `requires` is the first bit and `excludes` the second. */
static unsigned broken(const struct model_state *state, int channel, const struct model_rule *rule,
                       int other) {
    unsigned bits = 0;
    int there = state->channels[other].now.state;
    if (!rule->required[other] && !rule->excluded[other]) return 0;
    if (!model_serves(rule, state->channels[channel].now.state)) return 0;
    if (rule->required[other] && !model_covers(rule->required[other], there)) bits |= 1;
    if (model_covers(rule->excluded[other], there)) bits |= 2;
    return bits;
}

static bool breaks_a_condition(const struct model_rules *rules, const struct model_state *before,
                               const struct model_state *after) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        EACH_RULE(rule, &rules->channels[channel]) {
            for (int other = 0; other < CHANNEL_COUNT; other++) {
                unsigned now = broken(after, channel, rule, other);
                unsigned newly = now & ~broken(before, channel, rule, other);
                if (newly & 1) model_count("requires");
                if (newly & 2) model_count("excludes");
                if (newly) return true;
                if (now) model_count("a condition that was already broken");
            }
        }
    }
    return false;
}

bool model_initials_break_a_condition(const struct model_rules *rules) {
    struct model_state empty = model_empty_state(), start = empty;
    for (int i = 0; i < CHANNEL_COUNT; i++)
        start.channels[i].now.state = descend(&rules->channels[i], rules->channels[i].initial);
    return breaks_a_condition(rules, &empty, &start);
}

static void update_holds(struct model *model) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        bool held = false;
        for (int other = 0; other < CHANNEL_COUNT; other++)
            if (model_covers(rules_of(model, channel)->hold_while[other], state_of(model, other)))
                held = true;
        model->state.channels[channel].held = held;
    }
}

static void enter(struct model *model, int channel, struct model_stay stay, struct model_event event) {
    event.channel = channel;
    event.from = state_of(model, channel);
    event.to = stay.state;
    event.data = stay.data;
    event.time_us = model->state.time_us;
    assert_true(++model->state.seq < MODEL_MOST_EVENTS);
    model->events[model->state.seq] = event;
    model->state.channels[channel].now = stay;
    model->noted[channel] = false;
    update_holds(model);
}

/* One change and its follow-ups. */
struct cause {
    bool force, by_timeout;
    int follow_ups;
};

static bool comes_under(const struct model_rule *rule, int from, int to) {
    return model_serves(rule, to) && !model_serves(rule, from);
}

static int level_of(const struct model_channel *channel, int state) {
    for (int level = 0; level < channel->depth; level++)
        if (channel->stack[level].state == state) return level;
    return NONE;
}

static const char *restack(struct model *model, int number, int to, bool push, bool timed_out) {
    struct model_channel *channel = &model->state.channels[number];
    int stacking = NONE;
    EACH_RULE(rule, rules_of(model, number))
    if (rule->stacking != NONE && comes_under(rule, channel->now.state, to)) stacking = rule->stacking;
    if (stacking == MODEL_CLEAR) {
        if (channel->depth) model_count("stack: clear");
        channel->depth = 0;
    } else if (level_of(channel, to) != NONE) {
        model_count("unwinding");
        channel->depth = level_of(channel, to);
    } else if (stacking == MODEL_PUSH || push) {
        if (channel->depth == LIMIT_STACK) return "stack_full";
        model_count(push ? "push" : "stack: push");
        if (timed_out) model_count("a push by a timeout");
        channel->stack[channel->depth] = channel->now;
        if (timed_out) channel->stack[channel->depth].elapsed_us = 0;
        channel->depth++;
    }
    return NULL;
}

static const char *go_by_rule(struct model *model, struct cause *cause, int channel, int to, const char *via);

static const char *fire_sets(struct model *model, struct cause *cause, int channel, int from, int to) {
    EACH_RULE(rule, rules_of(model, channel)) {
        bool reentered = from == to && rule->key == MODEL_EXACT && rule->tag == to;
        if (!reentered && !comes_under(rule, from, to)) continue;
        for (int i = 0; i < rule->set_count; i++) {
            int other = rule->sets[i].channel, target = descend(rules_of(model, other), rule->sets[i].tag);
            if (state_of(model, other) == target) continue;
            if (state_of(model, channel) != to) model_count("sets of a state that was left");
            if (reentered) model_count("sets of a re-entry");
            if (++cause->follow_ups > LIMIT_FOLLOW_UPS) return "endless";
            const char *refusal = go_by_rule(model, cause, other, target, "follow");
            if (refusal) model_count("a refused follow-up");
            if (refusal) return refusal;
        }
    }
    return NULL;
}

static const char *arrive(struct model *model, struct cause *cause, int number, struct model_stay stay,
                          const char *kind, const char *via) {
    struct model_channel *channel = &model->state.channels[number];
    int from = channel->now.state;
    if (from != stay.state) channel->previous = channel->now;
    enter(model, number, stay,
          (struct model_event){.kind = kind, .via = via, .by_timeout = cause->by_timeout});
    return fire_sets(model, cause, number, from, stay.state);
}

static const char *kind_of_set(const struct cause *cause) {
    return cause->force ? "force" : "set";
}

static const char *judge(const struct model *model, int channel, int to, bool needs_allow) {
    struct model_policy policy = model_policy_of(model, channel, state_of(model, channel));
    if (policy.terminal) return "terminal";
    if (needs_allow && (policy.allow || policy.closed) && !model_covers(policy.allow, to)) {
        if (!policy.allow) model_count("closed");
        if (!model_covers(policy.always_allow, to)) return "not_allowed";
        model_count("always_allow");
    }
    return model_covers(policy.deny, to) ? "vetoed" : NULL;
}

static const char *go_by_rule(struct model *model, struct cause *cause, int channel, int to,
                              const char *via) {
    const char *refusal = cause->force ? NULL : judge(model, channel, to, false);
    if (!refusal) refusal = restack(model, channel, to, false, strcmp(via, "timeout") == 0);
    if (refusal) return refusal;
    return arrive(model, cause, channel, (struct model_stay){.state = to}, kind_of_set(cause), via);
}

static bool is_undeclared(const struct model_channel_rules *rules, int tag) {
    return rules->strict && tag != NONE && !(rules->declared >> tag & 1);
}

static bool is_unexpected(const struct model *model, const struct model_change *change) {
    return change->expects && model_redirect(rules_of(model, change->channel), change->expected) !=
                                  state_of(model, change->channel);
}

static const char *set(struct model *model, const struct model_change *change) {
    const struct model_channel_rules *rules = rules_of(model, change->channel);
    struct cause cause = {.force = change->force};
    int to = descend(rules, model_redirect(rules, change->tag));
    bool is_there = to == state_of(model, change->channel);
    if (is_undeclared(rules, to)) return "undeclared";
    if (is_unexpected(model, change)) return "unexpected_state";
    if (is_there && !change->reenter) return "redundant";
    const char *refusal = change->force ? NULL : judge(model, change->channel, to, !is_there);
    if (!refusal && !is_there) refusal = restack(model, change->channel, to, change->push, false);
    if (refusal) return refusal;
    return arrive(model, &cause, change->channel, (struct model_stay){to, change->data, 0},
                  kind_of_set(&cause), is_there ? "reenter" : NULL);
}

static const char *revert(struct model *model, const struct model_change *change) {
    struct model_stay target = model->state.channels[change->channel].previous;
    struct model_policy policy = model_policy_of(model, change->channel, state_of(model, change->channel));
    if (is_unexpected(model, change)) return "unexpected_state";
    if (target.state == NONE) return "no_previous";
    if (policy.terminal || !policy.revert) return "revert_forbidden";
    if (target.state == state_of(model, change->channel)) return "redundant";
    const char *refusal = restack(model, change->channel, target.state, false, false);
    if (refusal) return refusal;
    if (target.data) model_count("data that a revert brings back");
    target.elapsed_us = 0;
    return arrive(model, &(struct cause){0}, change->channel, target, "revert", NULL);
}

static const char *back(struct model *model, const struct model_change *change) {
    struct model_channel *channel = &model->state.channels[change->channel];
    int level = channel->depth - 1, to = model_redirect(rules_of(model, change->channel), change->tag);
    if (is_unexpected(model, change)) return "unexpected_state";
    while (to != NONE && level >= 0 && !model_is_under(channel->stack[level].state, to)) level--;
    if (level < 0) return "empty_stack";
    if (model_policy_of(model, change->channel, channel->now.state).terminal) return "terminal";
    if (level < channel->depth - 1) model_count("back past an entry");
    if (channel->stack[level].state == NONE) model_count("back to no state");
    if (channel->stack[level].data && channel->stack[level].elapsed_us) model_count("back to data and time");
    channel->depth = level;
    return arrive(model, &(struct cause){0}, change->channel, channel->stack[level], "revert", "back");
}

static const char *try_change(struct model *model, const struct model_change *change) {
    if (change->op == MODEL_SET) return set(model, change);
    return change->op == MODEL_REVERT ? revert(model, change) : back(model, change);
}

static void share_a_batch(struct model *model, int64_t after) {
    for (int64_t seq = after + 1; seq <= model->state.seq; seq++) model->events[seq].batch = after + 1;
}

static const char *end_move(struct model *model, const struct model *before, const char *refusal,
                            bool force) {
    if (!refusal && !force && breaks_a_condition(model->rules, &before->state, &model->state))
        refusal = "condition";
    if (refusal) *model = *before;
    if (model->state.seq > before->state.seq + 1) share_a_batch(model, before->state.seq);
    return refusal;
}

const char *model_change(struct model *model, const struct model_change *change) {
    struct model before = *model;
    return end_move(model, &before, try_change(model, change), change->force);
}

static bool was_done_by_a_follow_up(const struct model *model, const struct model_change *step,
                                    int64_t after) {
    if (step->op != MODEL_SET || step->data || step->push) return false;
    for (int64_t seq = model->state.seq; seq > after; seq--) {
        const struct model_event *event = &model->events[seq];
        if (event->channel != step->channel) continue;
        bool done = event->via && strcmp(event->via, "follow") == 0;
        if (done) model_count("a step that a follow-up did");
        return done;
    }
    return false;
}

const char *model_batch(struct model *model, const struct model_change *steps, int count, bool parallel,
                        bool skip_redundant, int *failed_at) {
    struct model before = *model;
    const char *refusal = count ? NULL : "empty_batch";
    bool force = false;
    *failed_at = NONE;
    for (int i = 0; i < count && !refusal; i++) {
        if (steps[i].force) force = true;
        refusal = parallel ? try_change(model, &steps[i]) : model_change(model, &steps[i]);
        if (refusal && strcmp(refusal, "redundant") == 0 &&
            (skip_redundant || was_done_by_a_follow_up(model, &steps[i], before.state.seq)))
            refusal = NULL;
        if (refusal) *failed_at = i;
    }
    if (!parallel) return refusal;
    refusal = end_move(model, &before, refusal, force);
    share_a_batch(model, before.state.seq);
    return refusal;
}

/* Where that makes two states one, the stack is as if the channel had gone through them in turn. */
static void redirect_channel(const struct model_channel_rules *rules, struct model_channel *channel) {
    int depth = channel->depth;
    channel->now.state = model_redirect(rules, channel->now.state);
    channel->previous.state = model_redirect(rules, channel->previous.state);
    channel->depth = 0;
    for (int i = 0; i < depth; i++) {
        struct model_stay stay = channel->stack[i];
        stay.state = model_redirect(rules, stay.state);
        if (stay.state != channel->stack[i].state) model_count("a redirected stack");
        if (level_of(channel, stay.state) != NONE) channel->depth = level_of(channel, stay.state);
        channel->stack[channel->depth++] = stay;
    }
    if (level_of(channel, channel->now.state) != NONE) channel->depth = level_of(channel, channel->now.state);
}

const char *model_restore(struct model *model, const struct model_state *save, unsigned channels,
                          bool force) {
    struct model before = *model;
    const char *refusal = NULL;
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        if (!(channels >> i & 1)) continue;
        const struct model_channel_rules *rules = rules_of(model, i);
        struct model_channel saved = save->channels[i];
        for (int level = 0; level < saved.depth; level++)
            if (is_undeclared(rules, model_redirect(rules, saved.stack[level].state))) refusal = "undeclared";
        redirect_channel(rules, &saved);
        if (is_undeclared(rules, saved.now.state)) refusal = "undeclared";
        enter(model, i, saved.now, (struct model_event){.kind = "force", .via = "restore"});
        model->state.channels[i] = saved;
    }
    update_holds(model);
    return end_move(model, &before, refusal, force);
}

static void start_channel(struct model *model, int number) {
    const struct model_channel_rules *rules = rules_of(model, number);
    enter(model, number, (struct model_stay){.state = descend(rules, rules->initial)},
          (struct model_event){.kind = "initial"});
    model->state.channels[number].previous = (struct model_stay){.state = NONE};
    model->state.channels[number].depth = 0;
}

void model_reset(struct model *model) {
    for (int i = 0; i < CHANNEL_COUNT; i++) start_channel(model, i);
    share_a_batch(model, model->state.seq - CHANNEL_COUNT);
}

void model_adopt_rules(struct model *model) {
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        struct model_channel carried = model->state.channels[i];
        redirect_channel(rules_of(model, i), &carried);
        if (carried.now.state != state_of(model, i)) {
            carried.now.elapsed_us = 0;
            enter(model, i, carried.now, (struct model_event){.kind = "rename"});
        }
        model->state.channels[i] = carried;
        if (carried.now.state == NONE && rules_of(model, i)->initial != NONE) start_channel(model, i);
    }
    update_holds(model);
}

static bool fire_timeout(struct model *model, int number) {
    const struct model_channel *channel = &model->state.channels[number];
    struct model_policy policy = model_policy_of(model, number, channel->now.state);
    if (policy.go == NONE || channel->now.elapsed_us < policy.after_us) return false;
    if (channel->held) return false;
    if (policy.go == channel->now.state) {
        model_count("a timeout to the current state");
        return false;
    }
    struct model before = *model;
    const char *refusal =
        go_by_rule(model, &(struct cause){.by_timeout = true}, number, policy.go, "timeout");
    if (!end_move(model, &before, refusal, false)) {
        if (before.noted[number]) model_count("a timeout that was refused at first");
        return true;
    }
    if (!model->noted[number]) model->refused_timeouts++;
    model->noted[number] = true;
    return false;
}

void model_fire_timeouts(struct model *model) {
    int channel = 0;
    while (channel < CHANNEL_COUNT) channel = fire_timeout(model, channel) ? 0 : channel + 1;
}
