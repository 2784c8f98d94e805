#include "client/src/held_plan.h"

#include "proto/model/codes.h"
#include "proto/wire/keys.h"

#define REFUSE(fault, ...) (fault_format(fault, __VA_ARGS__), GF_ERR_ARGUMENT)

static bool has_key(const gf_value *map, const char *key, gf_value_type type) {
    return gf_value_type_of(gf_value_get(map, key)) == type;
}

static bool is_plan(const gf_value *value) {
    if (!has_key(value, KEY_ORIGIN, GF_STRING) || !has_key(value, KEY_INJECT, GF_LIST)) return false;
    const gf_value *components = gf_value_get(value, KEY_INJECT);
    for (size_t i = 0; i < gf_value_count(components); i++) {
        const gf_value *component = gf_value_at(components, i);
        if (!has_key(component, KEY_CLASS, GF_STRING) || !has_key(component, KEY_NAME, GF_STRING))
            return false;
    }
    return true;
}

static bool shapes_a_plan(const gf_construct_options *options) {
    if (slice_of(options->world).len || slice_of(options->asset).len) return true;
    if (options->role != GF_ROLE_HOST || options->profile || options->capabilities) return true;
    return options->has && options->has[0];
}

static bool is_same_text(const gf_value *basis, const char *key, const char *given) {
    return slice_is(slice_of(given), gf_value_string(gf_value_get(basis, key)));
}

static bool is_same_list(const gf_value *basis, const char *key, const char *const *given) {
    const gf_value *list = gf_value_get(basis, key);
    size_t count = 0;
    for (; given && given[count]; count++)
        if (strcmp(given[count], gf_value_string(gf_value_at(list, count))) != 0) return false;
    return count == gf_value_count(list);
}

/* NULL if there is none. */
static const char *first_difference(const gf_value *basis, const gf_construct_options *options) {
    if (!is_same_text(basis, KEY_WORLD, options->world)) return KEY_WORLD;
    if (!is_same_text(basis, KEY_ASSET, options->asset)) return KEY_ASSET;
    if (!is_same_text(basis, KEY_ROLE, role_words[options->role])) return KEY_ROLE;
    if (!is_same_text(basis, KEY_PROFILE, options->profile)) return KEY_PROFILE;
    /* An empty list of capabilities means none, and no list means all. */
    if (has_key(basis, KEY_CAPABILITIES, GF_LIST) != (options->capabilities != NULL)) return KEY_CAPABILITIES;
    if (!is_same_list(basis, KEY_CAPABILITIES, options->capabilities)) return KEY_CAPABILITIES;
    if (!is_same_list(basis, KEY_HAS, options->has)) return KEY_HAS;
    return NULL;
}

gf_result held_plan_check(const gf_value *plan, const gf_construct_options *options, struct fault *fault) {
    if (!is_plan(plan))
        return REFUSE(fault, "This is no plan. Pass what gf_plan_fetch or gf_construct gave; what gf_resolve "
                             "gives has no components.");
    if (!shapes_a_plan(options)) return GF_OK;
    const gf_value *basis = gf_value_get(plan, KEY_BASIS);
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
