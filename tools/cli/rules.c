/* rules, allowed and refusals: why a change would or would not go through. */
#include "proto/model/tag.h"
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"

static void add_rule(struct grid *grid, int channel, const gf_value *rule, slice root) {
    const gf_value *allow = gf_value_get(rule, "allow");
    grid_text(grid, channel, tag_short(TEXT_OF(rule, "key"), root));
    grid_cell(grid, STYLE_PLAIN, "%s", BOOL_OF(rule, "terminal") ? "(terminal)" : joined(allow, root));
    grid_cell(grid, STYLE_PLAIN, "%s", joined(gf_value_get(rule, "deny"), root));
    grid_cell(grid, STYLE_PLAIN, "%s", BOOL_OF(rule, "revert") ? "yes" : "no");
    if (gf_value_get(rule, "error_code"))
        grid_cell(grid, STYLE_PLAIN, "%" PRId64, INT_OF(rule, "error_code"));
    else
        grid_text(grid, STYLE_PLAIN, NO_SLICE);
    grid_cell(grid, STYLE_DIM, "%s", joined(gf_value_get(rule, "rule"), NO_SLICE));
    if (!gf_value_get(rule, "description")) return;
    grid_text(grid, STYLE_PLAIN, NO_SLICE);
    grid_note(grid, STYLE_DIM, "%.*s", SLICE_ARG(slice_trim(TEXT_OF(rule, "description"))));
}

int command_rules(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[0]);
    gf_client *client = session_for_server(cli);
    gf_value *answer;
    must_succeed(client, gf_rules(client, (gf_channel)channel, &answer));
    const gf_value *result = keep(answer), *rules = gf_value_get(result, "rules");
    if (answer_in_json(cli, result)) return STATUS_DONE;
    slice root = TEXT_OF(result, "root"), initial = tag_short(TEXT_OF(result, "initial"), root);
    print(STYLE_DIM, "root %.*s, initial state %.*s%s\n", SLICE_ARG(root),
          SLICE_ARG(initial.len ? initial : slice_of("none")), BOOL_OF(result, "strict") ? ", strict" : "");
    if (!gf_value_count(rules))
        print(STYLE_PLAIN, "%s has no rules, so every transition is allowed.\n", channel_words[channel]);
    struct grid grid = grid_begin("FROM\tALLOW\tDENY\tREVERT\t>CODE\tRULE", gf_value_count(rules) > 0);
    EACH_ITEM (rule, rules) add_rule(&grid, channel, rule, root);
    grid_end(&grid);
    return STATUS_DONE;
}

static const char *describe_allowed(const gf_value *allowed, slice root) {
    if (BOOL_OF(allowed, "open")) return "any state";
    if (BOOL_OF(allowed, "terminal")) return "nothing: it is terminal";
    return joined(gf_value_get(allowed, "allow"), root);
}

int command_allowed(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[0]);
    gf_client *client = session_for_reading(cli);
    struct roots roots;
    answer_roots(ask(client, "status", NULL), &roots);
    gf_value *answer;
    must_succeed(client, gf_allowed(client, (gf_channel)channel, FLAG(cli, from), &answer));
    const gf_value *result = keep(answer);
    if (answer_in_json(cli, result)) return STATUS_DONE;
    slice root = name_slice(&roots.of[channel]);
    struct grid grid = grid_begin("\t", false);
    grid_cell(&grid, STYLE_DIM, "from");
    grid_text(&grid, channel, short_state(&roots, channel, TEXT_OF(result, "from")));
    grid_cell(&grid, STYLE_DIM, "allow");
    grid_cell(&grid, STYLE_PLAIN, "%s", describe_allowed(result, root));
    grid_cell(&grid, STYLE_DIM, "deny");
    grid_cell(&grid, STYLE_PLAIN, "%s", joined(gf_value_get(result, "deny"), root));
    grid_cell(&grid, STYLE_DIM, "revert");
    grid_cell(&grid, STYLE_PLAIN, "%s",
              BOOL_OF(result, "revert") ? "allowed, if there is a previous state" : "forbidden");
    grid_cell(&grid, STYLE_DIM, "declared states that pass");
    grid_cell(&grid, STYLE_GOOD, "%s", joined(gf_value_get(result, "states"), root));
    grid_end(&grid);
    return STATUS_DONE;
}

int command_refusals(const struct cli *cli) {
    const gf_value *result = ask(session_for_reading(cli), "refusals", NULL),
                   *refusals = gf_value_get(result, "refusals");
    if (answer_in_json(cli, result)) return STATUS_DONE;
    if (!gf_value_count(refusals))
        print(STYLE_PLAIN, "%s\n",
              FLAG(cli, db) ? "Refusals are kept in a daemon's memory, never in a file."
                            : "Nothing was refused since the daemon started.");
    struct grid grid = grid_begin("TIME\t>AFTER\tSOURCE\tREASON\tWHY", gf_value_count(refusals) > 0);
    EACH_ITEM (refusal, refusals) {
        int64_t time_us = INT_OF(refusal, "time_us");
        grid_cell(&grid, STYLE_DIM, "%s%s", show_clock(time_us).text, show_offset(time_us).text);
        grid_cell(&grid, STYLE_DIM, "%" PRId64, INT_OF(refusal, "seq"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(refusal, "source"));
        grid_text(&grid, STYLE_BAD, TEXT_OF(refusal, gf_value_get(refusal, "reason") ? "reason" : "code"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(refusal, "message"));
    }
    grid_end(&grid);
    return STATUS_DONE;
}
