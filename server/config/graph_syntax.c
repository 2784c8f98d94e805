#include "server/config/graph_syntax.h"

#include "proto/base/utf8.h"
#include <assert.h>

const struct syntax graph_syntaxes[] =
    {
        [GRAPH_DOT] =
            {
                .heading = {"digraph ", " {"},
                .nodes = {[SHAPE_RULED] = {" [label=\"", "\"];"},
                          [SHAPE_OPEN] = {" [label=\"", "\", style=\"rounded,dashed\"];"},
                          [SHAPE_TERMINAL] = {" [label=\"", "\", peripheries=2];"},
                          [SHAPE_BRANCH_KEY] = {" [label=\"", "\", shape=note, style=\"\", color=gray50];"}},
                .cluster = {"{ label=\"", "\";"},
                .comment = "//",
                .styles =
                    "  fontname=\"Helvetica\";\n  node [shape=box, style=rounded, fontname=\"Helvetica\"];\n",
                .cluster_end = "}",
                .start = "  newrank=true;\n  { rank=source; start [shape=point]; }\n  start",
                .arrows = {[ARROW_SET] = {"->", ""},
                           [ARROW_PUSH] = {"->", " [dir=both, arrowtail=empty]"},
                           [ARROW_TIMEOUT] = {"->", " [style=dashed, fontname=\"Helvetica\"]"}},
                .arrow_label = {" [label=\" ", "\"]"},
                .arrow_end = ";",
                .line_break = "\\n",
                .end = "}\n",
            },
        [GRAPH_MERMAID] =
            {
                .heading = {"flowchart TB\n  %% The channel ", ""},
                .nodes = {[SHAPE_RULED] = {"(\"", "\")"},
                          [SHAPE_OPEN] = {"(\"", "\"):::open"},
                          [SHAPE_TERMINAL] = {"(((\"", "\")))"},
                          [SHAPE_BRANCH_KEY] = {"{{\"", "\"}}"}},
                .cluster = {"[\"", "\"]"},
                .comment = "%%",
                .styles = "  classDef open stroke-dasharray: 4 3\n",
                .cluster_end = "end",
                .start = "  start((\" \"))",
                .arrows =
                    {[ARROW_SET] = {"-->", ""}, [ARROW_PUSH] = {"<-->", ""}, [ARROW_TIMEOUT] = {"-.->", ""}},
                .arrow_label = {"|\"", "\"|"},
                .has_label_first = true,
                .line_break = "<br>",
                .arrow_end = "",
                .end = "",
            },
};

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

void graph_add_label(enum graph_format format, struct brackets brackets, slice text, struct buffer *out) {
    buffer_add_text(out, brackets.before);
    for (;;) {
        const char *end = memchr(text.ptr, '\n', text.len);
        slice line = {text.ptr, end ? (size_t)(end - text.ptr) : text.len};
        if (format == GRAPH_DOT)
            add_dot_label(out, line);
        else
            add_mermaid_label(out, line);
        if (!end) break;
        buffer_add_text(out, graph_syntaxes[format].line_break);
        text = slice_from(text, line.len + 1);
    }
    buffer_add_text(out, brackets.after);
}
