/* The inspector's routes, asked over HTTP as its page asks them. */
#include "tests/support/inspecting.h"
#include <unistd.h>

static struct process *inspector;

/* `setting` comes before the command, as for a variable. */
static void start(const char *setting) {
    daemon_start(text("--config '%s'", GAME_CONFIG));
    run(0, "gameflow set Global Loading --source one");
    run(0, "gameflow set AI Hunt --source two");
    inspector = inspector_start(text("%s exec gameflow inspect --no-open", setting));
}

static const char *get(const char *question) {
    return inspector_fetch("GET", question, 200);
}

TEST(parameters_become_the_arguments_and_options_of_the_method) {
    start("");
    assert_contains(get("status"), "AI.Hunt");
    assert_lacks(get("status?at=1"), "AI.Hunt");
    assert_lacks(get("status?time=0"), "AI.Hunt");
    assert_lacks(get("status?at=1&time=9000000000000000"), "AI.Hunt");
    static const char *const only_hunt[] = {"limit=1", "channel=AI", "source=two", "under=Hunt"};
    for (size_t i = 0; i < COUNT_OF(only_hunt); i++) {
        const char *page = get(text("history?%s", only_hunt[i]));
        assert_contains(page, "AI.Hunt");
        assert_lacks(page, "Global.Loading");
    }
    assert_contains(get("history?under=&source=&run=0&before=0&limit=0"), "Global.Loading");
    assert_contains(get("samples?start=0&end=9000000000000000&count=2"), "AI.Hunt");
    assert_contains(get("allowed?channel=Global&from=MainMenu"), "\"from\":\"PGX.Flow.Global.MainMenu\"");
    assert_contains(get("construct?type=Pawn&role=3&world=&asset="), "\"inject\"");
    inspector_fetch("GET", "construct?type=Pawn&role=4", 400);
    inspector_fetch("GET", "rules?channel=Nowhere", 400);
    inspector_fetch("GET", "status?instance=absent", 404);
}

TEST(only_listed_methods_and_options_are_reachable) {
    start("");
    static const char *const unlisted[] = {"reset",         "prune", "backup", "clients",
                                           "config_status", "hello", ""};
    for (size_t i = 0; i < COUNT_OF(unlisted); i++) {
        inspector_fetch("GET", unlisted[i], 404);
        inspector_fetch("POST", unlisted[i], 404);
    }
    inspector_fetch("GET", "set?channel=AI&tag=Rest", 405);
    inspector_fetch("POST", "status", 405);
    assert_contains(inspector_fetch("POST", "set?channel=Global&tag=GameOver&force=true", 409), "cannot go");
    assert_string_equal(inspector_fetch("POST", "set?channel=AI&tag=Rest", 200), "null");
    assert_string_equal(run(0, "gameflow get AI"), "PGX.Flow.AI.Rest\n");
    inspector_fetch("POST", "revert?channel=AI", 200);
    assert_string_equal(run(0, "gameflow get AI"), "PGX.Flow.AI.Hunt\n");
}

static void fake_dot(const char *script) {
    write_file("bin/dot", text("#!/bin/sh\n%s\n", script));
    run(0, "chmod +x bin/dot");
}

TEST(a_layout_is_all_that_dot_prints_unless_it_fails_or_takes_too_long) {
    POSIX_ONLY("its stand-in for dot is a shell script");
    fake_dot("grep -c digraph; head -c 300000 /dev/zero | tr '\\0' x");
    start("PATH=$PWD/bin:$PATH");
    assert_string_equal(get("layout?channel=Global"), text("1\n%s", repeat("x", 300000)));
    fake_dot("echo half; exit 1");
    assert_contains(inspector_fetch("GET", "layout?channel=Global", 500), "could not lay");
    fake_dot("exec sleep 600");
    assert_contains(inspector_fetch("GET", "layout?channel=Global", 500), "within 5 seconds");
    assert_int_equal(process_end(inspector, SIGINT), 0);
}

TEST(without_graphviz_a_layout_says_what_to_install) {
    start(text("PATH='%s'", build_path("bin")));
    assert_contains(inspector_fetch("GET", "layout?channel=Global", 500), "Install Graphviz");
}

RUN_TESTS(CASE(parameters_become_the_arguments_and_options_of_the_method),
          CASE(only_listed_methods_and_options_are_reachable),
          CASE(a_layout_is_all_that_dot_prints_unless_it_fails_or_takes_too_long),
          CASE(without_graphviz_a_layout_says_what_to_install))
