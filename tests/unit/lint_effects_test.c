/* What `check` says of rules that close states, span channels, keep stacks and time out. */
#include "server/flow/policy.h"
#include "tests/support/loading.h"

struct example {
    const char *global, *ui; /* the rules of two channels, which start in A and X */
    const char *warning;     /* NULL if it is clean */
};

static void check_examples(const char *settings, const struct example *examples, size_t count) {
    size_t wrong = 0;
    for (const struct example *example = examples; example < examples + count; example++) {
        struct loaded loaded = load_yaml(
            text("channels:\n Global: {initial: A, %s, rules: {%s}}\n UI: {initial: X, %s, rules: {%s}}",
                 settings, example->global, settings, example->ui));
        if (example->warning ? strstr(loaded.report, example->warning) && !loaded.errors : !*loaded.report)
            continue;
        print_error("%s | %s | %s\nshould give: %s\nbut gave: %s\n", settings, example->global, example->ui,
                    example->warning ? example->warning : "nothing", loaded.report);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

static void check_strict_and_not(const struct example *examples, size_t count) {
    check_examples("strict: on", examples, count);
    check_examples("strict: off", examples, count);
}

#define END "End: {terminal: on}"

TEST(paths_follow_always_allow_defaults_timeouts_and_follow_ups) {
    static const struct example examples[] = {
        {"'*': {closed: on, always_allow: End}, " END, "", NULL},
        {"A: {closed: on, timeout: {after: 1, go: End}}, " END, "", NULL},
        {"A: {default: A.B}, A.B: {allow: M}, M: {default: M.N}, M.N: {default: M.N.O}, M.*: {allow: A}", "",
         NULL},
        {"A: {allow: B}, B: {allow: A, sets: {UI: Y}}", "X: {closed: on}, Y: {allow: X}", NULL},
        {"A: {closed: on, always_allow: B}, B: {allow: A}, " END, "", "End is unreachable"},
        {"'*': {always_allow: End}, A: {allow: B, deny: End}, B: {allow: A, deny: End}, " END, "",
         "End is unreachable"},
        {"'*': {timeout: {after: 1, go: End}}, A: {allow: B, deny: End}, B: {terminal: on}, " END, "",
         "End is unreachable"},
        {"A: {terminal: on}, B: {allow: A, sets: {UI: Y}}", "X: {terminal: on}, Y: {allow: X}",
         "Y is unreachable"},
        {"A: {allow: M.A}, M: {default: M.B}, M.*: {allow: A}, M.A: {}", "", "M.B is unreachable"},
        {"A: {closed: on}, B: {allow: A}", "X: {allow: Y}, Y: {allow: X, sets: {Global: B}}", NULL},
    };
    check_strict_and_not(examples, COUNT_OF(examples));
}

TEST(a_dead_end_is_a_state_that_no_set_timeout_follow_up_or_back_leaves) {
    static const struct example examples[] = {
        {"A: {allow: B}, B: {closed: on}", "", "B is a dead end"},
        {"'*': {closed: on, always_allow: B}, B: {}", "", "B is a dead end"},
        {"'*': {closed: on, always_allow: A}, A: {allow: B}, B: {deny: A}", "", "B is a dead end"},
        {"'*': {closed: on}, A: {allow: B}, B: {closed: off}", "", NULL},
        {"A: {allow: B}, B: {closed: on, allow: [], stack: push}", "", NULL},
        {"A: {allow: B}, B: {allow: C, stack: push}, C: {closed: on}", "", NULL},
        {"A: {allow: [B, C]}, B: {closed: on, stack: push}, C: {closed: on}", "", "C is a dead end"},
        {"A: {allow: B}, B: {allow: C, stack: push}, C: {closed: on, stack: clear}", "", "C is a dead end"},
        {"A: {allow: B}, B: {allow: M.C, stack: push}, M.*: {closed: on, stack: clear}, M.C: {}", "",
         "M.C is a dead end"},
        {"A: {allow: M.B}, M.B: {allow: M.C, stack: push}, M.*: {closed: on, stack: clear}, M.C: {}", "",
         NULL},
        {"A: {allow: B}, B: {allow: A, sets: {UI: Y}}", "'*': {closed: on}", "Y is a dead end"},
        {"A: {allow: B}, B: {allow: A, sets: {UI: Y}}", "X: {closed: on, deny: Y}, Y: {}", "X is a dead end"},
    };
    check_strict_and_not(examples, COUNT_OF(examples));
}

TEST(ways_round_the_rules_are_found_under_the_fields) {
    static const struct example examples[] = {
        {"A: {timeout: {after: 1, go: B}}", "", NULL},
        {"A: {closed: on, timeout: {after: 1, go: B}}", "", "B is reachable from A and has no rule,"},
        {"'*': {always_allow: A}, A: {allow: B, timeout: {after: 1, go: B}}", "",
         "has no rule that says where"},
        {"A: {allow: M}, M.*: {closed: on, always_allow: A}, M.B: {allow: End}, M.C: {}, " END ", Z: {}", "",
         "M itself can be set from A"},
        {"A: {allow: M}, M: {default: M.B}, M.*: {deny: End}, M.B: {allow: C}, C: {allow: End}, " END, "",
         NULL},
        {"A: {allow: M}, '*': {closed: on, always_allow: End}, M.B: {allow: A, deny: End}, " END, "",
         "it may go to End"},
        {"A: {allow: M}, '*': {closed: on, always_allow: A}, M.B: {}", "", NULL},
        {"A: {allow: M}, M.*: {requires: {UI: X}}, M.B: {}", "", "it may ignore their conditions"},
    };
    check_strict_and_not(examples, COUNT_OF(examples));
}

TEST(a_field_that_can_never_act_draws_a_warning) {
    static const struct example examples[] = {
        {"'*': {sets: {UI: Y}}", "", "the 'sets' of * can never fire: Global starts under that key"},
        {"'*': {stack: push}", "", "the 'stack' of * can never fire"},
        {"M: {default: M.B, sets: {UI: Y}}", "", "the 'sets' of M can never fire: its 'default'"},
        {"M: {default: M.B, stack: push}", "", "Put it under 'M.*'"},
        {"M: {default: M.B, allow: A}", "", "the 'allow' of M has no effect"},
        {"M: {default: M.B, excludes: {UI: X}}", "", "the 'excludes' of M has no effect"},
        {"A: {always_allow: B}, B: {}", "", "the 'always_allow' of A has no effect: it closes nothing"},
        {"End: {terminal: on, always_allow: A}", "", "the 'always_allow' of End has no effect, as 'terminal"},
        {"'*': {deny: M}, A: {allow: B, always_allow: M.C}", "",
         "A always allows M.C, but a 'deny' vetoes all"},
        {"A: {allow: B, closed: off}", "", "'closed: false' does not open A"},
        {"End: {terminal: on, timeout: {after: 1, go: A}}", "",
         "timeout of End is always refused, as 'terminal"},
        {"A: {deny: M.B, timeout: {after: 1, go: M}}, M: {default: M.B}", "", "as a 'deny' vetoes M.B"},
        {"A: {timeout: {after: 1, go: A}}", "", "leads to that same state"},
        {"End: {terminal: on, stack: push}", "", "refuses 'back' too"},
        {"B: {sets: {UI: Y}}", "'*': {deny: Y}", "B sets UI to Y, which a 'deny'"},
        {"A: {allow: End, sets: {UI: Y}}, " END, "", "note: 'sets' does not fire at the start of a run"},
        {"A: {allow: End, sets: {UI: X}}, " END, "", NULL},
        {"A: {allow: B, sets: {UI: Y}}, B: {allow: A}", "", NULL},
        {"'*': {timeout: {after: 1, go: A}}, A: {allow: [B, End]}, B: {allow: A}, " END, "", NULL},
    };
    check_strict_and_not(examples, COUNT_OF(examples));
    assert_string_equal(load_yaml("channels: {AI: {rules: {'*': {sets: {UI: Y}, stack: push}}}}").report, "");
}

TEST(only_a_strict_channel_shows_that_a_branch_has_no_other_states) {
    static const struct example examples[] = {
        {"A: {default: A.B}, A.*: {sets: {UI: Y}}, A.C: {}", "", "the 'sets' of A.* can never fire"},
        {"M.*: {stack: push}, M.B: {stack: clear}", "", "each state that it serves has a nearer one"},
        {"M.*: {timeout: {after: 1, go: A}}, M.B: {timeout: {after: 2, go: A}}", "",
         "timeout of M.* never fires"},
    };
    check_examples("strict: on", examples, COUNT_OF(examples));
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        check_examples("strict: off", &(struct example){examples[i].global, "", NULL}, 1);
}

TEST(conditions_that_cannot_be_met_draw_a_warning) {
    static const struct example examples[] = {
        {"B: {requires: {UI: Y.Z}, excludes: {UI: Y}}", "X: {}, Y.Z: {}",
         "B can never be entered: no state of UI"},
        {"'*': {requires: {UI: X}}, B: {requires: {UI: Y}}", "Y: {}", "and the 'requires' at a.yaml:2"},
        {"B: {requires: {UI: Y}, excludes: {UI: Y.Z}}", "X: {}, Y.Z: {}", NULL},
        {"'*': {requires: {UI: [X, Y.Z]}}, B: {requires: {UI: Y}}", "X: {}, Y.Z: {}", NULL},
        {"B: {sets: {UI: Y}, requires: {UI: X}}", "",
         "B sets UI to Y, which breaks the 'requires' at a.yaml:2"},
        {"B: {sets: {UI: Y}}", "Y: {excludes: {Global: B}}", "breaks the 'excludes' at a.yaml:3"},
        {"B: {sets: {UI: Y}}", "Y: {excludes: {Global: B}, sets: {Global: A}}", NULL},
        {"M.*: {sets: {UI: Y}}, M.B: {}", "Y: {requires: {Global: M.B}}", NULL},
        {"M: {}, M.*: {sets: {UI: Y}, excludes: {UI: Y}}, M.B: {sets: {UI: X}}", "", NULL},
    };
    check_strict_and_not(examples, COUNT_OF(examples));
}

TEST(slips_and_typos_are_found_in_every_field) {
    static const struct example examples[] = {
        {"A: {always_allow: [B End]}, B: {}, " END, "", "comma may be missing"},
        {"A: {always_allow: , closed: on}", "", "this 'always_allow' has no value"},
        {"A: {excludes: {UI: [Y; Z]}}", "", "semicolon"},
        {"B: {requires: {UI: Map}}", "Hud.Map: {}", "does not cover Hud.Map"},
        {"B: {sets: {UI: “Hud”}}", "", "curly"},
        {"B: {sets: {UI: Map}}", "Hud.Map: {}", "'Map' declares a state of its own, which is not Hud.Map"},
        {"B: {sets: {UI: UI.X}}", "", "which is not X"},
        {"B: {sets: {UI: none}}", "", "only a name"},
        {"B: {sets: {UI: Optoins}}", "Options: {}", "one typo apart"},
        {"B: {timeout: {after: 1, go: Live}}, M: {default: M.Live}, M.Live: {}", "", "which is not M.Live"},
        {"M: {default: M.Lvie}, M.Live: {}", "", "one typo apart"},
        {"B: {sets: {UI: None}}, C: {sets: {UI: Map}}", "X: {}, None: {}, Map: {}, Hud.Map: {}", NULL},
        {"A: {}, closed: {}, default: {}, stack: {}, timeout: {}", "", NULL},
    };
    check_strict_and_not(examples, COUNT_OF(examples));
    static const struct example undeclared[] = {
        {"A: {closed: on, always_allow: Gone}", "",
         "'Gone' matches no declared state of the strict channel Global"},
        {"B: {requires: {UI: Gone}}", "", "of the strict channel UI"},
        {"B: {excludes: {UI: Gone}}", "", "of the strict channel UI"},
    };
    check_examples("strict: on", undeclared, COUNT_OF(undeclared));
    assert_contains(
        load_yaml("channels: {AI: {hold_while: {UI: Mpa}}, UI: {strict: on, states: Map}}").report,
        "Did you mean 'Map'?");
    assert_contains(load_yaml("channels: {AI: {rules: {A: , closed: true}}}").report,
                    "Check its indentation");
}

static const char *const states[] = {"A", "B", "M", "M.A", "M.B", "M.B.C", "N.A"};

static const char *random_rule(void) {
    const char *fields = "error_code: 1";
    if (!pick(2)) fields = text("%s, allow: %s", fields, PICK(states));
    if (!pick(4)) fields = text("%s, always_allow: %s", fields, PICK(states));
    if (!pick(3)) fields = text("%s, deny: %s", fields, PICK(states));
    if (!pick(2)) fields = text("%s, closed: %s", fields, pick(4) ? "on" : "off");
    if (!pick(5)) fields = text("%s, timeout: {after: 1, go: %s}", fields, PICK(states));
    return fields;
}

static const struct known_tag *state_at(struct loaded loaded, size_t index) {
    return rules_find(loaded.rules, slice_of(text("PGX.Flow.AI.%s", states[index])));
}

static bool leads(const struct known_tag *from, const struct known_tag *to) {
    struct policy policy;
    policy_of_tag(from, &policy);
    if (from == to || rules_landing(from) != from || rules_landing(to) != to) return false;
    if (policy.timeout && rules_landing(policy.timeout->timeout->go) == to)
        return !policy_check_unlisted(&policy, to);
    return !policy_check(&policy, to);
}

TEST(unreachable_states_and_dead_ends_are_those_of_a_plain_search) {
    static const char *const keys[] = {"*", "A", "B", "M.*", "M.A", "M.B.*", "N.*"};
    for (int round = 0; round < 400; round++) {
        const char *rules = pick(2) ? "N: {default: N.A}, M: {default: M.B}" : "N: {default: N.A}";
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (pick(3)) rules = text("%s, '%s': {%s}", rules, keys[i], random_rule());
        struct loaded loaded = load_yaml(text(
            "channels: {AI: {strict: on, initial: A, states: [B, M, M.A, M.B, M.B.C], rules: {%s}}}", rules));
        bool reached[COUNT_OF(states)] = {true}, has_exit[COUNT_OF(states)] = {false};
        for (size_t pass = 0; pass < COUNT_OF(states); pass++)
            for (size_t from = 0; from < COUNT_OF(states); from++)
                for (size_t to = 0; to < COUNT_OF(states); to++) {
                    if (!leads(state_at(loaded, from), state_at(loaded, to))) continue;
                    has_exit[from] = true;
                    if (reached[from]) reached[to] = true;
                }
        for (size_t i = 0; i < COUNT_OF(states); i++) {
            bool is_state = rules_landing(state_at(loaded, i)) == state_at(loaded, i);
            bool is_unreachable = strstr(loaded.report, text(": %s is unreachable", states[i]));
            bool is_dead_end = strstr(loaded.report, text(": %s is a dead end", states[i]));
            if (is_unreachable != (is_state && !reached[i]) || is_dead_end != (is_state && !has_exit[i]))
                STOP("%s is misjudged in %s:\n%s", states[i], rules, loaded.report);
        }
    }
}

TEST(thousands_of_states_that_share_thousands_of_entries_are_searched_to_the_end) {
    struct buffer yaml = {0};
    buffer_add_text(
        &yaml,
        "channels:\n AI:\n  initial: S0\n  rules:\n   Island: {}\n   '*': {closed: on, always_allow: [");
    for (int i = 0; i < 3000; i++) buffer_printf(&yaml, "Exit%d, ", i);
    buffer_add_text(&yaml, "]}\n");
    for (int i = 0; i < 3000; i++)
        buffer_printf(&yaml, "   S%d: {allow: S%d, stack: push, sets: {UI: U%d}, requires: {UI: U%d}}\n",
                      i + 1, i + 2, i, i);
    buffer_add_text(&yaml, "   S0: {allow: S1}\n");
    const char *report = load_yaml(buffer_text(&yaml)).report;
    buffer_free(&yaml);
    assert_string_equal(
        report, "a.yaml:5:4: warning: Island is unreachable: no path of AI leads to it from S0. Add it "
                "to an 'allow' list, or remove it.\n");
}

RUN_TESTS(CASE(paths_follow_always_allow_defaults_timeouts_and_follow_ups),
          CASE(a_dead_end_is_a_state_that_no_set_timeout_follow_up_or_back_leaves),
          CASE(ways_round_the_rules_are_found_under_the_fields),
          CASE(a_field_that_can_never_act_draws_a_warning),
          CASE(only_a_strict_channel_shows_that_a_branch_has_no_other_states),
          CASE(conditions_that_cannot_be_met_draw_a_warning), CASE(slips_and_typos_are_found_in_every_field),
          CASE(unreachable_states_and_dead_ends_are_those_of_a_plain_search),
          CASE(thousands_of_states_that_share_thousands_of_entries_are_searched_to_the_end))
