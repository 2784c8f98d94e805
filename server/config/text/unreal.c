#include "server/config/text/unreal.h"

#include "proto/base/utf8.h"
#include "server/config/text/lines.h"

static bool is_word(slice text, const char *word) {
    return slice_equal_fold(slice_trim(text), slice_of(word));
}

/* Splits "key=value" at the first '='. */
static bool split_pair(slice text, slice *key, slice *value) {
    if (!text.len) return false;
    const char *equals = memchr(text.ptr, '=', text.len);
    if (!equals) return false;
    *key = (slice){text.ptr, (size_t)(equals - text.ptr)};
    *value = slice_trim(slice_from(text, key->len + 1));
    return true;
}

/* Finds one member of `(Name="value",Other=(...))`. False if it is absent or the parentheses do not close. */
static bool find_member(slice row, const char *name, slice *found) {
    bool quoted = false, has_member = false;
    size_t depth = 1, start = 1;
    if (!row.len || row.ptr[0] != '(') return false;
    for (size_t i = 1; i < row.len && depth; i++) {
        char c = row.ptr[i];
        if (c > ',' && c != '\\') continue; /* not a quote, parenthesis or comma */
        if (quoted && c == '\\')
            i++;
        else if (c == '"')
            quoted = !quoted;
        if (quoted) continue;
        if (c == '(') depth++;
        if (c == ')') depth--;
        if (depth && (c != ',' || depth > 1)) continue;
        slice key, value;
        if (split_pair((slice){row.ptr + start, i - start}, &key, &value) && is_word(key, name)) {
            bool in_quotes = value.len >= 2 && value.ptr[0] == '"' && value.ptr[value.len - 1] == '"';
            if (in_quotes) value = (slice){value.ptr + 1, value.len - 2};
            *found = value;
            has_member = true;
        }
        start = i + 1;
    }
    return has_member && !depth;
}

static bool starts_with(slice text, const char *start) {
    return text.len >= strlen(start) && slice_equal_fold((slice){text.ptr, strlen(start)}, slice_of(start));
}

/* "+Key=value". The sign tells Unreal what to do with the list: '+' and '.' add, '-' and '!' remove. */
struct line {
    bool removes, has_equals;
    slice key, value;
};

static struct line split_line(slice text) {
    struct line line = {0};
    text = slice_trim(text);
    if (!text.len) return line;
    char sign = text.ptr[0];
    line.removes = sign == '-' || sign == '!';
    if (line.removes || sign == '+' || sign == '.') text = slice_from(text, 1);
    size_t end = 0;
    while (end < text.len && text.ptr[end] != '=' && text.ptr[end] != '(') end++;
    line.key = slice_trim((slice){text.ptr, end});
    line.has_equals = end < text.len && text.ptr[end] == '=';
    if (line.has_equals) end++;
    line.value = slice_trim(slice_from(text, end));
    return line;
}

static enum unreal_line kind_of(const struct line *line) {
    if (is_word(line->key, "GameplayTagList") || is_word(line->key, "RestrictedGameplayTagList"))
        return UNREAL_TAG;
    if (is_word(line->key, "GameplayTagRedirects")) return UNREAL_REDIRECT;
    if (is_word(line->key, "GameplayTagTableList")) {
        bool names_table = line->value.len && !unreal_is_none(line->value);
        return names_table ? UNREAL_TABLE : UNREAL_OTHER;
    }
    bool looks_like_row = starts_with(line->value, "(Tag=") || starts_with(line->value, "(OldTagName=");
    if (looks_like_row && starts_with(line->key, "Gameplay")) return UNREAL_MISSPELT;
    return UNREAL_OTHER;
}

/* Rules out removals, and cheaply nearly all of a project's settings, which every reload goes through. */
static bool may_be_row(slice text) {
    size_t at = 0;
    while (at < text.len && (text.ptr[at] <= ' ' || text.ptr[at] == '+' || text.ptr[at] == '.')) at++;
    return at < text.len && (ascii_lower(text.ptr[at]) == 'g' || ascii_lower(text.ptr[at]) == 'r');
}

enum unreal_line unreal_line_kind(slice text) {
    if (!may_be_row(text)) return UNREAL_OTHER;
    struct line line = split_line(text);
    return kind_of(&line);
}

struct reader {
    struct origin origin;
    struct arena *arena;
    struct list *rows;
    struct table declared; /* by this file; filled only when a removal asks */
    size_t indexed;        /* how many of the rows `declared` has seen */
    struct diagnostics *diagnostics;
};

/* An empty name reads as an empty tag. */
static bool read_tag(struct reader *reader, slice row, const char *member, struct name *tag) {
    slice text;
    if (!find_member(row, member, &text)) {
        diagnose_warning(reader->diagnostics, reader->origin,
                         "this row cannot be read and is passed over. It should have (%s=\"A.B\").", member);
        return false;
    }
    if (!slice_trim(text).len) return name_set(tag, NO_SLICE);
    const char *problem = tag_normalize(text, tag);
    if (problem && !utf8_is_text(text)) {
        diagnose_error(reader->diagnostics, reader->origin,
                       "this tag is not UTF-8 text; it may be Windows-1252. Save the file as UTF-8.");
        return false;
    }
    if (problem)
        diagnose_warning(reader->diagnostics, reader->origin,
                         "'%.*s' is not a tag, as it %s. The row is passed over.",
                         SLICE_ARG(utf8_cut(text, 120)), problem);
    return !problem;
}

static bool is_tag(const struct name *tag) {
    return tag->len && !unreal_is_none(name_slice(tag));
}

static void add_row(struct reader *reader, slice tag, slice target) {
    struct arena *arena = reader->arena;
    struct unreal_row *row = arena_alloc(arena, sizeof *row);
    if (!row) return;
    *row = (struct unreal_row){reader->origin, arena_copy(arena, tag), NO_SLICE};
    if (target.len) row->target = arena_copy(arena, target);
    list_add(reader->rows, arena, row);
}

static void read_declaration(struct reader *reader, slice row) {
    struct name tag;
    if (read_tag(reader, row, "Tag", &tag) && is_tag(&tag)) add_row(reader, name_slice(&tag), NO_SLICE);
}

static void read_redirect(struct reader *reader, slice row) {
    struct name from, to;
    if (!read_tag(reader, row, "OldTagName", &from) || !is_tag(&from)) return;
    if (!read_tag(reader, row, "NewTagName", &to)) return;
    if (to.len)
        add_row(reader, name_slice(&from), name_slice(&to));
    else
        diagnose_warning(reader->diagnostics, reader->origin,
                         "this row redirects %s to no tag, and is passed over. Name the new tag, or remove "
                         "the row.",
                         from.text);
}

static void index_declared(struct reader *reader) {
    for (; reader->indexed < reader->rows->count; reader->indexed++) {
        struct unreal_row *row = reader->rows->items[reader->indexed];
        if (!row->target.len && !table_put(&reader->declared, row->tag, row)) reader->arena->failed = true;
    }
}

static void check_removal(struct reader *reader, slice row) {
    index_declared(reader);
    slice tag;
    bool undoes_a_row = reader->declared.count > 0;
    if (find_member(row, "Tag", &tag)) undoes_a_row = table_find(&reader->declared, tag) != NULL;
    if (undoes_a_row)
        diagnose_warning(reader->diagnostics, reader->origin,
                         "rows that remove tags are passed over, so what is declared above stays declared. "
                         "Delete the declaration instead.");
}

/* Whether the line would be a row without its characters beyond ASCII, such as a pasted no-break space. */
static bool hides_a_row(slice text) {
    char ascii[64];
    size_t len = 0;
    for (size_t i = 0; i < text.len && len < sizeof ascii; i++)
        if (text.ptr[i] > ' ' && text.ptr[i] <= '~') ascii[len++] = text.ptr[i];
    enum unreal_line kind = unreal_line_kind((slice){ascii, len});
    return kind == UNREAL_TAG || kind == UNREAL_REDIRECT;
}

static void read_line(struct reader *reader, slice text) {
    struct line line = split_line(text);
    enum unreal_line kind = kind_of(&line);
    if (kind != UNREAL_TAG && kind != UNREAL_REDIRECT) {
        if (hides_a_row(text))
            diagnose_warning(reader->diagnostics, reader->origin,
                             "this row is passed over, as its key has a stray character, perhaps a no-break "
                             "space. Retype the start of the line.");
    } else if (line.removes) {
        if (kind == UNREAL_TAG) check_removal(reader, line.value);
    } else if (!line.has_equals) {
        diagnose_warning(reader->diagnostics, reader->origin,
                         "this row cannot be read and is passed over. It lacks the '=' after %.*s.",
                         SLICE_ARG(line.key));
    } else if (kind == UNREAL_TAG) {
        read_declaration(reader, line.value);
    } else {
        read_redirect(reader, line.value);
    }
}

void unreal_parse(const char *file, slice text, struct arena *arena, struct list *rows,
                  struct diagnostics *diagnostics) {
    struct reader reader = {{file, 1, 1}, arena, rows, {.fold = true}, rows->count, diagnostics};
    for (; text.len; reader.origin.line++) read_line(&reader, lines_next(&text));
    table_free(&reader.declared);
}
