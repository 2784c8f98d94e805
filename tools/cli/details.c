#include "tools/cli/details.h"

#include "tools/cli/terminal.h"
#include "tools/cli/times.h"

static struct buffer words;

static void begin_part(const char *label) {
    buffer_printf(&words, "%s%s", words.len ? ", " : "", label);
}

static void add_stack(const struct roots *roots, int channel, const gf_value *stack) {
    begin_part("stack [");
    for (size_t i = 0; i < gf_value_count(stack); i++) {
        if (i) buffer_add_text(&words, ", ");
        buffer_add_slice(&words, short_state(roots, channel, answer_text(gf_value_at(stack, i))));
    }
    buffer_add_char(&words, ']');
}

static void add_timer(const struct roots *roots, int channel, const gf_value *timer) {
    int64_t remaining_us = INT_OF(timer, "remaining_us");
    buffer_printf(&words, "to %.*s ", SLICE_ARG(short_state(roots, channel, TEXT_OF(timer, "go"))));
    if (remaining_us)
        buffer_printf(&words, "in %s", show_duration(remaining_us).text);
    else
        buffer_add_text(&words, "is due");
}

static void add_data(const gf_value *data) {
    if (!gf_value_count(data)) return;
    begin_part("data ");
    buffer_add_text(&words, json_text(data));
}

static void add_contents(const struct roots *roots, int channel, const gf_value *stack,
                         const gf_value *data) {
    if (gf_value_count(stack)) add_stack(roots, channel, stack);
    add_data(data);
}

const char *details_of_contents(const struct roots *roots, int channel, const gf_value *stack,
                                const gf_value *data) {
    buffer_clear(&words);
    add_contents(roots, channel, stack, data);
    return buffer_text(&words);
}

const char *details_of_timer(const struct roots *roots, int channel, const gf_value *timer) {
    buffer_clear(&words);
    add_timer(roots, channel, timer);
    return buffer_text(&words);
}

const char *details_of_entry(const struct roots *roots, int channel, const gf_value *entry) {
    const gf_value *timer = gf_value_get(entry, "timeout"), *stack = gf_value_get(entry, "stack");
    buffer_clear(&words);
    if (BOOL_OF(entry, "held")) begin_part("held");
    if (gf_value_count(timer)) {
        begin_part("timeout ");
        add_timer(roots, channel, timer);
    }
    add_contents(roots, channel, stack, gf_value_get(entry, "data"));
    return buffer_text(&words);
}

const char *details_of_event(const struct roots *roots, const struct event *event) {
    const gf_value *keys = event->raw;
    const gf_value *stack = gf_value_get(keys, "stack"), *held = gf_value_get(keys, "held");
    buffer_clear(&words);
    /* Every restore has a stack; in another event, an empty one is news. */
    if (gf_value_count(stack) || (stack && event->via != VIA_RESTORE))
        add_stack(roots, event->channel, stack);
    if (INT_OF(keys, "elapsed_us")) {
        begin_part("goes on from ");
        buffer_add_text(&words, show_duration(INT_OF(keys, "elapsed_us")).text);
    }
    if (held) {
        begin_part("holds ");
        buffer_add_text(&words, gf_value_count(held) ? joined(held, NO_SLICE) : "nothing");
    }
    add_data(gf_value_get(keys, "data"));
    return buffer_text(&words);
}

const char *details_of_cause(const struct event *event) {
    slice via = TEXT_OF(event->raw, "via");
    bool implies_kind = event->kind == KIND_SET || event->via == VIA_BACK ||
                        (event->kind == KIND_FORCE && event->via == VIA_RESTORE);
    buffer_clear(&words);
    if (!via.len || !implies_kind) buffer_add_slice(&words, event_kind_word(event));
    if (via.len && words.len) buffer_add_char(&words, ' ');
    buffer_add_slice(&words, via);
    return buffer_text(&words);
}
