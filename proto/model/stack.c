#include "proto/model/stack.h"
#include <assert.h>

/* It is followed by the state, a NUL and the data. */
struct header {
    int64_t elapsed_us;
    uint32_t state_len, data_len;
};

void stack_add(struct buffer *stack, const struct stack_entry *entry) {
    assert(entry->state.len <= LIMIT_NAME && entry->data.len <= DATA_MOST_BYTES);
    struct header header = {entry->elapsed_us, (uint32_t)entry->state.len, (uint32_t)entry->data.len};
    if (!buffer_reserve(stack, sizeof header + entry->state.len + 1 + entry->data.len)) return;
    buffer_add(stack, &header, sizeof header);
    buffer_add_slice(stack, entry->state);
    buffer_add_char(stack, '\0');
    buffer_add_slice(stack, entry->data);
}

bool stack_next(slice *rest, struct stack_entry *entry) {
    if (!rest->len) return false;
    struct header header;
    memcpy(&header, rest->ptr, sizeof header);
    entry->elapsed_us = header.elapsed_us;
    entry->state = (slice){rest->ptr + sizeof header, header.state_len};
    entry->data = (slice){entry->state.ptr + header.state_len + 1, header.data_len};
    *rest = slice_from(*rest, sizeof header + header.state_len + 1 + header.data_len);
    return true;
}

size_t stack_depth(slice stack) {
    size_t depth = 0;
    for (struct stack_entry entry; stack_next(&stack, &entry);) depth++;
    return depth;
}

slice stack_state_at(slice stack, size_t index) {
    struct stack_entry entry;
    for (size_t i = 0; stack_next(&stack, &entry); i++)
        if (i == index) return entry.state;
    return (slice){"", 0};
}

bool stack_find(slice stack, slice state, struct stack_entry *entry, slice *below) {
    for (slice rest = stack;;) {
        *below = (slice){stack.ptr, stack.len - rest.len};
        if (!stack_next(&rest, entry)) return false;
        if (slice_equal_fold(entry->state, state)) return true;
    }
}

bool stack_unwind(struct buffer *stack, slice state) {
    struct stack_entry entry;
    slice below;
    if (stack->failed || !stack_find(buffer_slice(stack), state, &entry, &below)) return false;
    stack->len = below.len;
    return true;
}
