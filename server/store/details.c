#include "server/store/details.h"

#include "proto/base/json.h"
#include "proto/model/tag.h"
#include "server/store/json_row.h"

#define TEXT_COUNT 4

struct texts {
    slice *each[TEXT_COUNT];
};

static struct texts texts_of(struct event_details *details) {
    return (struct texts){{&details->data, &details->previous, &details->previous_data, &details->stack}};
}

size_t details_size(const struct event_details *details) {
    return sizeof *details + details->data.len + details->previous.len + details->previous_data.len +
           details->stack.len;
}

/* The struct itself, whose pointers mean nothing there, and then its texts. */
void details_add_to_pool(struct buffer *pool, const struct event_details *details) {
    struct event_details copy = *details;
    struct texts texts = texts_of(&copy);
    buffer_add(pool, &copy, sizeof copy);
    for (size_t i = 0; i < TEXT_COUNT; i++) buffer_add_slice(pool, *texts.each[i]);
}

void details_from_pool(const char *at, struct event_details *details) {
    memcpy(details, at, sizeof *details);
    at += sizeof *details;
    struct texts texts = texts_of(details);
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        texts.each[i]->ptr = at;
        at += texts.each[i]->len;
    }
}

/* Each key follows a comma, and the first comma then becomes the brace. */
static struct buffer *add_key(struct buffer *out, const char *key) {
    buffer_add_text(out, ",\"");
    buffer_add_text(out, key);
    buffer_add_text(out, "\":");
    return out;
}

static void add_stack(struct buffer *out, slice stack) {
    buffer_add_char(out, '[');
    for (struct stack_entry entry; stack_next(&stack, &entry);) {
        buffer_add_char(out, '[');
        json_add_string(out, entry.state);
        buffer_add_char(out, ',');
        row_add_number(out, entry.elapsed_us);
        if (entry.data.len) {
            buffer_add_char(out, ',');
            data_add_json(out, entry.data);
        }
        buffer_add_text(out, stack.len ? "]," : "]");
    }
    buffer_add_char(out, ']');
}

void details_add_json(struct buffer *out, const struct event_details *details) {
    size_t start = out->len;
    if (details->data.len) data_add_json(add_key(out, "data"), details->data);
    if (details->has_previous) json_add_string(add_key(out, "previous"), details->previous);
    if (details->previous_data.len) data_add_json(add_key(out, "previous_data"), details->previous_data);
    if (details->has_stack) add_stack(add_key(out, "stack"), details->stack);
    if (details->elapsed_us) row_add_number(add_key(out, "elapsed_us"), details->elapsed_us);
    if (details->jump_us) row_add_number(add_key(out, "jump_us"), details->jump_us);
    if (details->has_held) row_add_number(add_key(out, "held"), details->held);
    if (details->asked_to_push) buffer_add_text(add_key(out, "push"), "true");
    if (out->len == start)
        buffer_add_char(out, '{');
    else
        out->data[start] = '{';
    buffer_add_char(out, '}');
}

/* With the comma before it, if there is one. */
static bool take_key(slice *text, const char *key) {
    slice rest = *text;
    row_take(&rest, ',');
    if (!row_take(&rest, '"') || !row_take_word(&rest, key) || !row_take_word(&rest, "\":")) return false;
    *text = rest;
    return true;
}

static bool take_tag(slice *text, struct blobs *blobs, slice *tag) {
    buffer_clear(&blobs->texts);
    if (!row_take_string(text, &blobs->texts)) return false;
    *tag = blobs_take(blobs, &blobs->texts);
    return !tag->len || tag_is_normal(*tag);
}

static bool take_span(slice *text, int64_t *span_us) {
    if (!row_take_number(text, span_us)) return false;
    return *span_us > -STORE_MAX_NUMBER && *span_us < STORE_MAX_NUMBER;
}

static bool take_stack(slice *text, struct blobs *blobs, slice *stack) {
    if (!row_take(text, '[')) return false;
    buffer_clear(&blobs->stack);
    for (size_t depth = 0; !row_take(text, ']'); depth++) {
        struct stack_entry entry = {0};
        if (depth == LIMIT_STACK || (depth && !row_take(text, ','))) return false;
        if (!row_take(text, '[') || !take_tag(text, blobs, &entry.state)) return false;
        if (!row_take(text, ',') || !take_span(text, &entry.elapsed_us)) return false;
        if (row_take(text, ',') && row_take_data(text, blobs, &entry.data)) return false;
        if (!row_take(text, ']')) return false;
        stack_add(&blobs->stack, &entry);
    }
    *stack = blobs_take(blobs, &blobs->stack);
    return true;
}

bool details_take_json(slice *text, struct blobs *blobs, struct event_details *details) {
    *details = (struct event_details){0};
    if (!row_take(text, '{')) return false;
    if (take_key(text, "data") && row_take_data(text, blobs, &details->data)) return false;
    details->has_previous = take_key(text, "previous");
    if (details->has_previous && !take_tag(text, blobs, &details->previous)) return false;
    if (take_key(text, "previous_data") && row_take_data(text, blobs, &details->previous_data)) return false;
    details->has_stack = take_key(text, "stack");
    if (details->has_stack && !take_stack(text, blobs, &details->stack)) return false;
    if (take_key(text, "elapsed_us") && !take_span(text, &details->elapsed_us)) return false;
    if (take_key(text, "jump_us") && !take_span(text, &details->jump_us)) return false;
    int64_t held = 0;
    details->has_held = take_key(text, "held");
    if (details->has_held && !(row_take_number(text, &held) && row_in_range(held, ALL_CHANNELS + 1)))
        return false;
    details->held = (unsigned)held;
    details->asked_to_push = take_key(text, "push") && row_take_word(text, "true");
    return row_take(text, '}');
}
