/* The commands for debugging, configuration, construction and play-tests, as a shell sees them. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <unistd.h>

static struct process *start_game(void) {
    run(0, text("cp -r '%s' c", GAME_CONFIG));
    struct process *server = daemon_start("");
    run(0, "gameflow apply c");
    return server;
}

TEST(a_refusal_exits_1_and_says_where_why_and_what_is_allowed) {
    start_game();
    assert_string_equal(run(1, "gameflow set Global GameOver"),
                        "refused (not_allowed): Global cannot go from MainMenu to GameOver (flow.yaml:6, "
                        "pack.yaml:4, code 101). Allowed: Loading, Options, Credits, Arena.\n");
    assert_matches(parse(run(1, "gameflow --json canchange Global GameOver")), "{error_code: 101}");
    assert_contains(run(0, "gameflow refusals"), "cli     not_allowed  Global cannot go");
    assert_string_equal(run(0, "gameflow set --force --expect MainMenu Global GameOver"),
                        "Global: MainMenu -> GameOver\n");
    assert_contains(run(1, "gameflow revert Global"), "revert_forbidden");
    assert_contains(run(1, "gameflow batch --sequential UI=HUD UI=Nope"),
                    "stops at UI=Nope. 1 of 2 steps applied.");
    assert_contains(run(0, "gameflow allowed Global"), "MainMenu, Credits");
    assert_contains(run(0, "gameflow rules Global"), "InGame.Paused  no            flow.yaml:7, pack.yaml:5");
    assert_contains(run(0, "gameflow reset --label x && gameflow instances && gameflow clients"),
                    "default     2   12");
}

TEST(each_kind_of_failure_has_its_exit_status) {
    assert_contains(run(3, "gameflow status"), "Start one with 'gameflowd'");
    struct process *server = start_game();
    static const char *const misuses[][2] = {{"stauts", "Did you mean 'status'?"},
                                             {"set Global", "Usage"},
                                             {"status --forse", "Did you mean '--force'?"},
                                             {"get Global --force", "no option --force"},
                                             {"get Glboal", "Did you mean 'Global'?"},
                                             {"status --at soon", "takes a time"},
                                             {"batch UI", "CHANNEL=TAG"},
                                             {"status --db nothing", "No such file"},
                                             {"set AI A --db db", "needs a daemon"},
                                             {"prune", "--keep-events"}};
    for (size_t i = 0; i < COUNT_OF(misuses); i++)
        assert_contains(run(2, text("gameflow %s", misuses[i][0])), misuses[i][1]);
    assert_contains(run(5, "gameflow status --at 99"), "no seq 99");
    assert_contains(run(2, "gameflow status > /dev/full"), "Cannot write");
    process_freeze(server);
    run(4, "gameflow status --timeout 0.1");
    run(0, "for c in $(gameflow __complete ''); do gameflow $c --help | grep -q Example: || exit 1; done; "
           "gameflow --version; gameflowd --help");
}

TEST(output_is_aligned_coloured_only_on_a_terminal_and_never_obeys_users_text) {
    start_game();
    run(0, "gameflow set AI 巡逻 --source \"$(printf 'a\\033[2Jb')\"");
    assert_contains(run(0, "gameflow status"), "\nAI          巡逻      ");
    const char *history = run(0, "gameflow history");
    assert_contains(history, "a\\x1b[2Jb");
    assert_contains(history, "s+");
    assert_lacks(history, "\033");
    assert_contains(run(0, "TERM=xterm script -qec 'gameflow status' /dev/null"), "\033[38;5;178mGlobal");
    assert_lacks(run(0, "TERM=xterm NO_COLOR=1 script -qec 'gameflow status' /dev/null"), "\033");
}

TEST(watch_prints_each_change_through_a_restart) {
    struct process *server = start_game(), *watcher = process_start("exec gameflow watch AI UI");
    process_await(watcher, "Watching");
    run(0, "gameflow set Global Loading && gameflow set AI One");
    process_await(watcher, "- -> One");
    process_end(server, SIGKILL);
    daemon_start("");
    run(0, "gameflow set AI Two");
    assert_lacks(process_await(watcher, "One -> Two"), "Loading");
    assert_int_equal(process_end(watcher, SIGINT), 0);
    assert_matches(parse(run(0, "gameflow watch --json --after 3 --limit 1")),
                   "{seq: 4, to: PGX.Flow.AI.One}");
}

TEST(wait_needs_all_its_conditions_at_once_and_counts_a_brief_moment) {
    start_game();
    /* Or the waiter might start before the instance, and say so. */
    run(0, "gameflow mark ready");
    struct process *waiter = process_start("exec gameflow wait AI=Fight UI=Overlay --after 2 --json");
    run(0, "gameflow batch AI=Fight UI=HUD AI=Flee && gameflow batch --sequential AI=Fight.Boss AI=Idle");
    assert_int_equal(process_end(waiter, 0), 0);
    assert_string_equal(buffer_text(&waiter->said), "{\"seq\":6}\n");
    run(0, "gameflow wait AI=Idle Cameras= && gameflow wait AI=Fight --after 0 --timeout 0");
    assert_contains(run(4, "gameflow wait AI=Fight --timeout 0.05"), "AI is in Idle, not under Fight");
    run(4, "gameflow wait AI=Fight --after 7 --timeout 0.05");
}

TEST(run_gives_each_play_test_its_own_daemon_and_passes_the_status_on) {
    run(0, "gameflow init c && mkdir tmp");
    write_file("test.sh",
               "gameflow set Global Loading && touch $1 && until [ -e $2 ]; do sleep 0.01; done; exit $3");
    struct process *first =
        process_start("TMPDIR=$PWD/tmp exec gameflow run --config c --record one.gfrec -- sh test.sh a b 7");
    run(0, "TMPDIR=$PWD/tmp gameflow run --config c -- sh test.sh b a 0");
    assert_int_equal(process_end(first, 0), 7);
    assert_contains(run(0, "gameflow get Global --db one.gfrec"), "Loading");
    assert_contains(run(2, "gameflow run --record one.gfrec -- touch ran"), "already exists");
    assert_contains(run(2, "gameflow run --config missing -- touch ran"), "cannot be read");
    run(127, "gameflow run -- no-such-program");
    struct process *sleeper =
        process_start("TMPDIR=$PWD/tmp exec gameflow run -- sh -c 'echo up; exec sleep 600'");
    process_await(sleeper, "up");
    assert_int_equal(process_end(sleeper, SIGTERM), 128 + SIGTERM);
    assert_string_equal(run(0, "ls tmp; test ! -e ran"), "");
}

TEST(check_shows_the_line_and_warnings_fail_only_when_strict) {
    run(0, "gameflow init c && gameflow check c --strict");
    assert_contains(run(2, "gameflow init c"), "overwrites nothing");
    write_file("c/more.yaml", "channels:\n  Global:\n    states: [Shop]\n");
    assert_contains(run(0, "gameflow check c"), "c/more.yaml:3:14: warning: Shop is unreachable");
    run(1, "gameflow check c --strict");
    write_file("c/more.yaml", "channels:\n  AI: {initial: É, stats: []}\n");
    assert_contains(run(1, "gameflow check c"),
                    "    2 |   AI: {initial: É, stats: []}\n      |                    ^\n1 error");
    assert_matches(parse(run(1, "gameflow check c --json")),
                   "{ok: false, diagnostics: [{file: more.yaml, line: 2, column: 20}]}");
    run(2, "gameflow check nowhere");
    daemon_start("");
    assert_contains(run(1, "gameflow apply c"), "Nothing was applied");
}

TEST(config_export_gives_the_files_back_byte_for_byte) {
    write_bytes("c/sub/wide.yaml", (slice){"\xff\xfe#\0\r\0\n\0", 8});
    write_file("c/Tags.ini", "; one\r\n+GameplayTagList=(Tag=\"A\")\r\n");
    daemon_start("");
    run(0, "gameflow apply c && gameflow config export out && diff -r c out");
    assert_contains(run(2, "gameflow config export out"), "already exists");
}

TEST(tags_codegen_and_graph_keep_odd_names_as_text) {
    write_file("c/a.yaml", "channels: {AI: {initial: 'A\\', rules: {'A\\': {allow: [In]}, In.<b>&x: "
                           "{terminal: yes}, In.Two Words: {}, In.Two_Words: {}, '巡逻?\?/': {}}}}");
    write_file("c/Tags.ini", "+GameplayTagList=(Tag=\"Weapon.LongBow\")\n");
    assert_string_equal(run(0, "gameflow tags c 2>warnings | grep -c ."), "6\n");
    assert_contains(read_file("warnings").ptr, "one typo apart");
    write_file("use.c", "#include \"tags.h\"\n#include <stdio.h>\nint main(void) { return "
                        "puts(TAG_WEAPON_LONG_BOW TAG_AI_IN TAG_AI_A_ TAG_AI_u5DE1u903B_) < 0; }\n");
    assert_string_equal(
        run(0, "gameflow codegen c >tags.h 2>warnings && cc -std=c99 -Wall -Werror use.c && ./a.out"),
        "Weapon.LongBowPGX.Flow.AI.InPGX.Flow.AI.A\\PGX.Flow.AI.巡逻?\?/\n");
    assert_string_equal(run(0, "grep -c TWO_WORDS_x tags.h"), "2\n");
    const char *picture = run(0, "gameflow graph c AI | dot -Tsvg");
    assert_contains(picture, ">In.&lt;b&gt;&amp;x<");
    assert_contains(picture, ">A\\<");
    assert_contains(picture, "class=\"cluster\"");
    assert_contains(run(0, "gameflow graph c AI --format mermaid"), "(((\"In.#60;b#62;#38;x\")))");
}

TEST(construct_explains_the_plan_and_world_changes_a_running_games_override) {
    start_game();
    const char *plan = run(0, "gameflow construct Character --role server --profile desktop --has Health");
    static const char *const lines[] = {"origin    project: ",       "injected  Authority as Net",
                                        "Health (already_present: ", "Haptics (capability: ",
                                        "Reticle (role: ",           "missing   Capsule"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) assert_contains(plan, lines[i]);
    assert_contains(run(0, "gameflow assets"), "Hero    Archmage  Character");
    struct peer *game = peer_connect("socket");
    call(game, "world_open", "[main]");
    assert_matches(
        parse(run(
            0, "gameflow world set main Pawn Drone >/dev/null && gameflow resolve Pawn --world main --json")),
        "{asset: Drone}");
    assert_matches(
        parse(
            run(0, "gameflow world clear main Pawn >/dev/null && gameflow resolve Pawn --world main --json")),
        "{asset: Walker}");
}

static const char *complete_in_bash(const char *line) {
    return run(0, text("bash -c 'source <(gameflow completion bash); COMP_LINE=\"%s\"; "
                       "COMP_POINT=${#COMP_LINE}; COMP_WORDBREAKS=\" =\"; _gameflow; printf \"%%s\\n\" "
                       "\"${COMPREPLY[@]}\"' | sort -u | tr '\\n' ' '",
                       line));
}

TEST(completion_offers_commands_channels_and_live_states) {
    assert_string_equal(complete_in_bash("gameflow set Global In"), " ");
    start_game();
    run(0, "gameflow set AI '$(touch ran) x'");
    assert_string_equal(complete_in_bash("gameflow sta"), "stats status ");
    assert_string_equal(complete_in_bash("gameflow get c"), "Cameras Characters ");
    assert_string_equal(complete_in_bash("gameflow set --force Global ingame."),
                        "InGame.Paused InGame.Playing ");
    assert_string_equal(complete_in_bash("gameflow batch AI=x UI=H"), "HUD ");
    assert_string_equal(complete_in_bash("gameflow set AI "), "\\$\\(touch\\ ran\\)\\ x ");
    assert_contains(run(0, "zsh -fc 'compdef() {}; compadd() { print -r -- $@ }; source <(gameflow "
                           "completion zsh); words=(gameflow set UI H); CURRENT=4; PREFIX=H; _gameflow'"),
                    "-- HUD");
}

TEST(the_example_game_obeys_the_cli_and_only_new_spawns_follow_a_changed_asset) {
    run(0, text("cp -r '%s' c && sed -i 's/sight: {type: float, default: 8}/sight: {type: float, default: "
                "0}/; s/walk_speed: 3/walk_speed: 0.01/' c/actors.yaml",
                source_path("client/examples/config")));
    struct process *server = daemon_start("--config c"), *music = process_start("exec example-music"),
                   *game = process_start("exec example-game");
    process_await(game, "MainMenu");
    assert_int_equal(write(game->input, " ", 1), 1);
    process_await(game, "ghosts 0.01");
    run(0, "sed -i 's/walk_speed: 0.01/walk_speed: 0.02/; s/{class: Glow}//' c/actors.yaml");
    process_await(server, "revision 2");
    assert_int_equal(write(game->input, "g", 1), 1);
    process_await(game, "ghosts 0.01 0.02");
    run(0, "gameflow set Global InGame.Paused");
    process_await(game, "InGame.Paused");
    process_await(music, "muffled");
    assert_int_equal(process_end(game, 0), 0);

    process_end(server, SIGTERM);
    game = process_start("exec example-game --embedded c");
    assert_int_equal(write(game->input, " ", 1), 1);
    process_await(game, "ghosts 0.02");
    static const char *const keys_and_screens[][2] = {{"p", "InGame.Paused  Pause   in"},
                                                      {"o", "Options"},
                                                      {"v", "Saved."},
                                                      {"b", "Pause   in"},
                                                      {" ", "MainMenu       Title"},
                                                      {"o", "Options"},
                                                      {"b", "Title"},
                                                      {"l", "InGame.Paused  Options in"},
                                                      {"b", "Pause   in"}};
    for (size_t i = 0; i < COUNT_OF(keys_and_screens); i++) {
        assert_int_equal(write(game->input, keys_and_screens[i][0], 1), 1);
        process_await(game, keys_and_screens[i][1]);
    }
    assert_int_equal(process_end(game, 0), 0);
}

RUN_TESTS(CASE(a_refusal_exits_1_and_says_where_why_and_what_is_allowed),
          CASE(each_kind_of_failure_has_its_exit_status),
          CASE(output_is_aligned_coloured_only_on_a_terminal_and_never_obeys_users_text),
          CASE(watch_prints_each_change_through_a_restart),
          CASE(wait_needs_all_its_conditions_at_once_and_counts_a_brief_moment),
          CASE(run_gives_each_play_test_its_own_daemon_and_passes_the_status_on),
          CASE(check_shows_the_line_and_warnings_fail_only_when_strict),
          CASE(config_export_gives_the_files_back_byte_for_byte),
          CASE(tags_codegen_and_graph_keep_odd_names_as_text),
          CASE(construct_explains_the_plan_and_world_changes_a_running_games_override),
          CASE(completion_offers_commands_channels_and_live_states),
          CASE(the_example_game_obeys_the_cli_and_only_new_spawns_follow_a_changed_asset))
