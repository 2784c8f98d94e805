/* `gameflow codegen` for C# and GDScript. cli_test compiles its C. */
#include "tests/support/files.h"
#include "tests/support/process.h"

/* The constants alone, for these rules of Global and these tags of no channel. */
static const char *constants(const char *language, const char *states, const char *others) {
    write_file("c/a.yaml", text("channels: {Global: {rules: {%s}}}", states));
    run(0, text("for tag in %s; do echo \"+GameplayTagList=(Tag=\\\"$tag\\\")\"; done >c/Tags.ini", others));
    return run(0, text("gameflow codegen c --language %s >source 2>warnings && "
                       "sed -n 's/.*const \\(string \\)*\\(.*\"\\).*/\\2/p' source | "
                       "sed 's/: String//; s/PGX.Flow.Global/G/'",
                       language));
}

TEST(each_channel_gets_a_class_in_the_one_that_is_named) {
    const char *command = text("gameflow codegen '%s' --language", GAME_CONFIG);
    const char *csharp = run(0, text("%s csharp", command));
    assert_contains(csharp, "\npublic static class Tags\n{\n    public static class Global\n    {\n");
    assert_contains(csharp,
                    "        public const string InGamePaused = \"PGX.Flow.Global.InGame.Paused\";\n");
    assert_contains(run(0, text("%s CSharp --class Flow --namespace My.event", command)),
                    "\nnamespace My.@event\n{\n    public static class Flow\n");
    const char *gdscript = run(0, text("%s gdscript", command));
    assert_contains(gdscript, "\nclass_name Tags\n\nconst Global := _Global\n");
    assert_contains(gdscript, "\tconst IN_GAME_PAUSED: String = \"InGame.Paused\"\n");
    assert_contains(gdscript, "\nclass _Actors:\n\tpass\n");
    assert_contains(run(0, text("%s gdscript --class Flow", command)), "\nclass_name Flow\n");
    assert_string_equal(run(0, text("%s c", command)), run(0, text("gameflow codegen '%s'", GAME_CONFIG)));
}

TEST(a_name_that_the_language_would_refuse_gets_an_underscore) {
    assert_string_equal(
        constants("csharp", "class: {}, Global: {}, ToString: {}, 1.2: {}, '?': {}", "Tags UI"),
        "Class = \"G.class\"\nGlobal_ = \"G.Global\"\nToString_ = \"G.ToString\"\n"
        "_1 = \"G.1\"\n_1_2 = \"G.1.2\"\n_ = \"G.?\"\nTags_ = \"Tags\"\nUI_ = \"UI\"\n");
    assert_string_equal(constants("gdscript", "Pi: {}, Json: {}, 2D: {}, '?': {}", "UI"),
                        "UI_ = \"UI\"\nPI_ = \"Pi\"\nJSON_ = \"Json\"\n_2D = \"2D\"\n__ = \"?\"\n");
}

TEST(any_text_in_a_tag_stays_text) {
    const char *states = "'a\\': {}, \"b\\u2028\": {}, 🎮: {}";
    assert_string_equal(constants("csharp", states, ""),
                        "A = \"G.a\\\\\"\nBu2028 = \"G.b\\u2028\"\nu1F3AE = \"G.\\U0001F3AE\"\n");
    assert_string_equal(constants("gdscript", states, ""),
                        "A_ = \"a\\\\\"\nBu2028 = \"b\\u2028\"\nu1F3AE = \"\\U01F3AE\"\n");
}

TEST(a_new_tag_never_takes_over_an_old_constant) {
    assert_contains(constants("csharp", "Boss Fight: {}", "BossFight"),
                    "BossFight = \"G.Boss Fight\"\nBossFight = \"BossFight\"\n");
    const char *both = constants("csharp", "BossFight: {}, Boss Fight: {}", "");
    assert_lacks(both, "BossFight =");
    assert_string_equal(run(0, "grep -o 'BossFight_x[0-9a-f]*' source | sort -u | wc -l"), "2\n");
    assert_contains(constants("csharp", "Boss-Fight: {}, BossFight: {}, Boss Fight: {}", ""), both);
    assert_lacks(constants("gdscript", "Pi: {}, Pi!: {}", ""), "PI_ =");
    assert_string_equal(run(0, "grep -c 'const PI__x' source"), "2\n");
}

TEST(a_flag_that_does_not_fit_is_named) {
    static const char *const cases[][2] = {
        {"--language rust", "takes c, csharp or gdscript"},
        {"--class Flow", "use --prefix"},
        {"--language csharp --prefix X", "use --class"},
        {"--language gdscript --namespace X", "needs --language csharp"},
        {"--language csharp --class class", "starts with a capital"},
        {"--language csharp --class 'A {'", "starts with a capital"},
        {"--language csharp --class Global", "Try GlobalTags"},
        {"--language csharp --namespace A..B", "such as MyGame.Flow"},
        {"--language csharp --namespace A.1", "such as MyGame.Flow"},
        {"--prefix 1", "such as MY_TAG_"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(run(2, text("gameflow codegen '%s' %s", GAME_CONFIG, cases[i][0])), cases[i][1]);
    assert_string_equal(run(0, "gameflow __complete codegen rules --language ''"), "c\ncsharp\ngdscript\n");
}

RUN_TESTS(CASE(each_channel_gets_a_class_in_the_one_that_is_named),
          CASE(a_name_that_the_language_would_refuse_gets_an_underscore), CASE(any_text_in_a_tag_stays_text),
          CASE(a_new_tag_never_takes_over_an_old_constant), CASE(a_flag_that_does_not_fit_is_named))
