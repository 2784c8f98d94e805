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

static const gf_change_options push = {.push = true}, reenter = {.reenter = true};

static const char *stack_of(const gf_machine *machine) {
    const char *all = "";
    for (size_t i = 0; i < gf_machine_stack_depth(machine); i++)
        all = text("%s[%s]", all, gf_machine_stack_at(machine, i));
    return all;
}

TEST(a_local_machine_goes_back_the_way_it_pushed) {
    gf_machine *machine = start_in(NULL);
    assert_int_equal(gf_machine_back(machine, NULL), GF_REFUSED);
    static const char *const way[] = {"Game.Play", "Game.Pause", "Menu", "Options", "Options", "Audio"};
    for (size_t i = 0; i < COUNT_OF(way); i++)
        assert_int_equal(gf_machine_set_with(machine, way[i], &push), GF_OK);
    assert_string_equal(stack_of(machine), "[][Game.Play][Game.Pause][Menu][Options]");
    gf_machine_set(machine, "Video");
    assert_int_equal(gf_machine_back(machine, NULL), GF_OK);
    assert_string_equal(gf_machine_current(machine), "Options");
    assert_string_equal(gf_machine_last(machine), "Video");
    assert_int_equal(gf_machine_back(machine, &(gf_change_options){.to = "Gam"}), GF_REFUSED);
    *trail = '\0';
    assert_int_equal(gf_machine_back(machine, &(gf_change_options){.to = "game"}), GF_OK);
    assert_trail("global_exit global_enter game_enter pause_enter");
    gf_machine_set_with(machine, "GAME.play", &push);
    assert_string_equal(stack_of(machine), "[]");
    *trail = '\0';
    assert_int_equal(gf_machine_back(machine, NULL), GF_OK);
    assert_trail("global_exit play_exit game_exit");
    assert_string_equal(gf_machine_current(machine), "");
    assert_string_equal(gf_machine_stack_at(machine, 0), "");
}

TEST(a_local_stack_is_32_deep_and_other_options_are_refused) {
    gf_machine *machine = start_in("S0");
    for (int i = 1; i <= 32; i++)
        assert_int_equal(gf_machine_set_with(machine, text("S%d", i), &push), GF_OK);
    assert_int_equal(gf_machine_set_with(machine, "S33", &push), GF_REFUSED);
    assert_int_equal(gf_machine_set_with(machine, "A", &(gf_change_options){.expect = "S32"}),
                     GF_ERR_ARGUMENT);
    assert_int_equal(gf_machine_back(machine, &push), GF_ERR_ARGUMENT);
    assert_int_equal(gf_machine_back(machine, &(gf_change_options){.to = "A..B"}), GF_ERR_ARGUMENT);
    assert_string_equal(gf_machine_current(machine), "S32");
    assert_int_equal(gf_machine_stack_depth(machine), 32);
    assert_int_equal(gf_machine_set_with(machine, "S1", &push), GF_OK);
    assert_string_equal(stack_of(machine), "[S0]");
}

static void wander(gf_machine *machine, float dt, void *user) {
    (void)dt, (void)user;
    assert_int_equal(gf_machine_set_with(machine, "B", &push), GF_OK);
    assert_int_equal(gf_machine_set_with(machine, "C", &push), GF_OK);
    assert_int_equal(gf_machine_back(machine, &(gf_change_options){.to = "A"}), GF_OK);
    assert_int_equal(gf_machine_back(machine, NULL), GF_REFUSED);
    assert_string_equal(gf_machine_current(machine), "A");
}

static void note_state(gf_machine *machine, void *user) {
    (void)user;
    note(text("%s@%" PRId64, gf_machine_current(machine), gf_machine_frame(machine)));
}

TEST(a_back_in_a_hook_counts_the_changes_that_wait) {
    gf_machine *machine;
    *trail = '\0';
    gf_machine_new(
        &(gf_machine_options){.initial = "A", .global_enter = note_state, .global_pre_update = wander},
        &machine);
    defer(free_machine, machine);
    gf_machine_set_frame(machine, 7);
    assert_int_equal(gf_machine_update(machine, 0), GF_OK);
    assert_trail("A@0 B@7 C@7 A@7");
}

TEST(a_re_entry_runs_the_states_own_hooks_and_keeps_the_last_state_and_the_stack) {
    gf_machine *machine = start_in("Menu");
    gf_machine_set_with(machine, "Game.Play", &(gf_change_options){.push = true, .reenter = true});
    *trail = '\0';
    gf_machine_set_with(machine, "Game.Play", &(gf_change_options){.push = true, .reenter = true});
    assert_trail("global_exit play_exit global_enter play_enter");
    assert_string_equal(gf_machine_last(machine), "Menu");
    assert_string_equal(stack_of(machine), "[Menu]");
    gf_machine_set(machine, "Game.Shop");
    *trail = '\0';
    gf_machine_set_with(machine, "Game.Shop", &reenter);
    assert_trail("global_exit global_enter");
}

TEST(stopping_runs_the_exit_hooks_once_and_then_no_hook) {
    gf_machine *machine = start_in("Menu");
    gf_machine_set_with(machine, "Game.Play", &push);
    *trail = '\0';
    gf_machine_stop(machine);
    assert_trail("global_exit play_exit game_exit");
    gf_machine_stop(machine);
    gf_machine_stop(NULL);
    assert_int_equal(gf_machine_update(machine, 0), GF_OK);
    assert_int_equal(gf_machine_input(machine, NULL, true, NULL), GF_OK);
    assert_int_equal(gf_machine_set(machine, "Menu"), GF_ERR_ARGUMENT);
    assert_int_equal(gf_machine_back(machine, NULL), GF_ERR_ARGUMENT);
    assert_trail("");
    assert_string_equal(gf_machine_current(machine), "");
    assert_string_equal(gf_machine_last(machine), "Game.Play");
    assert_string_equal(stack_of(machine), "");
}

static void stop_and_free(gf_machine *machine, void *user) {
    (void)user;
    gf_machine_set(machine, "Menu");
    gf_machine_stop(machine);
    gf_machine_free(machine);
    note("freed");
}

static void change_and_end(gf_state game, gf_state play, const char *from, const char *to) {
    gf_machine *machine;
    const gf_state states[] = {game, play, STATE("Menu", menu)};
    gf_machine_new(&(gf_machine_options){states, 3, .initial = from, .global_exit = global_exit}, &machine);
    *trail = '\0';
    assert_int_equal(gf_machine_set(machine, to), GF_OK);
}

TEST(a_hook_may_stop_its_machine_and_free_it) {
    change_and_end((gf_state){"Game", stop_and_free, .exit = game_exit}, (gf_state)STATE("Game.Play", play),
                   "Menu", "Game.Play");
    assert_trail("global_exit menu_exit global_exit game_exit freed");
    change_and_end((gf_state)STATE("Game", game), (gf_state){"Game.Play", .exit = stop_and_free}, "Game.Play",
                   "Game.Pause");
    assert_trail("global_exit game_exit freed");
}

static void note_enter(gf_machine *machine, void *user) {
    (void)user, note(text("+%s", gf_machine_hook_state(machine)));
}

static void note_exit(gf_machine *machine, void *user) {
    (void)user, note(text("-%s", gf_machine_hook_state(machine)));
}

static void note_update(gf_machine *machine, float dt, void *user) {
    (void)dt, (void)user, note(text("~%s", gf_machine_hook_state(machine)));
}

static bool note_input(gf_machine *machine, const void *input, void *user) {
    return (void)input, (void)user, note(text("?%s", gf_machine_hook_state(machine)));
}

TEST(one_function_serves_many_states_listed_or_not_and_is_told_which) {
    gf_state any = {"game.play", note_enter, note_exit, note_update, .input = note_input};
    gf_machine_options options = {&any,
                                  1,
                                  .initial = "Game.Play.Fast",
                                  .global_enter = note_enter,
                                  .global_post_update = note_update,
                                  .other_states = &any};
    gf_machine *machine;
    *trail = '\0';
    handler = NULL;
    assert_int_equal(gf_machine_new(&options, &machine), GF_OK);
    defer(free_machine, machine);
    assert_trail("+ +Game +game.play +Game.Play.Fast");
    gf_machine_update(machine, 1);
    gf_machine_input(machine, NULL, false, NULL);
    assert_trail("~Game ~game.play ~Game.Play.Fast ~ ?Game.Play.Fast ?game.play ?Game");
    assert_string_equal(gf_machine_hook_state(machine), "");
    gf_machine_set(machine, "GAME.Stop");
    assert_trail("-Game.Play.Fast -game.play + +GAME.Stop");
    gf_machine_set(machine, "Menu.Stop");
    assert_trail("-GAME.Stop -GAME + +Menu +Menu.Stop");
    gf_machine_stop(machine);
    assert_trail("-Menu.Stop -Menu");
}

static void count_call(gf_machine *machine, void *calls) {
    (void)machine, ++*(int *)calls;
}

TEST(other_states_serve_each_level_of_the_deepest_name) {
    int calls = 0;
    gf_machine *machine;
    gf_machine_options options = {.user = &calls,
                                  .initial = text("%sa", repeat("a.", 127)),
                                  .other_states = &(gf_state){.enter = count_call}};
    assert_int_equal(gf_machine_new(&options, &machine), GF_OK);
    gf_machine_free(machine);
    assert_int_equal(calls, 128);
}

RUN_TESTS(CASE(one_function_serves_many_states_listed_or_not_and_is_told_which),
          CASE(other_states_serve_each_level_of_the_deepest_name),
          CASE(a_local_machine_goes_back_the_way_it_pushed),
          CASE(a_local_stack_is_32_deep_and_other_options_are_refused),
          CASE(a_back_in_a_hook_counts_the_changes_that_wait),
          CASE(a_re_entry_runs_the_states_own_hooks_and_keeps_the_last_state_and_the_stack),
          CASE(stopping_runs_the_exit_hooks_once_and_then_no_hook),
          CASE(a_hook_may_stop_its_machine_and_free_it),
          CASE(a_change_exits_outward_and_enters_inward_and_spares_a_shared_branch),
          CASE(updates_run_outermost_first_between_the_global_hooks),
          CASE(input_goes_innermost_first_and_stops_when_handled),
          CASE(each_kind_of_dispatch_can_be_switched_off),
          CASE(a_change_asked_for_in_a_hook_waits_for_the_dispatch_to_end),
          CASE(an_endless_chain_of_changes_is_cut_off))
