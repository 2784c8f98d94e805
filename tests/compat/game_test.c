/* A game of the release's day on today's daemon. It is compiled with the release's headers, and runs twice:
 * with the release's static library, and on today's shared one. So it may use only the oldest release's API,
 * and no helper that calls the library. */
#include "tests/support/process.h"
#include <gameflow.h>

struct game {
    gf_client *flow;
    struct process *daemon;
    char heard[512];
    int64_t events, last_seq;
};

#define POLL_UNTIL(game, condition) UNTIL(condition)(gf_wait((game)->flow, 50), gf_poll((game)->flow))

static void note(void *user, const char *word) {
    struct game *game = user;
    size_t used = strlen(game->heard);
    snprintf(game->heard + used, sizeof game->heard - used, "%s ", word);
}

static void on_change(const gf_event *event, void *user) {
    struct game *game = user;
    assert_true(event->seq > game->last_seq);
    game->last_seq = event->seq;
    game->events++;
    note(game, text("%s:%s", gf_kind_name(event->kind), gf_short_tag(game->flow, event->channel, event->to)));
}

static void on_gap(void *game) {
    note(game, "gap");
}

static void on_config(int64_t revision, void *game) {
    note(game, text("config:%" PRId64, revision));
}

static void on_outcome(const gf_outcome *outcome, void *game) {
    note(game, gf_result_name(outcome->result));
}

static void on_enter(gf_machine *machine, void *game) {
    note(game, gf_machine_current(machine));
}

static void on_inject(const char *class_name, const char *name, void *game) {
    note(game, text("%s/%s", class_name, name));
}

static void expect(struct game *game, const char *words) {
    const char *wanted = text("%s ", words);
    POLL_UNTIL(game, strlen(game->heard) >= strlen(wanted));
    assert_string_equal(game->heard, wanted);
    game->heard[0] = '\0';
}

static void close_game(void *game) {
    gf_close(((struct game *)game)->flow);
}

static struct game *start(void) {
    struct game *game = scratch_memory(sizeof *game);
    game->daemon = daemon_start("");
    run(0, "gameflow apply \"$RELEASE\"/source/tests/fixtures/game");
    assert_int_equal(gf_open(&(gf_options){.name = "game", .timeout_ms = 30000}, &game->flow), GF_OK);
    defer(close_game, game);
    return game;
}

static void subscribe(struct game *game, gf_subscribe_options options) {
    options.on_change = on_change;
    options.on_gap = on_gap;
    options.on_config = on_config;
    options.user = game;
    assert_int_equal(gf_subscribe(game->flow, &options, NULL), GF_OK);
}

static void free_value(void *value) {
    gf_value_free(value);
}

static gf_value *answer;

static const char *said(gf_result result) {
    assert_int_equal(result, GF_OK);
    defer(free_value, answer);
    char *json = gf_value_json(answer);
    assert_non_null(json);
    defer(free, json);
    return json;
}

TEST(the_mirror_and_subscriptions_follow_every_kind_of_change) {
    struct game *game = start();
    gf_client *flow = game->flow;
    assert_string_equal(gf_current(flow, GF_GLOBAL), "PGX.Flow.Global.MainMenu");
    subscribe(game, (gf_subscribe_options){0});
    assert_int_equal(gf_set(flow, GF_GLOBAL, "Loading", NULL, NULL), GF_OK);
    assert_true(gf_is_current(flow, GF_GLOBAL, "Loading"));
    run(0, "gameflow batch Global=InGame.Playing UI=HUD && gameflow revert UI && "
           "gameflow set Global Credits --force");
    expect(game, "set:Loading set:InGame.Playing set:HUD revert:Menu force:Credits");
    assert_string_equal(gf_previous(flow, GF_GLOBAL), "PGX.Flow.Global.InGame.Playing");
    assert_int_equal(gf_seq(flow), 7);

    gf_set_async(flow, GF_AI, "Idle", NULL, on_outcome, game);
    expect(game, "set:Idle ok");
    write_file("new/a.yaml", "channels: {AI: {initial: Rest, redirects: {Idle: Rest}}}");
    run(0, "gameflow apply new");
    POLL_UNTIL(game, strstr(game->heard, "rename:Rest") && strstr(game->heard, "config:2"));
    assert_true(gf_is_current(flow, GF_AI, "Rest"));
    run(0, "gameflow reset");
    POLL_UNTIL(game, gf_run(flow) == 2 && gf_is_current(flow, GF_GLOBAL, ""));
}

TEST(a_subscription_can_be_filtered_and_begin_in_the_past) {
    struct game *game = start();
    run(0, "gameflow batch --sequential Global=Loading AI=InGame Global=InGame.Playing Global=GameOver");
    subscribe(game,
              (gf_subscribe_options){.has_after = true, .under = "InGame", .channels = GF_BIT(GF_GLOBAL)});
    expect(game, "set:InGame.Playing set:GameOver");
}

TEST(a_game_that_fell_behind_hears_every_event_once) {
    struct game *game = start();
    gf_step steps[200];
    for (size_t i = 0; i < COUNT_OF(steps); i++) steps[i] = (gf_step){GF_AI, i % 2 ? "A" : "B"};
    subscribe(game, (gf_subscribe_options){0});
    for (int i = 0; i < 30; i++)
        assert_int_equal(gf_batch(game->flow, GF_PARALLEL, steps, COUNT_OF(steps), NULL, NULL), GF_OK);
    POLL_UNTIL(game, game->last_seq == 6002);
    assert_int_equal(game->events, 6000);
}

TEST(a_game_resumes_after_a_crash_and_is_told_of_a_gap) {
    struct game *game = start();
    subscribe(game, (gf_subscribe_options){0});
    process_end(game->daemon, SIGKILL);
    game->daemon = daemon_start("");
    run(0, "gameflow set AI Missed");
    expect(game, "set:Missed");

    process_end(game->daemon, SIGKILL);
    daemon_start("");
    run(0, "gameflow batch --sequential AI=A AI=B AI=C && gameflow prune --keep-events 1");
    expect(game, "gap");
    assert_true(gf_is_current(game->flow, GF_AI, "C"));
}

TEST(refusals_and_errors_keep_their_codes) {
    gf_client *flow = start()->flow;
    gf_outcome outcome;
    assert_int_equal(gf_set(flow, GF_GLOBAL, "GameOver", NULL, &outcome), GF_REFUSED);
    assert_int_equal(outcome.code, GF_CODE_VALIDATION_ERROR);
    assert_int_equal(outcome.reason, GF_REASON_NOT_ALLOWED);
    assert_int_equal(outcome.error_code, 101);
    assert_string_equal(outcome.rule, "flow.yaml:6, pack.yaml:4");
    const gf_step steps[] = {{GF_AI, "Idle"}, {GF_UI, "Nope"}};
    assert_int_equal(gf_can_batch(flow, GF_SEQUENTIAL, steps, 2, NULL, &outcome), GF_REFUSED);
    assert_true(outcome.reason == GF_REASON_UNDECLARED && outcome.applied == 1 && outcome.failed_at == 1);
    assert_int_equal(gf_can_revert(flow, GF_UI, NULL, &outcome), GF_REFUSED);
    assert_int_equal(outcome.reason, GF_REASON_NO_PREVIOUS);
    assert_int_equal(gf_set(flow, GF_AI, "A", &(gf_change_options){.expect = "B"}, &outcome), GF_REFUSED);
    assert_int_equal(outcome.code, GF_CODE_CONFLICT);
    assert_int_equal(gf_instance_delete(flow, "default"), GF_ERR_FORBIDDEN);
    assert_int_equal(gf_config_apply(flow, &(gf_config_file){"a.yaml", "oops", 0}, 1, false, NULL),
                     GF_ERR_CONFIG);
}

TEST(machines_follow_and_actors_are_built) {
    struct game *game = start();
    gf_machine *machine;
    gf_machine_new(&(gf_machine_options){.user = game, .client = game->flow, .global_enter = on_enter},
                   &machine);
    gf_machine_set(machine, "Loading");
    expect(game, "MainMenu Loading");
    gf_machine_free(machine);

    const gf_construct_options options = {
        .role = GF_ROLE_SERVER, .profile = "desktop", .inject = on_inject, .actor = game};
    said(gf_construct(game->flow, "Character", &options, &answer, NULL));
    expect(game, "Health/Health Authority/Net");
    assert_int_equal(gf_field_int(answer, "rank"), 3);
    assert_int_equal(gf_world_open(game->flow, "main", "Sky"), GF_OK);
    assert_contains(said(gf_resolve(game->flow, "Pawn", "main", NULL, &answer)), "\"asset\":\"Drone\"");
}

TEST(history_can_be_read_and_replayed) {
    gf_client *flow = start()->flow;
    gf_event event;
    gf_set(flow, GF_AI, "Idle", &(gf_change_options){.has_frame = true, .frame = 9}, NULL);
    assert_int_equal(gf_mark(flow, "note"), GF_OK);
    assert_contains(said(gf_markers(flow, 1, 0, &answer)), "\"text\":\"note\"");
    assert_contains(said(gf_runs(flow, 0, &answer)), "\"events\":3");
    assert_lacks(said(gf_status_at(flow, 2, &answer)), "Idle");
    assert_contains(said(gf_status_at_time(flow, gf_since_us(flow, GF_AI), &answer)), "Idle");
    said(gf_history(flow, &(gf_history_options){.under = "PGX.Flow.AI"}, &answer));
    assert_true(gf_value_event(gf_value_at(gf_value_get(answer, "events"), 0), &event));
    assert_true(event.seq == 3 && event.channel == GF_AI && event.frame == 9);
    assert_string_equal(event.source, "game");
    assert_int_equal(gf_replay(flow, &event, 1, true), GF_OK);
    assert_true(gf_run(flow) == 2 && gf_is_current(flow, GF_AI, "Idle") && gf_is_current(flow, GF_UI, ""));
}

/* The mirror shows what the daemon has, and the game has heard of each event. */
static void assert_in_place(struct game *game) {
    gf_value *status = NULL;
    do {
        gf_value_free(status);
        gf_poll(game->flow);
        assert_int_equal(gf_status(game->flow, &status), GF_OK);
    } while (game->last_seq != gf_value_int(gf_value_get(status, "seq")));
    defer(free_value, status);
    for (gf_channel channel = 0; channel < GF_CHANNEL_COUNT; channel++) {
        const gf_value *entry = gf_value_at(gf_value_get(status, "channels"), channel);
        assert_string_equal(gf_current(game->flow, channel), gf_value_string(gf_value_get(entry, "state")));
        assert_int_equal(gf_since_us(game->flow, channel), gf_value_int(gf_value_get(entry, "since_us")));
    }
    assert_lacks(game->heard, "gap");
}

TEST(it_keeps_its_place_under_rules_and_calls_that_it_does_not_know) {
    struct game *game = start();
    gf_client *flow = game->flow;
    run(0, text("gameflow apply '%s' && gameflow reset", source_path("tests/fixtures/racer")));
    POLL_UNTIL(game, gf_run(flow) == 2);
    gf_poll(flow);
    subscribe(game, (gf_subscribe_options){0});
    int64_t first_seq = gf_seq(flow);

    assert_int_equal(gf_set(flow, GF_GLOBAL, "Garage", NULL, NULL), GF_OK);
    run(0, "gameflow set UI Cars --data colour=red && gameflow set UI Settings && gameflow save slot && "
           "gameflow back UI");
    expect(game, "set:Garage set:Home set:Cars set:Settings revert:Cars");
    assert_string_equal(gf_previous(flow, GF_UI), "PGX.Flow.UI.Settings");
    assert_int_equal(gf_set(flow, GF_GLOBAL, "Track", NULL, NULL), GF_OK);
    expect(game, "set:Track.Driving set:Lights set:Dash set:Laps");
    assert_in_place(game);

    gf_outcome outcome;
    assert_int_equal(gf_set(flow, GF_SYSTEMS, "Linked", NULL, NULL), GF_OK);
    assert_int_equal(gf_set(flow, GF_GLOBAL, "Track.Stopped", NULL, &outcome), GF_REFUSED);
    assert_int_equal(outcome.code, GF_CODE_VALIDATION_ERROR);
    assert_contains(outcome.message, "Systems");
    run(0, "gameflow set Systems Linked --reenter && gameflow set Systems Dropped");
    expect(game, "set:Linked set:Linked set:Dropped set:Garage set:Home set:Empty");

    process_end(game->daemon, SIGKILL);
    daemon_start("");
    run(0, "gameflow restore slot && gameflow back UI --to Home");
    POLL_UNTIL(game, strstr(game->heard, "revert:Home"));
    assert_in_place(game);
    assert_int_equal(game->events, gf_seq(flow) - first_seq);
}

RUN_TESTS(CASE(it_keeps_its_place_under_rules_and_calls_that_it_does_not_know),
          CASE(the_mirror_and_subscriptions_follow_every_kind_of_change),
          CASE(a_subscription_can_be_filtered_and_begin_in_the_past),
          CASE(a_game_that_fell_behind_hears_every_event_once),
          CASE(a_game_resumes_after_a_crash_and_is_told_of_a_gap), CASE(refusals_and_errors_keep_their_codes),
          CASE(machines_follow_and_actors_are_built), CASE(history_can_be_read_and_replayed))
