/* Where Godot enters the library. */
#include "client/bindings/godot/native/client.h"
#include "client/bindings/godot/native/construction.h"
#include "client/bindings/godot/native/machine.h"

static const struct class *const classes[] = {&client_class, &machine_class, &construction_plan_class,
                                              &construction_wiring_class, NULL};

static void initialize(void *context, GDExtensionInitializationLevel level) {
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    engine_start();
    for (const struct class *const *class = classes; *class; class ++) class_register(*class);
}

static void deinitialize(void *context, GDExtensionInitializationLevel level) {
    (void)context;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    for (const struct class *const *class = classes; *class; class ++) class_unregister(*class);
    engine_stop();
}

GF_API GDExtensionBool gameflow_godot_init(GDExtensionInterfaceGetProcAddress find,
                                           GDExtensionClassLibraryPtr library,
                                           GDExtensionInitialization *initialization) {
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return engine_load(find, library);
}
