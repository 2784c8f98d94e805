/* Saved games, by example. */
#include "tests/support/story.h"

static const char rules[] = "channels:\n"
                            "  Global:\n"
                            "    initial: Menu\n"
                            "    strict: true\n"
                            "    rules: {Race: {sets: {AI: Drive}}, End: {terminal: true}}\n"
                            "  UI: {rules: {Pause: {stack: push, requires: {Global: Race}}}}\n";

static struct peer *paused_game(void) {
    struct peer *game = peer_with_config(rules);
    succeeds(game, "batch",
             "[parallel, [{channel: Global, tag: Race, data: {track: 3}}, [UI, Hud], [AI, Wait]]]");
    host_pass(game->host, SECOND_US);
    succeeds(game, "set", "[UI, Pause]");
    host_pass(game->host, SECOND_US);
    return game;
}

static const char *save_with(const char *channels) {
    return text("{\"format\":\"gameflow-save\",\"version\":1,\"channels\":{%s}}", channels);
}

TEST(a_restore_puts_everything_back_in_one_move_and_fires_no_sets) {
    const char *save = save_of(paused_game());
    struct peer *game = peer_with_config(rules);
    succeeds(game, "set", "[Global, End]");
    succeeds(game, "restore", restoring(save, ""));
    assert_string_equal(
        events_after(game, 2),
        "Global=Race restore, UI=Pause restore, Characters=none restore, AI=Wait restore, "
        "Cameras=none restore, Systems=none restore, LevelLogic=none restore, Actors=none restore");
    assert_matches(at(call(game, "history", "[{after: 9}]"), "events"), "[{kind: force, batch: 3}]");
    assert_matches(entry_of(game, "Global"),
                   "{previous: PGX.Flow.Global.Menu, data: {track: 3}, elapsed_us: 2000000}");
    assert_string_equal(save_of(game), save);
    succeeds(game, "back", "[UI]");
    assert_matches(entry_of(game, "UI"), "{state: PGX.Flow.UI.Hud, elapsed_us: 1000000}");
}

TEST(a_live_game_can_be_put_back_to_an_earlier_moment) {
    struct peer *game = paused_game();
    const char *save = text_at(call(game, "save", "[{at: 2}]"), "save");
    succeeds(game, "restore", restoring(save, ""));
    assert_matches(entry_of(game, "UI"), "{state: PGX.Flow.UI.Hud, stack: [], elapsed_us: 0}");
    call_fails(game, "save", "[{at: 99}]", RPC_NOT_FOUND);
}

TEST(a_restore_of_some_channels_obeys_conditions_unless_forced) {
    const char *save = save_of(paused_game());
    struct peer *game = peer_with_config(rules);
    assert_matches(
        call(game, "restore", restoring(save, "channels: [UI]")),
        "{reason: condition, seq: 1, rule: ['flow.yaml:6'], message: 'UI cannot be restored from no state "
        "to Pause: while UI is in Pause, Global must be under Race (flow.yaml:6), and it would be in Menu. "
        "Restore both channels, or force it.'}");
    succeeds(game, "restore", restoring(save, "channels: [UI], force: true"));
    assert_string_equal(events_after(game, 1), "UI=Pause restore");
}

TEST(a_state_that_has_no_place_refuses_the_whole_save_until_it_is_redirected) {
    struct peer *game = peer_with_config(rules);
    const char *old =
        save_with("\"AI\":{\"state\":\"PGX.Flow.AI.Wait\"},\"Global\":{\"state\":\"PGX.Flow.Global.Race\","
                  "\"stack\":[{\"state\":\"PGX.Flow.Global.Title\"}]}");
    doc outcome = call(game, "restore", restoring(old, "force: true"));
    assert_matches(outcome, "{reason: undeclared, seq: 1}");
    assert_contains(text_at(outcome, "message"),
                    "The save cannot be restored. Global is strict, and 'Title' is not");
    assert_contains(text_at(outcome, "message"), "add a redirect");
    assert_matches(call(game, "restore", restoring(save_with("\"UI\":{\"state\":\"PGX.Flow.AI.Wait\"}"), "")),
                   "{reason: outside_channel, seq: 1}");
    assert_matches(apply_yaml(game, text("%s--- {channels: {Global: {redirects: {Title: Menu}}}}", rules)),
                   "{ok: true}");
    succeeds(game, "restore", restoring(old, ""));
    assert_string_equal(path_of(game, "Global"), "Menu > Race");
}

TEST(a_save_that_a_game_parsed_and_wrote_again_restores_the_same) {
    static const char *const texts[] = {
        /* Sorted keys, a byte-order mark, indentation and Windows line ends. */
        "\xef\xbb\xbf{\r\n\t\"channels\": {\r\n\t\t\"UI\": {\"data\": {\"n\": 3, \"who\": \"é/😀\"}, "
        "\"elapsed_us\": 1500000,\r\n"
        "\t\t\"state\": \"PGX.Flow.UI.Map\"}},\r\n\t\"format\": \"gameflow-save\",\r\n\t\"version\": "
        "1\r\n}\r\n",
        /* Every number a float, and all but ASCII escaped. */
        "{\"version\":1.0,\"format\":\"gameflow\\u002dsave\",\"channels\":{\"UI\":{\"state\":\"PGX.Flow.UI."
        "Map\","
        "\"elapsed_us\":1.5E+6,\"data\":{\"n\":3.0,\"who\":\"\\u00e9\\/\\ud83d\\ude00\"}}}}",
        /* From a typed struct, which writes what is absent as null or empty. */
        "{\"format\":\"gameflow-save\",\"version\":1,\"channels\":{\"UI\":{\"state\":\"PGX.Flow.UI.Map\","
        "\"previous\":null,"
        "\"previous_data\":{},\"stack\":null,\"elapsed_us\":1500000,\"data\":{\"n\":3,\"who\":\"é/😀\"}},"
        "\"AI\":{\"state\":null,\"elapsed_us\":null,\"data\":null,\"stack\":[]}}}",
        /* From Lua, where an empty table may be either, and a nil state is no key. */
        "{\"format\":\"gameflow-save\",\"version\":1,\"channels\":{\"AI\":[],\"Actors\":{},\"UI\":{\"state\":"
        "\"PGX.Flow.UI.Map\","
        "\"elapsed_us\":1500000,\"stack\":[],\"data\":{\"n\":3,\"who\":\"é/😀\"}}}}",
    };
    struct peer *original = peer_join(host_start(NULL), false);
    succeeds(original, "set", "[UI, Map, {data: {n: 3, who: é/😀}}]");
    host_pass(original->host, 1500000);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct peer *game = peer_join(host_start(NULL), false);
        succeeds(game, "restore", restoring(texts[i], ""));
        assert_string_equal(save_of(game), save_of(original));
    }
}

TEST(a_text_that_is_no_save_is_told_why_and_changes_nothing) {
    struct peer *game = paused_game();
    const char *save = save_of(game);
    const char *const cases[][2] = {
        {"", "not JSON"},
        {"slot1.sav", "not JSON"},
        {text("%.60s", save), "cut short"},
        {"[1, 2]", "lacks the \"format\""},
        {"{\"score\": 3}", "lacks the \"format\""},
        {"{\"format\":\"gameflow-save\",\"version\":2,\"worlds\":[]}", "version 2, from a newer GameFlow"},
        {save_with(""), "'channels' is missing or empty"},
        {save_with("\"Audio\":{}"), "'Audio' is no channel"},
        {save_with("\"UI\":{},\"UI\":{}"), "'UI' comes twice"},
        {save_with("\"UI\":\"Hud\""), "'UI' is no object"},
        {save_with("\"UI\":[1]"), "'UI' is no object"},
        {save_with("\"UI\":{\"state\":3}"), "'state' of UI is no text"},
        {save_with("\"UI\":{\"state\":\"A..B\"}"), "'state' of UI is no well-formed tag"},
        {save_with("\"UI\":{\"stat\":null}"), "'stat' of UI is an unknown key"},
        {save_with("\"UI\":{\"elapsed_us\":-1}"), "'elapsed_us' of UI is no number from 0"},
        {save_with("\"UI\":{\"elapsed_us\":1e300}"), "'elapsed_us' of UI is no number from 0"},
        {save_with("\"UI\":{\"data\":{\"k\":[]}}"), "'data' of UI"},
        {save_with(text("\"UI\":{\"stack\":[%s{}]}", repeat("{},", 32))), "more than 32 entries"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(call_fails(game, "restore", restoring(cases[i][0], ""), RPC_BAD_REQUEST),
                        cases[i][1]);
    assert_contains(
        call_fails(game, "restore", restoring(save_with("\"UI\":{}"), "channels: [AI]"), RPC_BAD_REQUEST),
        "nothing for AI");
    assert_string_equal(save_of(game), save);
}

TEST(the_largest_save_can_be_restored) {
    struct peer *game = peer_join(host_start(NULL), false);
    const char *name = repeat("n", 230), *value = repeat("\\x01", 1023); /* six bytes each in JSON */
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        for (int page = 0; page <= LIMIT_STACK; page++)
            succeeds(game, "set",
                     text("[%d, %s%d, {push: %s, data: {k: \"%s\"}}]", channel, name, page,
                          page ? "true" : "false", value));
    const char *save = save_of(game);
    assert_between(strlen(save), LIMIT_FRAME, LIMIT_SAVE);
    call(game, "reset", "[]");
    succeeds(game, "restore", restoring(save, ""));
    assert_true(strcmp(save_of(game), save) == 0);
}

RUN_TESTS(CASE(a_restore_puts_everything_back_in_one_move_and_fires_no_sets),
          CASE(a_live_game_can_be_put_back_to_an_earlier_moment),
          CASE(a_restore_of_some_channels_obeys_conditions_unless_forced),
          CASE(a_state_that_has_no_place_refuses_the_whole_save_until_it_is_redirected),
          CASE(a_save_that_a_game_parsed_and_wrote_again_restores_the_same),
          CASE(a_text_that_is_no_save_is_told_why_and_changes_nothing),
          CASE(the_largest_save_can_be_restored))
