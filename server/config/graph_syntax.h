/* How DOT and Mermaid write the parts of a drawing, and keep a label from being read as anything but text. */
#ifndef CONFIG_GRAPH_SYNTAX_H
#define CONFIG_GRAPH_SYNTAX_H

#include "proto/base/buffer.h"

enum graph_format { GRAPH_DOT, GRAPH_MERMAID };

enum shape { SHAPE_RULED, SHAPE_OPEN, SHAPE_TERMINAL, SHAPE_BRANCH_KEY, SHAPE_COUNT };
enum arrow { ARROW_SET, ARROW_PUSH, ARROW_TIMEOUT, ARROW_COUNT };

/* What a format writes round a label, or round an arrow's target. */
struct brackets {
    const char *before, *after;
};

struct syntax {
    struct brackets heading, nodes[SHAPE_COUNT], cluster;
    struct brackets arrows[ARROW_COUNT], arrow_label;
    bool has_label_first; /* before the arrow's target */
    const char *comment, *styles, *cluster_end, *start, *arrow_end, *line_break, *end;
};

extern const struct syntax graph_syntaxes[];

/* Each '\n' in the text starts a line. */
void graph_add_label(enum graph_format format, struct brackets brackets, slice text, struct buffer *out);

#endif
