#include "server/config/text/yaml_tree.h"

#include "server/config/text/lines.h"
#include "server/config/text/merge_marks.h"
#include <yaml.h>

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    slice text;
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct table anchors; /* of this document */
    struct alias_use *aliases;
    uint32_t merge_line; /* of the first conflict marker, or 0 */
    bool has_value;      /* something besides keys was written */
};

static struct origin origin_of(const struct reader *reader, yaml_mark_t mark) {
    return (struct origin){reader->file, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static slice line_at(slice text, size_t number) {
    slice line = NO_SLICE;
    for (size_t i = 0; i <= number; i++) line = lines_next(&text);
    return line;
}

static const char *known_mistake(const struct reader *reader) {
    slice line = line_at(reader->text, reader->parser.problem_mark.line), content = slice_trim(line);
    if (content.len && memchr(line.ptr, '\t', (size_t)(content.ptr - line.ptr)))
        return "tabs cannot indent YAML. Use spaces.";
    if (content.len && content.ptr[0] == '`') return "this is a Markdown code fence. Remove the ``` lines.";
    if (reader->parser.context && strstr(reader->parser.context, "alias"))
        return "a bare '*' starts a YAML alias. For the rule of every state, write \"*\" in quotes.";
    return NULL;
}

static void report_syntax(struct reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    const char *problem = parser->problem ? parser->problem : "out of memory",
               *mistake = known_mistake(reader);
    struct origin at = origin_of(reader, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR)
        diagnose_error(reader->diagnostics,
                       lines_origin_at(reader->file, reader->text, parser->problem_offset),
                       "%s. Remove this character.", problem);
    else if (reader->merge_line)
        diagnose_error(reader->diagnostics, (struct origin){reader->file, reader->merge_line, 1},
                       "the file has version control's conflict markers. Finish the merge.");
    else if (mistake)
        diagnose_error(reader->diagnostics, at, "%s", mistake);
    else if (parser->context)
        diagnose_error(
            reader->diagnostics, at,
            "invalid YAML: %s %s that starts on line %zu. Check its indentation, brackets and quotes.",
            problem, parser->context, parser->context_mark.line + 1);
    else
        diagnose_error(reader->diagnostics, at,
                       "invalid YAML: %s. Check the indentation, and quote text that has ': ' in it.",
                       problem);
}

static bool advance(struct reader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event)) return true;
    report_syntax(reader);
    return false;
}

static struct node *refuse(struct reader *reader, const char *why) {
    diagnose_error(reader->diagnostics, origin_of(reader, reader->event.start_mark), "%s", why);
    return NULL;
}

static struct node *read_node(struct reader *reader, int depth);

static struct node *read_key(struct reader *reader, int depth) {
    struct node *key = read_node(reader, depth);
    if (!key || key->kind == NODE_SCALAR) return key;
    diagnose_error(reader->diagnostics, key->origin, "a key must be plain text, not a list or a mapping.");
    return NULL;
}

/* A text, or a written [] or {}. A collection that has children counts through them. */
static bool is_value(const struct node *node) {
    if (node->kind == NODE_SCALAR) return node->text.len > 0;
    return !node->first;
}

static bool read_children(struct reader *reader, struct node *parent, int depth) {
    struct table keys = {0};
    struct node **link = &parent->first;
    const struct node *to_merge = NULL;
    bool complete = false;
    while (advance(reader)) {
        complete =
            reader->event.type == YAML_SEQUENCE_END_EVENT || reader->event.type == YAML_MAPPING_END_EVENT;
        if (complete) break;
        struct node *key = NULL;
        if (parent->kind == NODE_MAP) {
            key = read_key(reader, depth);
            if (!key || !advance(reader)) break;
        }
        size_t aliased_before = reader->aliases->nodes;
        struct node *child = read_node(reader, depth);
        if (!child) break;
        child->key = key;
        bool is_quoted = child->kind == NODE_SCALAR && !child->plain;
        if (is_quoted || is_value(child)) reader->has_value = true;
        const struct node *first = key ? table_find(&keys, key->text) : NULL;
        if (first) {
            node_report_repeat(key, first, reader->diagnostics);
            continue;
        }
        if (key && !table_put(&keys, key->text, key)) reader->arena->failed = true;
        /* Without an alias, '<<' may be a name. Only the mapping's reader knows. */
        if (key && node_has_merge_key(child) && reader->aliases->nodes > aliased_before) {
            to_merge = child;
            continue;
        }
        *link = child;
        link = &child->next;
    }
    if (to_merge) {
        table_remove(&keys, to_merge->key->text);
        yaml_merge(to_merge, &keys, link, reader->arena, reader->diagnostics);
    }
    table_free(&keys);
    return complete;
}

static struct node *read_written(struct reader *reader, struct node *node, int depth) {
    const yaml_event_t *event = &reader->event;
    if (event->type != YAML_SCALAR_EVENT) {
        if (depth == LIMIT_DEPTH) return refuse(reader, "this nests past the limit of 16 levels.");
        node->kind = event->type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
        if (!read_children(reader, node, depth + 1)) return NULL;
        return node;
    }
    slice text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    const char *type = (const char *)event->data.scalar.tag;
    if (type && !strstr(type, "tag:yaml.org,2002:"))
        return refuse(reader, "'!' starts a YAML type. Put the text in quotes.");
    if (!utf8_is_text(text)) return refuse(reader, "text cannot hold a NUL character. Remove the escape.");
    node->text = arena_copy(reader->arena, text);
    node->folded = event->end_mark.line > event->start_mark.line;
    node->plain =
        event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !(type && strcmp(type, YAML_STR_TAG) == 0);
    return node;
}

/* The name that an alias uses or that a value is given; empty if it is given none. */
static slice anchor_name(const yaml_event_t *event) {
    switch (event->type) {
    case YAML_ALIAS_EVENT: return slice_of((const char *)event->data.alias.anchor);
    case YAML_SCALAR_EVENT: return slice_of((const char *)event->data.scalar.anchor);
    case YAML_SEQUENCE_START_EVENT: return slice_of((const char *)event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT: return slice_of((const char *)event->data.mapping_start.anchor);
    default: return NO_SLICE;
    }
}

static struct node *read_node(struct reader *reader, int depth) {
    struct node *node = arena_alloc(reader->arena, sizeof *node);
    if (!node) return refuse(reader, "out of memory.");
    node->origin = origin_of(reader, reader->event.start_mark);
    node->text = slice_of("");
    slice name = anchor_name(&reader->event);
    if (reader->event.type == YAML_ALIAS_EVENT) {
        bool found =
            yaml_alias_resolve(&reader->anchors, name, depth, node, reader->aliases, reader->diagnostics);
        return found ? node : NULL;
    }
    struct anchor *anchor = NULL;
    if (name.len) anchor = yaml_anchor_add(&reader->anchors, name, reader->arena);
    node = read_written(reader, node, depth);
    if (anchor) anchor->node = node;
    return node;
}

/* libyaml refuses a tab even on a line that holds nothing else, or only a comment. */
static void untab_blank_lines(struct buffer *text) {
    for (slice rest = buffer_slice(text); rest.len;) {
        slice line = lines_next(&rest), content = slice_trim(line);
        if (content.len && content.ptr[0] != '#') continue;
        size_t indent = line.len;
        if (content.len) indent = (size_t)(content.ptr - line.ptr);
        memset(text->data + (line.ptr - text->data), ' ', indent);
    }
}

/* Text pasted from a web page has no-break spaces. Between two words one may be meant; elsewhere it is
 * spacing. */
static void mend_no_break_spaces(struct buffer *text) {
    if (!text->len || !memchr(text->data, '\xa0', text->len)) return;
    size_t kept = 0;
    for (size_t i = 0; i < text->len; i++) {
        bool is_spacing = i + 1 < text->len && memcmp(text->data + i, "\xc2\xa0", 2) == 0 &&
                          (!kept || strchr("\n :,-[{", text->data[kept - 1]) || i + 2 == text->len ||
                           strchr("\n :,]}#", text->data[i + 2]));
        if (is_spacing) text->data[++i] = ' ';
        text->data[kept++] = text->data[i];
    }
    text->len = kept;
}

static bool read_documents(struct reader *reader, struct list *documents) {
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT) continue;
        if (!advance(reader)) return false;
        struct node *root = read_node(reader, 0);
        table_free(&reader->anchors);
        if (!root || !list_add(documents, reader->arena, root)) return false;
        if (is_value(root)) reader->has_value = true;
    }
    return false;
}

bool yaml_tree_parse(const char *file, struct buffer *text, struct arena *arena, struct list *documents,
                     struct alias_use *aliases, struct diagnostics *diagnostics) {
    mend_no_break_spaces(text);
    untab_blank_lines(text);
    struct reader reader = {.file = file,
                            .text = buffer_slice(text),
                            .arena = arena,
                            .diagnostics = diagnostics,
                            .aliases = aliases,
                            .merge_line = merge_mark_find(buffer_slice(text))};
    if (!yaml_parser_initialize(&reader.parser)) {
        refuse(&reader, "out of memory.");
        return false;
    }
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text->data, text->len);
    bool ok = read_documents(&reader, documents);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    if (ok && reader.merge_line) merge_mark_warn((struct origin){file, reader.merge_line, 1}, diagnostics);
    if (ok && !reader.has_value && !memchr(text->data, '#', text->len))
        diagnose_error(diagnostics, (struct origin){file, 1, 1},
                       "the file is empty of values, perhaps half-saved. Save it again, delete it, or put a "
                       "comment in it.");
    return ok;
}
