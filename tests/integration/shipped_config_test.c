#include "tests/support/process.h"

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

TEST(each_example_in_the_manual_is_clean) {
    static const char fence[] = "```yaml\n";
    int count = 0;
    for (const char *at = read_file(source_path("schema/README.md")).ptr; (at = strstr(at, fence)); count++) {
        at += strlen(fence);
        const char *end = strstr(at, "```");
        assert_non_null(end);
        write_bytes(text("example%d/flow.yaml", count), (slice){at, (size_t)(end - at)});
        assert_clean(text("example%d", count));
    }
    assert_true(count >= 2);
}

RUN_TESTS(CASE(the_starter_and_the_configuration_of_the_examples_and_the_demo_are_clean),
          CASE(the_starters_commented_rules_are_clean_one_by_one_and_together),
          CASE(each_example_in_the_manual_is_clean))
