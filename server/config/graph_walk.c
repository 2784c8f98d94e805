#include "server/config/graph_walk.h"

#include "server/config/graph_notes.h"
#include "server/config/moves.h"
#include <stdlib.h>

/* A move that is drawn takes a few steps and a dozen bytes, so only rules that veto nearly all come near. */
#define STEPS_FOR_A_BYTE 32

struct labelling {
    struct graph_walk *walk;
    struct buffer label;
    unsigned char *setters; /* by the tag's index, a bit for each channel whose `sets` lead there */
};

/* Where arrows start: a state, or a branch's key, whose arrows stand for those of all its states. */
struct tail {
    struct graph_walk *walk;
    const struct known_tag *tag;
    bool branch;
    struct policy policy;
};

static bool is_drawn(const struct known_tag *tag, int channel) {
    return tag->channel == channel && (!tag->redirect || tag->child);
}

/* The tag itself or the next of its siblings that is drawn, or NULL. */
static const struct known_tag *first_drawn(const struct graph_walk *walk, const struct known_tag *tag) {
    while (tag && !is_drawn(tag, walk->channel)) tag = tag->sibling;
    return tag;
}

bool graph_has_node(const struct known_tag *tag, int channel) {
    return is_drawn(tag, channel) && (tag->listed || !tag->child) && rules_landing(tag) == tag;
}

static enum shape shape_of(const struct known_tag *tag) {
    struct policy policy;
    policy_of_tag(tag, &policy);
    if (policy_is_terminal(&policy)) return SHAPE_TERMINAL;
    return policy_is_closed(&policy) ? SHAPE_RULED : SHAPE_OPEN;
}

static void visit_node(struct labelling *labelling, const struct known_tag *tag, enum shape shape) {
    if (labelling->label.failed) return;
    labelling->walk->node(labelling->walk, tag, shape, buffer_slice(&labelling->label));
}

static void add_node(struct labelling *labelling, const struct known_tag *tag) {
    const struct graph_walk *walk = labelling->walk;
    if (!graph_has_node(tag, walk->channel)) return;
    labelling->label.len = 0;
    buffer_add_slice(&labelling->label, rules_short(walk->rules, walk->channel, tag->name));
    graph_notes_of_state(walk->rules, tag, labelling->setters[tag->index], &labelling->label);
    visit_node(labelling, tag, shape_of(tag));
}

static bool has_shared_arrows(const struct rule *rule) {
    return rule && (rule->always_allow.tags.count || rule->timeout);
}

/* Only if it has arrows or notes. */
static void add_branch_key(struct labelling *labelling, const struct known_tag *tag) {
    const struct graph_walk *walk = labelling->walk;
    struct buffer *label = &labelling->label;
    label->len = 0;
    if (tag->channel < 0)
        buffer_add_text(label, "any state");
    else
        buffer_printf(label, "any in %s", rules_short(walk->rules, walk->channel, tag->name).ptr);
    size_t title = label->len;
    graph_notes_of_branch(walk->rules, walk->channel, tag, label);
    if (label->len == title && !has_shared_arrows(tag->branch_rule)) return;
    visit_node(labelling, tag, SHAPE_BRANCH_KEY);
}

static void add_branch(struct labelling *labelling, const struct known_tag *branch) {
    struct graph_walk *walk = labelling->walk;
    for (const struct known_tag *tag = first_drawn(walk, branch->child); tag && walk->out->len < walk->limit;
         tag = first_drawn(walk, tag->sibling)) {
        bool is_branch = first_drawn(walk, tag->child) != NULL;
        if (is_branch && walk->open_branch) walk->open_branch(walk, tag);
        add_node(labelling, tag);
        add_branch(labelling, tag);
        add_branch_key(labelling, tag);
        if (is_branch && walk->close_branch) walk->close_branch(walk);
    }
}

static void find_setters(struct labelling *labelling, int channel) {
    const struct list *rules = &labelling->walk->rules->channels[channel].rules;
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = rules->items[i];
        for (size_t j = 0; j < rule->sets.count && !rule->default_state; j++) {
            const struct follow_up *follow_up = rule->sets.items[j];
            labelling->setters[rules_landing(follow_up->to)->index] |= (unsigned char)(1U << channel);
        }
    }
}

void graph_walk_nodes(struct graph_walk *walk) {
    const struct known_tag *root = walk->rules->channels[walk->channel].root;
    if (!root) return;
    struct labelling labelling = {.walk = walk, .setters = calloc(walk->rules->tags.count + 1, 1)};
    if (labelling.setters) {
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) find_setters(&labelling, channel);
        add_branch(&labelling, root);
        add_branch_key(&labelling, root);
    }
    if (!labelling.setters || labelling.label.failed) walk->out->failed = true;
    free(labelling.setters);
    buffer_free(&labelling.label);
}

static bool is_target(const struct known_tag *tag, void *context) {
    const struct graph_walk *walk = context;
    bool passes = tag->declared || !walk->rules->channels[walk->channel].strict;
    return passes && graph_has_node(tag, walk->channel);
}

static void add_edge(const struct tail *tail, enum arrow arrow, const struct known_tag *to,
                     int64_t after_us) {
    struct graph_edge edge = {tail->tag, to, tail->branch, arrow, after_us};
    tail->walk->edge(tail->walk, &edge);
}

/* Whether the nearest key with a `stack` that the move comes under says `push`. */
static bool pushes(const struct tail *tail, const struct known_tag *to) {
    if (!(tail->walk->rules->channels[to->channel].fields & FIELD_STACK)) return false;
    struct policy policy;
    policy_of_tag(to, &policy);
    for (size_t i = 0; i < policy.count; i++) {
        const struct rule *rule = policy.rules[i];
        if (!rule->stack) continue;
        bool is_within =
            rule_serves(rule, tail->tag->name) || (tail->branch && rule == tail->tag->branch_rule);
        return rule->stack == STACK_PUSH && !(rule->branch && is_within);
    }
    return false;
}

static void add_set(const struct known_tag *to, void *context) {
    const struct tail *tail = context;
    if (to == tail->tag && !tail->branch) return;
    add_edge(tail, pushes(tail, to) ? ARROW_PUSH : ARROW_SET, to, 0);
}

static void add_set_unless_drawn(const struct known_tag *to, void *context) {
    const struct tail *tail = context;
    const struct rule *allow = tail->policy.allow;
    if (tail->branch || !allow || !tag_set_covers(&allow->allow, to)) add_set(to, context);
}

static void add_timeout(const struct tail *tail, const struct timeout *timeout) {
    const struct known_tag *to = rules_landing(timeout->go);
    if ((to == tail->tag && !tail->branch) || policy_check_unlisted(&tail->policy, to)) return;
    add_edge(tail, ARROW_TIMEOUT, to, timeout->after_us);
}

/* Those of its own rule alone. False if memory ran out. */
static bool add_own_edges(struct moves *moves, struct tail *tail, const struct rule *rule) {
    if (!rule) return true;
    if (rule->timeout) add_timeout(tail, rule->timeout);
    return moves_each_always(moves, &tail->policy, add_set_unless_drawn, tail);
}

static bool add_edges_of_tag(struct graph_walk *walk, struct moves *moves, const struct known_tag *tag) {
    struct tail tail; /* not cleared, as a policy is large */
    tail.walk = walk;
    tail.tag = tag;
    if (graph_has_node(tag, walk->channel)) {
        tail.branch = false;
        policy_of_tag(tag, &tail.policy);
        if (!moves_each(moves, &tail.policy, add_set, &tail) || !add_own_edges(moves, &tail, tag->rule))
            return false;
    }
    bool is_root = tag == walk->rules->channels[walk->channel].root;
    if (!has_shared_arrows(tag->branch_rule) || !(is_root || is_drawn(tag, walk->channel))) return true;
    char key[RULE_KEY_SIZE];
    tail.branch = true;
    policy_of(walk->rules, rule_key(tag->branch_rule, key), &tail.policy);
    return add_own_edges(moves, &tail, tag->branch_rule);
}

void graph_walk_edges(struct graph_walk *walk) {
    const struct list *tags = &walk->rules->tags;
    struct moves moves;
    bool fits = moves_init(&moves, walk->rules, is_target, walk);
    for (size_t i = 0; i < tags->count && fits; i++)
        fits = add_edges_of_tag(walk, &moves, tags->items[i]) && walk->out->len < walk->limit &&
               moves.steps / STEPS_FOR_A_BYTE < walk->limit;
    moves_free(&moves);
    if (!fits || walk->out->len >= walk->limit) walk->out->failed = true;
}
