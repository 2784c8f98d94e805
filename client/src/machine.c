/* State machines: hooks for each state and branch, on a channel or local to one actor. */
#include "client/src/client.h"
#include "proto/tag.h"
#include <stdlib.h>

#define MOST_WAITING 8
#define LONGEST_CHAIN 64

struct slot {
    gf_state state;
    const gf_state *active; /* the slots double as the list of entered states, outermost first */
    size_t active_length;   /* of that one's short name */
};

struct gf_machine {
    gf_machine_options options;
    gf_subscription *subscription;
    bool follows;
    struct name current, last;
    struct name waiting[MOST_WAITING]; /* a ring of changes that were asked for during a dispatch */
    size_t first_waiting, waiting_count;
    size_t depth; /* how many states are entered */
    int chain;    /* changes in a row that the hooks of a change asked for */
    bool dispatching, changing, asked, freed, being_made;
    struct slot slots[];
};

static slice short_name(const gf_machine *machine, const char *name) {
    return slice_of(machine->options.client
                        ? gf_short_tag(machine->options.client, machine->options.channel, name)
                        : name);
}

static void run_hook(gf_machine *machine, gf_hook_fn hook) {
    if (hook && !machine->freed) hook(machine, machine->options.user);
}

static void enter_branch(gf_machine *machine, slice branch) {
    for (size_t i = 0; i < machine->options.state_count; i++) {
        const gf_state *state = &machine->slots[i].state;
        if (!slice_equal_fold(short_name(machine, state->name), branch)) continue;
        machine->slots[machine->depth].active = state;
        machine->slots[machine->depth++].active_length = branch.len;
        run_hook(machine, state->enter);
        return;
    }
}

/* The length of the deepest branch that holds both. */
static size_t shared_length(slice from, slice to) {
    while (from.len && !tag_is_under(to, from)) from = tag_parent(from);
    return from.len;
}

static void change(gf_machine *machine, const struct name *next) {
    slice to = name_slice(next);
    if (slice_equal_fold(to, name_slice(&machine->current))) return;
    size_t shared = shared_length(name_slice(&machine->current), to);
    machine->changing = true;
    machine->asked = false;
    if (machine->current.len) run_hook(machine, machine->options.global_exit);
    while (machine->depth && machine->slots[machine->depth - 1].active_length > shared)
        run_hook(machine, machine->slots[--machine->depth].active->exit);
    machine->last = machine->current;
    machine->current = *next;
    if (to.len) run_hook(machine, machine->options.global_enter);
    for (size_t end = shared + 1; end <= to.len; end++)
        if (end == to.len || to.ptr[end] == '.') enter_branch(machine, (slice){to.ptr, end});
    machine->changing = false;
    machine->chain = machine->asked ? machine->chain + 1 : 0;
}

static void destroy(gf_machine *machine) {
    if (machine->options.client) pending_forget(&machine->options.client->pending, machine);
    gf_unsubscribe(machine->subscription);
    free(machine);
}

/* Ends a dispatch by making the changes that it asked for. The machine may be gone afterwards. */
static gf_result settle(gf_machine *machine) {
    gf_result result = GF_OK;
    machine->dispatching = true;
    for (int made = 0; machine->waiting_count && !machine->freed; made++) {
        if (made > LONGEST_CHAIN) {
            machine->waiting_count = 0;
            result = GF_ERR_ENDLESS;
            break;
        }
        struct name next = machine->waiting[machine->first_waiting];
        machine->first_waiting = (machine->first_waiting + 1) % MOST_WAITING;
        machine->waiting_count--;
        change(machine, &next);
    }
    machine->dispatching = false;
    if (machine->freed && !machine->being_made) destroy(machine);
    return result;
}

static gf_result move_to(gf_machine *machine, slice state) {
    if (machine->waiting_count == MOST_WAITING) {
        if (!machine->follows) return GF_ERR_QUEUE_FULL;
        machine->waiting_count--; /* a follower must at least end where its channel is */
    }
    name_set(&machine->waiting[(machine->first_waiting + machine->waiting_count++) % MOST_WAITING], state);
    return machine->dispatching ? GF_OK : settle(machine);
}

static void on_change(const gf_event *event, void *machine) {
    move_to(machine, short_name(machine, event->to));
}

static gf_result join_channel(gf_machine *machine) {
    gf_client *client = machine->options.client;
    machine->subscription->seen = gf_seq(client);
    return move_to(machine, short_name(machine, gf_current(client, machine->options.channel)));
}

static void on_resync(void *machine) {
    join_channel(machine);
}

static void on_client_closed(void *user) {
    gf_machine *machine = user;
    machine->subscription = NULL;
    machine->options.client = NULL;
}

gf_result gf_machine_set(gf_machine *machine, const char *state) {
    struct name tag;
    if (!machine || tag_normalize(slice_of(state), &tag)) return GF_ERR_ARGUMENT;
    if (!machine->follows) return move_to(machine, name_slice(&tag));
    if (!machine->options.client) return GF_ERR_DISCONNECTED;
    if (machine->changing && machine->chain >= LONGEST_CHAIN) return GF_ERR_ENDLESS;
    gf_client *client = machine->options.client;
    bool nothing_under_way = !pending_oldest(&client->pending);
    if (nothing_under_way && gf_is_current(client, machine->options.channel, tag.text)) return GF_OK;
    machine->asked |= machine->changing;
    return change_for_owner(client, machine->options.channel, tag.text, machine->options.on_outcome,
                            machine->options.user, machine);
}

static bool read_states(gf_machine *machine, size_t state_size) {
    const gf_machine_options *options = &machine->options;
    for (size_t i = 0; i < options->state_count; i++) {
        gf_state *state = &machine->slots[i].state;
        struct name tag;
        SIZED_READ(*state, (const char *)options->states + i * state_size, state_size);
        if (tag_normalize(slice_of(state->name), &tag) || !slice_is(name_slice(&tag), state->name))
            return false;
        for (size_t j = 0; j < i; j++)
            if (slice_equal_fold(short_name(machine, machine->slots[j].state.name),
                                 short_name(machine, state->name)))
                return false;
    }
    return true;
}

static gf_result start(gf_machine *machine) {
    const gf_machine_options *options = &machine->options;
    if (!machine->follows) return options->initial ? gf_machine_set(machine, options->initial) : GF_OK;
    gf_subscribe_options follow = {
        .on_change = on_change, .user = machine, .channels = GF_BIT(options->channel)};
    gf_result result = gf_subscribe(options->client, &follow, &machine->subscription);
    if (result) return result;
    machine->subscription->on_resync = on_resync;
    machine->subscription->on_close = on_client_closed;
    return join_channel(machine);
}

gf_result gf_machine_new_sized(const gf_machine_options *given, size_t options_size, size_t state_size,
                               gf_machine **result) {
    gf_machine_options options;
    SIZED_READ(options, given, options_size);
    if (result) *result = NULL;
    if (!result || (options.state_count && !options.states) || options.state_count > UINT16_MAX ||
        (unsigned)options.channel >= CHANNEL_COUNT)
        return GF_ERR_ARGUMENT;
    gf_machine *machine = calloc(1, sizeof *machine + options.state_count * sizeof *machine->slots);
    if (!machine) return GF_ERR_MEMORY;
    machine->options = options;
    machine->follows = options.client != NULL;
    machine->being_made = true;
    *result = machine; /* the first state's hooks may look for it there */
    gf_result error = read_states(machine, state_size) ? start(machine) : GF_ERR_ARGUMENT;
    machine->being_made = false;
    if (!error && !machine->freed) return GF_OK;
    destroy(machine);
    *result = NULL;
    return error;
}

void gf_machine_free(gf_machine *machine) {
    if (!machine) return;
    machine->freed = true;
    if (!machine->dispatching) destroy(machine);
}

const char *gf_machine_current(const gf_machine *machine) {
    return machine ? machine->current.text : "";
}

const char *gf_machine_last(const gf_machine *machine) {
    return machine ? machine->last.text : "";
}

void gf_machine_enable(gf_machine *machine, unsigned kinds, bool enabled) {
    if (machine)
        machine->options.disabled =
            enabled ? machine->options.disabled & ~kinds : machine->options.disabled | kinds;
}

static gf_result begin_dispatch(gf_machine *machine) {
    if (!machine || machine->dispatching) return machine ? GF_ERR_NESTED : GF_ERR_ARGUMENT;
    machine->dispatching = true;
    return GF_OK;
}

static void run_update(gf_machine *machine, gf_update_fn hook, float dt) {
    if (hook && !machine->freed) hook(machine, dt, machine->options.user);
}

static gf_result update(gf_machine *machine, float dt, bool fixed) {
    gf_result result = begin_dispatch(machine);
    if (result) return result;
    const gf_machine_options *options = &machine->options;
    if (!(options->disabled & (fixed ? GF_DISPATCH_FIXED_UPDATE : GF_DISPATCH_UPDATE))) {
        run_update(machine, fixed ? options->global_pre_fixed_update : options->global_pre_update, dt);
        for (size_t i = 0; i < machine->depth; i++)
            run_update(machine,
                       fixed ? machine->slots[i].active->fixed_update : machine->slots[i].active->update, dt);
        run_update(machine, fixed ? options->global_post_fixed_update : options->global_post_update, dt);
    }
    return settle(machine);
}

gf_result gf_machine_update(gf_machine *machine, float dt) {
    return update(machine, dt, false);
}

gf_result gf_machine_fixed_update(gf_machine *machine, float dt) {
    return update(machine, dt, true);
}

static bool offer_input(gf_machine *machine, unsigned kind, gf_input_fn global, const void *input) {
    if (machine->options.disabled & kind) return false;
    gf_input_fn hook = global;
    for (size_t depth = machine->depth; !machine->freed; depth--) {
        if (hook && hook(machine, input, machine->options.user)) return true;
        if (!depth) break;
        const gf_state *state = machine->slots[depth - 1].active;
        hook = kind == GF_DISPATCH_INPUT             ? state->input
               : kind == GF_DISPATCH_UNHANDLED_INPUT ? state->unhandled_input
                                                     : state->unhandled_key_input;
    }
    return false;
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
    return settle(machine);
}
