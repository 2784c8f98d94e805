/* A daemon with an instance for each match, from the command line. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <gameflow_host.h>
#include <sqlite3.h>

static const char *names(const char *words) {
    return run(0, text("gameflow instances %s | tail -n +2 | cut -d' ' -f1 | xargs", words));
}

static void play_matches(void) {
    daemon_start("");
    run(0, "for m in m-1 m-2 'm-*'; do gameflow set Global InGame.Playing --instance \"$m\"; done; "
           "gameflow batch Global=GameOver UI=Scores --instance m-3; gameflow set Global GameOver --instance "
           "lobby");
}

TEST(states_are_shown_and_filtered_by) {
    play_matches();
    assert_string_equal(names("Global=InGame"), "m-* m-1 m-2\n");
    assert_string_equal(names("Global=GameOver --match 'm-*'"), "m-3\n");
    assert_contains(run(0, "gameflow instances --states | grep m-3 | xargs"),
                    "m-3 GameOver Scores - - - - - - 2");
    assert_contains(run(0, "gameflow instances Global=GameOver --channel UI | xargs"),
                    "INSTANCE Global UI LAST");
    assert_contains(run(0, "gameflow instances --limit 1"), "There are more");
    assert_contains(run(2, "gameflow instances 'm-*'"), "--match PATTERN");
    assert_contains(run(2, "gameflow instances Globl=InGame"), "Global");
}

TEST(deleting_by_pattern_goes_on_past_one_that_is_in_use) {
    play_matches();
    call(peer_connect("socket"), "hello", "[{instance: m-1}]");
    run(0, "gameflow instances --delete 'm-*' --dry-run");
    const char *said = run(1, "gameflow instances --delete-matching 'm-*' --dry-run");
    assert_contains(said, "Cannot delete m-1: The instance 'm-1' is in use.");
    assert_contains(said, "Would delete 3 of 4 matching.");
    run(2, "gameflow instances --delete m-2 Global=GameOver");
    run(2, "gameflow instances --delete-matching '*' --match m-2");
    assert_contains(run(5, "gameflow instances --delete-matching 'm-[!2]'"), "negates");
    assert_string_equal(names(""), "lobby m-* m-1 m-2 m-3\n");

    run(0, "gameflow instances --delete 'm-*'");
    assert_string_equal(names(""), "lobby m-1 m-2 m-3\n");
    assert_matches(parse(run(0, "gameflow instances Global=GameOver --delete-matching 'm-*' --json")),
                   "{name: m-3, deleted: true}");
    assert_contains(run(1, "gameflow instances --delete-matching 'm-?'"), "Deleted 1 of 2 matching.");
    assert_string_equal(names(""), "lobby m-1\n");
}

/* Far quicker than making each through the daemon. */
static void store_instances(int count) {
    struct process *daemon = daemon_start("");
    run(0, "gameflow reset --instance m0");
    process_end(daemon, SIGTERM);
    sqlite3 *db;
    sqlite3_open("db", &db);
    const char *sql =
        text("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) "
             "INSERT INTO instances SELECT NULL, 'm' || i, 1, (SELECT position FROM instances) FROM n",
             count - 1);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

TEST(at_the_limit_only_making_another_fails) {
    store_instances(LIMIT_INSTANCES - 1);
    daemon_start("");
    run(0, "gameflow set AI A --instance last");
    const char *said = run(5, "gameflow set AI A --instance more");
    assert_contains(said, "limit of 50000 instances");
    assert_contains(said, "--expire-instances");
    run(0, "gameflow status && gameflow status --server && gameflow clients && gameflow history && "
           "gameflow rules Global && gameflow set AI B --instance last");
    assert_string_equal(run(0, "gameflow instances | wc -l"), "50001\n");
    run(0, "gameflow instances --delete-matching 'm77?' && gameflow set AI A --instance more");
}

TEST(the_daemon_and_a_hosted_game_let_idle_instances_expire) {
    for (char **bad = split("5 0s 10ms soon 40000d", " "); *bad; bad++)
        assert_contains(run(2, text("gameflowd --socket socket --db db --expire-instances %s", *bad)),
                        "such as 90m");
    gf_client *game;
    gf_host_options host = {.listen = "hosted", .expire_instances_seconds = -1};
    assert_int_equal(gf_open_hosted(NULL, &host, &game), GF_ERR_ARGUMENT);
    host.expire_instances_seconds = 1;
    assert_int_equal(gf_open_hosted(NULL, &host, &game), GF_OK);
    struct process *daemon = daemon_start("--expire-instances 1s");
    run(0, "gameflow set AI A --instance over --address hosted && gameflow set AI A --instance over");
    process_await(daemon, "'over' has expired");
    assert_string_equal(names(""), "\n");
    UNTIL(strcmp(names("--address hosted"), "default\n") == 0) {
    }
    gf_close(game);
}

RUN_TESTS(CASE(states_are_shown_and_filtered_by), CASE(deleting_by_pattern_goes_on_past_one_that_is_in_use),
          CASE(at_the_limit_only_making_another_fails),
          CASE(the_daemon_and_a_hosted_game_let_idle_instances_expire))
