/* The past and the lists, as the inspector's page and the command line ask for them. */
#include "tests/support/dungeon.h"
#include "tests/support/inspecting.h"

static doc get(const char *question) {
    return parse(inspector_fetch("GET", question, 200));
}

static void apply(const char *yaml) {
    write_file("rules/flow.yaml", yaml);
    run(0, "gameflow apply rules");
}

/* Revision 2 rules nothing but a refusal. */
static void play(void) {
    run(0, text("gameflow apply '%s'", source_path("tests/fixtures/dungeon")));
    run(0, "gameflow set Global Cave");
    run(0, "gameflow mark first");
    run(0, "gameflow mark second");
    apply("channels: {Global: {rules: {Cave.Walk: {allow: Pit}}}}\n"
          "construction: {assets: {Bat: {type: Pawn, components: [{class: Ears, capability: Audio, "
          "client_only: true}]}},"
          " profiles: {mute: []}, levels: {Deep: {Pawn: Bat}}}");
    run(1, "gameflow set Global Town");
    apply("channels: {Global: {states: [Cave.Walk, Town]}}");
}

static void ask_of_the_past(void) {
    doc refusal = at(get("refusals?channel=Global&search=TOWN&newest=0&run=1&limit=5"), "refusals.0");
    const char *moment =
        text("at=%" PRId64 "&time=%" PRId64, int_at(refusal, "seq"), int_at(refusal, "time_us"));
    assert_matches(get(text("status?%s", moment)), "{config_revision: 2}");
    assert_matches(get(text("allowed?channel=Global&%s", moment)),
                   "{allow: [PGX.Flow.Global.Pit], blocked: []}");
    assert_contains(json(get("allowed?channel=UI&at=2&revision=1")),
                    "\"blocked\":[{\"state\":\"PGX.Flow.UI.Compass\"");
    assert_contains(json(get("rules?channel=Global&revision=2")), "Pit");
    assert_contains(json(at(get("graph?channel=Global&revision=2&format=parts"), "nodes")), "Pit");
    assert_matches(get("assets?revision=2"), "{levels: [Deep]}");
    assert_matches(get("construct?type=Pawn&revision=2&level=Deep&world="), "{asset: Bat}");
    assert_matches(get("config?revision=2"), "{revision: 2}");
    assert_matches(get("history?search=COMPASS&explain=1"),
                   "{events: [{cause: {key: PGX.Flow.Global.Cave.Walk}}]}");
    assert_matches(get("history?oldest=1&after=1&limit=1"), "{events: [{seq: 2}], more: true}");
    assert_matches(get("history?oldest=0&limit=1&search="), "{events: [{seq: 6}], more: true}");
    assert_matches(get("markers?newest=1&limit=1"), "{markers: [{text: second}], more: true}");
    assert_matches(get("markers?search=FIR&before=0&after_time_us=0"), "{markers: [{text: first}]}");
    assert_matches(get("can_change?channel=Global&tag=Town"), "{code: success}");
    assert_matches(get("can_revert?channel=Global"), "{code: success}");
    assert_contains(text_at(get("can_back?channel=UI"), "message"), "UI");
    inspector_fetch("GET", "rules?channel=Global&revision=9", 404);
}

TEST(of_a_daemon_with_the_read_only_token) {
    struct process *daemon;
    const char *address = daemon_start_on_tcp(&daemon);
    play();
    inspector_start(text("GAMEFLOW_TOKEN=read exec gameflow inspect --no-open --address %s", address));
    ask_of_the_past();
}

TEST(of_a_recording) {
    daemon_start("");
    play();
    run(0, "gameflow export bug.gfrec");
    inspector_start("exec gameflow inspect --no-open --db bug.gfrec");
    ask_of_the_past();
}

TEST(a_stand_in_answers_for_the_revision_that_it_names) {
    daemon_start("");
    play();
    inspector_start("exec gameflow inspect --no-open --instance absent");
    int64_t revision = int_at(get("status"), "config_revision");
    assert_matches(get(text("rules?channel=Global&revision=%" PRId64, revision)), "{rules: []}");
    assert_string_equal(json(at(get(text("config?revision=%" PRId64, revision)), "warnings")), "[]");
    assert_matches(get("history?search=cave"), "{events: []}");
    inspector_fetch("GET", "history?search=cave&instance=other", 404);
}

TEST(the_command_line_asks_the_same) {
    POSIX_ONLY("it reads the output through tr and sed");
    daemon_start("");
    play();
    assert_contains(cli_words(0, "rules Global --revision 2"), "Pit");
    assert_contains(cli_words(0, "allowed Global --at 2"), "from Town\nallow Cave, Credits");
    assert_contains(cli_words(0, "allowed Global --revision 2"), "allow Pit");
    assert_contains(cli_words(0, "assets --revision 2"), "Levels: Deep");
    assert_contains(cli_words(0, "construct Pawn --revision 2 --level Deep --profile mute"),
                    "needs Audio, client_only");
    assert_contains(run(2, "gameflow resolve Pawn --revision 1 --instance absent"),
                    "needs an instance that exists");
}

RUN_TESTS(CASE(of_a_daemon_with_the_read_only_token), CASE(of_a_recording),
          CASE(a_stand_in_answers_for_the_revision_that_it_names), CASE(the_command_line_asks_the_same))
