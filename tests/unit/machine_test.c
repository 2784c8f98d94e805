#include "tests/support/check.h"
#include <gameflow.h>

static char trail[2048];
static const char *handler; /* the one input hook that says "handled" */

static bool note(const char *hook) {
    snprintf(trail + strlen(trail), sizeof trail - strlen(trail), "%s%s", *trail ? " " : "", hook);
    return handler && strcmp(hook, handler) == 0;
}

#define assert_trail(expected) (assert_string_equal(trail, expected), *trail = '\0')

#define HOOK(name)                                                                                           \
    static void name(gf_machine *machine, void *user) {                                                      \
        (void)machine, (void)user, note(#name);                                                              \
    }
#define UPDATE(name)                                                                                         \
    static void name(gf_machine *machine, float dt, void *user) {                                            \
        (void)machine, (void)dt, (void)user, note(#name);                                                    \
    }
#define INPUT(name)                                                                                          \
    static bool name(gf_machine *machine, const void *input, void *user) {                                   \
        return (void)machine, (void)input, (void)user, note(#name);                                          \
    }
#define HOOKS(s)                                                                                             \
    HOOK(s##_enter)                                                                                          \
    HOOK(s##_exit) UPDATE(s##_update) UPDATE(s##_fixed) INPUT(s##_input) INPUT(s##_unhandled) INPUT(s##_key)
#define STATE(name, s)                                                                                       \
    { name, s##_enter, s##_exit, s##_update, s##_fixed, s##_input, s##_unhandled, s##_key }

/* clang-format off */
HOOKS(global) HOOKS(game) HOOKS(play) HOOKS(pause) HOOKS(menu) UPDATE(post_update) UPDATE(post_fixed)

static void free_machine(void *machine) { gf_machine_free(machine); }
/* clang-format on */

static gf_machine *start_in(const char *initial) {
    const gf_state states[] = {STATE("Game.Play", play), STATE("Game.Pause", pause), STATE("Game", game),
                               STATE("Menu", menu)};
    gf_machine *machine;
    *trail = '\0';
    handler = NULL;
    assert_int_equal(
        gf_machine_new(&(gf_machine_options){states, 4, NULL, initial, NULL, global_enter, global_exit,
                                             global_update, post_update, global_fixed, post_fixed,
                                             global_input, global_unhandled, global_key, .disabled = 0},
                       &machine),
        GF_OK);
    defer(free_machine, machine);
    return machine;
}

TEST(a_change_exits_outward_and_enters_inward_and_spares_a_shared_branch) {
    gf_machine *machine = start_in("Game.Play");
    assert_trail("global_enter game_enter play_enter");
    gf_machine_set(machine, "game.PLAY");
    assert_trail("");
    gf_machine_set(machine, "Game.Pause");
    assert_trail("global_exit play_exit global_enter pause_enter");
    gf_machine_set(machine, "Menu");
    assert_trail("global_exit pause_exit game_exit global_enter menu_enter");
    assert_string_equal(gf_machine_current(machine), "Menu");
    assert_string_equal(gf_machine_last(machine), "Game.Pause");
    gf_machine_set(machine, "GameShop");
    assert_trail("global_exit menu_exit global_enter");
}

TEST(updates_run_outermost_first_between_the_global_hooks) {
    gf_machine *machine = start_in("Game.Play");
    *trail = '\0';
    gf_machine_update(machine, 1);
    gf_machine_fixed_update(machine, 1);
    assert_trail(
        "global_update game_update play_update post_update global_fixed game_fixed play_fixed post_fixed");
}

TEST(input_goes_innermost_first_and_stops_when_handled) {
    gf_machine *machine = start_in("Game.Play");
    bool handled;
    *trail = '\0';
    gf_machine_input(machine, "k", true, &handled);
    assert_trail("global_input play_input game_input global_unhandled play_unhandled game_unhandled "
                 "global_key play_key game_key");
    assert_false(handled);
    gf_machine_input(machine, "m", false, NULL);
    assert_trail("global_input play_input game_input global_unhandled play_unhandled game_unhandled");
    handler = "play_input";
    gf_machine_input(machine, "k", true, &handled);
    assert_trail("global_input play_input");
    assert_true(handled);
}

TEST(each_kind_of_dispatch_can_be_switched_off) {
    static const char *const hooks[] = {"menu_update", "menu_fixed", "menu_input", "menu_unhandled",
                                        "menu_key"};
    gf_machine *machine = start_in("Menu");
    for (unsigned off = 0; off < COUNT_OF(hooks); off++) {
        *trail = '\0';
        gf_machine_enable(machine, 1U << off, false);
        gf_machine_update(machine, 1);
        gf_machine_fixed_update(machine, 1);
        gf_machine_input(machine, "k", true, NULL);
        gf_machine_enable(machine, 1U << off, true);
        for (unsigned kind = 0; kind < COUNT_OF(hooks); kind++)
            assert_int_equal(strstr(trail, hooks[kind]) != NULL, kind != off);
    }
}

static void ask_for_menu(gf_machine *machine, float dt, void *user) {
    (void)user;
    gf_machine_set(machine, "Menu");
    assert_int_equal(gf_machine_update(machine, dt), GF_ERR_NESTED);
    note(gf_machine_current(machine));
}

static void bounce(gf_machine *machine, void *count) {
    gf_machine_set(machine, ++*(int *)count % 2 ? "A" : "B");
}

static void free_self(gf_machine *machine, void *user) {
    (void)user;
    gf_machine_free(machine);
}

TEST(a_change_asked_for_in_a_hook_waits_for_the_dispatch_to_end) {
    const gf_state states[] = {{"Idle", .update = ask_for_menu},
                               {"Menu", .enter = menu_enter},
                               {"Dead", .enter = free_self},
                               {"Dead.Gone", .enter = play_enter}};
    gf_machine *machine;
    *trail = '\0';
    gf_machine_new(&(gf_machine_options){states, 4, .initial = "Idle", .global_post_update = post_update},
                   &machine);
    gf_machine_update(machine, 1);
    gf_machine_set(machine, "Dead.Gone");
    assert_trail("Idle post_update menu_enter");
}

TEST(an_endless_chain_of_changes_is_cut_off) {
    int count = 0;
    gf_machine *machine;
    gf_machine_new(&(gf_machine_options){.user = &count, .global_enter = bounce}, &machine);
    assert_int_equal(gf_machine_set(machine, "B"), GF_ERR_ENDLESS);
    assert_int_equal(count, 65);
    assert_int_equal(gf_machine_set(machine, "A..B"), GF_ERR_ARGUMENT);
    gf_machine_free(machine);
    assert_int_equal(
        gf_machine_new(&(gf_machine_options){(gf_state[]){{.name = "A"}, {.name = "a"}}, .state_count = 2},
                       &machine),
        GF_ERR_ARGUMENT);
    assert_null(machine);
}

RUN_TESTS(CASE(a_change_exits_outward_and_enters_inward_and_spares_a_shared_branch),
          CASE(updates_run_outermost_first_between_the_global_hooks),
          CASE(input_goes_innermost_first_and_stops_when_handled),
          CASE(each_kind_of_dispatch_can_be_switched_off),
          CASE(a_change_asked_for_in_a_hook_waits_for_the_dispatch_to_end),
          CASE(an_endless_chain_of_changes_is_cut_off))
