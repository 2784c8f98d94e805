/* set, canchange, revert, batch, reset and mark. */
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"

static gf_client *session_for(const struct cli *cli, bool only_ask) {
    return only_ask ? session_for_reading(cli) : session_for_writing(cli);
}

/* The snapshot tells a person what the state became, after redirects. */
static const msgpack_object *send_change(const struct cli *cli, gf_client *client, struct buffer *request,
                                         bool only_ask) {
    struct map options = map_open(request);
    forward_text(cli, FLAG_source, options);
    forward_text(cli, FLAG_expect, options);
    forward_integer(cli, FLAG_frame, options);
    forward_switch(cli, FLAG_force, options);
    forward_switch(cli, FLAG_skip_redundant, options);
    if (FLAG(cli, snapshot) || !FLAG(cli, json)) map_bool(options, "snapshot", true);
    const msgpack_object *outcome = only_ask ? session_amend(client, ask(client)) : tell(client);
    slice warning = TEXT_OF(outcome, "warning");
    if (warning.len) notice("warning: %.*s", SLICE_ARG(warning));
    return outcome;
}

static bool succeeded(const msgpack_object *outcome) {
    return slice_is(TEXT_OF(outcome, "code"), "success");
}

static void print_refusal(const msgpack_object *outcome, bool only_ask) {
    print(STYLE_BAD, "%s", only_ask ? "no" : "refused");
    print(STYLE_DIM, " (%.*s)",
          SLICE_ARG(TEXT_OF(outcome, object_get(outcome, "reason") ? "reason" : "code")));
    print(STYLE_PLAIN, ": %.*s\n", SLICE_ARG(TEXT_OF(outcome, "message")));
}

static void print_state(const msgpack_object *outcome, int channel) {
    const msgpack_object *snapshot = object_get(outcome, "snapshot"),
                         *entry = snapshot_channel(snapshot, channel);
    struct roots roots;
    roots_from_snapshot(snapshot, &roots);
    print(channel, "%s", channel_words[channel]);
    print(STYLE_PLAIN, ": %.*s -> ", SLICE_ARG(short_state(&roots, channel, TEXT_OF(entry, "previous"))));
    print(STYLE_BOLD, "%.*s\n", SLICE_ARG(short_state(&roots, channel, TEXT_OF(entry, "state"))));
}

static int change_one(const struct cli *cli, const char *method, bool only_ask) {
    gf_client *client = session_for(cli, only_ask);
    struct buffer *request = request_begin(client, method, cli->count + 1);
    for (size_t i = 0; i < cli->count; i++) pack_text(request, cli->arguments[i]);
    const msgpack_object *outcome = send_change(cli, client, request, only_ask);
    if (answer_in_json(cli, outcome)) return !succeeded(outcome);
    if (!succeeded(outcome))
        print_refusal(outcome, only_ask);
    else if (only_ask)
        print(STYLE_GOOD, "yes\n");
    else
        print_state(outcome, channel_argument(cli->arguments[0]));
    return !succeeded(outcome);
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
    struct buffer *request = request_begin(client, only_ask ? "can_batch" : "batch", 3);
    pack_text(request, FLAG(cli, sequential) ? "sequential" : "parallel");
    pack_array(request, cli->count);
    for (size_t i = 0; i < cli->count; i++) {
        slice channel = {cli->arguments[i], strcspn(cli->arguments[i], "=")};
        pack_array(request, 2);
        pack_slice(request, channel);
        pack_text(request, channel.ptr + channel.len + 1);
    }
    const msgpack_object *outcome = send_change(cli, client, request, only_ask);
    if (answer_in_json(cli, outcome)) return !succeeded(outcome);
    size_t failed_at = (size_t)INT_OF(outcome, "failed_at");
    if (!succeeded(outcome)) print_refusal(outcome, only_ask);
    if (!succeeded(outcome) && failed_at < cli->count)
        print(STYLE_PLAIN, "The batch stops at %s. ", cli->arguments[failed_at]);
    print(succeeded(outcome) ? STYLE_GOOD : STYLE_PLAIN, "%" PRId64 " of %zu steps %s.\n",
          INT_OF(outcome, "applied"), cli->count, only_ask ? "would be applied" : "applied");
    return !succeeded(outcome);
}

int command_reset(const struct cli *cli) {
    gf_client *client = session_for_writing(cli);
    struct map options = request_with_options(client, "reset");
    forward_text(cli, FLAG_label, options);
    forward_text(cli, FLAG_source, options);
    forward_switch(cli, FLAG_snapshot, options);
    const msgpack_object *result = tell(client);
    if (!answer_in_json(cli, result)) print(STYLE_PLAIN, "Started run %" PRId64 ".\n", INT_OF(result, "run"));
    return STATUS_DONE;
}

int command_mark(const struct cli *cli) {
    gf_client *client = session_for_writing(cli);
    struct buffer text = {0}, *request = request_begin(client, "mark", 2);
    for (size_t i = 0; i < cli->count; i++) buffer_printf(&text, "%s%s", i ? " " : "", cli->arguments[i]);
    pack_slice(request, buffer_slice(&text));
    buffer_free(&text);
    forward_text(cli, FLAG_source, map_open(request));
    const msgpack_object *marker = tell(client);
    if (!answer_in_json(cli, marker))
        print(STYLE_PLAIN, "Marked run %" PRId64 " after seq %" PRId64 ".\n", INT_OF(marker, "run"),
              INT_OF(marker, "seq"));
    return STATUS_DONE;
}
