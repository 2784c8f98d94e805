#include "server/config/graph.h"

#include "server/config/text/duration.h"
#include <assert.h>

#define INDENT 2

const char *const graph_format_words[] = {"dot", "mermaid", NULL};

struct drawing {
    struct graph_walk walk;
    enum graph_format format;
    int indent;
    struct buffer label; /* scratch */
};

/* Ends the line. */
static void add_label(const struct drawing *drawing, struct brackets brackets, slice text) {
    graph_add_label(drawing->format, brackets, text, drawing->walk.out);
    buffer_add_char(drawing->walk.out, '\n');
}

static void add_name(const struct drawing *drawing, const struct known_tag *tag, bool is_key) {
    buffer_printf(drawing->walk.out, "%*s%s%u", drawing->indent, "", is_key ? "any" : "s",
                  (unsigned)tag->index);
}

static void add_node(struct graph_walk *walk, const struct known_tag *tag, enum shape shape, slice label) {
    const struct drawing *drawing = (struct drawing *)walk;
    add_name(drawing, tag, shape == SHAPE_BRANCH_KEY);
    add_label(drawing, graph_syntaxes[drawing->format].nodes[shape], label);
}

static void open_cluster(struct graph_walk *walk, const struct known_tag *branch) {
    struct drawing *drawing = (struct drawing *)walk;
    buffer_printf(walk->out, "%*ssubgraph cluster_%u ", drawing->indent, "", (unsigned)branch->index);
    add_label(drawing, graph_syntaxes[drawing->format].cluster, tag_leaf(branch->name));
    drawing->indent += INDENT;
}

static void close_cluster(struct graph_walk *walk) {
    struct drawing *drawing = (struct drawing *)walk;
    drawing->indent -= INDENT;
    buffer_printf(walk->out, "%*s%s\n", drawing->indent, "", graph_syntaxes[drawing->format].cluster_end);
}

/* From the arrow on, to the end of the line. */
static void add_arrow(const struct drawing *drawing, enum arrow arrow, slice label,
                      const struct known_tag *to) {
    const struct syntax *syntax = &graph_syntaxes[drawing->format];
    struct buffer *out = drawing->walk.out;
    buffer_printf(out, " %s", syntax->arrows[arrow].before);
    if (label.len && syntax->has_label_first)
        graph_add_label(drawing->format, syntax->arrow_label, label, out);
    buffer_printf(out, " s%u%s", (unsigned)to->index, syntax->arrows[arrow].after);
    if (label.len && !syntax->has_label_first)
        graph_add_label(drawing->format, syntax->arrow_label, label, out);
    buffer_printf(out, "%s\n", syntax->arrow_end);
}

static void add_edge(struct graph_walk *walk, const struct graph_edge *edge) {
    struct drawing *drawing = (struct drawing *)walk;
    drawing->label.len = 0;
    if (edge->arrow == ARROW_TIMEOUT) {
        buffer_add_text(&drawing->label, "after ");
        duration_format(edge->after_us, &drawing->label);
    }
    add_name(drawing, edge->from, edge->is_from_key);
    add_arrow(drawing, edge->arrow, buffer_slice(&drawing->label), edge->to);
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
    buffer_printf(drawing->walk.out, "  %s A dashed state has no allow list; a double one is terminal.\n",
                  comment);
    for (size_t i = 0; i < COUNT_OF(legend); i++)
        if (drawing->walk.rules->channels[drawing->walk.channel].fields & legend[i].fields)
            buffer_printf(drawing->walk.out, "  %s %s\n", comment, legend[i].line);
}

static void draw(struct drawing *drawing) {
    const struct channel_rules *own = &drawing->walk.rules->channels[drawing->walk.channel];
    const struct syntax *syntax = &graph_syntaxes[drawing->format];
    struct buffer *out = drawing->walk.out;
    buffer_printf(out, "%s%s%s\n", syntax->heading.before, channel_words[drawing->walk.channel],
                  syntax->heading.after);
    add_legend(drawing);
    buffer_add_text(out, syntax->styles);
    graph_walk_nodes(&drawing->walk);
    if (own->initial) {
        buffer_add_text(out, syntax->start);
        add_arrow(drawing, ARROW_SET, NO_SLICE, own->initial);
    }
    graph_walk_edges(&drawing->walk);
    buffer_add_text(out, syntax->end);
}

void graph_draw(const struct rules *rules, int channel, enum graph_format format, size_t limit,
                struct buffer *out) {
    assert(channel >= 0 && channel < CHANNEL_COUNT);
    struct drawing drawing = {.walk = {.rules = rules,
                                       .channel = channel,
                                       .out = out,
                                       .limit = limit,
                                       .node = add_node,
                                       .open_branch = open_cluster,
                                       .close_branch = close_cluster,
                                       .edge = add_edge},
                              .format = format,
                              .indent = INDENT};
    draw(&drawing);
    if (drawing.label.failed) out->failed = true;
    buffer_free(&drawing.label);
}
