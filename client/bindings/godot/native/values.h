/* Between GameFlow's values and Godot's. */
#ifndef GODOT_VALUES_H
#define GODOT_VALUES_H

#include "client/bindings/godot/native/call.h"

variant values_to_variant(const gf_value *value);

/* As history gives it, with short tags and the channel's number. */
variant values_of_event(const gf_client *flow, const gf_event *event);

/* {error, message, result}. `error` is "" for GF_OK. A result's snapshot, which only moves the mirror, is
 * left out. */
variant values_of_reply(gf_result error, const gf_value *result, const char *message);

/* False if it holds what the protocol cannot carry, such as a Vector2, an Object or itself. */
bool values_build(struct call *call, gf_builder *builder, const variant *value);

#endif
