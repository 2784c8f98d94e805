#include "tests/support/process.h"
#include "tests/support/values.h"

static void assert_clean(const char *folder) {
    const char *said = run(0, text("gameflow check --strict '%s'", folder));
    assert_lacks(said, "warning:");
    assert_lacks(said, "note:");
}

TEST(the_starter_and_the_configuration_of_the_examples_and_the_demo_are_clean) {
    run(0, "gameflow init starter");
    assert_clean("starter");
    assert_clean(source_path("schema/starter"));
    assert_contains(read_file(source_path("tools/scripts/demo")).ptr, "--config client/examples/config");
    assert_clean(source_path("client/examples/config"));
}

TEST(the_starters_commented_rules_are_clean_one_by_one_and_together) {
    static const char commented[] = "^ +# [^ ]+: [{]";
    run(0, "gameflow init starter && mkdir tried");
    char **lines = split(run(0, text("grep -nE '%s' starter/flow.yaml | cut -d: -f1", commented)), "\n");
    for (; *lines; lines++) {
        run(0, text("sed '%ss/# //' starter/flow.yaml > tried/flow.yaml", *lines));
        assert_clean("tried");
    }
    run(0, text("sed -E '/%s/s/# //' starter/flow.yaml > tried/flow.yaml", commented));
    assert_clean("tried");
    const char *live = run(0, "sed 's/#.*//' tried/flow.yaml");
    for (char **key = split("always_allow closed default requires sets stack timeout hold_while", " "); *key;
         key++)
        assert_contains(live, text("%s: ", *key));
}

/* What stands between the next such fence and its end. */
static const char *next_block(const char **rest, const char *fence) {
    const char *start = strstr(*rest, fence);
    if (!start) return NULL;
    start += strlen(fence);
    *rest = strstr(start, "```");
    assert_non_null(*rest);
    return text("%.*s", (int)(*rest - start), start);
}

TEST(each_example_in_the_manual_is_clean) {
    const char *rest = read_file(source_path("schema/README.md")).ptr;
    int count = 0;
    for (const char *yaml; (yaml = next_block(&rest, "```yaml\n")); count++) {
        write_file(text("example%d/flow.yaml", count), yaml);
        assert_clean(text("example%d", count));
    }
    assert_true(count >= 2);
}

/* A comment says "refused", or "CHANNEL is STATE". */
static void try_command(const char *line) {
    const char *comment = strstr(line, "# ");
    bool is_refused = comment && strcmp(comment, "# refused") == 0;
    run(is_refused ? 1 : 0, text("(%s\n)", line));
    if (!comment || is_refused) return;
    char **words = split(comment + 2, " ");
    doc entry = parse(run(0, text("gameflow get %s --json", words[0])));
    assert_string_equal(text_at(entry, "state"), text("PGX.Flow.%s.%s", words[0], words[2]));
}

TEST(each_recipe_is_clean_and_does_what_it_says) {
    const char *rest = read_file(source_path("client/examples/README.md")).ptr;
    int count = 0;
    for (const char *yaml; (yaml = next_block(&rest, "```yaml\n")); count++) {
        write_file("rules/flow.yaml", yaml);
        assert_clean("rules");
        struct process *daemon = daemon_start("--config rules");
        for (char **line = split(next_block(&rest, "```sh\n"), "\n"); *line; line++) try_command(*line);
        process_end(daemon, SIGTERM);
        run(0, "rm db*");
    }
    assert_int_equal(count, 6);
}

RUN_TESTS(CASE(each_recipe_is_clean_and_does_what_it_says),
          CASE(the_starter_and_the_configuration_of_the_examples_and_the_demo_are_clean),
          CASE(the_starters_commented_rules_are_clean_one_by_one_and_together),
          CASE(each_example_in_the_manual_is_clean))
