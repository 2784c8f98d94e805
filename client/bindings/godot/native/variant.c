#include "client/bindings/godot/native/variant.h"

static variant wrap(GDExtensionVariantType type, void *value) {
    variant made = {0};
    engine.wrap[type](&made, value);
    return made;
}

variant variant_empty(GDExtensionVariantType type) {
    variant made = {0};
    GDExtensionCallError error;
    engine.variant_construct(type, &made, NULL, 0, &error);
    return made;
}

variant variant_of_bool(bool value) {
    return wrap(TYPE(BOOL), &(GDExtensionBool){value});
}

variant variant_of_int(int64_t value) {
    return wrap(TYPE(INT), &value);
}

variant variant_of_float(double value) {
    return wrap(TYPE(FLOAT), &value);
}

variant variant_of_text(const char *text) {
    engine_text string;
    engine.string_new_with_utf8_chars(&string, text);
    variant made = wrap(TYPE(STRING), &string);
    engine.destroy[TYPE(STRING)](&string);
    return made;
}

variant variant_of_object(GDExtensionObjectPtr object) {
    return wrap(TYPE(OBJECT), (void *)&object);
}

variant variant_copy(const variant *value) {
    variant made = {0};
    engine.variant_new_copy(&made, value);
    return made;
}

void variant_free(variant *value) {
    engine.variant_destroy(value);
    *value = (variant){0};
}

GDExtensionVariantType variant_type(const variant *value) {
    return engine.variant_get_type(value);
}

bool variant_is_text(const variant *value) {
    GDExtensionVariantType type = variant_type(value);
    return type == TYPE(STRING) || type == TYPE(STRING_NAME);
}

bool variant_bool(const variant *value) {
    return engine.variant_booleanize(value);
}

int64_t variant_int(const variant *value) {
    int64_t number = 0;
    if (variant_type(value) == TYPE(INT)) engine.unwrap[TYPE(INT)](&number, (void *)value);
    return number;
}

double variant_float(const variant *value) {
    double number = 0;
    if (variant_type(value) == TYPE(FLOAT)) engine.unwrap[TYPE(FLOAT)](&number, (void *)value);
    return number;
}

static variant call(const variant *self, const engine_text *method,
                    const GDExtensionConstVariantPtr *arguments, int count) {
    variant result = {0};
    GDExtensionCallError error;
    engine.variant_call((void *)self, method, arguments, count, &result, &error);
    return result;
}

size_t variant_count(const variant *container) {
    variant size = call(container, &engine.size, NULL, 0);
    return (size_t)variant_int(&size);
}

variant variant_at(const variant *array, size_t index) {
    variant item = {0};
    GDExtensionBool is_valid, is_outside;
    engine.variant_get_indexed(array, (GDExtensionInt)index, &item, &is_valid, &is_outside);
    return item;
}

variant variant_keys(const variant *dictionary) {
    return call(dictionary, &engine.keys, NULL, 0);
}

variant variant_get(const variant *dictionary, const char *key) {
    variant name = variant_of_text(key), value = {0};
    GDExtensionBool is_there;
    engine.variant_get(dictionary, &name, &value, &is_there);
    variant_free(&name);
    if (!is_there) variant_free(&value);
    return value;
}

void variant_append(variant *array, variant item) {
    call(array, &engine.push_back, (GDExtensionConstVariantPtr[]){&item}, 1);
    variant_free(&item);
}

void variant_put(variant *dictionary, const char *key, variant value) {
    variant name = variant_of_text(key);
    GDExtensionBool is_valid;
    engine.variant_set(dictionary, &name, &value, &is_valid);
    variant_free(&name);
    variant_free(&value);
}

/* The callee may free whatever holds the Callable. */
bool variant_notify(variant *callable, int kind, variant detail) {
    variant kept = variant_copy(callable), number = variant_of_int(kind);
    variant result = call(&kept, &engine.call, (GDExtensionConstVariantPtr[]){&number, &detail}, 2);
    bool said_true = variant_type(&result) == TYPE(BOOL) && variant_bool(&result);
    variant_free(&result);
    variant_free(&detail);
    variant_free(&kept);
    return said_true;
}
