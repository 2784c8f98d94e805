/* Plans that a game holds: building from them, and learning that they are stale. */
#include "tests/support/each_transport.h"
#include "tests/support/files.h"
#include "tests/support/peer.h"

static const char assets[] = "construction:\n"
                             "  slots: {Pawn: {asset: Walker}}\n"
                             "  types: {Flyer: {extends: Pawn}}\n"
                             "  assets:\n"
                             "    Walker:\n"
                             "      type: Pawn\n"
                             "      listen_loading: true\n"
                             "      components: [{class: Legs}, {class: Eye, client_only: true},\n"
                             "                   {class: Net, name: Link, server_only: true}]\n"
                             "    Drone: {type: Pawn, components: [{class: Rotor}]}\n"
                             "    Rules: {type: GameMode}\n"
                             "  profiles: {desktop: []}\n"
                             "  levels: {Sky: {Pawn: Drone}}\n";

static void configure(gf_client *flow, const char *more) {
    const gf_config_file file = {"assets.yaml", text("%s%s", assets, more), 0};
    assert_int_equal(gf_config_apply(flow, &file, 1, false, NULL), GF_OK);
}

static struct listener *open_game(const gf_embed_options *embed) {
    struct listener *game = listener_open((gf_options){0}, embed);
    configure(game->client, "");
    return game;
}

static gf_value *fetch_with(gf_client *flow, const char *type, gf_construct_options options) {
    gf_value *plan;
    assert_int_equal(gf_plan_fetch(flow, type, &options, &plan), GF_OK);
    defer(free, plan);
    return plan;
}

static gf_value *fetch(gf_client *flow, const char *type, const char *world) {
    return fetch_with(flow, type, (gf_construct_options){.world = world});
}

/* After a round trip, so that the client has heard all that happened before. */
static bool is_stale(gf_client *flow, const gf_value *plan) {
    assert_int_equal(gf_worlds(flow, NULL), GF_OK);
    return gf_plan_is_stale(flow, plan);
}

static void hear_component(const char *class_name, const char *name, void *listener) {
    hear_word(listener, text("%s/%s", class_name, name));
}

ON_EACH(a_held_plan_builds_what_construct_does) {
    struct listener *game = open_game(embed), *twin = listener_beside(game);
    gf_client *flow = game->client;
    gf_construct_options options = {
        .role = GF_ROLE_SERVER, .inject = hear_component, .on_event = hear, .actor = game};
    gf_value *held = fetch_with(flow, "Pawn", options), *given;
    assert_hears(game, "");
    assert_int_equal(gf_construct(flow, "Pawn", &options, &given, NULL), GF_OK);
    defer(free, given);
    assert_string_equal(json((doc)held), json((doc)given));

    gf_subscription *wiring;
    options.actor = twin;
    assert_int_equal(gf_construct_from(flow, held, &options, &wiring), GF_OK);
    gf_set(flow, GF_AI, "Loading", NULL, NULL);
    gf_set(flow, GF_GLOBAL, "Loading", NULL, NULL);
    assert_hears(game, "Legs/Legs Net/Link Loading");
    assert_hears(twin, "Legs/Legs Net/Link Loading");
    gf_unsubscribe(wiring);
    gf_set(flow, GF_GLOBAL, "Play", NULL, NULL);
    assert_hears(game, "Play");
    assert_hears(twin, "");
    assert_int_equal(gf_construct_from(flow, fetch_with(flow, "HUD", options), &options, &wiring), GF_OK);
    assert_null(wiring);
}

static gf_value *fetched;

static void keep_plan(gf_result error, const gf_value *plan, const char *message, void *listener) {
    (void)message;
    hear_word(listener, gf_result_name(error));
    fetched = gf_value_copy(plan);
    defer(free, fetched);
}

ON_EACH(a_plan_can_be_fetched_without_waiting) {
    struct listener *game = open_game(embed);
    gf_client *flow = game->client;
    const gf_construct_options options = {.asset = "Drone", .inject = hear_component, .actor = game};
    assert_int_equal(gf_plan_fetch_async(flow, "Pawn", &options, keep_plan, game), GF_OK);
    assert_hears(game, "ok");
    assert_false(gf_plan_is_stale(flow, fetched));
    assert_int_equal(gf_construct_from(flow, fetched, &options, NULL), GF_OK);
    assert_hears(game, "Rotor/Rotor");
    gf_plan_fetch_async(flow, "Pawn", &(gf_construct_options){.asset = "Nobody"}, keep_plan, game);
    assert_hears(game, "not found");
}

static void assert_misfits(struct listener *game, const gf_value *plan, gf_construct_options options,
                           const char *words) {
    gf_subscription *wiring;
    options.inject = hear_component;
    options.on_event = hear;
    options.actor = game;
    assert_int_equal(gf_construct_from(game->client, plan, &options, &wiring), GF_ERR_ARGUMENT);
    assert_contains(gf_last_error(game->client), words);
    assert_null(wiring);
    assert_string_equal(game->heard, "");
}

TEST(options_that_would_give_another_plan_are_refused_by_name) {
    struct listener *game = open_game(&(gf_embed_options){0});
    gf_client *flow = game->client;
    const char *const none[] = {NULL}, *const legs[] = {"Legs", NULL}, *const eye[] = {"Eye", NULL};
    const gf_value *plain = fetch(flow, "Pawn", NULL);
    assert_misfits(game, plain, (gf_construct_options){.world = "main"}, "'world'");
    assert_misfits(game, plain, (gf_construct_options){.asset = "Drone"}, "'asset'");
    assert_misfits(game, plain, (gf_construct_options){.role = GF_ROLE_OWNER}, "'role'");
    assert_misfits(game, plain, (gf_construct_options){.role = (gf_role)9}, "'role'");
    assert_misfits(game, plain, (gf_construct_options){.profile = "desktop"}, "'profile'");
    assert_misfits(game, plain, (gf_construct_options){.capabilities = none}, "'capabilities'");
    assert_misfits(game, plain, (gf_construct_options){.has = legs}, "'has'");

    const gf_construct_options options = {.role = GF_ROLE_OWNER, .capabilities = eye, .has = legs};
    const gf_value *shaped = fetch_with(flow, "Pawn", options);
    assert_misfits(game, shaped, (gf_construct_options){.has = legs}, "'role'");
    assert_misfits(game, shaped, (gf_construct_options){.role = GF_ROLE_OWNER, .capabilities = eye}, "'has'");
    assert_misfits(game, shaped, (gf_construct_options){.role = GF_ROLE_OWNER, .capabilities = legs},
                   "'capabilities'");
    assert_int_equal(gf_construct_from(flow, shaped, &options, NULL), GF_OK);
    gf_construct_from(flow, shaped, &(gf_construct_options){.inject = hear_component, .actor = game}, NULL);
    assert_hears(game, "Eye/Eye");
}

TEST(a_value_that_is_no_plan_is_refused) {
    struct listener *game = open_game(&(gf_embed_options){0});
    gf_value *resolution;
    assert_int_equal(gf_resolve(game->client, "Pawn", NULL, NULL, &resolution), GF_OK);
    defer(free, resolution);
    const gf_value *values[] = {NULL, resolution, gf_value_get(resolution, "asset"),
                                (const gf_value *)parse("{origin: none, inject: [7]}")};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_misfits(game, values[i], (gf_construct_options){0}, "This is no plan");
        assert_true(gf_plan_is_stale(game->client, values[i]));
    }
    assert_int_equal(gf_construct_from(NULL, resolution, NULL, NULL), GF_ERR_ARGUMENT);
    assert_true(gf_plan_is_stale(NULL, resolution));
}

ON_EACH(a_plan_is_stale_after_what_it_rests_on_changes_and_after_nothing_else) {
    gf_client *flow = open_game(embed)->client;
    gf_world_open(flow, "main", NULL);
    gf_world_open(flow, "other", NULL);
    const gf_value *plain = fetch(flow, "Pawn", NULL), *pawn = fetch(flow, "Flyer", "main");
    const gf_value *mode = fetch(flow, "GameMode", "main"), *other = fetch(flow, "Pawn", "other");
    gf_reset(flow, NULL);
    assert_false(gf_plan_is_stale(flow, pawn));

    gf_world_override(flow, "main", "Pawn", "Drone");
    assert_true(gf_plan_is_stale(flow, pawn));
    assert_false(gf_plan_is_stale(flow, plain) || gf_plan_is_stale(flow, mode) ||
                 gf_plan_is_stale(flow, other));
    const gf_value *drone = fetch(flow, "Pawn", "main");
    gf_world_open(flow, "main", "Sky");
    assert_false(gf_plan_is_stale(flow, drone));
    gf_world_open(flow, "main", NULL);
    assert_true(gf_plan_is_stale(flow, drone) && !gf_plan_is_stale(flow, pawn));

    gf_world_close(flow, "main");
    assert_true(gf_plan_is_stale(flow, pawn) && gf_plan_is_stale(flow, mode));
    gf_world_open(flow, "main", "Sky");
    assert_false(gf_plan_is_stale(flow, fetch(flow, "Pawn", "main")));
    assert_true(gf_plan_is_stale(flow, pawn));

    configure(flow, "  settings: {verbose_log: true}\n");
    assert_true(gf_plan_is_stale(flow, plain) && gf_plan_is_stale(flow, other));
    configure(flow, "");
    assert_false(gf_plan_is_stale(flow, plain) || gf_plan_is_stale(flow, other));
}

TEST(a_client_with_no_mirror_hears_of_what_others_change) {
    daemon_start("");
    struct listener *owner = open_game(NULL);
    gf_client *flow = listener_open((gf_options){.no_mirror = true}, NULL)->client;
    gf_world_open(owner->client, "main", NULL);
    const gf_value *pawn = fetch(flow, "Pawn", "main"), *mode = fetch(flow, "GameMode", "main");
    const gf_value *plain = fetch(flow, "Pawn", NULL);
    assert_true(gf_plan_is_stale(owner->client, pawn));
    run(0, "gameflow world set main Pawn Drone");
    assert_true(is_stale(flow, pawn) && !is_stale(flow, mode));
    gf_close(owner->client);
    owner->client = NULL;
    UNTIL(is_stale(flow, mode)) continue;
    assert_false(is_stale(flow, plain));
    run(0, text("gameflow apply '%s'", GAME_CONFIG));
    assert_true(is_stale(flow, plain));
}

static void tell_staleness(int64_t revision, void *listener) {
    (void)revision;
    hear_word(listener,
              gf_plan_is_stale(((struct listener *)listener)->client, fetched) ? "stale" : "current");
}

TEST(a_hosted_game_finds_its_plan_stale_in_on_config) {
    struct listener *game = open_game(&listener_hosted);
    gf_poll(game->client);
    fetched = fetch(game->client, "Pawn", NULL);
    listen_with(game, (gf_subscribe_options){.on_config = tell_staleness});
    run(0, text("gameflow apply '%s'", GAME_CONFIG));
    assert_hears(game, "MainMenu Menu stale");
}

TEST(plans_serve_while_the_daemon_is_away_and_are_checked_when_it_is_back) {
    struct process *daemon = daemon_start("");
    struct listener *game = open_game(NULL);
    gf_client *flow = game->client;
    gf_world_open(flow, "main", NULL);
    gf_world_override(flow, "main", "Pawn", "Drone");
    run(0, "gameflow world set main GameMode Rules");
    struct peer *stranger = peer_connect("socket");
    call(stranger, "world_open", "[theirs]");
    const gf_value *plain = fetch(flow, "Pawn", NULL), *drone = fetch(flow, "Pawn", "main");
    const gf_value *mode = fetch(flow, "GameMode", "main"), *theirs = fetch(flow, "Pawn", "theirs");

    process_end(daemon, SIGKILL);
    assert_hears(game, "<down>");
    const gf_construct_options options = {.inject = hear_component, .on_event = hear, .actor = game};
    assert_int_equal(gf_construct_from(flow, plain, &options, NULL), GF_OK);
    assert_hears(game, "Legs/Legs Eye/Eye Net/Link");
    assert_false(gf_plan_is_stale(flow, plain) || gf_plan_is_stale(flow, mode));

    daemon = daemon_start("");
    run(0, "gameflow set Global Loading");
    assert_hears(game, "<up> Loading");
    assert_false(gf_plan_is_stale(flow, plain) || gf_plan_is_stale(flow, drone));
    assert_true(gf_plan_is_stale(flow, mode) && gf_plan_is_stale(flow, theirs));
    run(0, "gameflow world set main Pawn Walker");
    assert_true(is_stale(flow, drone));

    /* Another database, in which another configuration is also revision 1. */
    process_end(daemon, SIGKILL);
    assert_hears(game, "<down>");
    files_remove_named("db");
    daemon_start(text("--config '%s'", GAME_CONFIG));
    assert_hears(game, "<up>");
    assert_true(gf_plan_is_stale(flow, plain));
}

static void count_component(const char *class_name, const char *name, void *count) {
    (void)class_name, (void)name;
    ++*(int *)count;
}

TEST(building_from_a_plan_neither_sends_nor_waits) {
    struct process *daemon = daemon_start("");
    gf_client *flow = open_game(NULL)->client;
    const gf_value *plan = fetch(flow, "Pawn", NULL);
    gf_value *before, *after;
    int components = 0;
    gf_statistics(flow, &before);
    defer(free, before);
    process_freeze(daemon);
    for (int i = 0; i < 500; i++) {
        assert_false(gf_plan_is_stale(flow, plan));
        gf_construct_from(flow, plan,
                          &(gf_construct_options){.inject = count_component, .actor = &components}, NULL);
    }
    process_thaw(daemon);
    gf_statistics(flow, &after);
    defer(free, after);
    assert_int_equal(components, 1500);
    assert_int_equal(int_at((doc)after, "totals.requests"), int_at((doc)before, "totals.requests") + 1);
}

static size_t notes_of(const struct peer *peer) {
    return BUFFER_COUNT(&peer->notes, doc);
}

TEST(only_a_connection_that_asked_is_sent_stamps) {
    struct peer *game = peer_with_config(assets);
    call(game, "world_open", "[main]");
    assert_null(at(call(game, "construct", "[Pawn, {world: main}]"), "basis"));
    call(game, "world_override", "[main, Pawn, Drone]");
    assert_int_equal(notes_of(game), 0);
    int64_t stamp = int_at(call(game, "construct", "[Pawn, {world: main, watch: true}]"), "basis.stamp");
    call(game, "construct", "[Pawn, {world: main, watch: true}]");
    assert_int_equal(notes_of(game), 1);
    assert_matches(next_note(game), text("[2, stamps, [main, {Pawn: %" PRId64 "}]]", stamp));
}

TEST(a_connection_that_does_not_read_is_told_once_that_its_watch_is_over) {
    struct peer *game = peer_with_config(assets), *slow = peer_join(game->host, false);
    call(game, "world_open", "[main]");
    call(slow, "resolve", "[Pawn, {world: main, watch: true}]");
    for (int i = 0; i < 4000; i++) call(game, "world_override", "[main, Pawn, Drone]");
    assert_between(session_output(slow->session).len, 256 * KIB, 257 * KIB);
    call(slow, "worlds", "[]");
    for (size_t left = notes_of(slow); left > 1; left--) assert_non_null(at(next_note(slow), "2.1.Pawn"));
    assert_matches(next_note(slow), "[2, stamps, [main, null]]");
}

TEST(past_the_limit_the_watch_that_was_least_recently_asked_for_ends) {
    struct peer *game = peer_with_config(assets), *owner = NULL;
    for (int i = 0; i <= LIMIT_PLAN_WATCHES; i++) {
        if (i % LIMIT_WORLDS == 0) owner = peer_join(game->host, false);
        call(owner, "world_open", text("[w%d]", i));
        call(game, "resolve", text("[Pawn, {world: w%d, watch: true}]", i));
        call(game, "resolve", "[Pawn, {world: w0, watch: true}]");
        if (i == LIMIT_PLAN_WATCHES) assert_matches(next_note(game), "[2, stamps, [w1, null]]");
        assert_matches(next_note(game), text("[2, stamps, [w%d, {}]]", i));
    }
}

RUN_TESTS(ON_EACH_CASES(a_held_plan_builds_what_construct_does),
          ON_EACH_CASES(a_plan_can_be_fetched_without_waiting),
          CASE(options_that_would_give_another_plan_are_refused_by_name),
          CASE(a_value_that_is_no_plan_is_refused),
          ON_EACH_CASES(a_plan_is_stale_after_what_it_rests_on_changes_and_after_nothing_else),
          CASE(a_client_with_no_mirror_hears_of_what_others_change),
          CASE(a_hosted_game_finds_its_plan_stale_in_on_config),
          CASE(plans_serve_while_the_daemon_is_away_and_are_checked_when_it_is_back),
          CASE(building_from_a_plan_neither_sends_nor_waits),
          CASE(only_a_connection_that_asked_is_sent_stamps),
          CASE(a_connection_that_does_not_read_is_told_once_that_its_watch_is_over),
          CASE(past_the_limit_the_watch_that_was_least_recently_asked_for_ends))
