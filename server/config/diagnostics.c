#include "server/config/diagnostics.h"

#include "proto/base/fault.h"
#include "proto/base/printable.h"
#include "proto/model/codes.h"
#include <stdlib.h>

#define MOST_COMPARISONS 2000000

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE };

void diagnostics_turn_to(struct diagnostics *diagnostics, int channel, const struct known_tag *tag,
                         const struct known_tag *other) {
    bool adds_other = other && other != tag && other->channel == channel;
    diagnostics->subject = (struct subject){true, channel, {tag, adds_other ? other : NULL}};
}

void diagnostics_turn_away(struct diagnostics *diagnostics) {
    diagnostics->subject = (struct subject){0};
}

/* A diagnostic may outlive the rules. */
static void copy_subject(struct diagnostics *diagnostics, struct diagnostic *item) {
    const struct subject *subject = &diagnostics->subject;
    if (!subject->is_set) return;
    item->channel = channel_words[subject->channel];
    for (size_t i = 0; i < SUBJECT_TAGS; i++)
        if (subject->tags[i])
            item->states[item->state_count++] = arena_copy(&diagnostics->arena, subject->tags[i]->name).ptr;
}

PRINTF_LIKE(4, 0)
static void add(struct diagnostics *diagnostics, enum severity severity, struct origin origin,
                const char *format, va_list arguments) {
    size_t *const counts[] = {&diagnostics->errors, &diagnostics->warnings, &diagnostics->notes};
    size_t before = (*counts[severity])++;
    if (before > DIAGNOSTICS_KEPT) return;
    struct diagnostic *item = arena_alloc(&diagnostics->arena, sizeof *item);
    if (!item) return;
    struct fault text;
    if (before < DIAGNOSTICS_KEPT)
        fault_vformat(&text, format, arguments);
    else
        fault_format(&text, "more than %d of this severity; mend those shown to see the rest.",
                     DIAGNOSTICS_KEPT);
    origin.file = arena_copy(&diagnostics->arena, slice_of(origin.file)).ptr;
    const char *message = arena_copy(&diagnostics->arena, slice_of(text.message)).ptr;
    *item = (struct diagnostic){.error = severity == SEVERITY_ERROR,
                                .origin = origin,
                                .message = message,
                                .order = diagnostics->items.count,
                                .note = severity == SEVERITY_NOTE};
    if (before < DIAGNOSTICS_KEPT) copy_subject(diagnostics, item);
    list_add(&diagnostics->items, &diagnostics->arena, item);
}

void diagnose_error(struct diagnostics *diagnostics, struct origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, SEVERITY_ERROR, origin, format, arguments);
    va_end(arguments);
}

void diagnose_warning(struct diagnostics *diagnostics, struct origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, SEVERITY_WARNING, origin, format, arguments);
    va_end(arguments);
}

void diagnose_note(struct diagnostics *diagnostics, struct origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diagnostics, SEVERITY_NOTE, origin, format, arguments);
    va_end(arguments);
}

const char *diagnostic_severity(const struct diagnostic *diagnostic) {
    if (diagnostic->error) return "error";
    return diagnostic->note ? "note" : "warning";
}

bool diagnostics_may_suggest(struct diagnostics *diagnostics, size_t candidates) {
    diagnostics->comparisons += candidates;
    return diagnostics->comparisons < MOST_COMPARISONS;
}

static int by_place(const void *left, const void *right) {
    const struct diagnostic *a = *(void *const *)left, *b = *(void *const *)right;
    int order = strcmp(a->origin.file, b->origin.file);
    if (order) return order;
    if (a->origin.line != b->origin.line) return a->origin.line < b->origin.line ? -1 : 1;
    if (a->origin.column != b->origin.column) return a->origin.column < b->origin.column ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static bool is_repeat(const struct diagnostic *a, const struct diagnostic *b) {
    return a->origin.line && a->origin.line == b->origin.line && a->origin.column == b->origin.column &&
           a->error == b->error && a->note == b->note && strcmp(a->origin.file, b->origin.file) == 0 &&
           strcmp(a->message, b->message) == 0;
}

void diagnostics_sort(struct diagnostics *diagnostics) {
    struct list *list = &diagnostics->items;
    if (!list->count) return;
    qsort(list->items, list->count, sizeof(void *), by_place);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        const struct diagnostic *item = list->items[i];
        if (!is_repeat(item, list->items[kept - 1]))
            list->items[kept++] = list->items[i];
        else if (item->error)
            diagnostics->errors--;
        else if (item->note)
            diagnostics->notes--;
        else
            diagnostics->warnings--;
    }
    list->count = kept;
}

void diagnostic_format_place(const struct diagnostic *diagnostic, const char *folder, struct buffer *out) {
    const struct origin *origin = &diagnostic->origin;
    printable_add(out, slice_of(folder));
    if (folder && *origin->file && !slice_ends_fold(slice_of(folder), "/")) buffer_add_char(out, '/');
    printable_add(out, slice_of(origin->file));
    if (!folder && !*origin->file) buffer_add_text(out, "configuration");
    if (origin->line) buffer_printf(out, ":%u:%u", (unsigned)origin->line, (unsigned)origin->column);
}

void diagnostic_format(const struct diagnostic *diagnostic, const char *folder, struct buffer *out) {
    diagnostic_format_place(diagnostic, folder, out);
    buffer_printf(out, ": %s: ", diagnostic_severity(diagnostic));
    printable_add(out, slice_of(diagnostic->message));
}

void diagnostics_free(struct diagnostics *diagnostics) {
    arena_free(&diagnostics->arena);
    *diagnostics = (struct diagnostics){0};
}
