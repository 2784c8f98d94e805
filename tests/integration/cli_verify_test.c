/* verify and stats over a night's recordings. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include "tests/support/report.h"

#define RULES                                                                                                \
    "channels:\n"                                                                                            \
    "  Global:\n"                                                                                            \
    "    initial: Menu\n"                                                                                    \
    "    rules:\n"                                                                                           \
    "      Menu: {allow: [Play, Credits]}\n"                                                                 \
    "      Play: {allow: Menu, sets: {UI: Hud}}\n"                                                           \
    "  AI:\n"                                                                                                \
    "    initial: Wait\n"                                                                                    \
    "    rules: {Wait: {timeout: {after: 1h, go: Run}}}\n"
#define NO_PLAY "channels: {Global: {rules: {Menu: {deny: Play}}}}"
#define HOUR_US (3600 * SECOND_US)

static struct peer *begin_playing(const char *db) {
    write_file("rules/a.yaml", RULES);
    struct peer *game = peer_join(host_start(db), false);
    apply_folder(game, "rules");
    return game;
}

static void end_playing(struct peer *game) {
    struct host *host = game->host;
    peer_close(game);
    host_stop(host);
}

/* The instance goes through these states of Global, ten seconds apart. */
static void play(struct host *host, const char *instance, const char *states) {
    struct peer *player = peer_join(host, false);
    call(player, "hello", text("[{instance: %s}]", instance));
    for (char **state = split(states, " "); *state; state++) {
        host_pass(host, 10 * SECOND_US);
        assert_matches(call(player, "set", text("[Global, %s]", *state)), "{code: success}");
    }
    peer_close(player);
}

/* night/ has play.gfrec, more/credits.gfrec and idle.gfrec, in which only a timeout fired. */
static void record_a_night(void) {
    struct peer *game = begin_playing("night.db");
    call(game, "status", "[]");
    host_pass(game->host, 2 * HOUR_US);
    play(game->host, "one", "Play Menu Play");
    play(game->host, "two", "Credits");
    end_playing(game);
    run(0, "mkdir -p night/more night/.old && for junk in notes.txt ._play.gfrec .old/a.gfrec; do "
           "echo junk >night/$junk; done; ln -s gone night/latest; ln -s .. night/more/up");
    run(0, "gameflow export night/play.gfrec --db night.db --instance one && "
           "gameflow export night/more/credits.gfrec --db night.db --instance two && "
           "gameflow export night/idle.gfrec --db night.db");
}

TEST(checking_nothing_is_no_pass) {
    record_a_night();
    const char *said = run(1, "gameflow verify --config rules night/idle.gfrec --junit report.xml");
    assert_contains(said,
                    "night/idle.gfrec: not checked: no client changed a state in it.\nNothing was checked");
    assert_contains(said, "--record-dir");
    assert_contains(report_cases("report.xml"), "failure|verify|something is checked");
    doc answer = parse(run(1, "gameflow verify --config rules night/idle.gfrec --json 2>/dev/null"));
    assert_matches(answer, "{ok: false, refused: [], unchecked: [{recording: night/idle.gfrec}]}");
    assert_contains(text_at(answer, "message"), "Nothing was checked");
    assert_contains(run(1, "mkdir none; gameflow verify --config rules none --coverage"),
                    "none: not checked: no file");
    run(0, "gameflow run --record forced.gfrec -- gameflow set UI Cheat --force");
    assert_contains(
        run(1, "mkdir open; echo 'channels: {}' >open/a.yaml; gameflow verify --config open forced.gfrec"),
        "all forced");
}

TEST(a_folder_is_walked_and_what_holds_nothing_is_named) {
    record_a_night();
    assert_string_equal(run(0, "gameflow verify --config rules night/ --junit report.xml 2>/dev/null"),
                        "The recordings exercise 3 of the 3 allowed transitions.\n"
                        "night/idle.gfrec: not checked: no client changed a state in it.\n"
                        "0 of 5 transitions would be refused, in 0 of 3 recordings. Not checked: 1.\n");
    assert_string_equal(report_cases("report.xml"),
                        "skipped|verify|night/idle.gfrec|night/idle.gfrec||no client changed a state in it.\n"
                        "passed|verify|night/more/credits.gfrec|night/more/credits.gfrec||\n"
                        "passed|verify|night/play.gfrec|night/play.gfrec||\n");
}

TEST(failures_follow_the_coverage_which_is_one_line_unless_asked_for) {
    record_a_night();
    write_file("rules/b.yaml", "channels: {Global: {rules: {Play: {deny: Menu}}}}");
    char **lines = split(run(1, "gameflow verify --config rules night/play.gfrec 2>/dev/null"), "\n");
    assert_contains(lines[0], "allowed transitions. --coverage lists the rest.");
    assert_contains(lines[1], "refused: Global cannot go from Play to Menu");
    assert_string_equal(lines[2], "1 of 3 transitions would be refused, in 1 of 1 recordings.");
    const char *said = run(1, "gameflow verify --config rules night/play.gfrec --coverage");
    assert_contains(said, "Menu -> Credits (a.yaml:5)");
    assert_contains(strstr(said, "Menu -> Credits"), "refused: Global cannot");
    assert_matches(parse(run(1, "gameflow verify --config rules night/play.gfrec --json 2>/dev/null")),
                   "{unexercised: [{to: Credits}], checked: 3, recordings: 1}");
}

TEST(a_changed_initial_condition_or_follow_up_is_found) {
    static const char *const changes[][3] = {
        {"s/initial: Wait/initial: Run/", "differs: An 'initial' has changed",
         "{differences: [{kind: initial}]}"},
        {"s/allow: Menu,/& requires: {AI: Run},/", "refused: Global cannot go from Menu to Play",
         "{refused: [{reason: condition}, {reason: condition}]}"},
        {"s/UI: Hud/UI: Map/", "UI would be in Map, where the recording has Hud",
         "{differences: [{kind: move, channel: UI}, {kind: move, channel: UI}]}"}};
    record_a_night();
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        run(0, text("sed '%s' rules/a.yaml >new.yaml", changes[i][0]));
        assert_contains(run(1, "gameflow verify --config new.yaml night/play.gfrec --junit report.xml"),
                        changes[i][1]);
        assert_contains(report_cases("report.xml"), changes[i][1]);
        assert_matches(parse(run(1, "gameflow verify --config new.yaml night/play.gfrec --json 2>/dev/null")),
                       changes[i][2]);
    }
}

TEST(an_unreadable_recording_hides_no_other_verdict) {
    record_a_night();
    write_file("night/a.gfrec", "junk");
    write_file("rules/b.yaml", NO_PLAY);
    run(0, "head -c 9000 night/play.gfrec >night/cut.gfrec; ln -s gone night/link.gfrec; mkfifo "
           "night/pipe.gfrec");
    const char *said = run(2, "gameflow verify --config rules missing night --junit report.xml");
    assert_contains(said, "night/play.gfrec: run 1, seq 3: refused");
    assert_contains(said, "in 1 of 3 recordings. Not checked: 1. Unreadable: 5.\n");
    assert_contains(strstr(said, "refused"), "night/cut.gfrec");
    const char *cases = report_cases("report.xml");
    assert_contains(cases, "error|verify|night/a.gfrec|");
    assert_contains(cases, "failure|verify|night/play.gfrec|");
    assert_contains(cases, "passed|verify|night/more/credits.gfrec|");
    assert_matches(
        parse(run(
            2, "gameflow verify --config rules night/a.gfrec night/more/credits.gfrec --json 2>/dev/null")),
        "{ok: false, checked: 1, unreadable: [{recording: night/a.gfrec}]}");
    assert_contains(run(2, "gameflow verify --config rules night/play.gfrec --run 2"),
                    "night/play.gfrec: There is no run 2");
}

TEST(rules_that_do_not_load_leave_a_red_report) {
    record_a_night();
    run(0, "gameflow verify --config rules night --junit report.xml");
    write_file("rules/b.yaml", "chanels: {}");
    run(2, "gameflow verify --config rules night --junit report.xml");
    assert_contains(report_cases("report.xml"),
                    "error|verify|the command|||The configuration in rules has errors");
    run(2, "cp night/play.gfrec copy; gameflow verify --config rules --junit night/*.gfrec");
    run(2, "gameflow verify --config rules night --junit night.db");
}

TEST(a_database_is_verified_on_the_instances_that_were_played) {
    record_a_night();
    write_file("rules/b.yaml", NO_PLAY);
    const char *said = run(1, "gameflow verify --config rules night.db");
    assert_contains(said, "night.db (instance one): run 1, seq 3: refused");
    assert_contains(said, "2 of 4 transitions would be refused, in 1 of 2 recordings");
    assert_matches(parse(run(1, "gameflow verify --config rules --db night.db --json 2>/dev/null")),
                   "{refused: [{recording: night.db, instance: one}, {instance: one}]}");
    run(0, "gameflow verify --config rules night.db --instance two");
    run(0, "GAMEFLOW_INSTANCE=two gameflow verify --config rules night.db");
    run(1, "gameflow verify --config rules night.db --instance default");

    struct host *host = host_start("night.db");
    play(host, "default", "Credits");
    host_stop(host);
    assert_contains(run(0, "gameflow verify --config rules night.db"),
                    "night.db (instance one): not checked: it was played too");

    host = host_start("named.db");
    play(host, "a", "Play");
    play(host, "b", "Credits");
    host_stop(host);
    assert_contains(run(1, "gameflow verify --config rules named.db"),
                    "named.db (instance a): run 1, seq 1: differs");
}

/* Once it has read all, and waits for its findings to be taken. */
static long peak_kib_of(const char *words) {
    struct process *verify = process_start(text("exec gameflow verify --config other.yaml %s", words));
    process_await(verify, "would be in");
    long peak_kib = process_peak_kib(verify);
    process_end(verify, SIGKILL);
    return peak_kib;
}

TEST(many_findings_are_all_listed_in_flat_memory) {
    struct peer *game = peer_join(host_start("long.db"), false);
    churn(game, 30000);
    end_playing(game);
    write_file("other.yaml", "channels: {AI: {rules: {A: {sets: {UI: X}}, B: {sets: {UI: Y}}}}}");
    run(1, "gameflow verify --config other.yaml long.db --junit report.xml >out");
    assert_string_equal(run(0, "grep -c differs: out"), "30000\n");
    assert_contains(report_cases("report.xml"), "\n  and 29980 more");
    run(1, "gameflow verify --config other.yaml long.db --json >out");
    assert_string_equal(
        run(0, "python3 -c \"import json; print(len(json.load(open('out'))['differences']))\""), "30000\n");
    if (!MEMORY_IS_OURS) return;
    long most_kib = peak_kib_of("long.db") + 4096;
    assert_between(peak_kib_of("long.db long.db long.db long.db"), 1, most_kib);
    assert_between(peak_kib_of("long.db long.db --json"), 1, most_kib);
}

TEST(a_recording_with_a_stack_passes_the_rules_that_made_it) {
    write_file("rules/a.yaml", "channels: {UI: {initial: Main}}");
    run(0, "gameflow run --config rules --record menus.gfrec -- sh -c 'gameflow set UI Options --push && "
           "gameflow set UI Video --push && gameflow back UI --to Main'");
    assert_contains(run(0, "gameflow verify --config rules menus.gfrec"), "0 of 3 transitions");
}

TEST(stats_add_recordings_up_and_say_in_how_many_a_state_was_reached) {
    record_a_night();
    assert_matches(
        parse(run(0, "gameflow stats Global night/play.gfrec night/more/credits.gfrec --json")),
        "{recordings: 2, run: null, states: ["
        "{state: PGX.Flow.Global.Menu, recordings: 2, visits: 3, total_us: 30000000, longest_us: 10000000},"
        "{state: PGX.Flow.Global.Play, recordings: 1, visits: 2, total_us: 10000000},"
        "{state: PGX.Flow.Global.Credits, recordings: 1, visits: 1, total_us: 0}],"
        "transitions: [{to: PGX.Flow.Global.Play, count: 2, recordings: 1}, {count: 1}, {count: 1}]}");
    const char *table = run(0, "gameflow stats night | tr -s ' '");
    assert_contains(table, "3 recordings\nGlobal\n STATE RECORDINGS VISITS TOTAL");
    assert_contains(table, "\n Menu 3 4 ");
    assert_contains(table, "1 via timeout");
    assert_matches(parse(run(0, "gameflow stats night.db --channel UI --json")),
                   "{recordings: 2, states: [{state: PGX.Flow.UI.Hud, recordings: 1}]}");
    assert_lacks(run(0, "gameflow stats Global --db night/play.gfrec --json"), "recordings");
}

TEST(stats_name_what_they_cannot_read) {
    record_a_night();
    write_file("night/a.gfrec", "junk");
    assert_contains(run(2, "gameflow stats night"), "night/a.gfrec");
    assert_matches(parse(run(2, "gameflow stats night --json 2>/dev/null")),
                   "{recordings: 3, unreadable: 1}");
    assert_contains(run(2, "gameflow stats Globl night"), "Did you mean");
    assert_contains(run(2, "gameflow stats lost.gfrec"), "lost.gfrec");
    assert_contains(run(2, "mkdir none; gameflow stats none"), "No recording was read");
}

RUN_TESTS(CASE(checking_nothing_is_no_pass), CASE(a_folder_is_walked_and_what_holds_nothing_is_named),
          CASE(failures_follow_the_coverage_which_is_one_line_unless_asked_for),
          CASE(a_changed_initial_condition_or_follow_up_is_found),
          CASE(an_unreadable_recording_hides_no_other_verdict),
          CASE(rules_that_do_not_load_leave_a_red_report),
          CASE(a_database_is_verified_on_the_instances_that_were_played),
          CASE(many_findings_are_all_listed_in_flat_memory),
          CASE(a_recording_with_a_stack_passes_the_rules_that_made_it),
          CASE(stats_add_recordings_up_and_say_in_how_many_a_state_was_reached),
          CASE(stats_name_what_they_cannot_read))
