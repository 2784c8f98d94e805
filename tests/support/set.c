#include "tests/support/set.h"

static void free_set(void *set) {
    buffer_free(set);
}

struct buffer *set_new(void) {
    struct buffer *set = scratch_memory(sizeof *set);
    defer(free_set, set);
    return set;
}

bool set_has(const struct buffer *set, const void *item) {
    for (size_t i = 0; i < SET_SIZE(set); i++)
        if (SET_ITEM(set, i) == item) return true;
    return false;
}

bool set_has_text(const struct buffer *set, const char *wanted) {
    for (size_t i = 0; i < SET_SIZE(set); i++)
        if (strcmp(SET_ITEM(set, i), wanted) == 0) return true;
    return false;
}

void set_add(struct buffer *set, const void *item) {
    if (!set_has(set, item)) buffer_add(set, &item, sizeof item);
}

const char *set_only_in(const struct buffer *set, const struct buffer *others, const char *label) {
    const char *lines = "";
    for (size_t i = 0; i < SET_SIZE(set); i++)
        if (!set_has_text(others, SET_ITEM(set, i)))
            lines = text("%s%s: %s\n", lines, label, (const char *)SET_ITEM(set, i));
    return lines;
}
