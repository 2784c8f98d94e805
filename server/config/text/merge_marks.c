#include "server/config/text/merge_marks.h"

#include "server/config/text/lines.h"

#define MARK_WIDTH 7

static bool is_perforce_mark(slice line) {
    static const char *const starts[] = {">>>> ORIGINAL", "==== THEIRS", "==== YOURS", "==== BOTH"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (slice_begins(line, starts[i])) return true;
    return slice_is(slice_trim(line), "<<<<");
}

bool merge_mark_is(slice line) {
    if (!line.len || !line.ptr[0] || !strchr("<>|=", line.ptr[0])) return false;
    if (is_perforce_mark(line)) return true;
    size_t width = 1;
    while (width < line.len && line.ptr[width] == line.ptr[0]) width++;
    slice label = slice_trim(slice_from(line, width));
    if (!label.len) return width == MARK_WIDTH;
    /* People draw rules and headings with these characters too: "<<<<<<<< Menus >>>>>>>>". */
    bool is_heading = line.ptr[0] == '=' || strchr("<>|", label.ptr[label.len - 1]);
    return width >= MARK_WIDTH && line.ptr[width] == ' ' && !is_heading;
}

uint32_t merge_mark_find(slice text) {
    for (uint32_t number = 1; text.len; number++)
        if (merge_mark_is(lines_next(&text))) return number;
    return 0;
}

void merge_mark_warn(struct origin origin, struct diagnostics *diagnostics) {
    diagnose_warning(diagnostics, origin,
                     "the file has version control's conflict markers, so it may hold both sides of a merge. "
                     "Finish the merge.");
}
