#include "server/flow/changes.h"
#include <assert.h>

/* One change and its follow-ups. */
struct chain_of_changes {
    struct stepping *stepping;
    bool force;
    size_t follow_ups;
    unsigned moved;    /* a bit for each channel that it has given an event */
    unsigned followed; /* and for each whose latest event, in this whole command, is a follow-up */
};

/* A channel on its way into a state that it may enter. */
struct arrival {
    int channel;
    enum kind kind;
    enum via via;
    slice to, data; /* these outlast the state */
    bool push;
};

static enum kind kind_of_set(bool force) {
    return force ? KIND_FORCE : KIND_SET;
}

/* The keys that the channel comes under, nearest first. None if no key of the channel would care. */
static void find_new_keys(const struct rules *rules, const struct arrival *arrival, slice from,
                          struct policy *keys) {
    keys->count = 0;
    if (!(rules->channels[arrival->channel].fields & (FIELD_SETS | FIELD_STACK))) return;
    policy_of_entered(rules, from, arrival->to, arrival->via == VIA_REENTER, keys);
}

static enum stack_rule nearest_stack_rule(const struct policy *keys) {
    for (size_t i = 0; i < keys->count; i++)
        if (keys->rules[i]->stack) return keys->rules[i]->stack;
    return STACK_UNSET;
}

/* False if the stack is full. */
static bool push(struct stepping *stepping, struct event *event) {
    struct step *step = stepping->step;
    const struct channel_state *channel = &step->after.channels[event->channel];
    if (stack_depth(channel->stack) >= LIMIT_STACK) return false;
    struct stack_entry left = {.state = rules_spell(stepping->rules, channel->state), .data = channel->data};
    if (event->via != VIA_TIMEOUT)
        left.elapsed_us = state_elapsed(&step->after, event->channel, stepping_now(stepping));
    buffer_add_slice(&step->blobs.stack, channel->stack);
    stack_add(&step->blobs.stack, &left);
    event->details.has_stack = true;
    event->details.stack = blobs_take(&step->blobs, &step->blobs.stack);
    return true;
}

static bool change_stack(struct stepping *stepping, struct event *event, enum stack_rule rule,
                         bool asks_to_push) {
    slice stack = stepping->step->after.channels[event->channel].stack, below;
    struct stack_entry entry;
    if (rule == STACK_CLEAR)
        stepping_give_stack(stepping, event, NO_SLICE);
    else if (stack.len && stack_find(stack, event->to, &entry, &below))
        stepping_give_stack(stepping, event, below);
    else if (rule == STACK_PUSH || asks_to_push)
        return push(stepping, event);
    return true;
}

/* False if the stack is full. */
static bool fill_details(struct stepping *stepping, const struct arrival *arrival, const struct policy *keys,
                         struct event *event) {
    struct step *step = stepping->step;
    const struct channel_state *channel = &step->after.channels[event->channel];
    event->via = arrival->via;
    event->details.data = arrival->data;
    if (arrival->via == VIA_REENTER) {
        event->details.has_previous = true;
        event->details.previous = stepping_keep_tag(stepping, channel->previous);
        event->details.previous_data = blobs_copy(&step->blobs, channel->previous_data);
        return true;
    }
    if (arrival->via == VIA_BACK) {
        event->details.elapsed_us = step->verdict.entry.elapsed_us;
        stepping_give_stack(stepping, event, step->verdict.below);
        return true;
    }
    event->details.asked_to_push = arrival->push;
    return change_stack(stepping, event, nearest_stack_rule(keys), arrival->push);
}

static bool arrive(struct chain_of_changes *chain, const struct arrival *arrival);

static bool follow(struct chain_of_changes *chain, const struct follow_up *follow_up) {
    struct stepping *stepping = chain->stepping;
    struct verdict *verdict = &stepping->step->verdict;
    const struct known_tag *to = rules_landing(follow_up->to);
    slice from = stepping->step->after.channels[follow_up->channel].state;
    if (slice_equal_fold(from, to->name)) return true;
    enum reason reason = REASON_NONE;
    if (++chain->follow_ups > LIMIT_FOLLOW_UPS) {
        reason = REASON_ENDLESS;
    } else if (!chain->force) {
        struct policy policy;
        policy_of(stepping->rules, from, &policy);
        reason = policy_check_unlisted(&policy, to);
    }
    struct arrival arrival = {
        .channel = follow_up->channel, .kind = kind_of_set(chain->force), .via = VIA_FOLLOW, .to = to->name};
    if (reason)
        verdict_refuse(verdict, CODE_VALIDATION_ERROR, reason);
    else if (arrive(chain, &arrival))
        return true;
    /* The innermost is the one at fault. */
    if (!verdict->follow_up) {
        verdict->follow_up = follow_up;
        verdict->follow_up_from = stepping_keep_tag(stepping, from);
    }
    return false;
}

/* False if it is refused, or there is no room for its events. */
static bool arrive(struct chain_of_changes *chain, const struct arrival *arrival) {
    struct stepping *stepping = chain->stepping;
    struct event *event = stepping_add(stepping, arrival->channel, arrival->kind, arrival->to);
    if (!event) return false;
    struct policy keys;
    find_new_keys(stepping->rules, arrival, event->from, &keys);
    if (!fill_details(stepping, arrival, &keys, event))
        return verdict_refuse(&stepping->step->verdict, CODE_VALIDATION_ERROR, REASON_STACK_FULL);
    stepping_apply(stepping, event);
    unsigned bit = 1U << arrival->channel;
    chain->moved |= bit;
    chain->followed &= ~bit;
    if (arrival->via == VIA_FOLLOW) chain->followed |= bit;
    for (size_t i = keys.count; i-- > 0;) {
        const struct list *sets = &keys.rules[i]->sets;
        for (size_t j = 0; j < sets->count; j++)
            if (!follow(chain, sets->items[j])) return false;
    }
    return true;
}

static struct arrival arrival_of(struct step *step, const struct change *change) {
    const struct verdict *verdict = &step->verdict;
    struct arrival arrival = {.channel = change->channel, .kind = KIND_REVERT};
    arrival.to = verdict->known ? verdict->known->name : blobs_copy(&step->blobs, name_slice(&verdict->to));
    if (change->op == OP_BACK) {
        arrival.via = VIA_BACK;
        arrival.data = blobs_copy(&step->blobs, verdict->entry.data);
    } else if (change->op == OP_REVERT) {
        arrival.data = blobs_copy(&step->blobs, step->after.channels[change->channel].previous_data);
    } else {
        arrival.kind = kind_of_set(change->force);
        arrival.via = verdict->reenters ? VIA_REENTER : VIA_NONE;
        arrival.data = change->data;
        arrival.push = change->push;
    }
    return arrival;
}

static bool is_passed_over(const struct chain_of_changes *chain, const struct change *change) {
    if (chain->stepping->step->verdict.code != CODE_REDUNDANT_STATE) return false;
    if (chain->stepping->command->skip_redundant) return true;
    bool is_bare_set = change->op == OP_SET && !change->data.len && !change->push;
    return is_bare_set && chain->followed >> change->channel & 1;
}

/* False if it is refused. */
static bool make_change(struct chain_of_changes *chain, const struct change *change) {
    struct step *step = chain->stepping->step;
    struct verdict *verdict = &step->verdict;
    judge_change(chain->stepping->rules, &step->after, change, verdict);
    step->failed_at = step->judged++;
    chain->force = change->force;
    chain->follow_ups = 0;
    chain->moved = 0;
    if (change->op == OP_SET && !(verdict->known && verdict->known->declared)) step->has_undeclared = true;
    if (is_passed_over(chain, change)) {
        verdict_begin(verdict, change->channel, NO_SLICE);
        return true;
    }
    if (verdict->code != CODE_SUCCESS) return false;
    struct arrival arrival = arrival_of(step, change);
    return arrive(chain, &arrival);
}

static bool make_each_a_move(struct chain_of_changes *chain) {
    struct stepping *stepping = chain->stepping;
    for (size_t i = 0; i < stepping->command->count; i++) {
        const struct change *change = &stepping->command->changes[i];
        stepping_begin_move(stepping);
        if (!make_change(chain, change)) return false;
        if (!change->force && !stepping_check_conditions(stepping)) return false;
        stepping_end_move(stepping, false);
    }
    return true;
}

/* The latest change of a batch that moved a channel, itself or by a follow-up. */
struct mover {
    size_t change, event; /* counted from 1; 0 for none */
};

/* Makes the verdict that of the last change to move either of the broken condition's channels. */
static void blame(struct stepping *stepping, const struct mover movers[CHANNEL_COUNT]) {
    struct step *step = stepping->step;
    struct verdict *verdict = &step->verdict;
    struct mover last = movers[verdict->holder], other = movers[verdict->condition->channel];
    if (other.change > last.change) last = other;
    assert(last.change);
    const struct event *event = &step_events(step)[last.event - 1];
    step->failed_at = last.change - 1;
    verdict->op = stepping->command->changes[step->failed_at].op;
    verdict->channel = event->channel;
    verdict->from = event->from;
    verdict->reenters = event->via == VIA_REENTER;
    verdict->known = rules_find(stepping->rules, event->to);
    name_set(&verdict->to, event->to);
}

static bool make_one_move(struct chain_of_changes *chain) {
    struct stepping *stepping = chain->stepping;
    struct mover movers[CHANNEL_COUNT] = {{0}};
    bool is_forced = false;
    stepping_begin_move(stepping);
    for (size_t i = 0; i < stepping->command->count; i++) {
        struct mover mover = {i + 1, step_event_count(stepping->step) + 1};
        if (!make_change(chain, &stepping->command->changes[i])) return false;
        if (chain->force) is_forced = true;
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            if (chain->moved >> channel & 1) movers[channel] = mover;
    }
    if (!is_forced && !stepping_check_conditions(stepping)) {
        blame(stepping, movers);
        return false;
    }
    stepping_end_move(stepping, true);
    return true;
}

static void give_up(struct stepping *stepping) {
    struct verdict *verdict = &stepping->step->verdict;
    verdict->from = blobs_copy(&stepping->step->blobs, verdict->from);
    stepping_drop_move(stepping);
}

void changes_make(struct stepping *stepping) {
    const struct flow_command *command = stepping->command;
    struct chain_of_changes chain = {.stepping = stepping};
    assert(command->count <= LIMIT_BATCH);
    if (!command->count) verdict_refuse(&stepping->step->verdict, CODE_INVALID_CONTEXT, REASON_EMPTY_BATCH);
    bool is_done = command->parallel ? make_one_move(&chain) : make_each_a_move(&chain);
    if (!is_done) give_up(stepping);
}

void changes_fire_timeout(struct stepping *stepping) {
    struct step *step = stepping->step;
    struct verdict *verdict = &step->verdict;
    int channel = stepping->command->channel;
    const struct timeout *timeout = timeout_of(stepping->rules, &step->after, channel);
    if (!timeout) return;
    verdict_begin(verdict, channel, step->after.channels[channel].state);
    verdict->timeout = timeout;
    verdict->known = rules_landing(timeout->go);
    name_set(&verdict->to, verdict->known->name);
    struct policy policy;
    policy_of(stepping->rules, verdict->from, &policy);
    enum reason reason = policy_check_unlisted(&policy, verdict->known);
    struct chain_of_changes chain = {.stepping = stepping};
    struct arrival arrival = {
        .channel = channel, .kind = KIND_SET, .via = VIA_TIMEOUT, .to = verdict->known->name};
    stepping_begin_move(stepping);
    if (reason) verdict_refuse(verdict, CODE_VALIDATION_ERROR, reason);
    if (!reason && arrive(&chain, &arrival) && stepping_check_conditions(stepping))
        stepping_end_move(stepping, false);
    else
        give_up(stepping);
}
