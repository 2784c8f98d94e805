/* Godot's Variant. Whoever gets one by value must free it, and a function that takes one by value does. */
#ifndef GODOT_VARIANT_H
#define GODOT_VARIANT_H

#include "client/bindings/godot/native/engine.h"
#include <stdint.h>

/* As large as in a build of Godot with double precision. Zeroed, it is null. */
typedef struct variant {
    uint64_t opaque[5];
} variant;

#define TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

variant variant_empty(GDExtensionVariantType type);
variant variant_of_bool(bool value);
variant variant_of_int(int64_t value);
variant variant_of_float(double value);
variant variant_of_text(const char *text);
variant variant_of_object(GDExtensionObjectPtr object);
variant variant_copy(const variant *value);
void variant_free(variant *value);

GDExtensionVariantType variant_type(const variant *value);
bool variant_is_text(const variant *value);
bool variant_bool(const variant *value);
int64_t variant_int(const variant *value);
double variant_float(const variant *value);

/* Of an Array, a packed array or a Dictionary. */
size_t variant_count(const variant *container);
variant variant_at(const variant *array, size_t index);
variant variant_keys(const variant *dictionary);
/* Null if it is absent. */
variant variant_get(const variant *dictionary, const char *key);

void variant_append(variant *array, variant item);
void variant_put(variant *dictionary, const char *key, variant value);

/* Calls a Callable with two arguments, and returns whether it gave true. */
bool variant_notify(variant *callable, int kind, variant detail);

#endif
