/* rules, allowed and refusals: why a change would or would not go through. */
#include "proto/model/tag.h"
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"

static void add_rule(struct grid *grid, int channel, const msgpack_object *rule, slice root) {
    const msgpack_object *allow = object_get(rule, "allow");
    grid_text(grid, channel, tag_short(TEXT_OF(rule, "key"), root));
    grid_cell(grid, STYLE_PLAIN, "%s", BOOL_OF(rule, "terminal") ? "(terminal)" : joined(allow, root));
    grid_cell(grid, STYLE_PLAIN, "%s", joined(object_get(rule, "deny"), root));
    grid_cell(grid, STYLE_PLAIN, "%s", BOOL_OF(rule, "revert") ? "yes" : "no");
    if (object_get(rule, "error_code"))
        grid_cell(grid, STYLE_PLAIN, "%" PRId64, INT_OF(rule, "error_code"));
    else
        grid_text(grid, STYLE_PLAIN, NO_SLICE);
    grid_cell(grid, STYLE_DIM, "%s", joined(object_get(rule, "rule"), NO_SLICE));
    if (!object_get(rule, "description")) return;
    grid_text(grid, STYLE_PLAIN, NO_SLICE);
    grid_note(grid, STYLE_DIM, "%.*s", SLICE_ARG(slice_trim(TEXT_OF(rule, "description"))));
}

int command_rules(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[0]);
    gf_client *client = session_for_server(cli);
    pack_int(request_begin(client, "rules", 1), channel);
    const msgpack_object *result = ask(client), *rules = object_get(result, "rules");
    if (answer_in_json(cli, result)) return STATUS_DONE;
    slice root = TEXT_OF(result, "root"), initial = tag_short(TEXT_OF(result, "initial"), root);
    print(STYLE_DIM, "root %.*s, initial state %.*s%s\n", SLICE_ARG(root),
          SLICE_ARG(initial.len ? initial : slice_of("none")), BOOL_OF(result, "strict") ? ", strict" : "");
    if (!object_count(rules))
        print(STYLE_PLAIN, "%s has no rules, so every transition is allowed.\n", channel_words[channel]);
    struct grid grid = grid_begin("FROM\tALLOW\tDENY\tREVERT\t>CODE\tRULE", object_count(rules) > 0);
    EACH_ITEM (rule, rules) add_rule(&grid, channel, rule, root);
    grid_end(&grid);
    return STATUS_DONE;
}

int command_allowed(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[0]);
    gf_client *client = session_for_reading(cli);
    struct roots roots;
    roots_from_snapshot(ask_plain(client, "status"), &roots);
    struct buffer *request = request_begin(client, "allowed", 2);
    pack_int(request, channel);
    forward_text(cli, FLAG_from, map_open(request));
    const msgpack_object *result = ask(client);
    if (answer_in_json(cli, result)) return STATUS_DONE;
    slice root = name_slice(&roots.of[channel]);
    struct grid grid = grid_begin("\t", false);
    grid_cell(&grid, STYLE_DIM, "from");
    grid_text(&grid, channel, short_state(&roots, channel, TEXT_OF(result, "from")));
    grid_cell(&grid, STYLE_DIM, "allow");
    grid_cell(&grid, STYLE_PLAIN, "%s",
              BOOL_OF(result, "open")       ? "any state"
              : BOOL_OF(result, "terminal") ? "nothing: it is terminal"
                                            : joined(object_get(result, "allow"), root));
    grid_cell(&grid, STYLE_DIM, "deny");
    grid_cell(&grid, STYLE_PLAIN, "%s", joined(object_get(result, "deny"), root));
    grid_cell(&grid, STYLE_DIM, "revert");
    grid_cell(&grid, STYLE_PLAIN, "%s",
              BOOL_OF(result, "revert") ? "allowed, if there is a previous state" : "forbidden");
    grid_cell(&grid, STYLE_DIM, "declared states that pass");
    grid_cell(&grid, STYLE_GOOD, "%s", joined(object_get(result, "states"), root));
    grid_end(&grid);
    return STATUS_DONE;
}

int command_refusals(const struct cli *cli) {
    const msgpack_object *result = ask_plain(session_for_reading(cli), "refusals"),
                         *refusals = object_get(result, "refusals");
    if (answer_in_json(cli, result)) return STATUS_DONE;
    if (!object_count(refusals))
        print(STYLE_PLAIN, "%s\n",
              FLAG(cli, db) ? "Refusals are kept in a daemon's memory, never in a file."
                            : "Nothing was refused since the daemon started.");
    struct grid grid = grid_begin("TIME\t>AFTER\tSOURCE\tREASON\tWHY", object_count(refusals) > 0);
    EACH_ITEM (refusal, refusals) {
        int64_t time_us = INT_OF(refusal, "time_us");
        grid_cell(&grid, STYLE_DIM, "%s%s", show_clock(time_us).text, show_offset(time_us).text);
        grid_cell(&grid, STYLE_DIM, "%" PRId64, INT_OF(refusal, "seq"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(refusal, "source"));
        grid_text(&grid, STYLE_BAD, TEXT_OF(refusal, object_get(refusal, "reason") ? "reason" : "code"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(refusal, "message"));
    }
    grid_end(&grid);
    return STATUS_DONE;
}
