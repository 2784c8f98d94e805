/* Drawings: their arrows, their labels, and the work that they may take. */
#include "server/config/config.h"
#include "server/config/graph.h"
#include "tests/support/peer.h"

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
          CASE(vetoed_moves_cost_little_and_the_work_has_a_bound))
