#include "client/bindings/godot/native/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct kept {
    struct kept *next;
    max_align_t bytes[];
};

void call_end(struct call *call) {
    for (struct kept *kept; (kept = call->kept); free(kept)) call->kept = kept->next;
}

void *call_memory(struct call *call, size_t size) {
    struct kept *kept = calloc(1, sizeof *kept + size);
    if (!kept) abort();
    kept->next = call->kept;
    call->kept = kept;
    return kept->bytes;
}

const char *call_text_of(struct call *call, const variant *value) {
    if (!variant_is_text(value)) return NULL;
    engine_text string;
    engine.unwrap[TYPE(STRING)](&string, (void *)value);
    GDExtensionInt size = engine.string_to_utf8_chars(&string, NULL, 0);
    char *text = call_memory(call, (size_t)size + 1);
    engine.string_to_utf8_chars(&string, text, size);
    engine.destroy[TYPE(STRING)](&string);
    return text;
}

const char *call_text(struct call *call, int index) {
    return call_text_of(call, call->arguments[index]);
}

static const char *take_text(struct call *call, variant value) {
    const char *text = call_text_of(call, &value);
    variant_free(&value);
    return text;
}

const char *call_option_text(struct call *call, const variant *options, const char *key) {
    return take_text(call, variant_get(options, key));
}

const char *const *call_option_texts(struct call *call, const variant *options, const char *key) {
    variant list = variant_get(options, key);
    if (variant_type(&list) == TYPE(NIL)) return NULL;
    size_t count = variant_count(&list);
    const char **texts = call_memory(call, (count + 1) * sizeof *texts);
    for (size_t i = 0; i < count; i++) texts[i] = take_text(call, variant_at(&list, i));
    variant_free(&list);
    return texts;
}

bool call_option_bool(const variant *options, const char *key) {
    variant value = variant_get(options, key);
    bool is_set = variant_bool(&value);
    variant_free(&value);
    return is_set;
}

int64_t call_option_int(const variant *options, const char *key) {
    variant value = variant_get(options, key);
    int64_t number = variant_int(&value);
    variant_free(&value);
    return number;
}

const char *call_bytes_of(struct call *call, const variant *value, size_t *size) {
    *size = variant_type(value) == TYPE(PACKED_BYTE_ARRAY) ? variant_count(value) : 0;
    char *bytes = call_memory(call, *size + 1);
    if (!*size) return bytes;
    engine_bytes array;
    engine.unwrap[TYPE(PACKED_BYTE_ARRAY)](&array, (void *)value);
    memcpy(bytes, engine.packed_byte_array_operator_index_const(&array, 0), *size);
    engine.destroy[TYPE(PACKED_BYTE_ARRAY)](&array);
    return bytes;
}

bool call_channel(struct call *call, int index, gf_channel *channel) {
    const char *name = call_text(call, index);
    if (name && gf_channel_find(name, channel)) return true;
    char message[512];
    int len = snprintf(message, sizeof message, "GameFlow: there is no channel '%.255s'. The channels are",
                       name ? name : "");
    for (int i = 0; i < GF_CHANNEL_COUNT; i++)
        len += snprintf(message + len, sizeof message - (size_t)len, " %s%s", gf_channel_name((gf_channel)i),
                        i + 1 < GF_CHANNEL_COUNT ? "," : ".");
    engine.print_error(message, __func__, __FILE__, __LINE__, false);
    return false;
}
