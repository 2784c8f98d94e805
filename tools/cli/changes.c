/* set, canchange, revert, batch, reset and mark. */
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"

static gf_client *session_for(const struct cli *cli, bool only_ask) {
    return only_ask ? session_for_reading(cli) : session_for_writing(cli);
}

/* The snapshot tells a person what the state became, after redirects. */
static const gf_value *send_change(const struct cli *cli, gf_client *client, const char *method,
                                   gf_builder *params, bool only_ask) {
    gf_build_map(params);
    forward_text(cli, FLAG_source, params);
    forward_text(cli, FLAG_expect, params);
    forward_integer(cli, FLAG_frame, params);
    forward_switch(cli, FLAG_force, params);
    forward_switch(cli, FLAG_skip_redundant, params);
    if (FLAG(cli, snapshot) || !FLAG(cli, json)) entry_bool(params, "snapshot", true);
    const gf_value *outcome = ask_with_options(client, method, params);
    if (only_ask) outcome = session_amend(client, outcome);
    slice warning = TEXT_OF(outcome, "warning");
    if (warning.len) notice("warning: %.*s", SLICE_ARG(warning));
    return outcome;
}

static bool succeeded(const gf_value *outcome) {
    return slice_is(TEXT_OF(outcome, "code"), "success");
}

static int status_of(const gf_value *outcome) {
    return succeeded(outcome) ? STATUS_DONE : STATUS_NO;
}

static void print_refusal(const gf_value *outcome, bool only_ask) {
    print(STYLE_BAD, "%s", only_ask ? "no" : "refused");
    print(STYLE_DIM, " (%.*s)",
          SLICE_ARG(TEXT_OF(outcome, gf_value_get(outcome, "reason") ? "reason" : "code")));
    print(STYLE_PLAIN, ": %.*s\n", SLICE_ARG(TEXT_OF(outcome, "message")));
}

static void print_state(const gf_value *outcome, int channel) {
    const gf_value *snapshot = gf_value_get(outcome, "snapshot");
    struct channel_state entry = answer_state(snapshot).channels[channel];
    struct roots roots;
    answer_roots(snapshot, &roots);
    print(channel, "%s", channel_words[channel]);
    print(STYLE_PLAIN, ": %.*s -> ", SLICE_ARG(short_state(&roots, channel, entry.previous)));
    print(STYLE_BOLD, "%.*s\n", SLICE_ARG(short_state(&roots, channel, entry.state)));
}

static int change_one(const struct cli *cli, const char *method, bool only_ask) {
    gf_client *client = session_for(cli, only_ask);
    gf_builder *params = new_builder();
    for (size_t i = 0; i < cli->count; i++) gf_build_string(params, cli->arguments[i]);
    const gf_value *outcome = send_change(cli, client, method, params, only_ask);
    if (answer_in_json(cli, outcome)) return status_of(outcome);
    if (!succeeded(outcome))
        print_refusal(outcome, only_ask);
    else if (only_ask)
        print(STYLE_GOOD, "yes\n");
    else
        print_state(outcome, channel_argument(cli->arguments[0]));
    return status_of(outcome);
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

int command_batch(const struct cli *cli) {
    bool only_ask = FLAG(cli, dry_run) != NULL;
    for (size_t i = 0; i < cli->count; i++)
        if (!strchr(cli->arguments[i], '='))
            fail(STATUS_USAGE, "'%s' is not a step. Write CHANNEL=TAG, such as UI=HUD.", cli->arguments[i]);
    gf_client *client = session_for(cli, only_ask);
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
    const gf_value *outcome = send_change(cli, client, only_ask ? "can_batch" : "batch", params, only_ask);
    if (answer_in_json(cli, outcome)) return status_of(outcome);
    size_t failed_at = (size_t)INT_OF(outcome, "failed_at");
    if (!succeeded(outcome)) print_refusal(outcome, only_ask);
    if (!succeeded(outcome) && failed_at < cli->count)
        print(STYLE_PLAIN, "The batch stops at %s. ", cli->arguments[failed_at]);
    print(succeeded(outcome) ? STYLE_GOOD : STYLE_PLAIN, "%" PRId64 " of %zu steps %s.\n",
          INT_OF(outcome, "applied"), cli->count, only_ask ? "would be applied" : "applied");
    return status_of(outcome);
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
