/* A class that scripts can make: a RefCounted with a struct of ours, and a table of methods. */
#ifndef GODOT_CLASS_H
#define GODOT_CLASS_H

#include "client/bindings/godot/native/call.h"

struct method {
    const char *name;
    int argument_count;
    GDExtensionVariantType returns;
    /* Its object lives until it returns, whatever a callback does. A null result stands for the empty value
     * of its type. */
    variant (*run)(void *self, struct call *call);
};

struct class {
    const char *name;
    size_t size; /* of the struct, which starts zeroed */
    void (*end)(void *self);
    const struct method *const *methods; /* tables that end with a row of zeros, and then NULL */
};

void class_register(const struct class *class);
void class_unregister(const struct class *class);

/* The struct of an object of this class, and NULL for any other value. */
void *class_self(const struct class *class, const variant *object);

#endif
