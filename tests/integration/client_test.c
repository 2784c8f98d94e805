/* The library's behaviour. Each test runs three times: on a daemon, embedded, and hosted. */
#include "tests/support/files.h"
#include "tests/support/listener.h"
#include "tests/support/process.h"
#include "tests/support/values.h"

static struct listener *on_daemon(void) {
    daemon_start("");
    run(0, text("gameflow apply '%s'", GAME_CONFIG));
    return listener_open((gf_options){.name = "game"}, NULL);
}

static struct listener *embedded(void) {
    return listener_open((gf_options){.name = "game"},
                         &(gf_embed_options){.config_dir = GAME_CONFIG, .db = "db"});
}

static struct listener *hosted(void) {
    struct listener *designer = listener_open((gf_options){.no_instance = true}, &listener_hosted);
    run(0, text("gameflow apply '%s'", GAME_CONFIG));
    gf_close(designer->client);
    designer->client = NULL;
    return listener_open((gf_options){.name = "game"}, &listener_hosted);
}

#define EACH(name)                                                                                           \
    static void name(struct listener *game, gf_client *flow);                                                \
    TEST(name##_on_a_daemon) {                                                                               \
        struct listener *game = on_daemon();                                                                 \
        name(game, game->client);                                                                            \
    }                                                                                                        \
    TEST(name##_embedded) {                                                                                  \
        struct listener *game = embedded();                                                                  \
        name(game, game->client);                                                                            \
    }                                                                                                        \
    TEST(name##_hosted) {                                                                                    \
        struct listener *game = hosted();                                                                    \
        name(game, game->client);                                                                            \
    }                                                                                                        \
    static void name(__attribute__((unused)) struct listener *game, gf_client *flow)
#define EACH_CASES(name) CASE(name##_on_a_daemon), CASE(name##_embedded), CASE(name##_hosted)

static gf_value *answer;

static doc answered(gf_result result) {
    assert_int_equal(result, GF_OK);
    defer(free, answer);
    return (doc)answer;
}

static void set(gf_client *flow, gf_channel channel, const char *tag) {
    assert_int_equal(gf_set(flow, channel, tag, NULL, NULL), GF_OK);
}

EACH(the_mirror_shows_a_write_at_once_and_callbacks_wait_for_the_poll) {
    listen_with(game, (gf_subscribe_options){0});
    set(flow, GF_GLOBAL, "loading");
    set(flow, GF_GLOBAL, "InGame.Playing");
    assert_string_equal(game->heard, "");
    assert_string_equal(gf_current(flow, GF_GLOBAL), "PGX.Flow.Global.InGame.Playing");
    assert_string_equal(gf_previous(flow, GF_GLOBAL), "PGX.Flow.Global.Loading");
    assert_true(gf_is_current(flow, GF_GLOBAL, "ingame . playing") &&
                gf_is_under(flow, GF_GLOBAL, "InGame") &&
                gf_is_under(flow, GF_GLOBAL, "PGX.Flow.Global.InGame"));
    assert_false(gf_is_current(flow, GF_GLOBAL, "InGame") || gf_is_under(flow, GF_GLOBAL, "In") ||
                 gf_is_under(flow, GF_AI, "InGame") || gf_is_under(flow, (gf_channel)9, "A"));
    assert_hears(game, "Loading InGame.Playing");
}

EACH(an_outcome_holds_the_whole_refusal) {
    gf_outcome outcome;
    assert_int_equal(gf_set(flow, GF_GLOBAL, "GameOver", NULL, &outcome), GF_REFUSED);
    assert_true(outcome.code == GF_CODE_VALIDATION_ERROR && outcome.reason == GF_REASON_NOT_ALLOWED &&
                outcome.error_code == 101);
    assert_string_equal(outcome.rule, "flow.yaml:6, pack.yaml:4");
    assert_string_equal(outcome.message, gf_last_error(flow));
    const gf_step steps[] = {{GF_AI, "Idle"}, {GF_UI, "Nope"}};
    assert_int_equal(gf_can_batch(flow, GF_SEQUENTIAL, steps, 2, NULL, &outcome), GF_REFUSED);
    assert_true(outcome.applied == 1 && outcome.failed_at == 1 && gf_seq(flow) == 2);
    assert_int_equal(gf_can_change(flow, GF_GLOBAL, "GameOver", &(gf_change_options){.force = true}, NULL),
                     GF_OK);
    assert_int_equal(gf_can_revert(flow, GF_UI, NULL, &outcome), GF_REFUSED);
    assert_int_equal(gf_set(flow, GF_AI, "Idle", &(gf_change_options){.source = repeat("s", 256)}, &outcome),
                     GF_ERR_LIMIT);
    assert_int_equal(gf_set(flow, GF_AI, repeat("x", 2 * MIB), NULL, NULL), GF_ERR_LIMIT);
    assert_true(outcome.code == GF_CODE_UNANSWERED && gf_is_connected(flow));
}

EACH(a_program_built_against_smaller_structs_keeps_working) {
    gf_change_options options = {.source = "old", .force = true};
    gf_outcome outcome = {.seq = -7};
    assert_int_equal(gf_set_sized(flow, GF_GLOBAL, "GameOver", false, &options,
                                  offsetof(gf_change_options, force), &outcome, offsetof(gf_outcome, seq)),
                     GF_REFUSED);
    assert_true(outcome.error_code == 101 && outcome.seq == -7);
}

EACH(async_writes_are_bounded_and_answered_in_order_after_their_events) {
    listen_with(game, (gf_subscribe_options){0});
    gf_set_async(flow, GF_GLOBAL, "Loading", NULL, hear_outcome, game);
    assert_hears(game, "Loading (ok)");
    gf_revert_async(flow, GF_GLOBAL, NULL, hear_outcome, game);
    gf_batch_async(flow, GF_PARALLEL, &(gf_step){GF_UI, "Menu"}, 1,
                   &(gf_change_options){.skip_redundant = true}, hear_outcome, game);
    assert_hears(game, "(refused) (ok)");
    int queued = 0;
    while (gf_set_async(flow, GF_AI, queued % 2 ? "A" : "B", NULL, NULL, NULL) == GF_OK) queued++;
    assert_int_equal(queued, 256);
    POLL_UNTIL(game, game->events == 257);
}

EACH(callbacks_can_be_for_a_channel_or_a_branch) {
    struct listener *branch = listener_beside(game);
    listen_with(game, (gf_subscribe_options){.channels = GF_BIT(GF_UI)});
    listen_with(branch, (gf_subscribe_options){.under = "InGame"});
    gf_batch(flow, GF_SEQUENTIAL,
             (gf_step[]){{GF_GLOBAL, "Loading"},
                         {GF_GLOBAL, "InGame.Playing"},
                         {GF_UI, "HUD"},
                         {GF_GLOBAL, "GameOver"},
                         {GF_GLOBAL, "Credits"}},
             5, NULL, NULL);
    assert_hears(game, "HUD");
    assert_hears(branch, "InGame.Playing GameOver");
}

static void start_playing(const gf_event *event, void *user) {
    struct listener *game = user;
    if (gf_is_current(game->client, GF_GLOBAL, "Loading")) set(game->client, GF_GLOBAL, "InGame.Playing");
    assert_int_equal(gf_poll(game->client), GF_ERR_NESTED);
    hear(event, game);
}

EACH(a_callback_that_sets_causes_no_nested_dispatch) {
    struct listener *second = listener_beside(game);
    listen_with(game, (gf_subscribe_options){.on_change = start_playing});
    listen_with(second, (gf_subscribe_options){0});
    set(flow, GF_GLOBAL, "Loading");
    assert_hears(game, "Loading InGame.Playing");
    assert_hears(second, "Loading InGame.Playing");
}

static void read_ui(const gf_event *event, void *user) {
    (void)event;
    hear_word(user, gf_current(((struct listener *)user)->client, GF_UI));
}

EACH(a_callback_reads_the_whole_of_a_parallel_batch) {
    listen_with(game, (gf_subscribe_options){.on_change = read_ui, .channels = GF_BIT(GF_GLOBAL)});
    gf_batch_async(flow, GF_PARALLEL, (gf_step[]){{GF_GLOBAL, "Loading"}, {GF_UI, "HUD"}}, 2, NULL, NULL,
                   NULL);
    assert_hears(game, "PGX.Flow.UI.HUD");
}

static void undo(const gf_event *event, void *user) {
    hear(event, user);
    assert_int_equal(gf_revert(((struct listener *)user)->client, GF_AI, NULL, NULL), GF_OK);
}

EACH(two_callbacks_that_undo_each_other_cannot_hold_a_poll) {
    set(flow, GF_AI, "A");
    listen_with(game, (gf_subscribe_options){.on_change = undo});
    listen_with(listener_beside(game), (gf_subscribe_options){.on_change = undo});
    set(flow, GF_AI, "B");
    for (int frame = 0; frame < 12; frame++) {
        int64_t before = game->events;
        gf_poll(flow);
        assert_between(game->events - before, 1, 32);
    }
}

static gf_subscription *doomed;

static void end_things(const gf_event *event, void *user) {
    struct listener *game = user;
    hear(event, game);
    gf_unsubscribe(doomed);
    doomed = NULL;
    if (game->events < 2) return;
    gf_close(game->client);
    game->client = NULL;
}

EACH(a_callback_may_unsubscribe_and_close) {
    struct listener *second = listener_beside(game);
    listen_with(game, (gf_subscribe_options){.on_change = end_things});
    doomed = listen_with(second, (gf_subscribe_options){0});
    gf_batch(flow, GF_PARALLEL, (gf_step[]){{GF_AI, "A"}, {GF_AI, "B"}, {GF_AI, "C"}}, 3, NULL, NULL);
    gf_poll(flow);
    assert_string_equal(game->heard, "A B");
    assert_int_equal(second->events, 0);
}

EACH(a_full_event_queue_is_made_good_from_history_or_the_gap_is_told) {
    gf_step steps[200];
    for (size_t i = 0; i < COUNT_OF(steps); i++) steps[i] = (gf_step){GF_AI, i % 2 ? "A" : "B"};
    listen_with(game, (gf_subscribe_options){0});
    for (int i = 0; i < 60; i++) assert_int_equal(gf_batch(flow, GF_PARALLEL, steps, 200, NULL, NULL), GF_OK);
    gf_poll(flow);
    assert_int_equal(game->events, 1024);
    POLL_UNTIL(game, game->last_seq == 12002);
    assert_int_equal(game->events, 12000);

    for (int i = 0; i < 60; i++) gf_batch(flow, GF_SEQUENTIAL, steps, 200, NULL, NULL);
    assert_matches(answered(gf_prune(flow, GF_PRUNE_KEEP_EVENTS, 2, &answer)), "{first_seq: 24001}");
    POLL_UNTIL(game, !game->last_seq); /* a gap zeroes it */
    game->heard[0] = '\0';
    assert_hears(game, "B A");
}

EACH(a_subscription_can_begin_in_the_past_without_repeating_for_the_others) {
    struct listener *late = listener_beside(game), *lost = listener_beside(game);
    listen_with(game, (gf_subscribe_options){0});
    set(flow, GF_AI, "A");
    assert_hears(game, "A");
    set(flow, GF_AI, "B");
    listen_with(late, (gf_subscribe_options){.has_after = true, .after = 1});
    listen_with(lost, (gf_subscribe_options){.has_after = true, .after = 99});
    set(flow, GF_AI, "C");
    assert_hears(late, "Menu A B C");
    assert_hears(game, "B C");
    assert_hears(lost, "<gap> C");
}

static void hear_enter(gf_machine *machine, void *listener) {
    hear_word(listener, gf_machine_current(machine));
}

static void hear_exit(gf_machine *machine, void *listener) {
    (void)machine;
    hear_word(listener, "exit");
}

static void bounce(gf_machine *machine, void *listener) {
    if (gf_machine_set(machine, strcmp(gf_machine_current(machine), "A") == 0 ? "B" : "A") == GF_ERR_ENDLESS)
        hear_word(listener, "endless");
}

EACH(a_machine_follows_its_channel_whoever_changes_it) {
    gf_machine *machine, *bouncer;
    const gf_state states[] = {{"PGX.Flow.Global.InGame", .exit = hear_exit}};
    gf_machine_new(&(gf_machine_options){states, 1, game, .client = flow, .global_enter = hear_enter,
                                         .on_outcome = hear_outcome},
                   &machine);
    assert_hears(game, "MainMenu");
    gf_machine_set(machine, "GameOver");
    assert_hears(game, "(refused)");
    gf_machine_set(machine, "Loading");
    assert_hears(game, "Loading (ok)");
    set(flow, GF_GLOBAL, "InGame.Playing");
    gf_reset(flow, NULL);
    assert_hears(game, "InGame.Playing exit MainMenu");
    gf_machine_set(machine, "Loading");
    gf_machine_free(machine);

    gf_machine_new(
        &(gf_machine_options){.user = game, .client = flow, .channel = GF_AI, .global_enter = bounce},
        &bouncer);
    set(flow, GF_AI, "A");
    assert_hears(game, "endless");
    gf_close(flow);
    game->client = NULL;
    assert_int_equal(gf_machine_set(bouncer, "C"), GF_ERR_DISCONNECTED);
    gf_machine_free(bouncer);
}

static void hear_component(const char *class_name, const char *name, void *listener) {
    hear_word(listener, text("%s/%s", class_name, name));
}

EACH(construct_injects_gives_typed_fields_and_wires_the_listen_flags) {
    gf_subscription *wiring;
    const gf_construct_options options = {.role = GF_ROLE_SERVER,
                                          .capabilities = (const char *[]){NULL},
                                          .inject = hear_component,
                                          .on_event = hear,
                                          .actor = game};
    answered(gf_construct(flow, "Character", &options, &answer, &wiring));
    assert_true(gf_field_float(answer, "walk_speed") == 450 && gf_field_int(answer, "rank") == 3 &&
                gf_field_bool(answer, "listen_flow"));
    assert_string_equal(gf_field_string(answer, "school"), "Fire");
    assert_string_equal(gf_value_string(gf_value_at(gf_field(answer, "spells"), 0)), "Spark");
    set(flow, GF_AI, "Idle");
    assert_hears(game, "Health/Health Authority/Net Idle");
    gf_unsubscribe(wiring);

    struct listener *drone = listener_beside(game), *mode = listener_beside(game);
    assert_int_equal(gf_world_open(flow, "main", "Sky"), GF_OK);
    gf_construct(flow, "Pawn", &(gf_construct_options){.world = "main", .on_event = hear, .actor = drone},
                 NULL, NULL);
    gf_construct(flow, "GameMode", &(gf_construct_options){.asset = "Rules", .on_event = hear, .actor = mode},
                 NULL, NULL);
    gf_construct(flow, "Pawn", &options, NULL, &wiring);
    assert_null(wiring);
    gf_batch(flow, GF_SEQUENTIAL,
             (gf_step[]){{GF_AI, "Loading"},
                         {GF_LEVEL_LOGIC, "Night"},
                         {GF_GLOBAL, "Loading"},
                         {GF_GLOBAL, "MainMenu"},
                         {GF_GLOBAL, "Options"}},
             5, NULL, NULL);
    assert_hears(drone, "Loading MainMenu");
    assert_hears(mode, "Night Loading MainMenu");
    assert_hears(game, "");
}

static void count_event(const gf_event *event, void *listener) {
    (void)event;
    ((struct listener *)listener)->events++;
}

EACH(ten_thousand_listening_actors_share_one_subscription) {
    for (int i = 0; i < 10000; i++)
        gf_construct(flow, "Character", &(gf_construct_options){.on_event = count_event, .actor = game}, NULL,
                     NULL);
    set(flow, GF_AI, "Idle");
    gf_poll(flow);
    assert_int_equal(game->events, 10000);
    assert_matches(answered(gf_statistics(flow, &answer)), "{subscriptions: 1}");
}

EACH(every_other_method_has_its_call) {
    gf_event event;
    set(flow, GF_AI, "Idle");
    gf_set(flow, GF_UI, "Nope", NULL, NULL);
    assert_int_equal(gf_mark(flow, "note"), GF_OK);
    assert_matches(answered(gf_status(flow, &answer)), "{seq: 3}");
    assert_matches(answered(gf_status_at(flow, 1, &answer)), "{seq: 1}");
    assert_matches(answered(gf_status_at_time(flow, gf_since_us(flow, GF_AI), &answer)), "{seq: 3}");
    assert_matches(answered(gf_samples(flow, (int64_t[]){0, INT64_MAX}, 2, &answer)),
                   "{samples: [{seq: 0}, {seq: 3}]}");
    assert_matches(answered(gf_get(flow, GF_AI, &answer)), "{state: PGX.Flow.AI.Idle}");
    assert_matches(answered(gf_allowed(flow, GF_UI, "Menu.Audio", &answer)),
                   "{open: false, states: [PGX.Flow.UI.Menu]}");
    assert_matches(answered(gf_rules(flow, GF_UI, &answer)), "{rules: [{key: 'PGX.Flow.UI.Menu.*'}]}");
    assert_contains(text_at(answered(gf_graph(flow, GF_UI, "mermaid", &answer)), "text"), "flowchart");
    assert_matches(answered(gf_refusals(flow, 0, &answer)), "{refusals: [{source: game}]}");
    assert_matches(answered(gf_runs(flow, 0, &answer)), "{runs: [{events: 3}]}");
    assert_matches(answered(gf_markers(flow, 1, 0, &answer)), "{markers: [{text: note}]}");
    assert_matches(answered(gf_revisions(flow, 0, &answer)), "{revisions: [{revision: 1}]}");
    assert_matches(answered(gf_instances(flow, &answer)), "{instances: [{name: default}]}");
    assert_contains(json(answered(gf_clients(flow, &answer))), "\"name\":\"game\"");
    assert_matches(answered(gf_assets(flow, &answer)), "{levels: [Sky]}");
    assert_matches(answered(gf_resolve(flow, "Pawn", NULL, NULL, &answer)), "{asset: Walker}");
    assert_int_equal(gf_instance_delete(flow, "default"), GF_ERR_FORBIDDEN);
    assert_int_equal(gf_backup(flow, files_path("copy"), false), GF_OK);
    assert_int_equal(gf_config_apply(flow, &(gf_config_file){"a.yaml", "oops", 0}, 1, false, NULL),
                     GF_ERR_CONFIG);
    assert_matches(answered(gf_config_apply(flow, &(gf_config_file){"a.yaml", "#", 0}, 1, false, &answer)),
                   "{revision: 2}");
    assert_matches(answered(gf_config_get(flow, 0, &answer)), "{files: [{text: '#'}]}");
    assert_matches(answered(gf_config_status(flow, &answer)), "{ok: true}");
    answered(gf_history(flow, &(gf_history_options){.channels = GF_BIT(GF_AI)}, &answer));
    assert_true(gf_value_event(gf_value_at(gf_value_get(answer, "events"), 0), &event));
    assert_int_equal(gf_replay(flow, &event, 1, true), GF_OK);
    assert_true(gf_run(flow) == 2 && gf_is_current(flow, GF_AI, "Idle") && gf_is_current(flow, GF_UI, ""));
}

TEST(embedded_configuration_may_be_in_memory_and_its_errors_are_told) {
    int threads = system_count_threads();
    gf_client *flow;
    gf_error error;
    assert_int_equal(
        gf_open_embedded(&(gf_options){.error = &error},
                         &(gf_embed_options){.config_files = &(gf_config_file){"a.yaml", "chanels: {}", 0},
                                             .config_file_count = 1},
                         &flow),
        GF_ERR_CONFIG);
    assert_contains(error.message, "a.yaml:1:1: error: unknown key 'chanels'");
    flow =
        listener_open((gf_options){0},
                      &(gf_embed_options){
                          .config_files = &(gf_config_file){"a.yaml", "channels: {AI: {initial: Idle}}", 0},
                          .config_file_count = 1})
            ->client;
    assert_true(gf_is_current(flow, GF_AI, "Idle") && gf_fd(flow) == -1);
    assert_true(system_count_threads() <= threads);
}

RUN_TESTS(EACH_CASES(the_mirror_shows_a_write_at_once_and_callbacks_wait_for_the_poll),
          EACH_CASES(an_outcome_holds_the_whole_refusal),
          EACH_CASES(a_program_built_against_smaller_structs_keeps_working),
          EACH_CASES(async_writes_are_bounded_and_answered_in_order_after_their_events),
          EACH_CASES(callbacks_can_be_for_a_channel_or_a_branch),
          EACH_CASES(a_callback_that_sets_causes_no_nested_dispatch),
          EACH_CASES(a_callback_reads_the_whole_of_a_parallel_batch),
          EACH_CASES(two_callbacks_that_undo_each_other_cannot_hold_a_poll),
          EACH_CASES(a_callback_may_unsubscribe_and_close),
          EACH_CASES(a_full_event_queue_is_made_good_from_history_or_the_gap_is_told),
          EACH_CASES(a_subscription_can_begin_in_the_past_without_repeating_for_the_others),
          EACH_CASES(a_machine_follows_its_channel_whoever_changes_it),
          EACH_CASES(construct_injects_gives_typed_fields_and_wires_the_listen_flags),
          EACH_CASES(ten_thousand_listening_actors_share_one_subscription),
          EACH_CASES(every_other_method_has_its_call),
          CASE(embedded_configuration_may_be_in_memory_and_its_errors_are_told))
