#include "server/config/graph.h"

#include "server/config/graph_notes.h"
#include "server/config/moves.h"
#include "server/config/text/duration.h"
#include <assert.h>
#include <stdlib.h>

/* A move that is drawn takes a few steps and a dozen bytes, so only rules that veto nearly all come near. */
#define STEPS_FOR_A_BYTE 32

const char *const graph_format_words[] = {"dot", "mermaid", NULL};

struct drawing {
    const struct rules *rules;
    int channel;
    enum graph_format format;
    size_t limit;
    struct buffer *out;
    struct buffer label;    /* scratch */
    unsigned char *setters; /* by the tag's index, a bit for each channel whose `sets` lead there */
};

/* Where arrows start: a state, or a branch's key, whose arrows stand for those of all its states. */
struct tail {
    struct drawing *drawing;
    const struct known_tag *tag;
    bool branch;
    struct policy policy;
};

static bool is_drawn(const struct known_tag *tag, int channel) {
    return tag->channel == channel && (!tag->redirect || tag->child);
}

/* The tag itself or the next of its siblings that is drawn, or NULL. */
static const struct known_tag *first_drawn(const struct drawing *drawing, const struct known_tag *tag) {
    while (tag && !is_drawn(tag, drawing->channel)) tag = tag->sibling;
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

/* Ends the line. */
static void add_label(const struct drawing *drawing, struct brackets brackets, slice text) {
    if (drawing->label.failed) return;
    graph_add_label(drawing->format, brackets, text, drawing->out);
    buffer_add_char(drawing->out, '\n');
}

static void add_node(struct drawing *drawing, const struct known_tag *tag, int indent) {
    if (!graph_has_node(tag, drawing->channel)) return;
    drawing->label.len = 0;
    buffer_add_slice(&drawing->label, rules_short(drawing->rules, drawing->channel, tag->name));
    graph_notes_of_state(drawing->rules, tag, drawing->setters[tag->index], &drawing->label);
    buffer_printf(drawing->out, "%*ss%u", indent, "", (unsigned)tag->index);
    add_label(drawing, graph_syntaxes[drawing->format].nodes[shape_of(tag)], buffer_slice(&drawing->label));
}

static bool has_shared_arrows(const struct rule *rule) {
    return rule && (rule->always_allow.tags.count || rule->timeout);
}

/* Only if it has arrows or notes. */
static void add_branch_key(struct drawing *drawing, const struct known_tag *tag, int indent) {
    struct buffer *label = &drawing->label;
    label->len = 0;
    if (tag->channel < 0)
        buffer_add_text(label, "any state");
    else
        buffer_printf(label, "any in %s", rules_short(drawing->rules, drawing->channel, tag->name).ptr);
    size_t title = label->len;
    graph_notes_of_branch(drawing->rules, drawing->channel, tag, label);
    if (label->len == title && !has_shared_arrows(tag->branch_rule)) return;
    buffer_printf(drawing->out, "%*sany%u", indent, "", (unsigned)tag->index);
    add_label(drawing, graph_syntaxes[drawing->format].nodes[SHAPE_BRANCH_KEY], buffer_slice(label));
}

static void add_branch(struct drawing *drawing, const struct known_tag *branch, int indent) {
    for (const struct known_tag *tag = first_drawn(drawing, branch->child);
         tag && drawing->out->len < drawing->limit; tag = first_drawn(drawing, tag->sibling)) {
        if (!first_drawn(drawing, tag->child)) {
            add_node(drawing, tag, indent);
            add_branch_key(drawing, tag, indent);
            continue;
        }
        const struct syntax *syntax = &graph_syntaxes[drawing->format];
        buffer_printf(drawing->out, "%*ssubgraph cluster_%u ", indent, "", (unsigned)tag->index);
        add_label(drawing, syntax->cluster, tag_leaf(tag->name));
        add_node(drawing, tag, indent + 2);
        add_branch(drawing, tag, indent + 2);
        add_branch_key(drawing, tag, indent + 2);
        buffer_printf(drawing->out, "%*s%s\n", indent, "", syntax->cluster_end);
    }
}

static bool is_target(const struct known_tag *tag, void *context) {
    const struct drawing *drawing = context;
    bool passes = tag->declared || !drawing->rules->channels[drawing->channel].strict;
    return passes && graph_has_node(tag, drawing->channel);
}

/* From the arrow on, to the end of the line. */
static void add_arrow(const struct drawing *drawing, enum arrow arrow, slice label,
                      const struct known_tag *to) {
    const struct syntax *syntax = &graph_syntaxes[drawing->format];
    struct buffer *out = drawing->out;
    buffer_printf(out, " %s", syntax->arrows[arrow].before);
    if (label.len && syntax->has_label_first)
        graph_add_label(drawing->format, syntax->arrow_label, label, out);
    buffer_printf(out, " s%u%s", (unsigned)to->index, syntax->arrows[arrow].after);
    if (label.len && !syntax->has_label_first)
        graph_add_label(drawing->format, syntax->arrow_label, label, out);
    buffer_printf(out, "%s\n", syntax->arrow_end);
}

static void add_tail(const struct tail *tail) {
    buffer_printf(tail->drawing->out, "  %s%u", tail->branch ? "any" : "s", (unsigned)tail->tag->index);
}

/* Whether the nearest key with a `stack` that the move comes under says `push`. */
static bool pushes(const struct tail *tail, const struct known_tag *to) {
    if (!(tail->drawing->rules->channels[to->channel].fields & FIELD_STACK)) return false;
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
    add_tail(tail);
    add_arrow(tail->drawing, pushes(tail, to) ? ARROW_PUSH : ARROW_SET, NO_SLICE, to);
}

static void add_set_unless_drawn(const struct known_tag *to, void *context) {
    const struct tail *tail = context;
    const struct rule *allow = tail->policy.allow;
    if (tail->branch || !allow || !tag_set_covers(&allow->allow, to)) add_set(to, context);
}

static void add_timeout(const struct tail *tail, const struct timeout *timeout) {
    struct drawing *drawing = tail->drawing;
    const struct known_tag *to = rules_landing(timeout->go);
    if ((to == tail->tag && !tail->branch) || policy_check_unlisted(&tail->policy, to)) return;
    drawing->label.len = 0;
    buffer_add_text(&drawing->label, "after ");
    duration_format(timeout->after_us, &drawing->label);
    add_tail(tail);
    add_arrow(drawing, ARROW_TIMEOUT, buffer_slice(&drawing->label), to);
}

/* Those of its own rule alone. False if memory ran out. */
static bool add_own_edges(struct moves *moves, struct tail *tail, const struct rule *rule) {
    if (!rule) return true;
    if (rule->timeout) add_timeout(tail, rule->timeout);
    return moves_each_always(moves, &tail->policy, add_set_unless_drawn, tail);
}

static bool add_edges_of_tag(struct drawing *drawing, struct moves *moves, const struct known_tag *tag) {
    struct tail tail; /* not cleared, as a policy is large */
    tail.drawing = drawing;
    tail.tag = tag;
    if (graph_has_node(tag, drawing->channel)) {
        tail.branch = false;
        policy_of_tag(tag, &tail.policy);
        if (!moves_each(moves, &tail.policy, add_set, &tail) || !add_own_edges(moves, &tail, tag->rule))
            return false;
    }
    bool is_root = tag == drawing->rules->channels[drawing->channel].root;
    if (!has_shared_arrows(tag->branch_rule) || !(is_root || is_drawn(tag, drawing->channel))) return true;
    char key[RULE_KEY_SIZE];
    tail.branch = true;
    policy_of(drawing->rules, rule_key(tag->branch_rule, key), &tail.policy);
    return add_own_edges(moves, &tail, tag->branch_rule);
}

/* One arrow for each state under an entry that the rules let through, so that vetoes show as gaps. */
static void add_edges(struct drawing *drawing) {
    const struct list *tags = &drawing->rules->tags;
    struct moves moves;
    bool fits = moves_init(&moves, drawing->rules, is_target, drawing);
    for (size_t i = 0; i < tags->count && fits; i++)
        fits = add_edges_of_tag(drawing, &moves, tags->items[i]) && drawing->out->len < drawing->limit &&
               moves.steps / STEPS_FOR_A_BYTE < drawing->limit;
    moves_free(&moves);
    if (!fits || drawing->out->len >= drawing->limit) drawing->out->failed = true;
}

static void find_setters(struct drawing *drawing, int channel) {
    const struct list *rules = &drawing->rules->channels[channel].rules;
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = rules->items[i];
        for (size_t j = 0; j < rule->sets.count && !rule->default_state; j++) {
            const struct follow_up *follow_up = rule->sets.items[j];
            drawing->setters[rules_landing(follow_up->to)->index] |= (unsigned char)(1U << channel);
        }
    }
}

static void add_legend(const struct drawing *drawing) {
    static const struct {
        unsigned fields;
        const char *line;
    } legend[] = {
        {FIELD_CLOSED, "A closed state is not dashed, even with no allow list."},
        {FIELD_ALWAYS_ALLOW | FIELD_TIMEOUT,
         "An arrow from \"any\" leaves each state there that is not terminal."},
        {FIELD_TIMEOUT, "A dashed arrow is a timeout; of several, a state has the nearest."},
        {FIELD_STACK, "An arrow with two heads pushes, so that back returns along it."},
    };
    const char *comment = graph_syntaxes[drawing->format].comment;
    buffer_printf(drawing->out, "  %s A dashed state has no allow list; a double one is terminal.\n",
                  comment);
    for (size_t i = 0; i < COUNT_OF(legend); i++)
        if (drawing->rules->channels[drawing->channel].fields & legend[i].fields)
            buffer_printf(drawing->out, "  %s %s\n", comment, legend[i].line);
}

static void draw(struct drawing *drawing) {
    const struct channel_rules *own = &drawing->rules->channels[drawing->channel];
    const struct syntax *syntax = &graph_syntaxes[drawing->format];
    struct buffer *out = drawing->out;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) find_setters(drawing, channel);
    buffer_printf(out, "%s%s%s\n", syntax->heading.before, channel_words[drawing->channel],
                  syntax->heading.after);
    add_legend(drawing);
    buffer_add_text(out, syntax->styles);
    if (own->root) {
        add_branch(drawing, own->root, 2);
        add_branch_key(drawing, own->root, 2);
    }
    if (own->initial) {
        buffer_add_text(out, syntax->start);
        add_arrow(drawing, ARROW_SET, NO_SLICE, own->initial);
    }
    add_edges(drawing);
    buffer_add_text(out, syntax->end);
}

void graph_draw(const struct rules *rules, int channel, enum graph_format format, size_t limit,
                struct buffer *out) {
    assert(channel >= 0 && channel < CHANNEL_COUNT);
    struct drawing drawing = {.rules = rules,
                              .channel = channel,
                              .format = format,
                              .limit = limit,
                              .out = out,
                              .setters = calloc(rules->tags.count + 1, 1)};
    if (drawing.setters) draw(&drawing);
    if (!drawing.setters || drawing.label.failed) out->failed = true;
    free(drawing.setters);
    buffer_free(&drawing.label);
}
