#include "server/config/graph.h"

#include "server/flow/policy.h"

const char *const graph_format_words[] = {"dot", "mermaid", NULL};

struct drawing {
    const struct rules *rules;
    int channel;
    bool dot;
    struct buffer *out;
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
    return is_drawn(tag, channel) && (tag->listed || !tag->child);
}

/* Tags hold no quotes. What else either language would act on is written as a character reference. */
static void add_label(const struct drawing *drawing, slice text) {
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (drawing->dot && c == '\\')
            buffer_add_text(drawing->out, "\\\\");
        else if (drawing->dot && c == '&')
            buffer_add_text(drawing->out, "&amp;");
        else if (!drawing->dot && strchr("#&<>`%\\;{}[]|$:", c))
            buffer_printf(drawing->out, "#%d;", c);
        else
            buffer_add_char(drawing->out, c);
    }
}

static void add_node(const struct drawing *drawing, const struct known_tag *tag, int indent) {
    struct policy policy;
    policy_of(drawing->rules, tag->name, &policy);
    bool terminal = policy_is_terminal(&policy), open = !terminal && !policy.allow;
    const char *start = drawing->dot ? " [label=\"" : terminal ? "(((\"" : "(\"";
    buffer_printf(drawing->out, "%*ss%u%s", indent, "", (unsigned)tag->index, start);
    add_label(drawing, rules_short(drawing->rules, drawing->channel, tag->name));
    if (drawing->dot)
        buffer_printf(drawing->out, "\"%s];\n",
                      terminal ? ", peripheries=2"
                      : open   ? ", style=\"rounded,dashed\""
                               : "");
    else
        buffer_printf(drawing->out, "\"%s\n", terminal ? ")))" : open ? "):::open" : ")");
}

static void add_branch(const struct drawing *drawing, const struct known_tag *branch, int indent) {
    for (const struct known_tag *tag = first_drawn(drawing, branch->child); tag;
         tag = first_drawn(drawing, tag->sibling)) {
        bool cluster = first_drawn(drawing, tag->child) != NULL;
        if (cluster) {
            buffer_printf(drawing->out, "%*ssubgraph cluster_%u %s\"", indent, "", (unsigned)tag->index,
                          drawing->dot ? "{ label=" : "[");
            add_label(drawing, tag_leaf(tag->name));
            buffer_add_text(drawing->out, drawing->dot ? "\";\n" : "\"]\n");
        }
        if (graph_has_node(tag, drawing->channel)) add_node(drawing, tag, indent + (cluster ? 2 : 0));
        if (!cluster) continue;
        add_branch(drawing, tag, indent + 2);
        buffer_printf(drawing->out, "%*s%s\n", indent, "", drawing->dot ? "}" : "end");
    }
}

/* One arrow for each state under an entry that the rules let through, so that vetoes show as gaps. */
static void add_edges(const struct drawing *drawing, const struct known_tag *from,
                      const struct policy *policy, const struct known_tag *to) {
    if (policy_vetoes(policy, to)) return;
    bool passes = to->declared || !drawing->rules->channels[drawing->channel].strict;
    if (to != from && passes && graph_has_node(to, drawing->channel))
        buffer_printf(drawing->out, drawing->dot ? "  s%u -> s%u;\n" : "  s%u --> s%u\n",
                      (unsigned)from->index, (unsigned)to->index);
    for (const struct known_tag *child = first_drawn(drawing, to->child); child;
         child = first_drawn(drawing, child->sibling))
        add_edges(drawing, from, policy, child);
}

static void add_transitions(const struct drawing *drawing, const struct known_tag *from) {
    struct policy policy;
    policy_of(drawing->rules, from->name, &policy);
    if (!policy.allow || policy_is_terminal(&policy)) return;
    const struct tag_set *allow = &policy.allow->allow;
    for (size_t i = 0; i < allow->tags.count; i++) {
        const struct known_tag *entry = allow->tags.items[i];
        if (!tag_set_covers(allow, entry->parent)) add_edges(drawing, from, &policy, entry);
    }
}

static void draw(const struct drawing *drawing, size_t limit) {
    const struct channel_rules *own = &drawing->rules->channels[drawing->channel];
    struct buffer *out = drawing->out;
    buffer_printf(out, drawing->dot ? "digraph %s {\n" : "flowchart TB\n  %%%% The channel %s\n",
                  channel_words[drawing->channel]);
    buffer_printf(out, "  %s A dashed state has no allow list; a double one is terminal.\n",
                  drawing->dot ? "//" : "%%");
    buffer_add_text(
        out, drawing->dot
                 ? "  fontname=\"Helvetica\";\n  node [shape=box, style=rounded, fontname=\"Helvetica\"];\n"
                 : "  classDef open stroke-dasharray: 4 3\n");
    if (own->root) add_branch(drawing, own->root, 2);
    if (own->initial)
        buffer_printf(out,
                      drawing->dot
                          ? "  newrank=true;\n  { rank=source; start [shape=point]; }\n  start -> s%u;\n"
                          : "  start((\" \")) --> s%u\n",
                      (unsigned)own->initial->index);
    for (size_t i = 0; i < drawing->rules->tags.count && out->len < limit; i++)
        if (graph_has_node(drawing->rules->tags.items[i], drawing->channel))
            add_transitions(drawing, drawing->rules->tags.items[i]);
    out->failed |= out->len >= limit;
    if (drawing->dot) buffer_add_text(out, "}\n");
}

void graph_draw(const struct rules *rules, int channel, enum graph_format format, size_t limit,
                struct buffer *out) {
    draw(&(struct drawing){rules, channel, format == GRAPH_DOT, out}, limit);
}
