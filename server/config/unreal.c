#include "server/config/unreal.h"

#include "proto/base/utf8.h"
#include "server/config/decode.h"

static bool is_word(slice text, const char *word) {
    return slice_equal_fold(slice_trim(text), slice_of(word));
}

static slice before_parenthesis(slice text) {
    const char *open = text.len ? memchr(text.ptr, '(', text.len) : NULL;
    return open ? (slice){text.ptr, (size_t)(open - text.ptr)} : text;
}

/* Splits "key=value" at the first '='. */
static bool split_pair(slice text, slice *key, slice *value) {
    const char *equals = text.len ? memchr(text.ptr, '=', text.len) : NULL;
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
            *found = in_quotes ? (slice){value.ptr + 1, value.len - 2} : value;
            has_member = true;
        }
        start = i + 1;
    }
    return has_member && !depth;
}

static bool read_tag(slice row, const char *member, struct origin origin, struct name *tag,
                     struct diagnostics *diagnostics) {
    slice text;
    if (!find_member(row, member, &text)) {
        diagnose_warning(diagnostics, origin,
                         "this row cannot be read and is passed over. It should have (%s=\"A.B\").", member);
        return false;
    }
    const char *problem = tag_normalize(text, tag);
    if (problem)
        diagnose_warning(diagnostics, origin, "'%.*s' is not a tag, as it %s. The row is passed over.",
                         SLICE_ARG(utf8_cut(text, 120)), problem);
    return !problem;
}

void unreal_parse(const char *file, slice text, struct arena *arena, struct list *rows,
                  struct diagnostics *diagnostics) {
    for (struct origin origin = {file, 1, 1}; text.len; origin.line++) {
        slice line = slice_trim(config_next_line(&text)), key, value;
        if (line.len && (line.ptr[0] == '+' || line.ptr[0] == '.')) line = slice_from(line, 1);
        if (!split_pair(line, &key, &value)) {
            key = line;
            value = NO_SLICE;
        }
        struct name tag, target = {0};
        bool read = false;
        if (is_word(key, "GameplayTagList") || is_word(key, "RestrictedGameplayTagList"))
            read = read_tag(value, "Tag", origin, &tag, diagnostics);
        else if (is_word(key, "GameplayTagRedirects"))
            read = read_tag(value, "OldTagName", origin, &tag, diagnostics) &&
                   read_tag(value, "NewTagName", origin, &target, diagnostics);
        else if (is_word(before_parenthesis(key), "GameplayTagList"))
            diagnose_warning(
                diagnostics, origin,
                "this row cannot be read and is passed over. It lacks the '=' after GameplayTagList.");
        struct unreal_row *row = read ? arena_alloc(arena, sizeof *row) : NULL;
        if (!row) continue;
        *row = (struct unreal_row){origin, arena_copy(arena, name_slice(&tag)),
                                   arena_copy(arena, name_slice(&target))};
        list_add(rows, arena, row);
    }
}
