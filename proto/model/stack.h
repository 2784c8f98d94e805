/* The states that a channel can go back to, oldest first. A stack is held as one slice of bytes, which only
 * these functions read and write. The bytes before an entry are the stack below it. */
#ifndef PROTO_MODEL_STACK_H
#define PROTO_MODEL_STACK_H

#include "proto/model/data.h"

struct stack_entry {
    slice state; /* empty for none; when it has been read, it ends in NUL */
    slice data;
    int64_t elapsed_us; /* its time in state, to go on from */
};

void stack_add(struct buffer *stack, const struct stack_entry *entry);

/* Takes the oldest entry off the stack. False at its end. */
bool stack_next(slice *rest, struct stack_entry *entry);

size_t stack_depth(slice stack);

/* The state of an entry, counted from the oldest; none past the depth. It ends in NUL. */
slice stack_state_at(slice stack, size_t index);

/* Removes the entry of a state and those above it, if it is there. */
bool stack_unwind(struct buffer *stack, slice state);

/* Finds the entry of a state, and the stack below it. */
bool stack_find(slice stack, slice state, struct stack_entry *entry, slice *below);

#endif
