#include "client/bindings/godot/native/class.h"

#include <stdlib.h>

/* Of Godot's PropertyUsageFlags */
#define USAGE_DEFAULT 6

struct instance {
    GDExtensionObjectPtr object;
    max_align_t self[];
};

static GDExtensionObjectPtr make_instance(void *context, GDExtensionBool notify) {
    (void)notify; /* a RefCounted does nothing on being initialised */
    const struct class *class = context;
    struct instance *instance = calloc(1, sizeof *instance + class->size);
    if (!instance) return NULL;
    engine_text parent = engine_name("RefCounted"), name = engine_name(class->name);
    instance->object = engine.classdb_construct_object2(&parent);
    engine.object_set_instance(instance->object, &name, instance);
    engine.object_set_instance_binding(instance->object, context, instance,
                                       &(GDExtensionInstanceBindingCallbacks){0});
    engine_name_free(&name);
    engine_name_free(&parent);
    return instance->object;
}

static void free_instance(void *context, GDExtensionClassInstancePtr pointer) {
    const struct class *class = context;
    struct instance *instance = pointer;
    class->end(instance->self);
    free(instance);
}

static void call_method(void *context, GDExtensionClassInstancePtr pointer,
                        const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                        GDExtensionVariantPtr returned, GDExtensionCallError *error) {
    const struct method *method = context;
    struct instance *instance = pointer;
    if (count != method->argument_count) {
        bool too_few = count < method->argument_count;
        error->error =
            too_few ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = method->argument_count;
        return;
    }
    variant hold = variant_of_object(instance->object);
    struct call call = {.arguments = (const variant *const *)arguments};
    variant result = method->run(instance->self, &call);
    call_end(&call);
    if (variant_type(&result) == TYPE(NIL)) result = variant_empty(method->returns);
    engine.variant_new_copy(returned, &result);
    variant_free(&result);
    variant_free(&hold);
}

/* As a method of any arguments, which Godot always calls with variants. */
static void register_method(const engine_text *class_name, const struct method *method) {
    engine_text name = engine_name(method->name), no_name = engine_name(""), no_hint;
    engine.string_new_with_utf8_chars(&no_hint, "");
    GDExtensionPropertyInfo returns = {.type = method->returns,
                                       .name = &no_name,
                                       .class_name = &no_name,
                                       .hint_string = &no_hint,
                                       .usage = USAGE_DEFAULT};
    GDExtensionClassMethodInfo info = {.name = &name,
                                       .method_userdata = (void *)method,
                                       .call_func = call_method,
                                       .method_flags =
                                           GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
                                       .has_return_value = method->returns != TYPE(NIL),
                                       .return_value_info = &returns};
    engine.classdb_register_extension_class_method(engine.library, class_name, &info);
    engine.destroy[TYPE(STRING)](&no_hint);
    engine_name_free(&no_name);
    engine_name_free(&name);
}

void class_register(const struct class *class) {
    engine_text name = engine_name(class->name), parent = engine_name("RefCounted");
    GDExtensionClassCreationInfo5 info = {.is_exposed = true,
                                          .create_instance_func = make_instance,
                                          .free_instance_func = free_instance,
                                          .class_userdata = (void *)class};
    engine.classdb_register_extension_class5(engine.library, &name, &parent, &info);
    for (const struct method *const *table = class->methods; *table; table++)
        for (const struct method *method = *table; method->name; method++) register_method(&name, method);
    engine_name_free(&parent);
    engine_name_free(&name);
}

void class_unregister(const struct class *class) {
    engine_text name = engine_name(class->name);
    engine.classdb_unregister_extension_class(engine.library, &name);
    engine_name_free(&name);
}

void *class_self(const struct class *class, const variant *object) {
    GDExtensionObjectPtr pointer = NULL;
    if (variant_type(object) == TYPE(OBJECT)) engine.unwrap[TYPE(OBJECT)]((void *)&pointer, (void *)object);
    struct instance *instance =
        pointer ? engine.object_get_instance_binding(pointer, (void *)class, NULL) : NULL;
    return instance ? instance->self : NULL;
}
