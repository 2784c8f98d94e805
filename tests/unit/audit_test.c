/* A history that a service made under some rules, audited under others. */
#include "proto/wire/event_codec.h"
#include "server/config/audit.h"
#include "server/config/config.h"
#include "tests/support/peer.h"

static const char rules_then[] = "channels:\n"
                                 "  Global:\n"
                                 "    initial: Menu\n"
                                 "    rules:\n"
                                 "      '*': {always_allow: Quit, closed: true}\n"
                                 "      Menu: {allow: Play, sets: {UI: Main}}\n"
                                 "      Play: {default: Play.On}\n"
                                 "      Play.*: {allow: [Play, Menu], sets: {AI: Wait}}\n"
                                 "      Play.Paused: {requires: {UI: [Main, Options]}}\n"
                                 "  UI:\n"
                                 "    initial: Main\n"
                                 "    rules: {Options: {stack: push}}\n"
                                 "  AI:\n"
                                 "    hold_while: {Global: Play.Paused}\n"
                                 "    rules: {'*': {closed: true}, Wait: {timeout: {after: 3s, go: Run}}}\n";

/* Every kind of move. */
static doc play(void) {
    struct peer *game = peer_with_config(rules_then);
    static const struct {
        int64_t after_s;
        const char *method, *params;
    } steps[] = {
        {1, "set", "[UI, Options]"},
        {1, "set", "[UI, Video, {push: true, data: {tab: 1}}]"},
        {1, "back", "[UI]"},
        {1, "set", "[UI, Options, {reenter: true}]"},
        {1, "back", "[UI]"},
        {1, "set", "[Global, Play]"},
        {2, "set", "[Global, Play.Paused]"},
        {9, "revert", "[Global]"},
        {2, "batch", "[parallel, [[Global, Menu], [UI, Options]]]"},
        {1, "set", "[AI, Cheat, {force: true}]"},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        host_pass(game->host, steps[i].after_s * SECOND_US);
        assert_matches(call(game, steps[i].method, steps[i].params), "{code: success}");
    }
    call(game, "restore", text("['%s']", text_at(call(game, "save", "[{at: 4}]"), "save")));
    call(game, "back", "[UI, {to: Main}]");
    call(game, "set", "[Global, Quit]");
    return at(call(game, "history", "[]"), "events");
}

static void note_finding(const struct finding *finding, void *lines) {
    buffer_printf(lines, "%" PRId64 ": %.*s\n", finding->event->seq, SLICE_ARG(finding->message));
}

static void note_unexercised(const struct coverage_entry *entry, void *lines) {
    if (!entry->exercised) buffer_printf(lines, "unexercised: %s -> %s\n", entry->from, entry->to);
}

/* The findings under those rules with one piece replaced. */
static const char *findings(const char *old, const char *new) {
    const char *found = strstr(rules_then, old);
    assert_non_null(found);
    const char *yaml = text("%.*s%s%s", (int)(found - rules_then), rules_then, new, found + strlen(old));
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    config_files_add(&files, slice_of("a.yaml"), slice_of(yaml), &diagnostics);
    struct config *config = config_load(&files, false, &diagnostics);
    assert_int_equal(diagnostics.errors, 0);
    struct buffer lines = {0};
    struct blobs blobs = {0};
    struct audit audit = {.rules = &config->rules, .report = note_finding, .context = &lines};
    audit_begin(&audit, &(struct state){.run = 1});
    doc events = play();
    for (size_t i = 0; i < object_count(events); i++) {
        struct event event;
        blobs_clear(&blobs);
        assert_true(event_unpack(object_at(events, i), &event) && event_unpack_details(&event, &blobs));
        audit_event(&audit, &event);
    }
    audit_end(&audit);
    assert_false(audit.failed);
    coverage_each(&audit.coverage, note_unexercised, &lines);
    const char *all = text("%s", buffer_text(&lines));
    audit_free(&audit);
    blobs_free(&blobs);
    buffer_free(&lines);
    config_free(config);
    diagnostics_free(&diagnostics);
    return all;
}

TEST(a_history_passes_the_rules_that_made_it) {
    assert_string_equal(findings("Quit", "Quit"), "");
    assert_string_equal(findings("Quit", "[Quit, Lost]"), "unexercised: * -> Lost\n");
}

TEST(a_renamed_state_passes_by_its_redirect) {
    assert_string_equal(findings("    initial: Main\n", "    initial: Home\n    redirects: {Main: Home}\n"),
                        "");
}

TEST(a_changed_initial_is_found_once) {
    assert_string_equal(findings("  AI:\n", "  AI:\n    initial: Run\n"),
                        "3: An 'initial' has changed: at the start of the run, AI would be in Run, where the "
                        "recording has no state.\n");
}

TEST(other_follow_ups_are_found) {
    assert_string_equal(findings("{AI: Wait}", "{AI: Wait, Cameras: Chase}"),
                        "8: After the move in which Global goes to Play.On, Cameras would be in Chase, where "
                        "the recording has no state.\n");
    assert_contains(findings("{AI: Wait}", "{}"), "8: After the move in which Global goes to Play.On, AI "
                                                  "would be in no state, where the recording has Wait.\n");
}

TEST(a_condition_is_judged_at_the_end_of_a_move) {
    const char *found = findings("[Main, Options]", "Hud");
    assert_contains(found, "10: Global cannot go from Play.On to Play.Paused");
    assert_lacks(strchr(found, '\n'), "cannot");
    /* The batch breaks this one only in its middle. */
    assert_string_equal(
        findings("{Options: {stack: push}}", "{Options: {stack: push, excludes: {Global: Play}}}"), "");
}

TEST(a_back_goes_by_the_stack_that_these_rules_build) {
    const char *found = findings("{Options: {stack: push}}", "{}");
    assert_contains(found, "7: UI has nothing to go back to");
    assert_lacks(found, "5: ");
}

TEST(a_timeout_that_is_shorter_gone_or_no_longer_held_is_found) {
    assert_contains(findings("3s", "1s"), "10: The timeout at a.yaml:15 would have fired before this change: "
                                          "AI would be in Run, where the recording has Wait.\n");
    assert_contains(findings("    hold_while: {Global: Play.Paused}\n", ""), "11: The timeout at a.yaml:14");
    assert_string_equal(findings("{timeout: {after: 3s, go: Run}}", "{}"),
                        "12: After the move in which AI times out to Run, AI would be in Wait, where the "
                        "recording has Run.\n");
}

TEST(a_save_with_a_state_that_is_gone_is_found) {
    const char *found = findings("    initial: Main\n", "    initial: Main\n    strict: true\n");
    assert_contains(found, "4: ");
    assert_contains(found, "17: ");
}

RUN_TESTS(CASE(a_history_passes_the_rules_that_made_it), CASE(a_renamed_state_passes_by_its_redirect),
          CASE(a_changed_initial_is_found_once), CASE(other_follow_ups_are_found),
          CASE(a_condition_is_judged_at_the_end_of_a_move),
          CASE(a_back_goes_by_the_stack_that_these_rules_build),
          CASE(a_timeout_that_is_shorter_gone_or_no_longer_held_is_found),
          CASE(a_save_with_a_state_that_is_gone_is_found))
