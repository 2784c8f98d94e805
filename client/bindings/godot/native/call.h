/* One call from a script: its arguments as C sees them, in memory that lasts until it returns. */
#ifndef GODOT_CALL_H
#define GODOT_CALL_H

#include "client/bindings/godot/native/variant.h"
#include <gameflow.h>

struct call {
    const variant *const *arguments;
    struct kept *kept;
};

void call_end(struct call *call);

/* Zeroed. Godot cannot go on without memory, so a lack of it ends the program here too. */
void *call_memory(struct call *call, size_t size);

/* UTF-8 of a String or a StringName, and NULL of anything else. */
const char *call_text_of(struct call *call, const variant *value);
const char *call_text(struct call *call, int index);

/* Of a Dictionary of options. A text or a list is NULL if it is absent, and a list ends with NULL. */
const char *call_option_text(struct call *call, const variant *options, const char *key);
const char *const *call_option_texts(struct call *call, const variant *options, const char *key);
bool call_option_bool(const variant *options, const char *key);
int64_t call_option_int(const variant *options, const char *key);

/* A PackedByteArray's content, with a NUL after it. */
const char *call_bytes_of(struct call *call, const variant *value, size_t *size);

/* False, with an error in Godot's output, if the argument names no channel. */
bool call_channel(struct call *call, int index, gf_channel *channel);

#endif
