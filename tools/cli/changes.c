/* set, canchange, revert, back, batch, reset and mark. */
#include "tools/cli/commands.h"
#include "tools/cli/outcomes.h"
#include "tools/cli/rehearsal.h"
#include "tools/cli/terminal.h"

static gf_client *session_for(const struct cli *cli, bool only_ask) {
    return only_ask ? session_for_reading(cli) : session_for_writing(cli);
}

static int change_one(const struct cli *cli, const char *method, bool only_ask) {
    gf_builder *params = new_builder();
    for (size_t i = 0; i < cli->count; i++) gf_build_string(params, cli->arguments[i]);
    outcome_add_options(cli, params);
    gf_client *client = session_for(cli, only_ask);
    return outcome_report(cli, client, outcome_ask(client, method, params), only_ask);
}

int command_canchange(const struct cli *cli) {
    return change_one(cli, "can_change", true);
}

int command_set(const struct cli *cli) {
    return FLAG(cli, dry_run) ? command_canchange(cli) : change_one(cli, "set", false);
}

int command_revert(const struct cli *cli) {
    return change_one(cli, FLAG(cli, dry_run) ? "can_revert" : "revert", FLAG(cli, dry_run) != NULL);
}

int command_back(const struct cli *cli) {
    return change_one(cli, FLAG(cli, dry_run) ? "can_back" : "back", FLAG(cli, dry_run) != NULL);
}

static gf_builder *batch_params(const struct cli *cli) {
    gf_builder *params = new_builder();
    gf_build_string(params, FLAG(cli, sequential) ? "sequential" : "parallel");
    gf_build_list(params);
    for (size_t i = 0; i < cli->count; i++) {
        const char *step = cli->arguments[i];
        size_t channel_len = strcspn(step, "=");
        gf_build_list(params);
        gf_build_text(params, step, channel_len);
        gf_build_string(params, step + channel_len + 1);
        gf_build_end(params);
    }
    gf_build_end(params);
    outcome_add_options(cli, params);
    return params;
}

/* The outcome counts events, among them follow-ups. Only the events tell which steps were redundant. */
static int64_t count_applied_steps(const struct cli *cli, gf_client *client, const gf_value *outcome) {
    if (!INT_OF(outcome, "applied")) return 0;
    if (!FLAG(cli, skip_redundant))
        return outcome_succeeded(outcome) ? (int64_t)cli->count : INT_OF(outcome, "failed_at");
    if (FLAG(cli, dry_run)) {
        client = rehearsal_open(cli, client, gf_value_get(outcome, "snapshot"));
        outcome = ask(client, "batch", batch_params(cli));
    }
    return INT_OF(outcome, "applied") - outcome_count_follow_ups(client, outcome);
}

int command_batch(const struct cli *cli) {
    bool only_ask = FLAG(cli, dry_run) != NULL;
    for (size_t i = 0; i < cli->count; i++)
        if (!strchr(cli->arguments[i], '='))
            fail(STATUS_USAGE, "'%s' is not a step. Write CHANNEL=TAG, such as UI=HUD.", cli->arguments[i]);
    gf_client *client = session_for(cli, only_ask);
    const gf_value *outcome = outcome_ask(client, only_ask ? "can_batch" : "batch", batch_params(cli));
    if (answer_in_json(cli, outcome)) return outcome_status(outcome);
    if (!only_ask) outcome_print_batch(cli, client, outcome);
    int64_t applied = count_applied_steps(cli, client, outcome);
    bool succeeded = outcome_succeeded(outcome);
    size_t failed_at = (size_t)INT_OF(outcome, "failed_at");
    if (!succeeded) outcome_print_refusal(outcome, only_ask);
    /* A condition is judged at the end of a parallel batch, and is no one step's fault. */
    bool is_whole =
        !FLAG(cli, sequential) && slice_is(TEXT_OF(outcome, "reason"), reason_words[REASON_CONDITION]);
    if (!succeeded && !is_whole && failed_at < cli->count)
        print(STYLE_PLAIN, "The batch stops at %s. ", cli->arguments[failed_at]);
    print(succeeded ? STYLE_GOOD : STYLE_PLAIN, "%" PRId64 " of %zu steps %s.\n", applied, cli->count,
          only_ask ? "would be applied" : "applied");
    return outcome_status(outcome);
}

int command_reset(const struct cli *cli) {
    gf_client *client = session_for_writing(cli);
    gf_builder *options = new_map();
    forward_text(cli, FLAG_label, options);
    forward_text(cli, FLAG_source, options);
    forward_switch(cli, FLAG_snapshot, options);
    const gf_value *result = ask_with_options(client, "reset", options);
    if (!answer_in_json(cli, result)) print(STYLE_PLAIN, "Started run %" PRId64 ".\n", INT_OF(result, "run"));
    return STATUS_DONE;
}

int command_mark(const struct cli *cli) {
    gf_client *client = session_for_writing(cli);
    struct buffer text = {0};
    for (size_t i = 0; i < cli->count; i++) buffer_printf(&text, "%s%s", i ? " " : "", cli->arguments[i]);
    if (text.failed) must_have(NULL);
    gf_builder *params = new_builder();
    gf_build_text(params, text.data, text.len);
    buffer_free(&text);
    gf_build_map(params);
    forward_text(cli, FLAG_source, params);
    const gf_value *marker = ask_with_options(client, "mark", params);
    if (!answer_in_json(cli, marker))
        print(STYLE_PLAIN, "Marked run %" PRId64 " after seq %" PRId64 ".\n", INT_OF(marker, "run"),
              INT_OF(marker, "seq"));
    return STATUS_DONE;
}
