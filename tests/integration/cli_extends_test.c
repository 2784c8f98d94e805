/* Assets that extend others, from the files of a folder to what the CLI shows. */
#include "tests/support/peer.h"
#include "tests/support/process.h"

/* Each child is in a file that is read before its parent's. */
static void write_rules(int run_speed) {
    run(0, "mkdir -p rules");
    write_file("rules/a.yaml", "construction:\n"
                               "  slots: {Character: {asset: Boss}}\n"
                               "  assets:\n"
                               "    Boss: {extends: Elite, components: [{name: Patrol, remove: true}]}\n");
    write_file("rules/b.yaml", "construction:\n"
                               "  assets:\n"
                               "    Elite: {extends: Grunt, components: [{name: Health, class: Armour}]}\n");
    write_file("rules/c.yaml", text("construction: {assets: {Grunt: {type: Character, run_speed: %d, "
                                    "components: [{class: Health}, {class: Patrol}]}}}\n",
                                    run_speed));
}

TEST(check_names_the_file_of_an_unknown_parent_and_of_a_cycle) {
    write_rules(900);
    run(0, "gameflow check rules");
    write_file("rules/c.yaml", "construction: {assets: {Grunts: {type: Character}}}\n");
    const char *report = run(1, "gameflow check rules");
    assert_contains(report, "b.yaml:3:22");
    assert_contains(report, "unknown asset 'Grunt'. Did you mean 'Grunts'?");
    write_file("rules/c.yaml", "construction: {assets: {Grunt: {extends: Boss}}}\n");
    report = run(1, "gameflow check rules");
    assert_contains(report, "a.yaml:4:5");
    assert_contains(report, "'Boss' descends from itself through 'Elite'");
}

TEST(the_cli_shows_the_ancestors_and_what_comes_from_them) {
    write_rules(900);
    daemon_start("--config rules");
    const char *plan = run(0, "gameflow construct Character");
    assert_contains(plan, "extends   Elite, Grunt\n");
    assert_contains(plan, "injected  Armour as Health\n");
    assert_null(strstr(plan, "Patrol"));
    assert_null(strstr(run(0, "gameflow resolve Character --asset Grunt"), "extends"));
    assert_contains(run(0, "gameflow assets | tr -s ' '"), "SLOT EXTENDS\n"
                                                           "Boss Character Character Elite\n"
                                                           "Elite Character Character Grunt\n"
                                                           "Grunt Character Character -\n");
}

TEST(a_changed_parent_reaches_its_descendants_and_each_revision_keeps_its_own) {
    write_rules(900);
    process_end(daemon_start("--config rules"), SIGTERM);
    write_rules(700);
    process_end(daemon_start("--config rules"), SIGKILL);
    run(0, "rm -r rules");
    struct process *daemon = daemon_start("");
    static const char latest[] = "{asset: Boss, ancestors: [Elite, Grunt], fields: {run_speed: 700}}";
    assert_matches(parse(run(0, "gameflow resolve Character --json")), latest);
    run(0, "gameflow export saved.gfrec");
    assert_matches(parse(run(0, "gameflow resolve Character --db saved.gfrec --json")), latest);
    run(0, "gameflow config export first --revision 1");
    process_end(daemon, SIGTERM);
    daemon_start("--config first");
    assert_matches(parse(run(0, "gameflow resolve Character --json")), "{fields: {run_speed: 900}}");
}

RUN_TESTS(CASE(check_names_the_file_of_an_unknown_parent_and_of_a_cycle),
          CASE(the_cli_shows_the_ancestors_and_what_comes_from_them),
          CASE(a_changed_parent_reaches_its_descendants_and_each_revision_keeps_its_own))
