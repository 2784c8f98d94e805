#include "client/src/held_plan.h"

#include "proto/model/codes.h"
#include "proto/wire/keys.h"

#define REFUSE(fault, ...) (fault_format(fault, __VA_ARGS__), GF_ERR_ARGUMENT)

static bool is_plan(const msgpack_object *value) {
    const msgpack_object *components = object_get(value, KEY_INJECT);
    if (!object_is_array(components) || !object_is_text(object_get(value, KEY_ORIGIN))) return false;
    for (size_t i = 0; i < object_count(components); i++) {
        const msgpack_object *component = object_at(components, i);
        if (!object_is_text(object_get(component, KEY_CLASS))) return false;
        if (!object_is_text(object_get(component, KEY_NAME))) return false;
    }
    return true;
}

static bool shapes_a_plan(const gf_construct_options *options) {
    if (slice_of(options->world).len || slice_of(options->asset).len) return true;
    if (options->role != GF_ROLE_HOST || options->profile || options->capabilities) return true;
    return options->has && options->has[0];
}

static bool is_same_text(const msgpack_object *text, const char *given) {
    return slice_is(object_text(text), given);
}

static bool is_same_list(const msgpack_object *list, const char *const *given) {
    size_t count = 0;
    for (; given && given[count]; count++)
        if (!is_same_text(object_at(list, count), given[count])) return false;
    return count == object_count(list);
}

/* NULL if there is none. */
static const char *first_difference(const msgpack_object *basis, const gf_construct_options *options) {
    if (!is_same_text(object_get(basis, KEY_WORLD), options->world)) return KEY_WORLD;
    if (!is_same_text(object_get(basis, KEY_ASSET), options->asset)) return KEY_ASSET;
    if (!is_same_text(object_get(basis, KEY_ROLE), role_words[options->role])) return KEY_ROLE;
    if (!is_same_text(object_get(basis, KEY_PROFILE), options->profile)) return KEY_PROFILE;
    /* An empty list of capabilities means none, and no list means all. */
    const msgpack_object *capabilities = object_get(basis, KEY_CAPABILITIES);
    if (!capabilities != !options->capabilities) return KEY_CAPABILITIES;
    if (!is_same_list(capabilities, options->capabilities)) return KEY_CAPABILITIES;
    if (!is_same_list(object_get(basis, KEY_HAS), options->has)) return KEY_HAS;
    return NULL;
}

gf_result held_plan_check(const msgpack_object *plan, const gf_construct_options *options,
                          struct fault *fault) {
    if (!is_plan(plan))
        return REFUSE(fault, "This is no plan. Pass what gf_plan_fetch or gf_construct gave; what gf_resolve "
                             "gives has no components.");
    if (!shapes_a_plan(options)) return GF_OK;
    const msgpack_object *basis = object_get(plan, KEY_BASIS);
    if (!basis)
        return REFUSE(fault,
                      "The plan does not say which options it was made with, as from a daemon of version "
                      "0.1.0. Give only 'inject', 'on_event' and 'actor'.");
    const char *option = first_difference(basis, options);
    if (!option) return GF_OK;
    return REFUSE(
        fault,
        "The option '%s' is not what the plan was made with. Fetch a plan for these options, or give "
        "only 'inject', 'on_event' and 'actor'.",
        option);
}
