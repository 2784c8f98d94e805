/* Old names, new runs and warnings, as a game meets them. */
#include "tests/support/each_transport.h"

#define RACE "channels: {Global: {initial: Menu, states: [Race.Running]}}"
#define RENAMED                                                                                              \
    "channels: {Global: {initial: Menu, states: [Race.Active], redirects: {Race.Running: Race.Active}}}"
#define STRICT                                                                                               \
    "channels: {Global: {initial: Menu, strict: true, states: [Race.Active], redirects: {Old: Menu}}}"

static void apply(struct listener *game, const char *yaml) {
    assert_int_equal(gf_config_apply(game->client, &(gf_config_file){"flow.yaml", yaml, 0}, 1, false, NULL),
                     GF_OK);
}

static char warnings[4096];

static void note_warning(const char *message, void *user) {
    (void)user;
    snprintf(warnings + strlen(warnings), sizeof warnings - strlen(warnings), "%s\n", message);
}

static struct listener *open_with(const gf_embed_options *embed, const char *yaml) {
    *warnings = '\0';
    struct listener *game = listener_open((gf_options){.on_warning = note_warning}, embed);
    apply(game, yaml);
    gf_mark(game->client, "the configuration is announced before this is answered");
    gf_poll(game->client);
    return game;
}

static void set(struct listener *game, gf_channel channel, const char *tag) {
    assert_int_equal(gf_set(game->client, channel, tag, NULL, NULL), GF_OK);
}

#define HOOK(name, word)                                                                                     \
    static void name(gf_machine *machine, void *listener) {                                                  \
        (void)machine;                                                                                       \
        hear_word(listener, word);                                                                           \
    }

/* clang-format off */
HOOK(enter_menu, "+menu") HOOK(exit_menu, "-menu") HOOK(enter_race, "+race") HOOK(exit_race, "-race")
HOOK(enter_running, "+running") HOOK(exit_running, "-running") HOOK(enter_active, "+active")

static void free_machine(void *machine) { gf_machine_free(machine); }
/* clang-format on */

static const gf_state race_states[] = {{"Menu", .enter = enter_menu, .exit = exit_menu},
                                       {"Race", .enter = enter_race, .exit = exit_race},
                                       {"Race.Running", .enter = enter_running, .exit = exit_running},
                                       {"Race.Active", .enter = enter_active}};

static gf_machine *follow(struct listener *game, const gf_state *states, size_t count) {
    gf_machine *machine;
    assert_int_equal(
        gf_machine_new(&(gf_machine_options){states, count, game, .client = game->client}, &machine), GF_OK);
    defer(free_machine, machine);
    return machine;
}

/* The `to` of each event. */
static const char *history_under(struct listener *game, const char *under, unsigned channels) {
    gf_value *page;
    gf_event event;
    struct listener *reader = listener_beside(game);
    assert_int_equal(
        gf_history(game->client, &(gf_history_options){.under = under, .channels = channels}, &page), GF_OK);
    for (size_t i = 0; gf_value_event(gf_value_at(gf_value_get(page, "events"), i), &event); i++)
        hear(&event, reader);
    gf_value_free(page);
    return reader->heard;
}

ON_EACH(an_old_name_works_in_reads_subscriptions_and_history) {
    struct listener *game = open_with(embed, RACE);
    gf_client *flow = game->client;
    set(game, GF_GLOBAL, "Race.Running");
    set(game, GF_GLOBAL, "Menu");
    apply(game, RENAMED);
    listen_with(game, (gf_subscribe_options){.under = "Race.Running"});
    assert_false(gf_is_current(flow, GF_GLOBAL, "Race.Running"));
    set(game, GF_GLOBAL, "Options");
    set(game, GF_GLOBAL, "Race.Running");
    set(game, GF_AI, "Race.Active");
    assert_string_equal(gf_current(flow, GF_GLOBAL), "PGX.Flow.Global.Race.Active");
    assert_true(gf_is_current(flow, GF_GLOBAL, "Race.Running"));
    assert_true(gf_is_current(flow, GF_GLOBAL, "pgx.flow.global.race . running"));
    assert_true(gf_is_under(flow, GF_GLOBAL, "Race.Running"));
    assert_false(gf_is_current(flow, GF_AI, "Race.Running"));
    assert_hears(game, "Race.Active");
    assert_string_equal(history_under(game, "Race.Running", 0), "Race.Running Menu Race.Active");

    apply(game, "channels: {Global: {initial: Menu}}");
    POLL_UNTIL(game, !gf_is_current(flow, GF_GLOBAL, "Race.Running"));
}

ON_EACH(an_old_name_works_from_the_first_moment_of_a_later_launch) {
    struct listener *game = open_with(embed, RENAMED);
    set(game, GF_GLOBAL, "Race.Running");
    gf_close(game->client);
    game->client = NULL;
    game = listener_open((gf_options){0}, embed);
    assert_true(gf_is_current(game->client, GF_GLOBAL, "Race.Running"));
    follow(game, race_states, 3);
    assert_string_equal(game->heard, "+race +running");
}

ON_EACH(hooks_on_an_old_name_run_unless_the_new_one_has_its_own) {
    struct listener *game = open_with(embed, RENAMED), *newer = listener_beside(game);
    gf_machine *machine = follow(game, race_states, 3);
    follow(newer, race_states, 4);
    assert_int_equal(gf_machine_set(machine, "Race.Running"), GF_OK);
    assert_hears(game, "+menu -menu +race +running");
    assert_hears(newer, "+menu -menu +race +active");
    assert_string_equal(gf_machine_current(machine), "Race.Active");
    set(game, GF_GLOBAL, "Race.Over");
    assert_hears(game, "-running");
}

ON_EACH(a_machine_stays_in_a_state_that_is_renamed_and_follows_the_redirect_as_it_comes_and_goes) {
    struct listener *game = open_with(embed, RACE);
    gf_machine *machine = follow(game, race_states, 3);
    set(game, GF_GLOBAL, "Race.Running");
    assert_hears(game, "+menu -menu +race +running");
    apply(game, RENAMED);
    POLL_UNTIL(game, strcmp(gf_machine_current(machine), "Race.Active") == 0);
    assert_string_equal(game->heard, "");
    assert_string_equal(gf_machine_last(machine), "Menu");
    apply(game, RACE);
    assert_hears(game, "-running");
    apply(game, RENAMED);
    assert_hears(game, "+running");
}

ON_EACH(a_new_run_leaves_every_state_and_enters_the_initial_one_again) {
    struct listener *game = open_with(embed, "channels: {Global: {initial: Race.Running}}");
    gf_machine *machine = follow(game, race_states, 3);
    assert_hears(game, "+race +running");
    gf_reset(game->client, NULL);
    assert_hears(game, "-running -race +race +running");
    set(game, GF_GLOBAL, "Race.Over");
    assert_hears(game, "-running");
    assert_string_equal(gf_machine_last(machine), "Race.Running");
    gf_reset(game->client, NULL);
    assert_hears(game, "-race +race +running");
    assert_string_equal(gf_machine_last(machine), "");
    assert_string_equal(gf_previous(game->client, GF_GLOBAL), "");
}

TEST(a_machine_that_missed_a_new_run_in_a_gap_starts_again_too) {
    struct process *daemon = daemon_start("");
    struct listener *game = open_with(NULL, RACE), *hooks = listener_beside(game);
    gf_machine *machine = follow(hooks, race_states, 3);
    assert_hears(hooks, "+menu");
    process_end(daemon, SIGTERM);
    assert_hears(game, "<down>");
    daemon_start("");
    struct listener *tool = listener_open((gf_options){0}, NULL);
    gf_reset(tool->client, NULL);
    set(tool, GF_GLOBAL, "Options");
    set(tool, GF_GLOBAL, "Menu");
    assert_int_equal(gf_prune(tool->client, GF_PRUNE_KEEP_EVENTS, 1, NULL), GF_OK);
    assert_hears(hooks, "-menu +menu");
    assert_string_equal(gf_machine_last(machine), "Options");
}

ON_EACH(a_hook_on_a_state_that_a_strict_channel_lacks_draws_one_warning) {
    static const gf_state states[] = {
        {.name = "Old"}, {.name = "Race"}, {.name = "Race.Actve"}, {.name = "Shop"}};
    struct listener *game = open_with(embed, STRICT);
    for (int i = 0; i < 100; i++) follow(game, states, 4);
    follow(game, &(gf_state){.name = "Last"}, 1);
    POLL_UNTIL(game, strstr(warnings, "Last"));
    int lines = 0;
    for (const char *each = warnings; *each; each++) lines += *each == '\n';
    assert_int_equal(lines, 3);
    assert_contains(warnings, "Race.Actve");
    assert_contains(warnings, "Shop");
}

ON_EACH(hooks_are_checked_again_under_a_new_configuration_however_many_they_are) {
    gf_state states[1100];
    struct buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        states[i] = (gf_state){.name = text("S%zu", i)};
        if (i < 1099) buffer_printf(&names, "%s, ", states[i].name);
    }
    const char *strict = text("channels: {Global: {strict: true, states: [%s]}}", buffer_text(&names));
    buffer_free(&names);
    struct listener *game = open_with(embed, RACE);
    follow(game, states, COUNT_OF(states));
    for (int i = 0; i < 8; i++) {
        gf_poll(game->client);
        gf_status(game->client, NULL);
    }
    assert_string_equal(warnings, "");
    apply(game, strict);
    POLL_UNTIL(game, *warnings);
    assert_contains(warnings, "S1099");
}

ON_EACH(a_tag_from_another_root_draws_a_warning_in_the_outcome_and_the_callback) {
    struct listener *game = open_with(embed, RACE);
    const gf_config_file tags = {
        "tags.ini", "[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag=\"Game.Phase.Menu\")\n",
        0};
    gf_outcome outcome;
    assert_int_equal(gf_config_apply(game->client, &tags, 1, false, NULL), GF_OK);
    assert_int_equal(gf_set(game->client, GF_GLOBAL, "Game.Phase.Menu", NULL, &outcome), GF_OK);
    assert_contains(outcome.warning, "root");
    assert_string_equal(outcome.code_name, "success");
    const char *once = text("%s\n", outcome.warning);
    gf_can_change(game->client, GF_GLOBAL, "Game.Phase.Menu", NULL, NULL);
    assert_string_equal(warnings, once);
    gf_set(game->client, GF_GLOBAL, "Menu", NULL, &outcome);
    assert_string_equal(outcome.warning, "");
    gf_set_async(game->client, GF_AI, "Game.Phase.Menu", NULL, NULL, NULL);
    POLL_UNTIL(game, strstr(warnings, "PGX.Flow.AI"));
}

ON_EACH(a_short_branch_means_the_same_in_history_and_subscriptions) {
    struct listener *game = open_with(embed, RACE);
    listen_with(game, (gf_subscribe_options){.under = "Race"});
    set(game, GF_GLOBAL, "Race.One");
    set(game, GF_UI, "Racer");
    set(game, GF_AI, "Race.Two");
    assert_hears(game, "Race.One Race.Two");
    assert_string_equal(history_under(game, "Race", 0), "Race.One Race.Two");
    assert_string_equal(history_under(game, "Race", GF_BIT(GF_AI)), "Race.Two");
    assert_string_equal(history_under(game, "PGX.Flow.Global.Race", 0), "Race.One");
}

RUN_TESTS(
    ON_EACH_CASES(an_old_name_works_in_reads_subscriptions_and_history),
    ON_EACH_CASES(an_old_name_works_from_the_first_moment_of_a_later_launch),
    ON_EACH_CASES(hooks_on_an_old_name_run_unless_the_new_one_has_its_own),
    ON_EACH_CASES(a_machine_stays_in_a_state_that_is_renamed_and_follows_the_redirect_as_it_comes_and_goes),
    ON_EACH_CASES(a_new_run_leaves_every_state_and_enters_the_initial_one_again),
    CASE(a_machine_that_missed_a_new_run_in_a_gap_starts_again_too),
    ON_EACH_CASES(a_hook_on_a_state_that_a_strict_channel_lacks_draws_one_warning),
    ON_EACH_CASES(hooks_are_checked_again_under_a_new_configuration_however_many_they_are),
    ON_EACH_CASES(a_tag_from_another_root_draws_a_warning_in_the_outcome_and_the_callback),
    ON_EACH_CASES(a_short_branch_means_the_same_in_history_and_subscriptions))
