/* Drawings: their arrows, their labels, and the work that they may take. */
#include "server/config/config.h"
#include "server/config/graph.h"
#include "tests/support/loading.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"

static const char *const tags[] = {"A", "A.X", "A.X.P", "A.X.Q", "A.Y", "B", "B.X", "B.Y", "C"};

static const char *some_tags(void) {
    const char *list = "";
    for (unsigned count = pick(4); count; count--) list = text("%s%s,", list, PICK(tags));
    return list;
}

static const char *random_rules(void) {
    static const char *const keys[] = {"*", "A", "A.*", "A.X.*", "A.X.P", "B.*", "B.X", "C"};
    const char *states = "", *rules = "";
    for (size_t i = 0; i < COUNT_OF(tags); i++) states = text("%s%s,", states, tags[i]);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (pick(2))
            rules = text("%s'%s': {allow: [%s], deny: [%s]},", rules, keys[i], some_tags(), some_tags());
    return text("channels: {AI: {states: [%s], rules: {%s}}}", states, rules);
}

TEST(the_arrows_are_the_moves_that_allow_lists_let_through) {
    struct peer *peer = peer_with_config("# no rules");
    for (int round = 0; round < 200; round++) {
        assert_matches(apply_yaml(peer, random_rules()), "{ok: true}");
        doc graph = call(peer, "graph", "[AI]"), nodes = at(graph, "nodes");
        const char *drawing = text_at(graph, "text");
        assert_int_equal(object_count(nodes), COUNT_OF(tags));
        for (size_t i = 0; i < COUNT_OF(tags); i++) {
            doc from = object_at(nodes, i);
            doc allowed = call(peer, "allowed", text("[AI, {from: %s}]", text_at(from, "state")));
            const char *passing = object_bool(at(allowed, "open")) ? "" : json(at(allowed, "states"));
            for (size_t j = 0; j < COUNT_OF(tags); j++) {
                doc to = object_at(nodes, j);
                const char *arrow =
                    text("s%" PRId64 " -> s%" PRId64 ";", int_at(from, "id"), int_at(to, "id"));
                assert_int_equal(!strstr(drawing, arrow), !strstr(passing, json(at(to, "state"))));
            }
        }
    }
}

TEST(labels_hold_nothing_that_the_language_would_act_on) {
    struct peer *peer = peer_with_config("channels: {AI: {states: [_Debug_, ~Old~, Main_Menu, '- a', "
                                         "direction LR, '<b>&\\N', 'a  b', Überall]}}");
    const char *mermaid = text_at(call(peer, "graph", "[AI, {format: mermaid}]"), "text");
    static const char *const labels[] = {"#95;Debug#95;",   "#126;Old#126;",      "Main_Menu", "#45; a",
                                         "direction#32;LR", "#60;b#62;#38;#92;N", "a #160;b",  "Überall"};
    for (size_t i = 0; i < COUNT_OF(labels); i++) assert_contains(mermaid, text("(\"%s\")", labels[i]));
    assert_contains(text_at(call(peer, "graph", "[AI]"), "text"), "\"<b>&amp;\\\\N\"");
}

static const char *draw(const char *channels, enum graph_format format) {
    struct loaded loaded = load_yaml(text("channels: {%s}", channels));
    assert_int_equal(loaded.errors, 0);
    struct buffer out = {0};
    graph_draw(loaded.rules, channel_find(slice_of("AI")), format, 64 * KIB, &out);
    const char *drawing = text("%s", buffer_text(&out));
    buffer_free(&out);
    return drawing;
}

/* What Graphviz reads in it: each arrow, with its tail's name and its head's label. */
static const char *arrows_of(const char *channels) {
    write_file("a.dot", draw(channels, GRAPH_DOT));
    return run(0, "gvpr -q 'E { printf(\"%s>%s %s%s\\n\", tail.label, head.label, dir, label); }' a.dot | "
                  "sed -E 's/\\\\n[^>]*>/>/; s/ +$//' | LC_ALL=C sort");
}

TEST(a_branchs_always_allow_and_timeout_are_drawn_once_for_all_its_states) {
    POSIX_ONLY("Graphviz reads the drawing");
    assert_string_equal(
        arrows_of(
            "AI: {states: [M.A, M.B], rules: {'*': {closed: on, always_allow: [End, Off], deny: Off}, "
            "M.*: {timeout: {after: 90, go: A}}, A: {allow: M.A, always_allow: M, timeout: {after: 0.25, go: "
            "End}}, End: {terminal: on, timeout: {after: 1, go: A}}}}"),
        "A>End  after 250ms\nA>M.A\nA>M.B\nany in M>A  after 1m30s\nany state>End\n");
}

TEST(an_arrow_has_two_heads_where_it_pushes_and_passes_through_defaults) {
    POSIX_ONLY("Graphviz reads the drawing");
    assert_string_equal(arrows_of("AI: {states: [M.B], rules: {A: {allow: M}, M: {default: M.A}, M.*: "
                                  "{stack: push}, M.A: {allow: [A, M]}}}"),
                        "A>M.A\\ndefault of M both\nA>M.B both\nM.A>A\nM.A>M.B\n");
}

TEST(what_no_arrow_shows_is_written_in_the_state_as_text) {
    static const char channels[] = "AI: {hold_while: {UI: [A, B, C, D, E, F]}, rules: {'*': {always_allow: "
                                   "B}, A: {closed: on, deny: B, stack: "
                                   "clear, sets: {UI: '<i>\\N'}, excludes: {Global: 'a|b'}, timeout: {after: "
                                   "1.5, go: C}}, C: {stack: push}, "
                                   "B: {allow: C}}}, UI: {rules: {A: {sets: {AI: A}}}}";
    const char *dot = draw(channels, GRAPH_DOT), *mermaid = draw(channels, GRAPH_MERMAID);
    assert_contains(dot, "[label=\"A\\nset by UI\\nstack: clear\\nsets UI: <i>\\\\N\\nexcludes Global: "
                         "a|b\\ndenies B\"];");
    assert_contains(dot, "\"any state\\ntime stops while UI: A, B, C, D and 2 more\"");
    assert_contains(mermaid,
                    "<br>sets UI#58; #60;i#62;#92;N<br>excludes Global#58; a#124;b<br>denies B\")\n");
    assert_contains(mermaid, " -.->|\"after 1.5s\"| s");
    assert_contains(mermaid, " <--> s");
}

/* 4,000 states are allowed every one of 8,000 targets, or every other one, and a nearer rule denies them all.
 */
static bool vetoes_are_drawn_within(int stride, size_t limit) {
    struct buffer yaml = {0}, drawing = {0};
    buffer_add_text(&yaml, "channels: {AI: {states: [");
    for (int i = 0; i < 4000; i++) buffer_printf(&yaml, "M.N.S%d, D.T%d, D.T%d,", i, 2 * i, 2 * i + 1);
    buffer_add_text(&yaml, "], rules: {M.*: {allow: [");
    for (int i = 0; i < 8000; i += stride) buffer_printf(&yaml, "D.T%d,", i);
    buffer_add_text(&yaml, "]}, M.N.*: {deny: D}}}}");
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    config_files_add(&files, slice_of("flow.yaml"), buffer_slice(&yaml), &diagnostics);
    struct config *config = config_load(&files, false, &diagnostics);
    assert_int_equal(diagnostics.errors, 0);
    graph_draw(&config->rules, channel_find(slice_of("AI")), GRAPH_MERMAID, limit, &drawing);
    bool drawn = !drawing.failed;
    assert_between(drawing.len, 0, limit - 1);
    config_free(config);
    diagnostics_free(&diagnostics);
    buffer_free(&yaml);
    buffer_free(&drawing);
    return drawn;
}

TEST(vetoed_moves_cost_little_and_the_work_has_a_bound) {
    assert_true(vetoes_are_drawn_within(1, 400 * KIB));
    assert_false(vetoes_are_drawn_within(2, 400 * KIB));
}

RUN_TESTS(CASE(the_arrows_are_the_moves_that_allow_lists_let_through),
          CASE(labels_hold_nothing_that_the_language_would_act_on),
          CASE(a_branchs_always_allow_and_timeout_are_drawn_once_for_all_its_states),
          CASE(an_arrow_has_two_heads_where_it_pushes_and_passes_through_defaults),
          CASE(what_no_arrow_shows_is_written_in_the_state_as_text),
          CASE(vetoed_moves_cost_little_and_the_work_has_a_bound))
