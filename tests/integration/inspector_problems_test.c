/* The inspector's changes, findings, proofs, ways and recordings. */
#include "tests/support/files.h"
#include "tests/support/inspecting.h"

#define GLOBAL "PGX.Flow.Global."
#define INSPECT "exec gameflow inspect --no-open"

static const char FLAWED[] = "channels:\n"
                             "  Global:\n"
                             "    initial: Menu\n"
                             "    rules:\n"
                             "      Menu: {allow: [Loading, Options]}\n"
                             "      Options: {closed: true, stack: push}\n"
                             "      Loading: {closed: true, timeout: {after: 1h, go: Race}}\n"
                             "      Race: {allow: [Crash]}\n"
                             "      Crash: {allow: [Crash]}\n"
                             "      Secret: {allow: [Menu]}\n";
static const char SOUND[] =
    "channels: {Global: {initial: Menu, rules: {Menu: {allow: [Race]}, Race: {allow: [Menu]}}}}";

static void apply(const char *yaml) {
    write_file("rules/flow.yaml", yaml);
    run(0, "gameflow apply rules");
}

static struct process *start(void) {
    daemon_start("");
    apply(FLAWED);
    return inspector_start(INSPECT);
}

static doc get(const char *question) {
    return parse(inspector_fetch("GET", question, 200));
}

static doc post(const char *question) {
    return parse(inspector_fetch("POST", question, 200));
}

TEST(an_unused_daemon_draws_no_word_of_the_default_instance) {
    assert_lacks(buffer_text(&start()->said), "no instance");
    assert_contains(buffer_text(&inspector_start(INSPECT " --instance p2")->said), "no instance 'p2'");
    run(0, "gameflow set AI Hunt --instance p2");
    assert_contains(buffer_text(&inspector_start(INSPECT)->said), "no instance 'default'");
}

TEST(a_change_can_be_guarded_and_tells_its_whole_outcome) {
    start();
    doc made = post("set?channel=Global&tag=Options&expect=" GLOBAL "Menu&outcome=1");
    assert_matches(made, "{code: success}");
    assert_string_equal(text_at(made, "snapshot.channels.0.state"), GLOBAL "Options");
    doc again = post("back?channel=Global&expect=" GLOBAL "Menu&outcome=1");
    assert_string_not_equal(text_at(again, "code"), "success");
    assert_string_equal(text_at(again, "snapshot.channels.0.state"), GLOBAL "Options");
    inspector_fetch("POST", "back?channel=Global&to=Race", 409);
    assert_string_equal(inspector_fetch("POST", "back?channel=Global&to=Menu", 200), "null");
    assert_matches(post("set?channel=AI&tag=Hunt&expect=&outcome=1"), "{code: success}");
    inspector_fetch("POST", "set?channel=AI&tag=Rest&expect=", 409);
    assert_matches(post("set?channel=AI&tag=Rest&outcome=1"), "{code: success}");
    inspector_fetch("POST", "revert?channel=AI&expect=PGX.Flow.AI.Hunt", 409);
    assert_matches(post("revert?channel=AI&expect=PGX.Flow.AI.Rest&outcome=1"), "{code: success}");
    assert_matches(post("mark?text=it%20%3Chung%3E"), "{text: it <hung>, source: inspector}");
    inspector_fetch("GET", "mark?text=no", 405);
}

TEST(a_moment_is_restored_with_its_stack_and_its_times) {
    start();
    doc then = post("set?channel=Global&tag=Options&outcome=1");
    int64_t seq = int_at(then, "seq"), time_us = int_at(then, "snapshot.time_us");
    doc later = post("back?channel=Global&outcome=1");
    int64_t stay_us = int_at(later, "snapshot.time_us") - time_us - 1;
    doc restored = post(text("restore?at=%lld&time=%lld", (long long)seq, (long long)time_us + stay_us));
    assert_matches(at(restored, "snapshot.channels.0"),
                   "{state: " GLOBAL "Options, stack: [" GLOBAL "Menu]}");
    doc events = get(text("history?channel=Global&after=%lld", (long long)int_at(later, "seq")));
    assert_matches(
        events, text("{events: [{via: restore, source: inspector, elapsed_us: %lld}]}", (long long)stay_us));
    post("back?channel=Global&outcome=1");
    restored = post(text("restore?at=%lld", (long long)seq));
    assert_string_equal(text_at(restored, "snapshot.channels.0.state"), GLOBAL "Options");
    assert_contains(inspector_fetch("POST", "restore", 400), "Name the moment");
    assert_contains(inspector_fetch("POST", "restore?at=999", 404), "no seq 999");
}

static void assert_knows_the_flawed_rules(const char *revision) {
    assert_matches(
        get(text("findings?%s", revision)),
        "{findings: [{severity: warning, file: flow.yaml, line: 9, channel: Global, states: [" GLOBAL
        "Crash]},"
        " {line: 10, channel: Global, states: [" GLOBAL "Secret]}]}");
    doc proof = get(text("proof?always=Global%%3DMenu&%s", revision));
    assert_matches(at(proof, "findings.0"),
                   "{kind: always, channel: Global, states: [" GLOBAL
                   "Loading], way: [{op: set, channel: Global, tag: " GLOBAL "Loading}]}");
    assert_matches(at(proof, "findings.1"), "{kind: trap, states: [" GLOBAL
                                            "Crash], rule: ['flow.yaml:9'], way: [{}, {op: wait}, {}]}");
    assert_matches(at(proof, "findings.2"), "{kind: unreached, states: [" GLOBAL "Secret], way: []}");
    assert_int_equal(int_at(proof, "combinations"), 5);
}

TEST(findings_and_proofs_are_of_the_revision_that_is_asked_for) {
    daemon_start("");
    run(0, "gameflow set AI Hunt");
    inspector_start(INSPECT);
    assert_matches(get("findings"), "{findings: []}");
    apply(FLAWED);
    assert_knows_the_flawed_rules("");
    apply(SOUND);
    assert_matches(get("findings"), "{findings: []}");
    assert_matches(get("proof"), "{combinations: 2, findings: []}");
    assert_knows_the_flawed_rules("revision=1");
    assert_matches(get("proof?revision=0"), "{combinations: 0}");
    assert_contains(inspector_fetch("GET", "proof?revision=7", 400), "no config revision 7");
    assert_contains(inspector_fetch("GET", "proof?always=--help", 400), "'--help' is not a goal");
    assert_contains(inspector_fetch("GET", "proof?always=%ff", 400), "UTF-8");
    inspector_fetch("GET", "proof?instance=absent", 404);
    inspector_fetch("POST", "proof", 405);
}

static void assert_subjects(const char *channels, const char *expected) {
    write_file("rules/flow.yaml", text("channels: %s", channels));
    const char *report = text("{diagnostics: %s}", expected);
    assert_matches(parse(run(0, "gameflow check rules --json")), report);
    assert_matches(parse(run(0, "gameflow apply rules --json --dry-run")), report);
}

TEST(each_kind_of_warning_names_what_it_is_about) {
    daemon_start("");
    assert_subjects("{UI: {states: [Inventory, Inventary]}}",
                    "[{channel: UI, states: [PGX.Flow.UI.Inventary, PGX.Flow.UI.Inventory]}]");
    assert_subjects("{UI: {rules: {Map: {allow: [Bag, Hud], deny: [Bag]}, Bag: {}, Hud: {}}}}",
                    "[{channel: UI, states: [PGX.Flow.UI.Map, PGX.Flow.UI.Bag]}]");
    assert_subjects("{UI: {rules: {'*': {allow: []}}}}", "[{channel: UI, states: [PGX.Flow.UI]}]");
    assert_subjects("{UI: {rules: {Map: {revert: false, deny: }}}}",
                    "[{channel: UI, states: [PGX.Flow.UI.Map]}]");
    assert_subjects("{AI: {strict: true, states: [Hunt]}, UI: {rules: {Map: {excludes: {AI: [Sleep]}}}}}",
                    "[{channel: UI, states: [PGX.Flow.UI.Map]}]");
}

TEST(a_way_starts_from_the_moment_and_changes_nothing) {
    start();
    assert_matches(get("way?channel=Global&tag=Race"),
                   "{found: true, steps: [{op: set, channel: Global, tag: " GLOBAL "Loading},"
                   " {op: wait, tag: " GLOBAL "Race, after_us: 3600000000}]}");
    assert_matches(get("instances"), "{instances: []}");
    int64_t seq = int_at(post("set?channel=Global&tag=Options&outcome=1"), "seq");
    assert_matches(get("way?channel=Global&tag=" GLOBAL "Options"), "{found: true, steps: []}");
    post("back?channel=Global");
    run(0, "gameflow set Global Race --force --instance p2");
    doc none = get("way?channel=Global&tag=Menu&instance=p2");
    assert_matches(none, "{found: false, steps: []}");
    assert_contains(text_at(none, "message"), "no way from here to Global=Menu");
    apply(SOUND);
    assert_matches(get("way?channel=Global&tag=Menu&instance=p2"), "{steps: [{op: set}]}");
    assert_matches(get(text("way?channel=Global&tag=Menu&at=%lld&revision=1", (long long)seq)),
                   "{steps: [{op: back, tag: " GLOBAL "Menu}]}");
    assert_contains(inspector_fetch("GET", "way?channel=Global&tag=Rcae", 400), "Race");
    assert_contains(inspector_fetch("GET", "way?channel=Global&tag=Race,UI=Hud", 400), "comma");
    assert_contains(inspector_fetch("GET", "way?tag=Race", 400), "channel");
}

static void download(const char *question, const char *name) {
    struct http_reply reply = inspector_receive(inspector_send("GET", question), 200);
    assert_contains(reply.head, text("Content-Disposition: attachment; filename=\"%s", name));
    write_bytes("got.gfrec", reply.body);
}

TEST(a_run_of_many_pieces_is_downloaded_whole) {
    start();
    assert_contains(inspector_fetch("GET", "recording", 404), "no instance 'default'");
    struct peer *game = peer_connect("socket");
    for (int i = 0; i < 80; i++) call(game, "mark", text("['%d %s']", i, repeat("x", 4000)));
    run(0, "gameflow set AI Hunt");
    run(0, "gameflow reset");
    download("recording?run=1", "default-run1.gfrec\"");
    assert_true(read_file("got.gfrec").len > 256 * KIB);
    assert_string_equal(query_file("got.gfrec", "PRAGMA integrity_check"), "ok");
    assert_string_equal(run(0, "gameflow get AI --db got.gfrec"), "PGX.Flow.AI.Hunt\n");
    download("recording", "default-run2.gfrec\"");
    run(0, "gameflow set AI Rest --instance '../A b'");
    download("recording?instance=../A%20b", "___");
    for (int i = 0; i < 3; i++) assert_contains(inspector_fetch("GET", "recording?run=9", 404), "run 9");
    inspector_fetch("GET", "recording?run=first", 400);
}

static void assert_reads_and_cannot_change(void) {
    assert_knows_the_flawed_rules("");
    assert_matches(get("way?channel=Global&tag=Menu"), "{steps: [{op: back}]}");
    download("recording?run=1", "p2-run1.gfrec\"");
    assert_string_equal(run(0, "gameflow get Global --db got.gfrec"), GLOBAL "Options\n");
    inspector_fetch("POST", "restore?at=1", 403);
    inspector_fetch("POST", "mark?text=no", 403);
}

TEST(a_recording_and_the_read_only_token_answer_too) {
    struct process *daemon;
    const char *address = daemon_start_on_tcp(&daemon);
    apply(FLAWED);
    inspector_start(text("GAMEFLOW_TOKEN=read " INSPECT " --address %s --instance p2", address));
    assert_knows_the_flawed_rules("revision=1");
    assert_matches(get("way?channel=Global&tag=Options"), "{steps: [{op: set}]}");
    run(0, "gameflow set Global Options --instance p2");
    assert_reads_and_cannot_change();
    assert_int_equal(process_end(daemon, SIGTERM), 0);
    inspector_fetch("GET", "proof", 503);
    inspector_fetch("GET", "recording", 503);
    files_copy("got.gfrec", "bug.gfrec");
    const char *here = files_path(".");
    inspector_start(
        text("TMPDIR='%s' TMP='%s' GAMEFLOW_INSTANCE=other " INSPECT " --db bug.gfrec", here, here));
    const char *before = files_named("");
    assert_reads_and_cannot_change();
    UNTIL(strcmp(files_named(""), before) == 0) continue;
}

#ifndef _WIN32
static pid_t await_search(int number) {
    const char *path = text("search%d", number);
    UNTIL(*files_named(path)) continue;
    return (pid_t)strtol(read_file(path).ptr, NULL, 10);
}
#endif

TEST(searches_are_few_hold_nothing_up_and_end_when_nobody_waits) {
    POSIX_ONLY("its stand-in for gameflow is a shell script");
#ifndef _WIN32
    daemon_start("");
    run(0, text("mkdir alone && cp '%s' alone", build_path("bin/gameflow-inspector")));
    struct process *inspector = inspector_start("PATH=/nowhere exec alone/gameflow-inspector --no-open");
    assert_contains(inspector_fetch("GET", "proof", 500), "Put it beside");
    write_file("alone/gameflow",
               "#!/bin/sh\nPATH=/bin:/usr/bin\n[ $2 = proof ] || exec echo {}\n"
               "for last; do :; done\necho $$ > draft; mv draft search$last; exec sleep 600\n");
    run(0, "chmod +x alone/gameflow");
    struct peer *first = inspector_send("GET", "proof?always=1");
    pid_t abandoned = await_search(1);
    inspector_send("GET", "proof?always=2");
    pid_t awaited = await_search(2);
    assert_contains(inspector_fetch("GET", "proof?always=3", 429), "limit of 2");
    get("status");
    get("way?channel=AI");
    peer_close(first);
    UNTIL(kill(abandoned, 0) != 0) continue;
    struct peer *next = inspector_send("GET", "proof?always=4");
    kill(await_search(4), SIGKILL);
    assert_contains(inspector_receive(next, 500).body.ptr, "cut short");
    assert_int_equal(kill(awaited, 0), 0);
    assert_int_equal(process_end(inspector, SIGTERM), 0);
    assert_int_not_equal(kill(awaited, 0), 0);
#endif
}

RUN_TESTS(CASE(an_unused_daemon_draws_no_word_of_the_default_instance),
          CASE(a_change_can_be_guarded_and_tells_its_whole_outcome),
          CASE(a_moment_is_restored_with_its_stack_and_its_times),
          CASE(findings_and_proofs_are_of_the_revision_that_is_asked_for),
          CASE(each_kind_of_warning_names_what_it_is_about),
          CASE(a_way_starts_from_the_moment_and_changes_nothing),
          CASE(a_run_of_many_pieces_is_downloaded_whole),
          CASE(a_recording_and_the_read_only_token_answer_too),
          CASE(searches_are_few_hold_nothing_up_and_end_when_nobody_waits))
