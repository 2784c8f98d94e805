/* The changes that a game asks of a machine: a local one judges them itself, and a following one asks the
 * daemon.
 */
#include "client/src/machines/followed.h"
#include "client/src/machines/machine.h"
#include "client/src/requests/change.h"
#include "client/src/requests/change_options.h"
#include "client/src/values/sized.h"
#include "proto/model/tag.h"

static gf_result move_locally(gf_machine *machine, const struct name *state, bool reenters) {
    machine->heading = *state;
    return machine_move(machine, (struct move){.state = *state, .reenters = reenters});
}

static gf_result push_heading(gf_machine *machine) {
    struct buffer *stack = &machine->stack;
    if (stack_depth(buffer_slice(stack)) == LIMIT_STACK) return GF_REFUSED;
    stack_add(stack, &(struct stack_entry){.state = name_slice(&machine->heading)});
    if (!stack->failed) return GF_OK;
    stack->failed = false; /* it is as it was */
    return GF_ERR_MEMORY;
}

static gf_result set_locally(gf_machine *machine, const struct name *state,
                             const gf_change_options *options) {
    if (change_options_stray(options, TAKES_PUSH | TAKES_REENTER)) return GF_ERR_ARGUMENT;
    if (machine->waiting_count == MOST_WAITING) return GF_ERR_QUEUE_FULL;
    bool goes_elsewhere = !slice_equal_fold(name_slice(state), name_slice(&machine->heading));
    bool was_on_stack = stack_unwind(&machine->stack, name_slice(state));
    gf_result error = options->push && goes_elsewhere && !was_on_stack ? push_heading(machine) : GF_OK;
    return error ? error : move_locally(machine, state, options->reenter);
}

static gf_result go_back_locally(gf_machine *machine, const gf_change_options *options) {
    struct name to = {0}, state = {0};
    if (change_options_stray(options, TAKES_TO)) return GF_ERR_ARGUMENT;
    if (slice_of(options->to).len && tag_normalize(slice_of(options->to), &to)) return GF_ERR_ARGUMENT;
    if (machine->waiting_count == MOST_WAITING) return GF_ERR_QUEUE_FULL;
    bool is_found = false;
    slice rest = buffer_slice(&machine->stack);
    for (struct stack_entry entry; stack_next(&rest, &entry);) {
        if (to.len && !tag_is_under(entry.state, name_slice(&to))) continue;
        name_set(&state, entry.state);
        is_found = true;
    }
    if (!is_found) return GF_REFUSED;
    stack_unwind(&machine->stack, name_slice(&state));
    return move_locally(machine, &state, false);
}

/* Whether the daemon could only answer that the channel is there already. */
static bool is_redundant(const gf_machine *machine, const char *tag, const gf_change_options *options) {
    const struct followed *followed = machine->followed;
    if (change_options_stray(options, TAKES_SOURCE | TAKES_FRAME | TAKES_PUSH)) return false;
    return !async_is_waiting(followed->async) &&
           mirror_reads_as(followed->mirror, (int)machine->options.channel, tag, true);
}

static gf_result ask_daemon(gf_machine *machine, enum verb verb, const char *tag, gf_change_options options) {
    if (!machine->followed) return GF_ERR_DISCONNECTED;
    if (machine->changing && machine->chain >= LONGEST_CHAIN) return GF_ERR_ENDLESS;
    if (verb == VERB_SET && is_redundant(machine, tag, &options)) return GF_OK;
    if (machine->changing) machine->asked = true;
    if (!options.has_frame) {
        options.frame = machine->frame;
        options.has_frame = machine->has_frame;
    }
    struct async *async = machine->followed->async;
    struct change change = {verb, machine->options.channel, tag, .options = &options,
                            .options_size = sizeof options};
    struct async_callback callback = {
        .on_outcome = machine->options.on_outcome, .user = machine->options.user, .owner = machine};
    gf_result error = change_begin(async->requests, &change, false);
    return error ? error : async_send(async, REQUEST_WRITE, callback);
}

gf_result gf_machine_set_with_sized(gf_machine *machine, const char *state, const gf_change_options *given,
                                    size_t options_size) {
    gf_change_options options;
    SIZED_READ(options, given, options_size);
    struct name tag;
    if (!machine || machine->stopping || tag_normalize(slice_of(state), &tag)) return GF_ERR_ARGUMENT;
    return machine->follows ? ask_daemon(machine, VERB_SET, tag.text, options)
                            : set_locally(machine, &tag, &options);
}

gf_result gf_machine_set(gf_machine *machine, const char *state) {
    return gf_machine_set_with(machine, state, NULL);
}

gf_result gf_machine_back_sized(gf_machine *machine, const gf_change_options *given, size_t options_size) {
    gf_change_options options;
    SIZED_READ(options, given, options_size);
    if (!machine || machine->stopping) return GF_ERR_ARGUMENT;
    return machine->follows ? ask_daemon(machine, VERB_BACK, NULL, options)
                            : go_back_locally(machine, &options);
}

static slice stack_of(const gf_machine *machine) {
    if (!machine) return NO_SLICE;
    if (!machine->followed) return buffer_slice(&machine->stack);
    return machine->followed->mirror->state.channels[machine->options.channel].stack;
}

size_t gf_machine_stack_depth(const gf_machine *machine) {
    return stack_depth(stack_of(machine));
}

const char *gf_machine_stack_at(const gf_machine *machine, size_t index) {
    return machine ? machine_short_tag(machine, stack_state_at(stack_of(machine), index)).ptr : "";
}

void gf_machine_set_frame(gf_machine *machine, int64_t frame) {
    if (!machine) return;
    machine->frame = frame;
    machine->has_frame = true;
}

int64_t gf_machine_frame(const gf_machine *machine) {
    return machine ? machine->frame : 0;
}
