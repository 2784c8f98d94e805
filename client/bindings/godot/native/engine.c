#include "client/bindings/godot/native/engine.h"

struct engine engine;

/* The one type that may be cast to any other function's without a warning. */
typedef void (*any_function)(void);

static any_function look_up(GDExtensionInterfaceGetProcAddress find, const char *name, bool *has_all) {
    any_function function = (any_function)find(name);
    if (!function) *has_all = false;
    return function;
}

bool engine_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    bool has_all = true;
#define ENGINE_LOAD(type, name) engine.name = (GDExtensionInterface##type)look_up(find, #name, &has_all);
    ENGINE_FUNCTIONS(ENGINE_LOAD)
    engine.library = library;
    return has_all;
}

void engine_start(void) {
    for (int type = GDEXTENSION_VARIANT_TYPE_BOOL; type < GDEXTENSION_VARIANT_TYPE_VARIANT_MAX; type++) {
        engine.wrap[type] = engine.get_variant_from_type_constructor((GDExtensionVariantType)type);
        engine.unwrap[type] = engine.get_variant_to_type_constructor((GDExtensionVariantType)type);
        engine.destroy[type] = engine.variant_get_ptr_destructor((GDExtensionVariantType)type);
    }
    engine.call = engine_name("call");
    engine.keys = engine_name("keys");
    engine.push_back = engine_name("push_back");
    engine.size = engine_name("size");
}

void engine_stop(void) {
    engine_name_free(&engine.size);
    engine_name_free(&engine.push_back);
    engine_name_free(&engine.keys);
    engine_name_free(&engine.call);
}

engine_text engine_name(const char *text) {
    engine_text name;
    engine.string_name_new_with_utf8_chars(&name, text);
    return name;
}

void engine_name_free(engine_text *name) {
    engine.destroy[GDEXTENSION_VARIANT_TYPE_STRING_NAME](name);
}
