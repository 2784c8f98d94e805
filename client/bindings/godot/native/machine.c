#include "client/bindings/godot/native/machine.h"

#include "client/bindings/godot/native/client.h"

/* hooks.gd has the same list. */
enum hook {
    HOOK_ENTER,
    HOOK_EXIT,
    HOOK_UPDATE,
    HOOK_FIXED_UPDATE,
    HOOK_INPUT,
    HOOK_UNHANDLED_INPUT,
    HOOK_UNHANDLED_KEY_INPUT,
    HOOK_PRE_UPDATE,
    HOOK_POST_UPDATE,
    HOOK_PRE_FIXED_UPDATE,
    HOOK_POST_FIXED_UPDATE
};

struct machine {
    gf_machine *machine;
    variant listener; /* a Callable of a hook and its state, which is "" for a global one */
    int64_t wanted;   /* a bit for each hook that the script has */
};

static bool run_hook(gf_machine *machine, void *user, enum hook hook) {
    struct machine *self = user;
    if (!(self->wanted >> hook & 1)) return false;
    return variant_notify(&self->listener, (int)hook, variant_of_text(gf_machine_hook_state(machine)));
}

/* The script keeps the frame's delta and its input event itself. */
#define CHANGE_HOOK(name, hook)                                                                              \
    static void name(gf_machine *machine, void *user) {                                                      \
        run_hook(machine, user, hook);                                                                       \
    }
#define UPDATE_HOOK(name, hook)                                                                              \
    static void name(gf_machine *machine, float dt, void *user) {                                            \
        (void)dt;                                                                                            \
        run_hook(machine, user, hook);                                                                       \
    }
#define INPUT_HOOK(name, hook)                                                                               \
    static bool name(gf_machine *machine, const void *input, void *user) {                                   \
        (void)input;                                                                                         \
        return run_hook(machine, user, hook);                                                                \
    }

CHANGE_HOOK(on_enter, HOOK_ENTER)
CHANGE_HOOK(on_leave, HOOK_EXIT)
UPDATE_HOOK(on_update, HOOK_UPDATE)
UPDATE_HOOK(on_fixed_update, HOOK_FIXED_UPDATE)
UPDATE_HOOK(on_pre_update, HOOK_PRE_UPDATE)
UPDATE_HOOK(on_post_update, HOOK_POST_UPDATE)
UPDATE_HOOK(on_pre_fixed_update, HOOK_PRE_FIXED_UPDATE)
UPDATE_HOOK(on_post_fixed_update, HOOK_POST_FIXED_UPDATE)
INPUT_HOOK(on_input, HOOK_INPUT)
INPUT_HOOK(on_unhandled_input, HOOK_UNHANDLED_INPUT)
INPUT_HOOK(on_unhandled_key_input, HOOK_UNHANDLED_KEY_INPUT)

static variant of_result(gf_result error) {
    return variant_of_text(error ? gf_result_name(error) : "");
}

/* start(listener, wanted hooks, client or null, channel). Each call that can fail gives its result's name, or
 * "". */
static variant start(void *user, struct call *call) {
    struct machine *self = user;
    if (variant_type(&self->listener) != TYPE(NIL)) return of_result(GF_ERR_ARGUMENT);
    self->listener = variant_copy(call->arguments[0]);
    self->wanted = variant_int(call->arguments[1]);
    gf_state any = {NULL,
                    on_enter,
                    on_leave,
                    on_update,
                    on_fixed_update,
                    on_input,
                    on_unhandled_input,
                    on_unhandled_key_input};
    gf_machine_options options = {.other_states = &any,
                                  .user = self,
                                  .global_enter = on_enter,
                                  .global_exit = on_leave,
                                  .global_pre_update = on_pre_update,
                                  .global_post_update = on_post_update,
                                  .global_pre_fixed_update = on_pre_fixed_update,
                                  .global_post_fixed_update = on_post_fixed_update,
                                  .global_input = on_input,
                                  .global_unhandled_input = on_unhandled_input,
                                  .global_unhandled_key_input = on_unhandled_key_input};
    const struct client *client = class_self(&client_class, call->arguments[2]);
    if (client) {
        if (!client->flow) return of_result(GF_ERR_DISCONNECTED);
        if (!call_channel(call, 3, &options.channel)) return of_result(GF_ERR_ARGUMENT);
        options.client = client->flow;
    }
    return of_result(gf_machine_new(&options, &self->machine));
}

static gf_machine *machine_of(void *self) {
    return ((struct machine *)self)->machine;
}

static variant stop(void *self, struct call *call) {
    (void)call;
    gf_machine_stop(machine_of(self));
    return (variant){0};
}

/* go(state, push, reenter) */
static variant go(void *self, struct call *call) {
    gf_change_options options = {.push = variant_bool(call->arguments[1]),
                                 .reenter = variant_bool(call->arguments[2])};
    return of_result(gf_machine_set_with(machine_of(self), call_text(call, 0), &options));
}

/* back(to or null) */
static variant back(void *self, struct call *call) {
    return of_result(gf_machine_back(machine_of(self), &(gf_change_options){.to = call_text(call, 0)}));
}

static variant current(void *self, struct call *call) {
    (void)call;
    return variant_of_text(gf_machine_current(machine_of(self)));
}

static variant last(void *self, struct call *call) {
    (void)call;
    return variant_of_text(gf_machine_last(machine_of(self)));
}

static variant stack(void *self, struct call *call) {
    (void)call;
    variant states = variant_empty(TYPE(PACKED_STRING_ARRAY));
    for (size_t i = 0; i < gf_machine_stack_depth(machine_of(self)); i++)
        variant_append(&states, variant_of_text(gf_machine_stack_at(machine_of(self), i)));
    return states;
}

/* dispatch(hook), of an update or an input. Godot offers each kind of input at a time of its own. */
static variant dispatch(void *self, struct call *call) {
    gf_machine *machine = machine_of(self);
    int64_t hook = variant_int(call->arguments[0]);
    if (hook == HOOK_UPDATE) return of_result(gf_machine_update(machine, 0));
    if (hook == HOOK_FIXED_UPDATE) return of_result(gf_machine_fixed_update(machine, 0));
    gf_machine_enable(machine, GF_DISPATCH_INPUT, hook == HOOK_INPUT);
    gf_machine_enable(machine, GF_DISPATCH_UNHANDLED_INPUT, hook == HOOK_UNHANDLED_INPUT);
    gf_machine_enable(machine, GF_DISPATCH_UNHANDLED_KEY_INPUT, hook == HOOK_UNHANDLED_KEY_INPUT);
    return of_result(gf_machine_input(machine, NULL, true, NULL));
}

static void end(void *user) {
    struct machine *self = user;
    gf_machine_free(self->machine);
    variant_free(&self->listener);
}

static const struct method methods[] = {
    {"start", 4, TYPE(STRING), start},
    {"stop", 0, TYPE(NIL), stop},
    {"go", 3, TYPE(STRING), go},
    {"back", 1, TYPE(STRING), back},
    {"current", 0, TYPE(STRING), current},
    {"last", 0, TYPE(STRING), last},
    {"stack", 0, TYPE(PACKED_STRING_ARRAY), stack},
    {"dispatch", 1, TYPE(STRING), dispatch},
    {0},
};

static const struct method *const tables[] = {methods, NULL};

const struct class machine_class = {"GameFlowNativeMachine", sizeof(struct machine), end, tables};
