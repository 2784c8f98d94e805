/* GameFlowNativeMachine: a gf_machine whose hooks all go to one Callable. */
#ifndef GODOT_MACHINE_H
#define GODOT_MACHINE_H

#include "client/bindings/godot/native/class.h"

extern const struct class machine_class;

#endif
