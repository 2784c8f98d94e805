/* Commands that only read store no instance, and still answer. */
#include "tests/support/process.h"
#include "tests/support/values.h"

static struct process *serve_game(void) {
    return daemon_start(text("--config %s", GAME_CONFIG));
}

static const char *instance_names(void) {
    return run(0, "gameflow instances --json | grep -o '\"name\":\"[^\"]*' | cut -c9- | sort | xargs");
}

static const struct {
    int status;
    const char *words;
} reads[] = {{0, "status"},
             {0, "status --server"},
             {0, "status --at 1"},
             {0, "get Global"},
             {0, "canchange Global Loading"},
             {1, "canchange Global GameOver"},
             {0, "set Global Loading --dry-run"},
             {1, "revert Global --dry-run"},
             {0, "batch UI=HUD --dry-run"},
             {0, "history"},
             {0, "rules Global"},
             {0, "allowed Global"},
             {0, "refusals"},
             {0, "instances"},
             {0, "clients"},
             {0, "config export out --force"},
             {0, "resolve Pawn"},
             {0, "construct Pawn --level Sky"},
             {0, "assets"},
             {0, "world"},
             {0, "runs"},
             {0, "diff 1 1"},
             {0, "stats"},
             {0, "backup copy --force"},
             {0, "watch --limit 0"},
             {4, "wait Global=Loading --timeout 0"}};

TEST(a_mistyped_instance_is_named_and_not_stored) {
    serve_game();
    run(0, "gameflow set AI Hunt");
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        assert_contains(
            run(reads[i].status, text("gameflow --instance defualt %s 2>&1 >/dev/null", reads[i].words)),
            "There is no instance 'defualt'. Did you mean 'default'?");
    assert_contains(run(2, "gameflow --instance defualt export x.gfrec"), "Did you mean 'default'?");
    assert_string_equal(run(0, "GAMEFLOW_INSTANCE=defualt gameflow get Global 2>/dev/null"),
                        "PGX.Flow.Global.MainMenu\n");
    assert_contains(run(0, "gameflow __complete --instance defualt set Global Lo"), "Loading\n");
    assert_string_equal(run(0, "GAMEFLOW_INSTANCE=defualt gameflow __complete --instance d"), "default\n");
    struct process *inspector = process_start("exec gameflow inspect --no-open --instance defualt");
    assert_contains(process_await(inspector, "Ctrl-C"), "Did you mean 'default'?");
    assert_int_equal(process_end(inspector, SIGTERM), 0);
    assert_string_equal(instance_names(), "default\n");
}

TEST(reading_does_not_store_the_default_instance_either) {
    serve_game();
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        assert_lacks(run(reads[i].status, text("gameflow %s", reads[i].words)), "no instance");
    run(0, "gameflow wait Global=MainMenu --timeout 0 && gameflow export empty.gfrec");
    assert_string_equal(instance_names(), "\n");
    run(0, "gameflow set AI Hunt --instance server");
    assert_contains(run(0, "gameflow status"), "There is no instance 'default'");
    run(0, "gameflow wait Global=MainMenu --timeout 0");
    assert_string_equal(instance_names(), "server\n");
}

TEST(the_answer_has_the_daemons_config_revision_and_error) {
    write_file("rules/flow.yaml", "channels: {AI: {initial: First}}");
    daemon_start("--config rules");
    const char *status = "gameflow status --instance later --json 2>/dev/null";
    write_file("rules/flow.yaml", "channels: {AI: {initial: Second}}");
    UNTIL(strstr(run(0, status), "Second")) continue;
    assert_between(int_at(parse(run(0, status)), "config_revision"), 2, 3);
    write_file("rules/bad.yaml", "chanels: {}");
    UNTIL(strstr(run(0, status), "config_error")) continue;
    doc stand_in = parse(run(0, status));
    run(0, "gameflow mark made --instance later");
    doc real = parse(run(0, status));
    assert_string_equal(text_at(stand_in, "config_error"), text_at(real, "config_error"));
    assert_int_equal(int_at(stand_in, "config_revision"), int_at(real, "config_revision"));
}

TEST(wait_and_watch_go_on_waiting_and_miss_no_early_change) {
    serve_game();
    struct process *watch = process_start("exec gameflow watch --instance late --limit 1"),
                   *wait = process_start("exec gameflow wait AI=Brief --instance late --json");
    process_await(watch, "Watching from seq 2");
    process_await(wait, "There is no instance 'late'");
    assert_contains(run(4, "gameflow wait Global=MainMenu --instance late --timeout 0.2"),
                    "still no instance");
    assert_string_equal(instance_names(), "\n");
    run(0, "gameflow batch --sequential AI=Brief AI=Later --instance late");
    assert_int_equal(process_end(wait, 0), 0);
    assert_contains(buffer_text(&wait->said), "{\"seq\":3}");
    assert_int_equal(process_end(watch, 0), 0);
    assert_contains(buffer_text(&watch->said), "- -> Brief");
}

TEST(a_watch_does_not_make_its_instance_in_a_replaced_database) {
    struct process *daemon = serve_game();
    run(0, "gameflow set AI Hunt --instance game");
    struct process *watch = process_start("exec gameflow watch --instance game");
    process_await(watch, "Watching");
    process_end(daemon, SIGTERM);
    run(0, "rm db*");
    serve_game();
    process_await(watch, "There is no instance 'game'");
    assert_string_equal(instance_names(), "\n");
    run(0, "gameflow set AI Again --instance game");
    process_await(watch, "is back");
    assert_int_equal(process_end(watch, SIGINT), 0);
}

TEST(pruning_a_misspelt_instance_says_so_and_does_not_make_it) {
    daemon_start("");
    assert_contains(run(0, "gameflow set AI A && gameflow --instance defualt prune --keep-events 4"),
                    "no instance");
    assert_lacks(run(0, "gameflow instances"), "defualt");
}

RUN_TESTS(CASE(pruning_a_misspelt_instance_says_so_and_does_not_make_it),
          CASE(a_mistyped_instance_is_named_and_not_stored),
          CASE(reading_does_not_store_the_default_instance_either),
          CASE(the_answer_has_the_daemons_config_revision_and_error),
          CASE(wait_and_watch_go_on_waiting_and_miss_no_early_change),
          CASE(a_watch_does_not_make_its_instance_in_a_replaced_database))
