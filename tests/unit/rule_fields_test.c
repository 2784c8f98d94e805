/* How the loader reads always_allow, closed, default, conditions, sets, stack, timeout and hold_while. */
#include "server/config/text/duration.h"
#include "server/flow/policy.h"
#include "tests/support/loading.h"
#include "tests/support/process.h"
#include <locale.h>

/* The rule's fields start at 4:11. */
static const char *with_rule(const char *fields) {
    return text("channels:\n  Global:\n    rules:\n      A: {%s} # saved whole\n", fields);
}

static const struct known_tag *tag_of(struct loaded loaded, const char *name) {
    const struct known_tag *tag = rules_find(loaded.rules, slice_of(text("PGX.Flow.%s", name)));
    if (!tag) STOP("%s is not known:\n%s", name, loaded.report);
    return tag;
}

static void assert_one_error(struct loaded loaded, const char *place, const char *words) {
    assert_contains(loaded.report, text("%s: error: ", place));
    assert_contains(loaded.report, words);
    if (loaded.errors != 1) STOP("not one error:\n%s", loaded.report);
}

TEST(each_mistake_in_a_field_has_its_place_and_its_remedy) {
    static const char *const cases[][3] = {
        {"always-allow: B", "11", "Did you mean 'always_allow'?"},
        {"always_allow: {B: C}", "25", "must be a list, such as [A, B]"},
        {"always_allow: 'B.*'", "25", "'Branch' covers all under it"},
        {"always_allow: PGX.Flow.UI.B", "25", "belongs to UI, not to Global"},
        {"closed: maybe", "19", "'closed' must be true or false, not 'maybe'"},
        {"closed: ~", "19", "must be true or false"},
        {"default: B", "20", "must be a state below it, written in full, such as A.B."},
        {"default: A", "20", "must be a state below it"},
        {"default: [A.B]", "20", "must be one tag, not a list"},
        {"default: ~", "11", "'default' has no value. Give it a state, or remove it."},
        {"stack: pop", "18", "Here it may be: push, clear."},
        {"stack: true", "18", "Here it may be: push, clear."},
        {"stack: null", "18", "must be 'push' or 'clear', not 'null'"},
        {"stack: [push]", "18", "must be 'push' or 'clear', not a list"},
        {"stack: ~", "11", "Give it 'push' or 'clear'"},
        {"timeout: 3s", "20", "such as {after: 3s, go: Race}, not '3s'"},
        {"timeout: ~", "11", "'timeout' has no value"},
        {"timeout: {}", "11", "this timeout has no 'after'"},
        {"timeout: {go: B}", "11", "this timeout has no 'after'"},
        {"timeout: {after: 3s}", "11", "this timeout has no 'go'"},
        {"timeout: {after: 3s, goto: B}", "32", "Here it may be: after, go."},
        {"timeout: {after: 3s, go: ~}", "32", "'go' has no value"},
        {"timeout: {after: 3s, go: PGX.Flow.UI.B}", "36", "belongs to UI"},
        {"timeout: {after: 1,5s, go: B}", "28", "Write a fraction with a dot"},
        {"sets: Hud", "17", "such as {UI: Hud}, not 'Hud'"},
        {"sets: ~", "11", "'sets' has no value"},
        {"sets: [{UI: Hud}]", "17", "not a list"},
        {"sets: {UI: [Hud, Map]}", "22", "must be one tag"},
        {"sets: {UI: ~}", "18", "'UI' has no value. Give it a state"},
        {"sets: {UI: PGX.Flow.UI}", "22", "is not a state of UI"},
        {"sets: {Camera: Far}", "18", "Did you mean 'Cameras'?"},
        {"sets: {UI:Hud}", "18", "with a space after the colon"},
        {"sets: {UI: Hud, ui: Map}", "27", "given twice"},
        {"sets: {Global: B}", "18", "'sets' is for other channels, and this is Global itself"},
        {"requires: {global: B}", "22", "'requires' is for other channels"},
        {"excludes: {Global: B}", "22", "'excludes' is for other channels"},
        {"requires: {UI: []}", "22", "'requires' names no state of UI. Name one, or remove it."},
        {"excludes: {UI: ~}", "22", "'excludes' names no state of UI"},
        {"requires: {UI: Hud, Map}", "31", "several states go in brackets"},
        {"requires: {UI: PGX.Flow.AI.Idle}", "26", "belongs to AI, not to UI"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_one_error(load_yaml(with_rule(cases[i][0])), text("a.yaml:4:%s", cases[i][1]), cases[i][2]);
}

TEST(each_mistake_in_a_channel_has_its_place_and_its_remedy) {
    static const char *const cases[][3] = {
        {"rules: {'*': {default: A}}", "2:22", "A channel starts in its 'initial'"},
        {"rules: {M.*: {default: M.A}}", "2:22", "Put it under 'M', without '.*'"},
        {"hold_while: {AI: A}", "2:21", "'hold_while' is for other channels"},
        {"hold_while: Paused", "2:20", "such as {UI: Hud}"},
        {"hold_while: {UI: []}", "2:21", "names no state of UI"},
        {"initial: A, rules: {A: {requires: {UI: Map}}}", "2:28",
         "break this rule's 'requires': AI starts in A, and UI in Hud.Full. Change an 'initial'"},
        {"initial: A, rules: {'*': {excludes: {UI: Hud.Full}}}", "2:28", "break this rule's 'excludes'"},
        {"initial: A, rules: {A: {requires: {Global: B}}}", "2:28", "and Global in no state"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *yaml = text(
            "channels:\n  AI: {%s}\n  UI: {initial: Hud, rules: {Hud: {default: Hud.Full}}}", cases[i][0]);
        assert_one_error(load_yaml(yaml), text("a.yaml:%s", cases[i][1]), cases[i][2]);
    }
}

static struct loaded load_two(const char *first, const char *second) {
    return load_texts((const char *[]){with_rule(first), with_rule(second), NULL});
}

TEST(two_files_may_repeat_a_single_value_but_not_differ_on_it) {
    static const char *const cases[][4] = {
        {"closed: true", "closed: YES", "closed: false", "11"},
        {"closed: false", "closed: off", "closed: true", "11"},
        {"default: A.B", "default: pgx.flow.global.a.b", "default: A.C", "11"},
        {"stack: push", "stack: Push", "stack: clear", "11"},
        {"timeout: {after: 90, go: B}", "timeout: {go: b, after: 1.5m}", "timeout: {after: 91, go: B}", "11"},
        {"timeout: {after: 1, go: B}", "timeout: {after: 1s, go: B}", "timeout: {after: 1, go: C}", "11"},
        {"sets: {UI: Hud}", "sets: {ui: hud}", "sets: {UI: Map}", "22"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(load_two(cases[i][0], cases[i][1]).errors, 0);
        assert_one_error(load_two(cases[i][0], cases[i][2]), text("b.yaml:4:%s", cases[i][3]),
                         "at a.yaml:4. Keep one of the two.");
    }
}

TEST(across_files_lists_join_and_conditions_count_by_themselves) {
    struct loaded loaded =
        load_two("always_allow: [B, C], sets: {UI: Hud, AI: Idle}, requires: {UI: [Hud, Map]}",
                 "always_allow: [C, D], sets: {Cameras: Far, UI: Hud}, requires: {UI: Hud}");
    const struct rule *rule = tag_of(loaded, "Global.A")->rule;
    assert_int_equal(rule->always_allow.tags.count, 3);
    static const char *const targets[] = {"UI.Hud", "AI.Idle", "Cameras.Far"};
    assert_int_equal(rule->sets.count, COUNT_OF(targets));
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        assert_ptr_equal(((const struct follow_up *)rule->sets.items[i])->to, tag_of(loaded, targets[i]));
    assert_int_equal(rule->conditions.count, 2);
    const struct condition *second = rule->conditions.items[1];
    assert_string_equal(second->origin.file, "b.yaml");
    assert_int_equal(second->tags.tags.count, 1);
    loaded = load_texts((const char *[]){"channels: {AI: {hold_while: {UI: Map}}}",
                                         "channels: {AI: {hold_while: {UI: Shop, Global: Paused}}}", NULL});
    assert_int_equal(loaded.rules->channels[channel_find(slice_of("AI"))].holds.count, 3);
}

TEST(redirects_apply_to_every_field_and_targets_are_declared_by_being_named) {
    struct loaded loaded = load_texts((const char *[]){
        "channels: {Global: {hold_while: {UI: Old}, rules: {M: {default: Old}, A: {always_allow: Old, "
        "timeout: {after: 1, go: Gone}, sets: {UI: Old}, requires: {UI: Old}, excludes: {UI: Map}}}}}",
        "channels: {Global: {redirects: {Old: M.New, Gone: B}}, UI: {redirects: {Old: Older, Older: Hud}}}",
        NULL});
    assert_int_equal(loaded.errors, 0);
    const struct rule *rule = tag_of(loaded, "Global.A")->rule;
    const struct known_tag *inner = tag_of(loaded, "Global.M.New"), *hud = tag_of(loaded, "UI.Hud");
    assert_ptr_equal(rules_landing(tag_of(loaded, "Global.M")), inner);
    assert_true(tag_set_covers(&rule->always_allow, inner));
    assert_ptr_equal(rule->timeout->go, tag_of(loaded, "Global.B"));
    assert_ptr_equal(((const struct follow_up *)rule->sets.items[0])->to, hud);
    assert_true(tag_set_covers(&((const struct condition *)rule->conditions.items[0])->tags, hud));
    assert_true(
        tag_set_covers(&((const struct condition *)loaded.rules->channels[0].holds.items[0])->tags, hud));
    assert_true(inner->listed && hud->listed && rule->timeout->go->listed);
    assert_false(tag_of(loaded, "UI.Old")->declared);
    assert_false(tag_of(loaded, "UI.Map")->declared);
}

TEST(defaults_chain_across_files_and_no_redirect_bends_one_into_a_circle) {
    struct loaded loaded =
        load_texts((const char *[]){"channels: {Global: {initial: M, rules: {M.N.O: {default: M.N.O.P}}}}",
                                    "channels: {Global: {rules: {M: {default: M.N.O}}}}", NULL});
    assert_string_equal(loaded.report, "");
    assert_ptr_equal(loaded.rules->channels[0].initial, tag_of(loaded, "Global.M.N.O.P"));
    assert_ptr_equal(rules_landing(tag_of(loaded, "Global.M.N")), tag_of(loaded, "Global.M.N"));
    assert_one_error(load_yaml("channels: {AI: {redirects: {M.A: M}, rules: {M: {default: M.A}}}}"),
                     "a.yaml:1:59", "must be a state below it");
}

static struct loaded load_duration(const char *written) {
    return load_yaml(
        text("channels:\n Global:\n  rules:\n   A:\n    timeout:\n     go: B\n     after: %s\n", written));
}

static void assert_durations(void) {
    static const struct {
        const char *written;
        int64_t us;
        const char *shown;
    } cases[] = {{"250ms", 250000, "250ms"},      {"3s", 3000000, "3s"},
                 {"1.5m", 90000000, "1m30s"},     {"1h30m", 5400000000, "1h30m"},
                 {"1h 30m", 5400000000, "1h30m"}, {"2", 2000000, "2s"},
                 {"0.1", 100000, "100ms"},        {".5", 500000, "500ms"},
                 {"'2.05'", 2050000, "2.05s"},    {"3 Seconds", 3000000, "3s"},
                 {"3S", 3000000, "3s"},           {"0.001", 1000, "1ms"},
                 {"16.667ms", 16667, "16.667ms"}, {"1e3", 1000000000, "16m40s"},
                 {"3\u00a0s", 3000000, "3s"},     {"10000d", 10000 * DAY_US, "10000d"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct loaded loaded = load_duration(cases[i].written);
        assert_string_equal(loaded.report, "");
        assert_int_equal(tag_of(loaded, "Global.A")->rule->timeout->after_us, cases[i].us);
        struct buffer shown = {0};
        duration_format(cases[i].us, &shown);
        assert_string_equal(buffer_text(&shown), cases[i].shown);
        buffer_free(&shown);
    }
    static const char *const malformed[] = {"soon", "1,5s", "1,5", "1:30", "1m30", "3 frames", "1M",
                                            "-3s",  "s",    "~",   "[3s]", ".inf", "1.2.3s",   "1e999"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_one_error(load_duration(malformed[i]), "a.yaml:7:13", "such as 250ms, 3s, 1.5m or 1h30m");
    assert_one_error(load_duration(text("%0300ds", 3)), "a.yaml:7:13", "such as 250ms");
    static const char *const outside[] = {"0", "0s", "-1", "0.5ms", "10001d", "1e30"};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_one_error(load_duration(outside[i]), "a.yaml:7:13", "from 1ms to 10000 days");
}

TEST(a_duration_is_read_exactly_or_refused) {
    assert_durations();
}

static void restore_locale(void *unused) {
    (void)unused;
    setlocale(LC_NUMERIC, "C");
    system_set_variable("LOCPATH", NULL);
}

/* Returns its name. Windows comes with one. */
static const char *make_locale_with_comma(void) {
    if (!system_is_posix) return "German";
    write_file("definition",
               "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    system_set_variable("LOCPATH",
                        run(0, "localedef -c -i ./definition ./comma >/dev/null 2>&1; printf %s \"$PWD\""));
    return "comma";
}

/* A game that embeds the service may have set any locale. */
TEST(a_duration_is_the_same_where_the_decimal_mark_is_a_comma) {
    defer(restore_locale, NULL);
    if (!setlocale(LC_NUMERIC, make_locale_with_comma())) skip();
    assert_string_equal(text("%.1f", 1.5), "1,5");
    assert_durations();
}

TEST(the_fields_mean_the_same_however_they_were_typed_and_saved) {
    static const char *const forms[] = {
        "channels: {Global: {rules: {A: {closed: true, always_allow: B, stack: push, sets: {UI: Hud}, "
        "excludes: {AI: Idle}, timeout: {after: 1.5s, go: B}}, B: {}}}}",
        "\xef\xbb\xbf"
        "Channels:\r\n  GLOBAL:\r\n    Rules:\r\n      B:\r\n      A:\r\n        Closed: Yes \r\n        "
        "Always_Allow:\r\n          - b\r\n        STACK: Push\r\n\r\n        Sets:\r\n          "
        "ui:\u00a0Hud # "
        "why\r\n        Excludes:\r\n          ai:\r\n          - Idle\r\n        Timeout:\r\n          Go: "
        "B\r\n"
        "          After: 1.5 s",
        "{\"channels\": {\"Global\": {\"rules\": {\"A\": {\"closed\": true, \"always_allow\": [\"B\"], "
        "\"stack\": "
        "\"push\", \"sets\": {\"UI\": \"PGX.Flow.UI.Hud\"}, \"excludes\": {\"AI\": [\"Idle\"]}, \"timeout\": "
        "{\"after\": 1.5, \"go\": \"B\"}}, \"B\": null}}}}",
        "channels: {Global: {rules: {B: {sets: &hud {UI: Hud}, <<: &slow {stack: push}}, A: {<<: *slow, "
        "closed: "
        "on, always_allow: B, sets: {<<: *hud}, excludes: {AI: Idle}, timeout: {after: 1500ms, go: B}}}}}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct loaded loaded = load_yaml(forms[i]);
        assert_string_equal(loaded.report, "");
        const struct rule *rule = tag_of(loaded, "Global.A")->rule;
        assert_int_equal(rule->closed, SETTING_TRUE);
        assert_int_equal(rule->stack, STACK_PUSH);
        assert_true(tag_set_covers(&rule->always_allow, tag_of(loaded, "Global.B")));
        assert_ptr_equal(((const struct follow_up *)rule->sets.items[0])->to, tag_of(loaded, "UI.Hud"));
        const struct condition *condition = rule->conditions.items[0];
        assert_true(condition->excludes && tag_set_covers(&condition->tags, tag_of(loaded, "AI.Idle")));
        assert_int_equal(rule->timeout->after_us, 1500000);
    }
}

/* Prints "yes" or "no" for each line of YAML. */
static const char validator[] = "import json, sys, jsonschema, yaml\n"
                                "schema = json.load(open(sys.argv[1], encoding='utf-8'))\n"
                                "jsonschema.Draft7Validator.check_schema(schema)\n"
                                "judge = jsonschema.Draft7Validator(schema)\n"
                                "for line in open('cases', encoding='utf-8'):\n"
                                "    print('yes' if judge.is_valid(yaml.safe_load(line)) else 'no')\n";

TEST(the_json_schema_and_the_loader_agree_on_the_usual_spellings) {
    POSIX_ONLY("the validator is Python's");
    static const char *const fields[] = {"always_allow: B",
                                         "always_allow: [B, 2]",
                                         "always_allow: []",
                                         "always_allow: {B: C}",
                                         "always_allow: 'B.*'",
                                         "closed: true",
                                         "closed: 'no'",
                                         "closed: maybe",
                                         "closed: ~",
                                         "default: A.B",
                                         "default: ~",
                                         "default: [A.B]",
                                         "stack: push",
                                         "stack: clear",
                                         "stack: pop",
                                         "stack: null",
                                         "sets: {}",
                                         "sets: {UI: Hud, AI: 2}",
                                         "sets: {UI: On}",
                                         "sets: {UI: [Hud]}",
                                         "sets: {Ux: Hud}",
                                         "sets: Hud",
                                         "sets: ~",
                                         "sets: {UI: ~}",
                                         "requires: {UI: Hud}",
                                         "requires: {UI: [Hud, Map]}",
                                         "requires: {UI: []}",
                                         "requires: {UI: On}",
                                         "always_allow: Off",
                                         "excludes: {UI: Hud, AI: [Idle]}",
                                         "excludes: [UI]",
                                         "excludes: {UI: ~}",
                                         "timeout: 3s",
                                         "timeout: {go: B}",
                                         "timeout: {after: 1}",
                                         "timeout: {after: 1, go: B, then: C}"};
    static const char *const durations[] = {
        "3", "0.25", "'3'",  "250ms", "1.5m", "1h30m",  "1h 30m",    "3 s", "2 min", "3 Seconds", "1d",
        "0", "-1",   "soon", "3x",    "1m30", "'1,5s'", "30 frames", "1M",  "1.2.3", "900000000"};
    const char *cases =
        "channels: {AI: {hold_while: {UI: [Map, Shop]}}}\nchannels: {AI: {hold_while: Map}}\n";
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        cases = text("%schannels: {Global: {rules: {A: {%s}}}}\n", cases, fields[i]);
    for (size_t i = 0; i < COUNT_OF(durations); i++)
        cases =
            text("%schannels: {Global: {rules: {A: {timeout: {after: %s, go: B}}}}}\n", cases, durations[i]);
    write_file("cases", cases);
    write_file("validate.py", validator);
    char **answers = split(run(0, text("python=python3; $python -c 'import jsonschema, yaml' 2>/dev/null || "
                                       "python=/usr/bin/python3; $python validate.py '%s'",
                                       source_path("schema/gameflow.schema.json"))),
                           "\n");
    for (char **yaml = split(cases, "\n"); *yaml; yaml++, answers++) {
        assert_non_null(*answers);
        assert_string_equal(text("%s %s", *answers, *yaml),
                            text("%s %s", load_yaml(*yaml).errors ? "no" : "yes", *yaml));
    }
}

RUN_TESTS(CASE(each_mistake_in_a_field_has_its_place_and_its_remedy),
          CASE(each_mistake_in_a_channel_has_its_place_and_its_remedy),
          CASE(two_files_may_repeat_a_single_value_but_not_differ_on_it),
          CASE(across_files_lists_join_and_conditions_count_by_themselves),
          CASE(redirects_apply_to_every_field_and_targets_are_declared_by_being_named),
          CASE(defaults_chain_across_files_and_no_redirect_bends_one_into_a_circle),
          CASE(a_duration_is_read_exactly_or_refused),
          CASE(a_duration_is_the_same_where_the_decimal_mark_is_a_comma),
          CASE(the_fields_mean_the_same_however_they_were_typed_and_saved),
          CASE(the_json_schema_and_the_loader_agree_on_the_usual_spellings))
