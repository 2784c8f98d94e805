#include "server/config/audit.h"

struct pair {
    const struct rule *rule;
    const struct known_tag *entry;
};

static slice key_of(const struct pair *pair) {
    return (slice){(const char *)pair, sizeof *pair};
}

static void note_exercised(struct audit *audit, slice from, slice to) {
    struct policy policy;
    policy_of(audit->rules, from, &policy);
    struct pair pair = {policy.allow, rules_find_nearest(audit->rules, to)};
    for (; pair.rule && pair.entry; pair.entry = pair.entry->parent) {
        if (table_find(&audit->exercised, key_of(&pair))) return; /* and so are its parents */
        slice key = arena_copy(&audit->arena, key_of(&pair));
        if (!table_put(&audit->exercised, key, audit)) audit->arena.failed = true;
    }
}

bool audit_event(struct audit *audit, const struct event *event) {
    struct change change = {
        .channel = event->channel, .tag = event->to, .op = event->kind == KIND_REVERT ? OP_REVERT : OP_SET};
    struct state state = {0};
    slice from = rules_redirect(audit->rules, event->from);
    state.channels[event->channel] = (struct channel_state){.state = from, .previous = event->to};
    const struct verdict *verdict = &audit->step.verdict;
    if (flow_step(audit->rules, &state, &(struct flow_command){.changes = &change, .count = 1},
                  event->time_us, &audit->step))
        audit->arena.failed = true;
    if (verdict->code)
        explain_refusal(audit->rules, verdict, &audit->scratch, &audit->explanation);
    else if (change.op == OP_SET)
        note_exercised(audit, from, name_slice(&verdict->to));
    return !verdict->code;
}

static void visit_rule(const struct audit *audit, int channel, const struct rule *rule,
                       void (*visit)(const struct audit_entry *, void *), void *context) {
    char key[RULE_KEY_SIZE];
    struct policy policy;
    policy_of(audit->rules, rule_key(rule, key), &policy);
    for (size_t i = 0; i < rule->allow.tags.count; i++) {
        struct pair pair = {rule, rule->allow.tags.items[i]};
        if (policy_check(&policy, pair.entry)) continue;
        struct audit_entry entry = {channel, rules_short(audit->rules, channel, slice_of(key)).ptr,
                                    rules_short(audit->rules, channel, pair.entry->name).ptr,
                                    rule_origin_of_entry(rule, pair.entry),
                                    table_find(&audit->exercised, key_of(&pair)) != NULL};
        visit(&entry, context);
    }
}

void audit_each_entry(const struct audit *audit, void (*visit)(const struct audit_entry *, void *),
                      void *context) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct list *rules = &audit->rules->channels[channel].rules;
        for (size_t i = 0; i < rules->count; i++) visit_rule(audit, channel, rules->items[i], visit, context);
    }
}

void audit_free(struct audit *audit) {
    table_free(&audit->exercised);
    arena_free(&audit->arena);
    buffer_free(&audit->scratch);
    step_free(&audit->step);
}
