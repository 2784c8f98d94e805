/* --junit, through `check`. */
#include "tests/support/process.h"
#include "tests/support/report.h"

#define SOUND "channels: {AI: {initial: Idle}}\n"
#define DOUBTFUL                                                                                             \
    "channels:\n  UI:\n    initial: A\n    rules:\n      A: {allow: [B]}\n      B: {allow: [A]}\n      C: "  \
    "{allow: [A]}\n"

TEST(each_file_passes_and_warnings_fail_only_when_strict) {
    write_file("rules/a.yaml", SOUND);
    write_file("rules/b.yaml", DOUBTFUL);
    run(0, "gameflow check rules --junit out/report.xml");
    assert_contains(report_cases("out/report.xml"),
                    "passed|check|rules/a.yaml|rules/a.yaml||\n"
                    "passed|check|rules/b.yaml|rules/b.yaml||\n  b.yaml:7:7: warning:");
    run(1, "gameflow check rules/ --strict --json --junit out/report.xml");
    const char *cases = report_cases("out/report.xml");
    assert_contains(cases, "failure|check|rules/b.yaml:7:7: ");
    assert_contains(cases, "|rules/b.yaml|7|");
    assert_contains(cases, "passed|check|rules/a.yaml");
    assert_lacks(cases, "passed|check|rules/b.yaml");
    assert_string_equal(run(0, "ls out"), "report.xml\n");
}

TEST(any_bytes_give_well_formed_xml) {
    write_file("<&\"'\x01\n\xff\xed\xa0\x80\xef\xbf\xbf]]>追/a.yaml", "\"<b>\\e&\": 1\n");
    run(1, "gameflow check ./*追 --junit report.xml");
    const char *cases = report_cases("report.xml");
    assert_contains(cases, "|./<&\"'\\x01\\x0a\\xff\\xed\\xa0\\x80\\uffff]]>追/a.yaml|1|");
    assert_contains(cases, "<b>\\x1b&");
}

TEST(a_command_that_fails_early_replaces_a_green_report_with_its_reason) {
    static const char *const failures[][2] = {{"missing", "Cannot read missing"},
                                              {"", "Usage: gameflow check"},
                                              {"rules >/dev/full", "Cannot write the output"}};
    write_file("rules/a.yaml", SOUND);
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        run(0, "gameflow check rules --junit report");
        run(2, text("gameflow check --junit report %s", failures[i][0]));
        assert_contains(report_cases("report"), text("error|check|the command|||%s", failures[i][1]));
    }
}

TEST(a_command_that_is_killed_leaves_a_red_report) {
    write_file("rules/a.yaml", SOUND);
    run(0, "gameflow check rules --junit report.xml && mkfifo pipe");
    run(128 + SIGPIPE,
        "exec 3<>pipe 4>pipe 3<&-; exec env --default-signal gameflow check rules --junit report.xml >&4");
    assert_string_equal(report_cases("report.xml"),
                        "error|check|the command|||It did not finish. See its output.\n");
}

TEST(a_report_never_replaces_an_input_or_a_strangers_file) {
    static const char *const targets[] = {"rules/a.yaml", "rules/new.yml", "night.gfrec",
                                          "notes",        "rules",         "''"};
    write_file("rules/a.yaml", SOUND);
    write_file("notes", "mine");
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        run(2, text("gameflow check rules --junit %s", targets[i]));
    write_file("input.xml", "mine");
    assert_contains(run(2, "gameflow check input.xml --junit ./input.xml"), "is being read");
    assert_string_equal(run(0, "cat rules/* notes input.xml"), SOUND "minemine");
}

TEST(a_long_report_has_every_case) {
    for (int i = 0; i < 900; i++) write_file(text("rules/%s%d.yaml", repeat("n", 200), i), "channels: {}\n");
    run(0, "mkdir tmp; TMPDIR=tmp gameflow check rules --junit report.xml && rmdir tmp");
    size_t count = 0;
    for (char **line = split(report_cases("report.xml"), "\n"); *line; line++) count++;
    assert_int_equal(count, 900);
    assert_contains(run(2, "TMPDIR=tmp gameflow check rules --junit report.xml"), "Set TMPDIR");
    assert_contains(report_cases("report.xml"), "error|check|the command");
}

RUN_TESTS(CASE(each_file_passes_and_warnings_fail_only_when_strict), CASE(any_bytes_give_well_formed_xml),
          CASE(a_command_that_fails_early_replaces_a_green_report_with_its_reason),
          CASE(a_command_that_is_killed_leaves_a_red_report),
          CASE(a_report_never_replaces_an_input_or_a_strangers_file), CASE(a_long_report_has_every_case))
