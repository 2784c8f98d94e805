/* save and restore: the channels as a saved game. */
#include "proto/base/utf8.h"
#include "tools/cli/commands.h"
#include "tools/cli/moment.h"
#include "tools/cli/outcomes.h"
#include "tools/cli/output_file.h"
#include "tools/cli/rehearsal.h"
#include "tools/cli/save_file.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

int command_save(const struct cli *cli) {
    const char *path = cli->arguments[0];
    bool to_file = strcmp(path, "-") != 0;
    if (to_file) output_spare_input(path, FLAG(cli, db));
    gf_client *client = session_for_copying(cli);
    gf_builder *options = new_map();
    if (FLAG(cli, at)) entry_int(options, "at", INT_OF(moment_chosen(cli, client).snapshot, "seq"));
    const gf_value *result = ask_with_options(client, "save", options);
    static struct buffer line;
    buffer_printf(&line, "%.*s\n", SLICE_ARG(TEXT_OF(result, "save")));
    if (line.failed) must_have(NULL);
    if (to_file) output_write(path, buffer_slice(&line), FLAG(cli, force) != NULL);
    if (answer_in_json(cli, result)) return STATUS_DONE;
    if (to_file)
        print(STYLE_PLAIN, "Wrote %s. To go back to it: gameflow restore %s\n", path, shell_word(path));
    else
        print_raw(buffer_slice(&line));
    return STATUS_DONE;
}

static void check_channels(const struct cli *cli) {
    if (!FLAG(cli, channels)) return;
    bool any = false;
    for (const char *at = FLAG(cli, channels); *at; at += strcspn(at, ",") + 1) {
        struct name name = {0};
        name_set(&name, utf8_cut(slice_trim((slice){at, strcspn(at, ",")}), LIMIT_NAME));
        if (!name.len) continue;
        channel_argument(name.text);
        any = true;
    }
    if (!any) fail(STATUS_USAGE, "--channels names none. Write such as Global,UI, or leave it out for all.");
}

static const gf_value *ask_to_restore(const struct cli *cli, gf_client *client, slice text) {
    gf_builder *params = new_builder();
    gf_build_text(params, text.ptr, text.len);
    outcome_add_options(cli, params);
    const gf_value *outcome;
    gf_result error = try_ask(client, "restore", params, &outcome);
    if (error == GF_ERR_BAD_REQUEST)
        fail(STATUS_USAGE, "%s: %s", save_file_name(cli->arguments[0]), gf_last_error(client));
    must_succeed(client, error);
    return outcome;
}

/* As with the protocol's own questions, the seq and the snapshot are those of the unchanged instance. */
static const gf_value *rehearse_restore(const struct cli *cli, gf_client *client, slice text) {
    const gf_value *snapshot = session_amend(client, ask(client, "status", NULL));
    const gf_value *tried = ask_to_restore(cli, rehearsal_open(cli, client, snapshot), text);
    gf_builder *map = new_map();
    for (size_t i = 0; i < gf_value_count(tried); i++) {
        const char *key = gf_value_key(tried, i);
        const gf_value *value = gf_value_at(tried, i);
        if (strcmp(key, "seq") == 0) value = gf_value_get(snapshot, "seq");
        if (strcmp(key, "snapshot") == 0) value = snapshot;
        entry_value(map, key, value);
    }
    return keep_map(map);
}

int command_restore(const struct cli *cli) {
    check_channels(cli);
    slice text = save_file_read(cli->arguments[0]);
    if (FLAG(cli, dry_run)) {
        gf_client *client = session_for_reading(cli);
        return outcome_report(cli, client, rehearse_restore(cli, client, text), true);
    }
    gf_client *client = session_for_writing(cli);
    return outcome_report(cli, client, ask_to_restore(cli, client, text), false);
}
