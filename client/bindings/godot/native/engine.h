/* Godot's functions, which it hands to an extension by name. */
#ifndef GODOT_ENGINE_H
#define GODOT_ENGINE_H

#include <gdextension_interface.h>
#include <stdbool.h>

#define ENGINE_FUNCTIONS(ROW)                                                                                \
    ROW(ClassdbConstructObject2, classdb_construct_object2)                                                  \
    ROW(ClassdbRegisterExtensionClass5, classdb_register_extension_class5)                                   \
    ROW(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                        \
    ROW(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                                 \
    ROW(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                                    \
    ROW(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                        \
    ROW(ObjectGetInstanceBinding, object_get_instance_binding)                                               \
    ROW(ObjectSetInstance, object_set_instance)                                                              \
    ROW(ObjectSetInstanceBinding, object_set_instance_binding)                                               \
    ROW(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const)                           \
    ROW(PrintError, print_error)                                                                             \
    ROW(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                         \
    ROW(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                                  \
    ROW(StringToUtf8Chars, string_to_utf8_chars)                                                             \
    ROW(VariantBooleanize, variant_booleanize)                                                               \
    ROW(VariantCall, variant_call)                                                                           \
    ROW(VariantConstruct, variant_construct)                                                                 \
    ROW(VariantDestroy, variant_destroy)                                                                     \
    ROW(VariantGet, variant_get)                                                                             \
    ROW(VariantGetIndexed, variant_get_indexed)                                                              \
    ROW(VariantGetPtrDestructor, variant_get_ptr_destructor)                                                 \
    ROW(VariantGetType, variant_get_type)                                                                    \
    ROW(VariantNewCopy, variant_new_copy)                                                                    \
    ROW(VariantNewNil, variant_new_nil)                                                                      \
    ROW(VariantSet, variant_set)

/* A String or a StringName, and a packed array. */
typedef struct {
    void *opaque;
} engine_text;
typedef struct {
    void *opaque[2];
} engine_bytes;

struct engine {
#define ENGINE_FIELD(type, name) GDExtensionInterface##type name;
    ENGINE_FUNCTIONS(ENGINE_FIELD)
    GDExtensionClassLibraryPtr library;
    /* By a variant's type */
    GDExtensionVariantFromTypeConstructorFunc wrap[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX];
    GDExtensionTypeFromVariantConstructorFunc unwrap[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX];
    GDExtensionPtrDestructor destroy[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX];
    /* The methods that are called on variants */
    engine_text call, keys, push_back, size;
};

extern struct engine engine;

/* False if this Godot lacks one of the functions. */
bool engine_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

/* Around the time in which our classes are registered. */
void engine_start(void);
void engine_stop(void);

/* A StringName. */
engine_text engine_name(const char *text);
void engine_name_free(engine_text *name);

#endif
