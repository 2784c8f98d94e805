#include "server/config/proof/attempts.h"

static void mark_target(struct attempts *attempts, int channel, const struct known_tag *tag) {
    if (tag->redirect) tag = tag->redirect;
    if (tag->channel != channel) return;
    struct known_tag *landing = rules_landing(tag);
    if (attempts->is_target[landing->index]) return;
    attempts->is_target[landing->index] = true;
    list_add(&attempts->targets[channel], &attempts->arena, landing);
}

static void mark_each(struct attempts *attempts, int channel, const struct list *tags) {
    for (size_t i = 0; i < tags->count; i++) mark_target(attempts, channel, tags->items[i]);
}

static void mark_targets(struct attempts *attempts, int channel) {
    const struct channel_rules *own = &attempts->rules->channels[channel];
    mark_each(attempts, channel, &own->states);
    for (size_t i = 0; i < own->rules.count && !own->strict; i++) {
        const struct rule *rule = own->rules.items[i];
        mark_each(attempts, channel, &rule->allow.tags);
        mark_each(attempts, channel, &rule->always_allow.tags);
    }
}

static bool is_target(const struct known_tag *tag, void *context) {
    const struct attempts *attempts = context;
    return attempts->is_target[tag->index];
}

bool attempts_init(struct attempts *attempts, struct positions *positions) {
    const struct rules *rules = positions->links->rules;
    *attempts = (struct attempts){.positions = positions, .rules = rules};
    attempts->is_target = arena_alloc(&attempts->arena, rules->tags.count + 1);
    attempts->last_listed = arena_alloc(&attempts->arena, (rules->tags.count + 1) * sizeof(size_t));
    if (attempts->arena.failed) return false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) mark_targets(attempts, channel);
    return moves_init(&attempts->moves, rules, is_target, attempts) && !attempts->arena.failed;
}

void attempts_free(struct attempts *attempts) {
    step_free(&attempts->step);
    spelled_free(&attempts->spelled);
    buffer_free(&attempts->list);
    moves_free(&attempts->moves);
    arena_free(&attempts->arena);
}

struct listing {
    struct attempts *attempts;
    const struct stop *from;
    struct policy policy;
    bool is_listed;
};

static void add_attempt(struct attempts *attempts, struct attempt attempt) {
    buffer_add(&attempts->list, &attempt, sizeof attempt);
    if (attempts->list.failed) attempts->failed = true;
}

static void bring_last_to_front(struct attempts *attempts) {
    struct attempt *all = BUFFER_ITEMS(&attempts->list, struct attempt);
    size_t others = BUFFER_COUNT(&attempts->list, struct attempt) - 1;
    struct attempt last = all[others];
    memmove(all + 1, all, others * sizeof *all);
    all[0] = last;
}

static void add_set(const struct known_tag *target, void *context) {
    struct listing *listing = context;
    struct attempts *attempts = listing->attempts;
    if (attempts->last_listed[target->index] == attempts->listings) return;
    attempts->last_listed[target->index] = attempts->listings;
    if (target->channel != listing->from->channel || slice_equal(target->name, listing->from->name)) return;
    if (policy_vetoes(&listing->policy, target)) return;
    add_attempt(attempts,
                (struct attempt){.kind = WAY_SET, .target = target, .is_listed = listing->is_listed});
    if (target == attempts->preferred[target->channel] && !attempts->failed) bring_last_to_front(attempts);
}

static void add_always_allowed(struct listing *listing) {
    const struct policy *policy = &listing->policy;
    for (size_t i = 0; i < policy->count; i++) {
        if (!policy->rules[i]->always_allow.tags.count) continue;
        struct policy alone = {.count = 1, .rules = {policy->rules[i]}};
        if (!moves_each_always(&listing->attempts->moves, &alone, add_set, listing))
            listing->attempts->failed = true;
    }
}

static void list_sets(struct attempts *attempts, const struct stop *from) {
    buffer_clear(&attempts->list);
    attempts->listings++;
    if (from->is_terminal) return;
    struct listing listing = {.attempts = attempts, .from = from, .is_listed = true};
    policy_of(attempts->rules, from->name, &listing.policy);
    if (!moves_each(&attempts->moves, &listing.policy, add_set, &listing)) attempts->failed = true;
    add_always_allowed(&listing);
    if (policy_is_closed(&listing.policy)) return;
    listing.is_listed = false;
    const struct list *targets = &attempts->targets[from->channel];
    for (size_t i = 0; i < targets->count; i++) add_set(targets->items[i], &listing);
}

struct attempt *attempts_list(struct attempts *attempts, const struct tuple *combination, int channel,
                              size_t *count) {
    positions_spell(attempts->positions, combination, &attempts->spelled);
    const struct state *state = &attempts->spelled.state;
    list_sets(attempts, positions_stop(attempts->positions, combination->of[channel]));
    if (state->channels[channel].stack.len) add_attempt(attempts, (struct attempt){.kind = WAY_BACK});
    if (timeout_deadline(attempts->rules, state, channel) != NO_DEADLINE)
        add_attempt(attempts, (struct attempt){.kind = WAY_TIMEOUT});
    *count = BUFFER_COUNT(&attempts->list, struct attempt);
    return BUFFER_ITEMS(&attempts->list, struct attempt);
}

bool attempts_make(struct attempts *attempts, int channel, struct attempt *attempt) {
    struct step *step = &attempts->step;
    struct change change = {.op = OP_BACK, .channel = channel};
    struct flow_command command = {
        .kind = COMMAND_CHANGE, .changes = &change, .count = 1, .channel = channel};
    if (attempt->kind == WAY_TIMEOUT) command.kind = COMMAND_TIMEOUT;
    if (attempt->kind == WAY_SET) {
        change.op = OP_SET;
        change.tag = rules_typed(attempts->rules, channel, attempt->target->name);
    }
    /* One move without data is never too large. */
    if (flow_step(attempts->rules, &attempts->spelled.state, &command, 0, step)) attempts->failed = true;
    attempt->verdict = &step->verdict;
    attempt->has_passed = step->verdict.code == CODE_SUCCESS;
    if (!attempt->has_passed) return false;
    unsigned moved = 0;
    for (size_t i = 0; i < step_event_count(step); i++) moved |= 1U << step_events(step)[i].channel;
    attempt->after = positions_read_after(attempts->positions, &attempts->spelled, &step->after, moved);
    return true;
}

static unsigned followers_of(const struct attempts *attempts, const struct known_tag *target) {
    struct policy policy;
    policy_of_tag(target, &policy);
    return links_followers(attempts->positions->links, &policy);
}

unsigned attempts_may_move(struct attempts *attempts, const struct stop *from) {
    unsigned moved = 1U << from->channel;
    list_sets(attempts, from);
    for (size_t i = 0; i < BUFFER_COUNT(&attempts->list, struct attempt); i++)
        moved |= followers_of(attempts, BUFFER_ITEMS(&attempts->list, struct attempt)[i].target);
    struct policy policy;
    policy_of(attempts->rules, from->name, &policy);
    if (policy.timeout) moved |= followers_of(attempts, rules_landing(policy.timeout->timeout->go));
    return moved;
}
