/* The library's calls for stacks, data, time in state and saved games. */
#include "tests/support/each_transport.h"
#include "tests/support/values.h"
#include <math.h>

#define HOUR_US (3600 * SECOND_US)
#define OPTIONS(...) (&(gf_change_options){__VA_ARGS__})
#define assert_ok(result) assert_int_equal(result, GF_OK)

static const char rules[] = "channels:\n"
                            "  Global:\n"
                            "    initial: Menu\n"
                            "    hold_while: {UI: Pause}\n"
                            "    rules:\n"
                            "      Race: {sets: {Cameras: Chase}}\n"
                            "      Countdown: {timeout: {after: 20ms, go: Race}}\n"
                            "      Lobby: {timeout: {after: 1h, go: Menu}}\n"
                            "  AI:\n"
                            "    rules:\n"
                            "      Driving: {requires: {Global: Race}}\n";

static struct listener *open_game(const gf_embed_options *embed) {
    struct listener *game = listener_open((gf_options){.name = "game"}, embed);
    if (gf_config_apply(game->client, &(gf_config_file){"flow.yaml", rules, 0}, 1, false, NULL))
        STOP("%s", gf_last_error(game->client));
    gf_poll(game->client);
    return game;
}

static const char *stack_of(gf_client *flow, gf_channel channel) {
    const char *all = "";
    for (size_t i = 0; i < gf_stack_depth(flow, channel); i++)
        all = text("%s[%s]", all, gf_short_tag(flow, channel, gf_stack_at(flow, channel, i)));
    return all;
}

static void hear_via(const gf_event *event, void *listener) {
    gf_client *flow = ((struct listener *)listener)->client;
    hear_word(listener,
              text("%s:%s%s", gf_via_name(event->via), gf_short_tag(flow, event->channel, event->to),
                   event->data ? json((doc)event->data) : ""));
}

static char *kept(gf_result result, char **save) {
    assert_ok(result);
    defer(gf_free, *save);
    return *save;
}

ON_EACH(back_returns_to_pushed_states_with_their_data) {
    struct listener *game = open_game(embed);
    gf_client *flow = game->client;
    gf_outcome outcome;
    listen_with(game, (gf_subscribe_options){.on_change = hear_via});
    assert_int_equal(gf_back(flow, GF_UI, NULL, &outcome), GF_REFUSED);
    assert_int_equal(outcome.reason, GF_REASON_EMPTY_STACK);
    gf_datum tab = gf_datum_int("tab", 2);
    assert_ok(
        gf_set(flow, GF_UI, "Options.Main", OPTIONS(.push = true, .data = &tab, .data_count = 1), NULL));
    assert_ok(gf_set(flow, GF_UI, "Audio", OPTIONS(.push = true), NULL));
    assert_ok(gf_set(flow, GF_UI, "Help", OPTIONS(.push = true), NULL));
    assert_ok(gf_can_back(flow, GF_UI, NULL, NULL));
    assert_int_equal(gf_back(flow, GF_UI, OPTIONS(.expect = "Audio"), NULL), GF_REFUSED);
    assert_string_equal(stack_of(flow, GF_UI), "[][Options.Main][Audio]");
    assert_string_equal(gf_stack_at(flow, GF_UI, 3), "");
    assert_int_equal(gf_data_count(flow, GF_UI), 0);
    assert_ok(gf_back(flow, GF_UI, OPTIONS(.to = "Options"), NULL));
    assert_int_equal(gf_data_int(flow, GF_UI, "tab"), 2);
    assert_ok(gf_back_async(flow, GF_UI, NULL, hear_outcome, game));
    assert_hears(game, ":Options.Main{\"tab\":2} :Audio :Help back:Options.Main{\"tab\":2} back: (ok)");
    assert_string_equal(stack_of(flow, GF_UI), "");
}

ON_EACH(data_is_read_by_key_and_by_index) {
    gf_client *flow = open_game(embed)->client;
    const gf_datum given[] = {gf_datum_string("track", "Dünen"), gf_datum_int("laps", INT64_MIN),
                              gf_datum_float("grip", 0.5), gf_datum_bool("night", true),
                              gf_datum_float("whole", 3)};
    assert_ok(gf_set(flow, GF_GLOBAL, "Race", OPTIONS(.data = given, .data_count = 5), NULL));
    assert_int_equal(gf_data_count(flow, GF_GLOBAL), 5);
    assert_string_equal(gf_data_string(flow, GF_GLOBAL, "track"), "Dünen");
    assert_true(gf_data_int(flow, GF_GLOBAL, "laps") == INT64_MIN && gf_data_bool(flow, GF_GLOBAL, "night"));
    assert_true(gf_data_float(flow, GF_GLOBAL, "grip") == 0.5 &&
                gf_data_float(flow, GF_GLOBAL, "whole") == 3);
    assert_string_equal(gf_data_string(flow, GF_GLOBAL, "laps"), "");
    assert_true(!gf_data_int(flow, GF_GLOBAL, "night") && !gf_data_bool(flow, GF_GLOBAL, "laps"));
    gf_datum read;
    assert_true(gf_data_at(flow, GF_GLOBAL, 4, &read) && read.type == GF_INT && read.integer == 3);
    assert_string_equal(read.key, "whole");
    assert_false(gf_data_at(flow, GF_GLOBAL, 5, &read) || gf_data_find(flow, GF_GLOBAL, "Track", NULL) ||
                 gf_data_find(flow, GF_GLOBAL, NULL, NULL) || gf_data_find(NULL, GF_GLOBAL, "track", &read));
    assert_true(read.type == GF_NIL && !*read.string);

    assert_true(gf_data_find(flow, GF_GLOBAL, "track", &read));
    assert_ok(
        gf_set(flow, GF_GLOBAL, "Race", OPTIONS(.reenter = true, .data = &read, .data_count = 1), NULL));
    assert_int_equal(gf_data_count(flow, GF_GLOBAL), 1);
    assert_string_equal(gf_previous(flow, GF_GLOBAL), "PGX.Flow.Global.Menu");
}

static void assert_mistake(gf_client *flow, gf_result result, const char *words) {
    assert_int_equal(result, GF_ERR_ARGUMENT);
    assert_contains(gf_last_error(flow), words);
}

static gf_result set_data(gf_client *flow, const gf_datum *data, size_t count) {
    return gf_set_async(flow, GF_UI, "A", OPTIONS(.data = data, .data_count = count), NULL, NULL);
}

ON_EACH(bad_data_and_stray_options_are_refused_at_once_with_their_cause) {
    gf_client *flow = open_game(embed)->client;
    int64_t seq = gf_seq(flow);
    gf_datum many[17];
    for (int i = 0; i < 17; i++) many[i] = gf_datum_int(text("k%d", i), i);
    assert_mistake(flow, set_data(flow, many, 17), "entry 16 it has more than the limit of 16");
    assert_mistake(flow, set_data(flow, NULL, 1), "'data' is NULL");
    assert_mistake(flow, set_data(flow, (gf_datum[]){many[0], many[0]}, 2), "entry 1 it has a key twice");
    const struct {
        gf_datum datum;
        const char *words;
    } bad[] = {{gf_datum_string("k", repeat("x", 1024)), "limit of 1 KiB"},
               {gf_datum_string("k", "\xff"), "not UTF-8"},
               {gf_datum_string("k", NULL), "string that is NULL"},
               {gf_datum_int(NULL, 1), "key that is NULL"},
               {gf_datum_float("k", NAN), "not finite"},
               {{.key = "k"}, "a type that is not"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_mistake(flow, set_data(flow, &bad[i].datum, 1), bad[i].words);

    assert_mistake(flow, gf_set(flow, GF_UI, "A", OPTIONS(.to = "B"), NULL), "A set does not take 'to'");
    assert_mistake(flow, gf_revert(flow, GF_UI, OPTIONS(.push = true), NULL), "'push'");
    assert_mistake(flow, gf_back(flow, GF_UI, OPTIONS(.force = true), NULL), "'force'");
    assert_mistake(flow,
                   gf_batch(flow, GF_PARALLEL, &(gf_step){GF_UI, "A"}, 1, OPTIONS(.reenter = true), NULL),
                   "gf_batch_changes");
    assert_mistake(flow, gf_restore(flow, "{}", OPTIONS(.expect = ""), NULL), "'expect'");
    assert_mistake(flow, gf_restore(flow, "{}", OPTIONS(.channels = 256), NULL), "GF_BIT");
    assert_mistake(flow, gf_restore(flow, NULL, NULL, NULL), "NULL");
    const struct {
        gf_change step;
        const char *words;
    } steps[] = {{{.op = GF_OP_SET}, "Step 0 of the batch: A set needs a 'tag'"},
                 {{.op = GF_OP_BACK, .tag = "A"}, "give it as 'to'"},
                 {{.op = GF_OP_REVERT, .push = true}, "A revert does not take 'push'"},
                 {{.op = (gf_op)3}, "'op' is"}};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        assert_mistake(flow, gf_batch_changes(flow, GF_PARALLEL, &steps[i].step, 1, NULL, NULL),
                       steps[i].words);

    const gf_datum largest = gf_datum_string("k", repeat("x", 1023));
    assert_ok(
        gf_set(flow, GF_UI, "A", OPTIONS(.skip_redundant = true, .data = &largest, .data_count = 1), NULL));
    assert_int_equal(gf_seq(flow), seq + 1);
}

ON_EACH(a_batch_may_set_revert_and_go_back) {
    struct listener *game = open_game(embed);
    gf_client *flow = game->client;
    gf_outcome outcome;
    listen_with(game, (gf_subscribe_options){.on_change = hear_via});
    const gf_datum laps = gf_datum_int("laps", 3);
    const gf_change steps[] = {
        {GF_OP_SET, GF_GLOBAL, "Race", .expect = "Menu", .data = &laps, .data_count = 1, .push = true},
        {GF_OP_SET, GF_GLOBAL, "Race", .reenter = true},
        {GF_OP_BACK, GF_GLOBAL, .to = "Menu"},
        {GF_OP_REVERT, GF_GLOBAL, .expect = "Menu"}};
    assert_ok(gf_can_batch_changes(flow, GF_PARALLEL, steps, 4, NULL, &outcome));
    assert_int_equal(outcome.applied, 5);
    assert_ok(gf_batch_changes_async(flow, GF_PARALLEL, steps, 4, NULL, hear_outcome, game));
    assert_hears(game, ":Race{\"laps\":3} follow:Chase reenter:Race back:Menu :Race (ok)");
    assert_int_equal(gf_batch_changes(flow, GF_SEQUENTIAL, steps + 1, 3, NULL, &outcome), GF_REFUSED);
    assert_true(outcome.applied == 1 && outcome.failed_at == 1 && outcome.reason == GF_REASON_EMPTY_STACK);
}

ON_EACH(a_save_is_put_back_whole_or_by_channel) {
    struct listener *game = open_game(embed);
    gf_client *flow = game->client;
    char *save, *earlier;
    gf_outcome outcome;
    assert_ok(gf_set(flow, GF_GLOBAL, "Race", OPTIONS(.push = true), NULL));
    int64_t seq = gf_seq(flow);
    assert_ok(gf_set(flow, GF_AI, "Driving", NULL, NULL));
    kept(gf_save(flow, &save), &save);
    kept(gf_save_at(flow, seq, &earlier), &earlier);
    assert_ok(gf_reset(flow, NULL));
    assert_int_equal(gf_restore(flow, save, OPTIONS(.channels = GF_BIT(GF_AI)), &outcome), GF_REFUSED);
    assert_int_equal(outcome.reason, GF_REASON_CONDITION);
    assert_ok(gf_restore(flow, save, OPTIONS(.channels = GF_BIT(GF_AI), .force = true), NULL));
    assert_true(gf_is_current(flow, GF_AI, "Driving") && gf_is_current(flow, GF_GLOBAL, "Menu"));
    listen_with(game,
                (gf_subscribe_options){.on_change = hear_via, .channels = GF_BIT(GF_GLOBAL) | GF_BIT(GF_AI)});
    assert_ok(gf_restore_async(flow, earlier, NULL, hear_outcome, game));
    assert_hears(game, "restore:Race restore: (ok)");
    assert_string_equal(stack_of(flow, GF_GLOBAL), "[Menu]");

    const char *largest = text("%s%s", save, repeat(" ", 2 * MIB - strlen(save)));
    assert_ok(gf_restore(flow, largest, NULL, NULL));
    assert_ok(gf_restore_async(flow, largest, NULL, hear_outcome, game));
    assert_hears(game, "restore:Race restore:Driving restore:Race restore:Driving (ok)");
    assert_int_equal(gf_restore(flow, text("%s ", largest), NULL, NULL), GF_ERR_BAD_REQUEST);
    assert_int_equal(gf_restore(flow, "high scores", NULL, NULL), GF_ERR_BAD_REQUEST);
    assert_int_equal(gf_save_at(flow, 1000, &save), GF_ERR_NOT_FOUND);
    assert_null(save);
}

static void restore_an_hour_in(gf_client *flow, const char *state) {
    assert_ok(gf_restore(flow,
                         text("{\"format\": \"gameflow-save\", \"version\": 1, \"channels\": {\"Global\": "
                              "{\"state\": \"PGX.Flow.Global.%s\", \"elapsed_us\": %" PRId64 "}}}",
                              state, HOUR_US),
                         NULL, NULL));
}

static void assert_time_runs_from(gf_client *flow, int64_t least_us) {
    int64_t first_us = gf_elapsed_us(flow, GF_GLOBAL);
    assert_between(first_us, least_us, least_us + HOUR_US / 6);
    UNTIL(gf_elapsed_us(flow, GF_GLOBAL) > first_us) continue;
}

ON_EACH(time_in_state_runs_between_events_and_stands_while_it_is_held) {
    gf_client *flow = open_game(embed)->client;
    assert_int_equal(gf_elapsed_us(flow, GF_UI), 0);
    restore_an_hour_in(flow, "Race");
    assert_time_runs_from(flow, HOUR_US);
    assert_ok(gf_set(flow, GF_UI, "Pause", NULL, NULL));
    int64_t held_us = gf_elapsed_us(flow, GF_GLOBAL);
    gf_value *entry;
    assert_ok(gf_get(flow, GF_GLOBAL, &entry));
    defer(free, entry);
    assert_true(gf_is_held(flow, GF_GLOBAL) && !gf_is_held(flow, GF_UI));
    assert_int_equal(int_at((doc)entry, "elapsed_us"), held_us);
    assert_int_equal(gf_elapsed_us(flow, GF_GLOBAL), held_us);
    assert_ok(gf_set(flow, GF_UI, "HUD", NULL, NULL));
    assert_time_runs_from(flow, held_us);
    assert_ok(gf_set(flow, GF_GLOBAL, "Options", OPTIONS(.push = true), NULL));
    assert_time_runs_from(flow, 0);
    assert_ok(gf_back(flow, GF_GLOBAL, NULL, NULL));
    assert_time_runs_from(flow, held_us);
}

TEST(time_in_state_runs_on_while_the_daemon_is_away) {
    struct process *daemon = daemon_start("");
    struct listener *game = open_game(NULL);
    restore_an_hour_in(game->client, "Race");
    process_end(daemon, SIGTERM);
    assert_hears(game, "<down>");
    assert_time_runs_from(game->client, HOUR_US);
    daemon_start("");
    assert_hears(game, "<up>");
    assert_time_runs_from(game->client, HOUR_US);
}

ON_EACH(a_wait_without_a_limit_wakes_for_a_timeout) {
    struct listener *game = open_game(embed);
    gf_client *flow = game->client;
    listen_with(game, (gf_subscribe_options){.on_change = hear_via});
    assert_ok(gf_set(flow, GF_GLOBAL, "Countdown", NULL, NULL));
    for (gf_poll(flow); !gf_is_current(flow, GF_GLOBAL, "Race"); gf_poll(flow)) assert_ok(gf_wait(flow, -1));
    assert_string_equal(game->heard, ":Countdown timeout:Race follow:Chase");
}

TEST(an_embedded_timeout_fires_in_the_poll_that_is_asked_for) {
    gf_client *flow = open_game(&(gf_embed_options){0})->client;
    assert_int_equal(gf_wait(flow, -1), GF_ERR_TIMEOUT);
    assert_int_equal(gf_next_poll_ms(flow), -1);
    assert_ok(gf_set(flow, GF_GLOBAL, "Lobby", NULL, NULL));
    UNTIL(gf_next_poll_ms(flow) > 3000 * 1000) gf_poll(flow);
    assert_between(gf_next_poll_ms(flow), 3000 * 1000, 3600 * 1000);
    assert_ok(gf_set(flow, GF_GLOBAL, "Countdown", NULL, NULL));
    UNTIL(gf_is_current(flow, GF_GLOBAL, "Race")) {
        int wait_ms = gf_next_poll_ms(flow);
        assert_between(wait_ms, 0, 20);
        if (!wait_ms) gf_poll(flow);
    }
}

TEST(in_a_file_that_is_only_read_time_stands_and_nothing_fires) {
    gf_client *writer = open_game(&(gf_embed_options){.db = "db"})->client;
    assert_ok(gf_set(writer, GF_GLOBAL, "Countdown", NULL, NULL));
    int64_t seq = gf_seq(writer);
    UNTIL(gf_elapsed_us(writer, GF_GLOBAL) > 30000) continue;
    gf_client *reader =
        listener_open((gf_options){0}, &(gf_embed_options){.db = "db", .read_only = true})->client;
    assert_int_equal(gf_wait(reader, -1), GF_ERR_TIMEOUT);
    assert_int_equal(gf_next_poll_ms(reader), -1);
    assert_int_equal(gf_seq(reader), seq);
    assert_int_equal(gf_elapsed_us(reader, GF_GLOBAL), 0);
}

static void hear_enter(gf_machine *machine, void *listener) {
    hear_word(listener, text("+%s<%s", gf_machine_current(machine), gf_machine_last(machine)));
}

static void hear_exit(gf_machine *machine, void *listener) {
    hear_word(listener, text("-%s", gf_machine_current(machine)));
}

static void hear_branch(gf_machine *machine, void *listener) {
    (void)machine;
    hear_word(listener, "branch");
}

static void hear_frame(const gf_event *event, void *listener) {
    hear_word(listener, event->has_frame ? text("%" PRId64, event->frame) : "none");
}

ON_EACH(a_following_machine_goes_back_re_enters_and_stops) {
    struct listener *game = open_game(embed), *frames = listener_beside(game);
    gf_client *flow = game->client;
    const gf_state states[] = {{"Menu", hear_enter, .exit = hear_exit},
                               {"Game", hear_branch, .exit = hear_branch},
                               {"Game.On", hear_enter, .exit = hear_exit}};
    gf_machine *machine;
    char *save;
    assert_ok(gf_machine_new(
        &(gf_machine_options){states, 3, game, .client = flow, .on_outcome = hear_outcome}, &machine));
    listen_with(frames, (gf_subscribe_options){.on_change = hear_frame});
    assert_ok(gf_machine_set_with(machine, "Game.On", OPTIONS(.push = true)));
    assert_hears(game, "+Menu< -Menu branch +Game.On<Menu (ok)");
    assert_string_equal(gf_machine_stack_at(machine, 0), "Menu");
    kept(gf_save(flow, &save), &save);
    gf_machine_set_frame(machine, 40);
    assert_ok(gf_machine_set_with(machine, "Game.On", OPTIONS(.reenter = true)));
    assert_hears(game, "-Game.On +Game.On<Menu (ok)");
    assert_ok(gf_machine_back(machine, OPTIONS(.has_frame = true, .frame = 41)));
    assert_ok(gf_machine_back(machine, NULL));
    assert_hears(game, "-Game.On branch +Menu<Game.On (ok) (refused)");
    assert_hears(frames, "none 40 41");

    assert_ok(gf_set(flow, GF_GLOBAL, "Game.Off", NULL, NULL));
    assert_ok(gf_restore(flow, save, NULL, NULL));
    assert_ok(gf_restore(flow, save, NULL, NULL));
    assert_hears(game, "-Menu branch +Game.On<Menu -Game.On +Game.On<Menu");

    assert_ok(gf_machine_back(machine, NULL));
    gf_machine_stop(machine);
    POLL_UNTIL(game, gf_is_current(flow, GF_GLOBAL, "Menu"));
    assert_hears(game, "-Game.On branch");
    assert_string_equal(gf_machine_current(machine), "");
    gf_machine_free(machine);
}

ON_EACH(a_replayed_events_own_data_comes_before_that_of_its_raw) {
    gf_client *flow = open_game(embed)->client;
    const gf_datum laps = gf_datum_int("laps", 3);
    assert_ok(gf_set(flow, GF_UI, "A", OPTIONS(.push = true, .data = &laps, .data_count = 1), NULL));
    gf_value *page;
    gf_event event;
    assert_ok(gf_history(flow, &(gf_history_options){.channels = GF_BIT(GF_UI)}, &page));
    defer(free, page);
    assert_true(gf_value_event(gf_value_at(gf_value_get(page, "events"), 0), &event));
    event.data = (const gf_value *)parse("{lives: 9}");
    assert_ok(gf_replay(flow, &event, 1, true));
    assert_true(gf_data_count(flow, GF_UI) == 1 && gf_data_int(flow, GF_UI, "lives") == 9);
    assert_string_equal(stack_of(flow, GF_UI), "[]");

    const gf_event back_to_none = {.channel = GF_UI, .kind = GF_KIND_REVERT, .from = event.to};
    assert_int_equal(gf_replay(flow, &back_to_none, 1, false), GF_ERR_BAD_REQUEST);
    assert_ok(gf_replay_sized(flow, &back_to_none, offsetof(gf_event, kind_name), 1, false));
    assert_string_equal(gf_current(flow, GF_UI), "");
}

RUN_TESTS(ON_EACH_CASES(back_returns_to_pushed_states_with_their_data),
          ON_EACH_CASES(data_is_read_by_key_and_by_index),
          ON_EACH_CASES(bad_data_and_stray_options_are_refused_at_once_with_their_cause),
          ON_EACH_CASES(a_batch_may_set_revert_and_go_back),
          ON_EACH_CASES(a_save_is_put_back_whole_or_by_channel),
          ON_EACH_CASES(time_in_state_runs_between_events_and_stands_while_it_is_held),
          CASE(time_in_state_runs_on_while_the_daemon_is_away),
          ON_EACH_CASES(a_wait_without_a_limit_wakes_for_a_timeout),
          CASE(an_embedded_timeout_fires_in_the_poll_that_is_asked_for),
          CASE(in_a_file_that_is_only_read_time_stands_and_nothing_fires),
          ON_EACH_CASES(a_following_machine_goes_back_re_enters_and_stops),
          ON_EACH_CASES(a_replayed_events_own_data_comes_before_that_of_its_raw))
