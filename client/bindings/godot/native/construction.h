/* GameFlowNativePlan, a plan that is held, and GameFlowNativeWiring, which hears events for one actor until
 * it is freed. */
#ifndef GODOT_CONSTRUCTION_H
#define GODOT_CONSTRUCTION_H

#include "client/bindings/godot/native/class.h"

extern const struct class construction_plan_class, construction_wiring_class;

#endif
