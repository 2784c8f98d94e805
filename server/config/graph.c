#include "server/config/graph.h"

#include "proto/base/utf8.h"
#include "server/config/moves.h"
#include "server/flow/policy.h"
#include <assert.h>

/* A move that is drawn takes a few steps and a dozen bytes, so only rules that veto nearly all come near. */
#define STEPS_FOR_A_BYTE 32

const char *const graph_format_words[] = {"dot", "mermaid", NULL};

enum shape { SHAPE_RULED, SHAPE_OPEN, SHAPE_TERMINAL, SHAPE_COUNT };

/* What a format writes round a label. */
struct brackets {
    const char *before, *after;
};

struct syntax {
    struct brackets heading, nodes[SHAPE_COUNT], cluster;
    const char *comment, *styles, *cluster_end, *start, *arrow, *arrow_end, *end;
};

static const struct syntax syntaxes[] = {
    [GRAPH_DOT] =
        {
            .heading = {"digraph ", " {"},
            .nodes = {[SHAPE_RULED] = {" [label=\"", "\"];"},
                      [SHAPE_OPEN] = {" [label=\"", "\", style=\"rounded,dashed\"];"},
                      [SHAPE_TERMINAL] = {" [label=\"", "\", peripheries=2];"}},
            .cluster = {"{ label=\"", "\";"},
            .comment = "//",
            .styles =
                "  fontname=\"Helvetica\";\n  node [shape=box, style=rounded, fontname=\"Helvetica\"];\n",
            .cluster_end = "}",
            .start = "  newrank=true;\n  { rank=source; start [shape=point]; }\n  start",
            .arrow = "->",
            .arrow_end = ";",
            .end = "}\n",
        },
    [GRAPH_MERMAID] =
        {
            .heading = {"flowchart TB\n  %% The channel ", ""},
            .nodes = {[SHAPE_RULED] = {"(\"", "\")"},
                      [SHAPE_OPEN] = {"(\"", "\"):::open"},
                      [SHAPE_TERMINAL] = {"(((\"", "\")))"}},
            .cluster = {"[\"", "\"]"},
            .comment = "%%",
            .styles = "  classDef open stroke-dasharray: 4 3\n",
            .cluster_end = "end",
            .start = "  start((\" \"))",
            .arrow = "-->",
            .arrow_end = "",
            .end = "",
        },
};

struct drawing {
    const struct rules *rules;
    int channel;
    enum graph_format format;
    size_t limit;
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

static bool is_word_byte(slice text, size_t at) {
    if (at >= text.len) return false;
    char c = ascii_lower(text.ptr[at]);
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
}

/* Mermaid reads a label as Markdown and as HTML, so only what neither acts on is left as it is. */
static bool is_plain_in_mermaid(slice text, size_t at, uint32_t point) {
    slice before = {text.ptr, at};
    if (is_word_byte(text, at)) return true;
    /* A line with "direction TB" is a statement even in quotes, and "www." starts a link. */
    if (slice_ends_fold(before, "direction") || slice_ends_fold(before, "www")) return false;
    if (point == '_' || point == '-') return at && is_word_byte(text, at - 1) && is_word_byte(text, at + 1);
    if (point == '.') return at + 1 < text.len;
    return point == ' ' || point >= 0x80;
}

static void add_mermaid_label(struct buffer *out, slice text) {
    for (size_t at = 0, length; at < text.len; at += length) {
        uint32_t point;
        length = utf8_decode(slice_from(text, at), &point);
        assert(length);
        if (point == ' ' && at && text.ptr[at - 1] == ' ')
            buffer_add_text(out, "#160;"); /* HTML would fold the spaces into one */
        else if (point == 0xfb02 || point == 0xb6)
            /* Mermaid marks its references with these two and a sign after them, so a word joiner goes
             * between. */
            buffer_printf(out, "#%u;#8288;", (unsigned)point);
        else if (is_plain_in_mermaid(text, at, point))
            buffer_add(out, text.ptr + at, length);
        else
            buffer_printf(out, "#%u;", (unsigned)point);
    }
}

/* Tags hold no quotes. */
static void add_dot_label(struct buffer *out, slice text) {
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '\\')
            buffer_add_text(out, "\\\\");
        else if (text.ptr[i] == '&')
            buffer_add_text(out, "&amp;");
        else
            buffer_add_char(out, text.ptr[i]);
    }
}

/* Ends the line. */
static void add_label(const struct drawing *drawing, struct brackets brackets, slice text) {
    buffer_add_text(drawing->out, brackets.before);
    if (drawing->format == GRAPH_DOT)
        add_dot_label(drawing->out, text);
    else
        add_mermaid_label(drawing->out, text);
    buffer_printf(drawing->out, "%s\n", brackets.after);
}

static enum shape shape_of(const struct rules *rules, const struct known_tag *tag) {
    struct policy policy;
    policy_of(rules, tag->name, &policy);
    if (policy_is_terminal(&policy)) return SHAPE_TERMINAL;
    return policy.allow ? SHAPE_RULED : SHAPE_OPEN;
}

static void add_node(const struct drawing *drawing, const struct known_tag *tag, int indent) {
    if (!graph_has_node(tag, drawing->channel)) return;
    buffer_printf(drawing->out, "%*ss%u", indent, "", (unsigned)tag->index);
    add_label(drawing, syntaxes[drawing->format].nodes[shape_of(drawing->rules, tag)],
              rules_short(drawing->rules, drawing->channel, tag->name));
}

static void add_branch(const struct drawing *drawing, const struct known_tag *branch, int indent) {
    for (const struct known_tag *tag = first_drawn(drawing, branch->child);
         tag && drawing->out->len < drawing->limit; tag = first_drawn(drawing, tag->sibling)) {
        if (!first_drawn(drawing, tag->child)) {
            add_node(drawing, tag, indent);
            continue;
        }
        const struct syntax *syntax = &syntaxes[drawing->format];
        buffer_printf(drawing->out, "%*ssubgraph cluster_%u ", indent, "", (unsigned)tag->index);
        add_label(drawing, syntax->cluster, tag_leaf(tag->name));
        add_node(drawing, tag, indent + 2);
        add_branch(drawing, tag, indent + 2);
        buffer_printf(drawing->out, "%*s%s\n", indent, "", syntax->cluster_end);
    }
}

static bool is_target(const struct known_tag *tag, void *context) {
    const struct drawing *drawing = context;
    bool passes = tag->declared || !drawing->rules->channels[drawing->channel].strict;
    return passes && graph_has_node(tag, drawing->channel);
}

static void add_edge(const struct known_tag *from, const struct known_tag *to, void *context) {
    const struct drawing *drawing = context;
    const struct syntax *syntax = &syntaxes[drawing->format];
    buffer_printf(drawing->out, "  s%u %s s%u%s\n", (unsigned)from->index, syntax->arrow, (unsigned)to->index,
                  syntax->arrow_end);
}

/* One arrow for each state under an entry that the rules let through, so that vetoes show as gaps. */
static void add_edges(struct drawing *drawing) {
    const struct list *tags = &drawing->rules->tags;
    struct moves moves;
    bool fits = moves_init(&moves, drawing->rules, is_target, drawing);
    for (size_t i = 0; i < tags->count && fits; i++) {
        if (!graph_has_node(tags->items[i], drawing->channel)) continue;
        fits = moves_each(&moves, tags->items[i], add_edge, drawing) && drawing->out->len < drawing->limit &&
               moves.steps / STEPS_FOR_A_BYTE < drawing->limit;
    }
    moves_free(&moves);
    if (!fits || drawing->out->len >= drawing->limit) drawing->out->failed = true;
}

static void draw(struct drawing *drawing) {
    const struct channel_rules *own = &drawing->rules->channels[drawing->channel];
    const struct syntax *syntax = &syntaxes[drawing->format];
    struct buffer *out = drawing->out;
    buffer_printf(out, "%s%s%s\n", syntax->heading.before, channel_words[drawing->channel],
                  syntax->heading.after);
    buffer_printf(out, "  %s A dashed state has no allow list; a double one is terminal.\n", syntax->comment);
    buffer_add_text(out, syntax->styles);
    if (own->root) add_branch(drawing, own->root, 2);
    if (own->initial)
        buffer_printf(out, "%s %s s%u%s\n", syntax->start, syntax->arrow, (unsigned)own->initial->index,
                      syntax->arrow_end);
    add_edges(drawing);
    buffer_add_text(out, syntax->end);
}

void graph_draw(const struct rules *rules, int channel, enum graph_format format, size_t limit,
                struct buffer *out) {
    assert(channel >= 0 && channel < CHANNEL_COUNT);
    draw(&(struct drawing){rules, channel, format, limit, out});
}
