/* State machines: hooks for each state and branch, on a channel or local to one actor. */
#include "client/src/machines/machine.h"

#include "client/src/machines/followed.h"
#include "client/src/values/game_event.h"
#include "client/src/values/sized.h"
#include "proto/model/tag.h"
#include "proto/wire/keys.h"
#include <assert.h>
#include <stdlib.h>

/* Each segment of a name takes a byte and a dot. */
#define MOST_LEVELS (sizeof(((struct name *)NULL)->text) / 2)

static int channel_of(const gf_machine *machine) {
    return (int)machine->options.channel;
}

slice machine_short_tag(const gf_machine *machine, slice tag) {
    if (!machine->followed || !tag.len) return tag;
    return mirror_short_tag(machine->followed->mirror, channel_of(machine), tag);
}

static slice short_name(const gf_machine *machine, const char *name) {
    return machine_short_tag(machine, slice_of(name));
}

const gf_state *machine_turn_to(gf_machine *machine, const struct level *level) {
    machine->hook_state = level ? level->hooks->name : NULL;
    if (!level) return NULL;
    if (level->hooks == &machine->other_states)
        name_set(&machine->other_name, (slice){machine->current.text, level->end});
    return level->hooks;
}

static void run_hook(gf_machine *machine, gf_hook_fn hook) {
    if (hook && machine_runs_hooks(machine)) hook(machine, machine->options.user);
    machine_turn_to(machine, NULL);
}

/* What the name is redirected to, short; or nothing. */
static slice new_name(const gf_machine *machine, const char *name) {
    if (!machine->followed) return NO_SLICE;
    return machine_short_tag(machine,
                             mirror_new_name(machine->followed->mirror, channel_of(machine), slice_of(name)));
}

static void want(gf_machine *machine, const gf_state *state, size_t *count) {
    for (size_t i = 0; i < *count; i++)
        if (machine->slots[i].wanted.hooks == state) return;
    machine->slots[(*count)++].wanted = (struct level){.hooks = state};
}

/* Hooks on old names serve only a branch that has none by its own name, so that none runs twice in a game
 * that lists both. */
static void want_branch(gf_machine *machine, slice branch, size_t *count) {
    for (size_t i = 0; i < machine->options.state_count; i++) {
        const gf_state *state = &machine->slots[i].state;
        if (!slice_equal_fold(short_name(machine, state->name), branch)) continue;
        want(machine, state, count);
        return;
    }
    size_t before = *count;
    for (size_t i = 0; i < machine->options.state_count; i++) {
        const gf_state *state = &machine->slots[i].state;
        if (slice_equal_fold(new_name(machine, state->name), branch)) want(machine, state, count);
    }
    if (*count == before && machine->other_states.name)
        machine->slots[(*count)++].wanted = (struct level){&machine->other_states, branch.len};
}

/* Lists the states that hold the tag as `wanted`, and returns how many there are. The first `*above` of them
 * are branches above it. */
static size_t want_states(gf_machine *machine, slice tag, size_t *above) {
    size_t count = 0;
    for (size_t end = 1; end < tag.len; end++)
        if (tag.ptr[end] == '.') want_branch(machine, (slice){tag.ptr, end}, &count);
    *above = count;
    if (tag.len) want_branch(machine, tag, &count);
    return count;
}

static bool stays_entered(const gf_machine *machine, const struct slot *slot, slice to) {
    return slot->active.hooks == slot->wanted.hooks &&
           slice_equal_fold((slice){machine->current.text, slot->active.end},
                            (slice){to.ptr, slot->wanted.end});
}

static size_t count_shared(const gf_machine *machine, size_t wanted, slice to) {
    size_t shared = 0;
    while (shared < wanted && shared < machine->depth && stays_entered(machine, &machine->slots[shared], to))
        shared++;
    return shared;
}

static void copy_last_from_mirror(gf_machine *machine) {
    if (!machine->followed) return;
    const struct state *state = &machine->followed->mirror->state;
    name_set(&machine->last, machine_short_tag(machine, state->channels[channel_of(machine)].previous));
}

static void update_last(gf_machine *machine, const struct move *move, bool goes_elsewhere) {
    if (move->kind == MOVE_JOIN)
        copy_last_from_mirror(machine);
    else if (move->new_run)
        name_set(&machine->last, NO_SLICE);
    else if (move->is_restore)
        machine->last = machine->restored_last;
    else if (move->kind == MOVE_CHANGE && goes_elsewhere)
        machine->last = machine->current;
}

/* Each step is noted before its hook runs, as that may stop the machine, which then leaves what is left. */
static void leave(gf_machine *machine, bool leaves_state, size_t kept) {
    if (leaves_state && machine->is_inside) {
        machine->is_inside = false;
        run_hook(machine, machine->options.global_exit);
    }
    while (machine->depth > kept)
        run_hook(machine, machine_turn_to(machine, &machine->slots[--machine->depth].active)->exit);
}

static void enter(gf_machine *machine, bool enters_state, size_t wanted) {
    if (enters_state && machine->current.len) {
        machine->is_inside = true;
        run_hook(machine, machine->options.global_enter);
    }
    while (machine->depth < wanted && !machine->stopped) {
        struct slot *slot = &machine->slots[machine->depth++];
        slot->active = slot->wanted;
        run_hook(machine, machine_turn_to(machine, &slot->active)->enter);
    }
}

/* A move to the same state still runs the hooks that a new or removed redirect has given it or taken away. */
static void change(gf_machine *machine, const struct move *move) {
    slice to = name_slice(&move->state);
    bool goes_elsewhere = !slice_equal_fold(to, name_slice(&machine->current));
    bool reenters = move->reenters && !goes_elsewhere;
    bool moves = goes_elsewhere || reenters || move->new_run;
    size_t above;
    size_t wanted = want_states(machine, to, &above);
    size_t shared = move->new_run ? 0 : count_shared(machine, reenters ? above : wanted, to);
    machine->changing = true;
    machine->asked = false;
    leave(machine, moves, shared);
    if (!machine->stopped) {
        update_last(machine, move, goes_elsewhere);
        if (moves) machine->current = move->state;
        enter(machine, moves, wanted);
    }
    machine->changing = false;
    if (moves) machine->chain = machine->asked ? machine->chain + 1 : 0;
}

static void stop_following(gf_machine *machine) {
    if (machine->followed) async_forget(machine->followed->async, machine);
    gf_unsubscribe(machine->subscription);
    chain_remove(&machine->in_checks);
    machine->subscription = NULL;
    machine->followed = NULL;
}

static void destroy(gf_machine *machine) {
    stop_following(machine);
    buffer_free(&machine->stack);
    free(machine);
}

/* The stack must not hold the state that the machine is left in. */
static void drop_waiting_moves(gf_machine *machine) {
    machine->waiting_count = 0;
    machine->heading = machine->current;
    stack_unwind(&machine->stack, name_slice(&machine->current));
}

gf_result machine_settle(gf_machine *machine) {
    gf_result result = GF_OK;
    machine->dispatching = true;
    for (int made = 0; machine->waiting_count && !machine->freed; made++) {
        if (made > LONGEST_CHAIN) {
            drop_waiting_moves(machine);
            result = GF_ERR_ENDLESS;
            break;
        }
        struct move next = machine->waiting[machine->first_waiting];
        machine->first_waiting = (machine->first_waiting + 1) % MOST_WAITING;
        machine->waiting_count--;
        change(machine, &next);
    }
    machine->dispatching = false;
    if (machine->freed && !machine->being_made) destroy(machine);
    return result;
}

static struct move *waiting_at(gf_machine *machine, size_t index) {
    return &machine->waiting[(machine->first_waiting + index) % MOST_WAITING];
}

gf_result machine_move(gf_machine *machine, struct move move) {
    if (machine->waiting_count == MOST_WAITING) {
        assert(machine->follows);
        /* A follower must at least end where its channel is. */
        machine->waiting_count--;
        if (waiting_at(machine, machine->waiting_count)->new_run) move.new_run = true;
        move.kind = MOVE_JOIN;
    }
    *waiting_at(machine, machine->waiting_count++) = move;
    return machine->dispatching ? GF_OK : machine_settle(machine);
}

static gf_result move_to(gf_machine *machine, slice state, enum move_kind kind, bool new_run) {
    struct move move = {.kind = kind, .new_run = new_run};
    name_set(&move.state, state);
    return machine_move(machine, move);
}

static void on_change(const gf_event *event, void *user) {
    gf_machine *machine = user;
    struct event read = event_from_game(event);
    if (!event_moves_channel(&read)) return;
    machine->run = event->run;
    bool is_restore = event->via == GF_VIA_RESTORE;
    struct move move = {.kind = event->kind == GF_KIND_RENAME ? MOVE_RENAME : MOVE_CHANGE,
                        .new_run = event->kind == GF_KIND_INITIAL,
                        .reenters = is_restore || event->via == GF_VIA_REENTER,
                        .is_restore = is_restore};
    name_set(&move.state, short_name(machine, event->to));
    if (is_restore)
        name_set(&machine->restored_last,
                 short_name(machine, gf_value_string(gf_value_get(event->raw, KEY_PREVIOUS))));
    machine_move(machine, move);
}

static gf_result join_channel(gf_machine *machine, enum move_kind kind) {
    const struct state *state = &machine->followed->mirror->state;
    bool new_run = machine->run != state->run;
    machine->run = state->run;
    machine->subscription->seen = state->seq;
    hook_checks_add(machine->followed->checks, machine);
    return move_to(machine, machine_short_tag(machine, state->channels[channel_of(machine)].state), kind,
                   new_run);
}

static void on_resync(void *user) {
    gf_machine *machine = user;
    bool is_first = !machine->run; /* it was made before any daemon was up */
    join_channel(machine, is_first ? MOVE_CHANGE : MOVE_JOIN);
}

/* The root, the redirects and the previous state may all have changed. */
static void on_config(int64_t revision, void *user) {
    (void)revision;
    gf_machine *machine = user;
    if (machine->subscription->seen == machine->followed->mirror->state.seq) {
        join_channel(machine, machine->last.len ? MOVE_JOIN : MOVE_RENAME);
        return;
    }
    hook_checks_add(machine->followed->checks, machine);
    if (!machine->waiting_count)
        move_to(machine, short_name(machine, machine->current.text), MOVE_RENAME, false);
}

static void on_client_closed(void *user) {
    gf_machine *machine = user;
    chain_remove(&machine->in_checks);
    machine->subscription = NULL;
    machine->followed = NULL;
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

static gf_result enter_initial(gf_machine *machine) {
    if (tag_normalize(slice_of(machine->options.initial), &machine->heading)) return GF_ERR_ARGUMENT;
    return move_to(machine, name_slice(&machine->heading), MOVE_CHANGE, false);
}

static gf_result start(gf_machine *machine) {
    const gf_machine_options *options = &machine->options;
    if (!machine->follows) return options->initial ? enter_initial(machine) : GF_OK;
    gf_subscribe_options follow = {.on_change = on_change,
                                   .on_config = on_config,
                                   .user = machine,
                                   .channels = GF_BIT(options->channel)};
    gf_result result = subscriptions_add(machine->followed->subscriptions, follow, &machine->subscription);
    if (result) return result;
    machine->subscription->on_resync = on_resync;
    machine->subscription->on_close = on_client_closed;
    return join_channel(machine, MOVE_CHANGE);
}

gf_result machine_new(const gf_machine_options *options, size_t state_size, const struct followed *followed,
                      gf_machine **result) {
    if ((options->state_count && !options->states) || options->state_count > UINT16_MAX ||
        (unsigned)options->channel >= CHANNEL_COUNT)
        return GF_ERR_ARGUMENT;
    size_t slots = options->state_count + (options->other_states ? MOST_LEVELS : 0);
    gf_machine *machine = calloc(1, sizeof *machine + slots * sizeof *machine->slots);
    if (!machine) return GF_ERR_MEMORY;
    machine->options = *options;
    if (options->other_states) {
        SIZED_READ(machine->other_states, options->other_states, state_size);
        machine->other_states.name = machine->other_name.text;
    }
    machine->followed = followed;
    machine->follows = followed != NULL;
    machine->being_made = true;
    *result = machine; /* the first state's hooks may look for it there */
    gf_result error = read_states(machine, state_size) ? start(machine) : GF_ERR_ARGUMENT;
    machine->being_made = false;
    if (!error && !machine->freed) return GF_OK;
    destroy(machine);
    *result = NULL;
    return error;
}

void gf_machine_stop(gf_machine *machine) {
    if (!machine || !machine_runs_hooks(machine)) return;
    bool is_in_hook = machine->dispatching;
    machine->dispatching = true;
    machine->stopping = true;
    machine->waiting_count = 0;
    machine_turn_to(machine, NULL);
    leave(machine, true, 0);
    if (machine->current.len) machine->last = machine->current;
    name_set(&machine->current, NO_SLICE);
    buffer_clear(&machine->stack);
    stop_following(machine);
    machine->stopped = true;
    if (!is_in_hook) machine_settle(machine);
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

const char *gf_machine_hook_state(const gf_machine *machine) {
    return machine && machine->hook_state ? machine->hook_state : "";
}
