/* Where a channel may go. */
#include "proto/wire/keys.h"
#include "server/flow/step.h"
#include "server/service/core/config_pack.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/travel.h"
#include "server/service/sessions/past_configs.h"

/* With these, a move that its own channel allows may yet be refused. */
#define FIELDS_THAT_REFUSE (FIELD_CONDITIONS | FIELD_SETS | FIELD_STACK)
#define STEP_COST 8
#define MOST_BLOCKED_BYTES (256 * KIB)

struct asking {
    const struct rules *rules;
    int channel;
    slice from;
    struct policy policy;
    const struct state *state; /* NULL unless `from` is the current state */
    struct step step;
    struct buffer message, reasons;
    struct items blocked; /* in `reasons` */
    bool failed;
};

static const struct verdict *try_change(struct asking *asking, enum operation op, slice tag) {
    struct change change = {.op = op, .channel = asking->channel, .tag = tag};
    struct flow_command command = {.changes = &change, .count = 1};
    if (flow_step(asking->rules, asking->state, &command, asking->state->time_us, &asking->step))
        asking->failed = true;
    return &asking->step.verdict;
}

/* Whether a condition, a follow-up or a full stack would refuse it now. */
static bool is_blocked(struct asking *asking, enum operation op, slice tag) {
    if (!asking->state || !(asking->rules->fields & FIELDS_THAT_REFUSE)) return false;
    const struct verdict *verdict = try_change(asking, op, tag);
    return verdict->follow_up || verdict->reason == REASON_CONDITION || verdict->reason == REASON_STACK_FULL;
}

/* Says why the change that was tried last is blocked. */
static void add_blocked(struct asking *asking, const struct known_tag *state) {
    if (asking->failed || asking->reasons.len >= MOST_BLOCKED_BYTES) return;
    struct explanation explanation;
    explain_refusal(asking->rules, &asking->step.verdict, &asking->message, &explanation);
    struct map map = map_open(items_next(&asking->blocked));
    map_slice(map, KEY_STATE, state->name);
    map_slice(map, KEY_MESSAGE, explanation.message);
    pack_array(map_key(map, KEY_RULE), explanation.origin_count);
    for (size_t i = 0; i < explanation.origin_count; i++)
        pack_text(map.out, explain_place(&explanation.origins[i]).text);
}

static bool lists_allow(const struct asking *asking, const struct known_tag *state) {
    const struct known_tag *landing = rules_landing(state);
    return !slice_equal_fold(landing->name, asking->from) && !policy_check(&asking->policy, landing);
}

static bool passes(struct asking *asking, const struct known_tag *state) {
    return lists_allow(asking, state) && !is_blocked(asking, OP_SET, state->name);
}

static bool any_passes_below(struct asking *asking, const struct known_tag *branch) {
    for (const struct known_tag *child = branch->child; child; child = child->sibling)
        if (child->declared && !child->redirect && (passes(asking, child) || any_passes_below(asking, child)))
            return true;
    return false;
}

static void add_entry(struct asking *asking, const struct known_tag *entry, struct items *items) {
    if (!is_blocked(asking, OP_SET, entry->name) || any_passes_below(asking, entry))
        pack_slice(items_next(items), entry->name);
    else if (!entry->declared) /* pack_states has the others */
        add_blocked(asking, entry);
}

/* Whether `allow`, or a nearer rule's `always_allow`, covers the tag. */
static bool is_listed_before(const struct policy *policy, size_t index, const struct known_tag *tag) {
    for (size_t i = 0; i < index; i++)
        if (tag_set_covers(&policy->rules[i]->always_allow, tag)) return true;
    return policy->allow && tag_set_covers(&policy->allow->allow, tag);
}

static void pack_entries(struct asking *asking, struct buffer *out) {
    const struct policy *policy = &asking->policy;
    struct items items = items_open(out);
    if (policy_is_terminal(policy) || !policy_is_closed(policy)) return;
    for (size_t i = 0; policy->allow && i < policy->allow->allow.tags.count; i++)
        add_entry(asking, policy->allow->allow.tags.items[i], &items);
    for (size_t i = 0; i < policy->count; i++) {
        const struct list *tags = &policy->rules[i]->always_allow.tags;
        for (size_t j = 0; j < tags->count; j++) {
            const struct known_tag *entry = tags->items[j];
            if (!is_listed_before(policy, i, entry) && !policy_vetoes(policy, entry))
                add_entry(asking, entry, &items);
        }
    }
}

static void pack_denied(struct buffer *out, const struct policy *policy) {
    struct items items = items_open(out);
    for (size_t i = 0; i < policy->count; i++) {
        const struct list *tags = &policy->rules[i]->deny.tags;
        for (size_t j = 0; j < tags->count; j++) {
            const struct known_tag *tag = tags->items[j];
            size_t nearer = 0;
            while (nearer < i && !tag_set_covers(&policy->rules[nearer]->deny, tag)) nearer++;
            if (nearer == i) pack_slice(items_next(&items), tag->name);
        }
    }
}

static void pack_states(struct asking *asking, struct map result) {
    struct items passing = items_open(map_key(result, KEY_STATES));
    const struct list *states = &asking->rules->channels[asking->channel].states;
    for (size_t i = 0; i < states->count; i++) {
        const struct known_tag *state = states->items[i];
        if (!lists_allow(asking, state)) continue;
        if (!is_blocked(asking, OP_SET, state->name))
            pack_slice(items_next(&passing), state->name);
        else
            add_blocked(asking, state);
    }
    if (asking->state) map_packed(result, KEY_BLOCKED, &asking->reasons);
}

static enum rpc_error pack_allowed(struct call *call, struct config_query *query) {
    struct asking asking = {.rules = &call->config->rules,
                            .channel = object_channel(call->arguments),
                            .from = name_slice(&query->subject)};
    const struct policy *policy = &asking.policy;
    policy_of(asking.rules, asking.from, &asking.policy);
    if (slice_equal_fold(query->state.channels[asking.channel].state, asking.from))
        asking.state = &query->state;
    asking.blocked = items_open(&asking.reasons);
    bool terminal = policy_is_terminal(policy);
    struct map result = map_open(call->out);
    map_optional(result, KEY_FROM, asking.from);
    map_bool(result, KEY_OPEN, !policy_is_closed(policy) && !terminal);
    map_bool(result, KEY_TERMINAL, terminal);
    pack_entries(&asking, map_key(result, KEY_ALLOW));
    pack_denied(map_key(result, KEY_DENY), policy);
    map_bool(result, KEY_REVERT, policy_may_revert(policy) && !is_blocked(&asking, OP_REVERT, NO_SLICE));
    pack_states(&asking, result);
    if (asking.state && asking.state->channels[asking.channel].stack.len)
        map_bool(result, KEY_BACK, try_change(&asking, OP_BACK, NO_SLICE)->code == CODE_SUCCESS);
    step_free(&asking.step);
    buffer_free(&asking.message);
    buffer_free(&asking.reasons);
    return asking.failed ? REFUSE_NO_MEMORY(call) : RPC_OK;
}

static enum rpc_error read_from(struct call *call, int channel, slice current, struct name *from) {
    const struct rules *rules = &call->config->rules;
    slice given = object_text(OPTION(call, from));
    if (!OPTION(call, from)) {
        name_set(from, rules_spell(rules, current));
    } else if (given.len) {
        const char *problem = judge_resolve(rules, channel, given, from);
        if (problem) return REFUSE(call, RPC_BAD_REQUEST, "'from' must be a tag, but it %s.", problem);
        if (!tag_is_below(name_slice(from), name_slice(&rules->roots[channel])))
            return REFUSE(call, RPC_BAD_REQUEST, "%s is not a state of %s.", from->text,
                          channel_words[channel]);
    }
    return RPC_OK;
}

enum rpc_error method_allowed(struct call *call) {
    struct destination then;
    enum rpc_error error = travel(call, &then);
    if (!error && !OPTION(call, revision)) error = past_config_use(call, then.revision);
    if (error || call->session->job) return error;
    const struct rules *rules = &call->config->rules;
    int channel = object_channel(call->arguments);
    struct config_query query = {.work = pack_allowed, .state = *then.view.state};
    error = read_from(call, channel, query.state.channels[channel].state, &query.subject);
    if (error) return error;
    struct policy policy;
    policy_of(rules, name_slice(&query.subject), &policy);
    size_t tags = rules->channels[channel].states.count + (policy.allow ? policy.allow->allow.tags.count : 0);
    for (size_t i = 0; i < policy.count; i++)
        tags += policy.rules[i]->deny.tags.count + policy.rules[i]->always_allow.tags.count;
    size_t cost = tags * (policy.count + 1);
    if (rules->fields & FIELDS_THAT_REFUSE) cost *= STEP_COST;
    if (config_query_would_wait(call, cost) &&
        !state_texts_assign(&query.texts, &query.state, &query.state)) {
        state_texts_free(&query.texts);
        return REFUSE_NO_MEMORY(call);
    }
    return config_query_run(call, &query, cost);
}
