/* Hands a frame's updates and input to the hooks of a machine's states. */
#include "client/src/machines/machine.h"

void gf_machine_enable(gf_machine *machine, unsigned kinds, bool enabled) {
    if (!machine) return;
    if (enabled)
        machine->options.disabled &= ~kinds;
    else
        machine->options.disabled |= kinds;
}

static gf_result begin_dispatch(gf_machine *machine) {
    if (!machine) return GF_ERR_ARGUMENT;
    if (machine->dispatching) return GF_ERR_NESTED;
    machine->dispatching = true;
    return GF_OK;
}

static void run_update(gf_machine *machine, gf_update_fn hook, float dt) {
    if (hook && machine_runs_hooks(machine)) hook(machine, dt, machine->options.user);
    machine_turn_to(machine, NULL);
}

static gf_result update(gf_machine *machine, float dt, bool fixed) {
    gf_result result = begin_dispatch(machine);
    if (result) return result;
    const gf_machine_options *options = &machine->options;
    if (!(options->disabled & (fixed ? GF_DISPATCH_FIXED_UPDATE : GF_DISPATCH_UPDATE))) {
        run_update(machine, fixed ? options->global_pre_fixed_update : options->global_pre_update, dt);
        for (size_t i = 0; i < machine->depth; i++) {
            const gf_state *state = machine_turn_to(machine, &machine->slots[i].active);
            run_update(machine, fixed ? state->fixed_update : state->update, dt);
        }
        run_update(machine, fixed ? options->global_post_fixed_update : options->global_post_update, dt);
    }
    return machine_settle(machine);
}

gf_result gf_machine_update(gf_machine *machine, float dt) {
    return update(machine, dt, false);
}

gf_result gf_machine_fixed_update(gf_machine *machine, float dt) {
    return update(machine, dt, true);
}

static gf_input_fn input_hook(const gf_state *state, unsigned kind) {
    if (kind == GF_DISPATCH_INPUT) return state->input;
    if (kind == GF_DISPATCH_UNHANDLED_INPUT) return state->unhandled_input;
    return state->unhandled_key_input;
}

static bool offer_input(gf_machine *machine, unsigned kind, gf_input_fn global, const void *input) {
    if (machine->options.disabled & kind) return false;
    bool taken = global && machine_runs_hooks(machine) && global(machine, input, machine->options.user);
    for (size_t depth = machine->depth; depth && !taken && machine_runs_hooks(machine); depth--) {
        gf_input_fn hook = input_hook(machine_turn_to(machine, &machine->slots[depth - 1].active), kind);
        taken = hook && hook(machine, input, machine->options.user);
    }
    machine_turn_to(machine, NULL);
    return taken;
}

gf_result gf_machine_input(gf_machine *machine, const void *input, bool is_key, bool *handled) {
    if (handled) *handled = false;
    gf_result result = begin_dispatch(machine);
    if (result) return result;
    const gf_machine_options *options = &machine->options;
    bool taken = offer_input(machine, GF_DISPATCH_INPUT, options->global_input, input) ||
                 offer_input(machine, GF_DISPATCH_UNHANDLED_INPUT, options->global_unhandled_input, input) ||
                 (is_key && offer_input(machine, GF_DISPATCH_UNHANDLED_KEY_INPUT,
                                        options->global_unhandled_key_input, input));
    if (handled) *handled = taken;
    return machine_settle(machine);
}
