/* rules and allowed: why a change would or would not go through. */
#include "proto/model/tag.h"
#include "tools/cli/commands.h"
#include "tools/cli/details.h"
#include "tools/cli/moment.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"

/* A line of its own below the rule. */
static void add_field(struct grid *grid, const char *field, const char *value) {
    grid_text(grid, STYLE_PLAIN, NO_SLICE);
    grid_note(grid, STYLE_PLAIN, "%s: %s", field, value);
}

/* A newer daemon's channel has no root here. */
static slice root_of(const struct roots *roots, slice channel_name) {
    int channel = channel_find(channel_name);
    return channel < 0 ? NO_SLICE : name_slice(&roots->of[channel]);
}

/* "Global under InGame, Quit". It lasts until the next call. */
static const char *describe_condition(const struct roots *roots, const gf_value *condition) {
    static struct buffer text;
    slice channel = TEXT_OF(condition, "channel");
    buffer_clear(&text);
    buffer_printf(&text, "%.*s under %s", SLICE_ARG(channel),
                  joined(gf_value_get(condition, "tags"), root_of(roots, channel)));
    return buffer_text(&text);
}

static void add_conditions(struct grid *grid, const struct roots *roots, const gf_value *rule,
                           const char *field) {
    EACH_ITEM (condition, gf_value_get(rule, field))
        add_field(grid, field, describe_condition(roots, condition));
}

static void add_effects(struct grid *grid, const struct roots *roots, const gf_value *rule, slice root) {
    struct buffer text = {0};
    EACH_ITEM (pair, gf_value_get(rule, "sets")) {
        slice channel = answer_text(gf_value_at(pair, 0));
        buffer_printf(&text, "%s%.*s=%.*s", text.len ? ", " : "", SLICE_ARG(channel),
                      SLICE_ARG(tag_short(answer_text(gf_value_at(pair, 1)), root_of(roots, channel))));
    }
    if (text.len) add_field(grid, "sets", buffer_text(&text));
    if (gf_value_get(rule, "stack")) add_field(grid, "stack", gf_value_string(gf_value_get(rule, "stack")));
    const gf_value *timeout = gf_value_get(rule, "timeout");
    if (timeout) {
        buffer_clear(&text);
        buffer_printf(&text, "to %.*s after %s", SLICE_ARG(tag_short(TEXT_OF(timeout, "go"), root)),
                      show_exact_duration(INT_OF(timeout, "after_us")).text);
        add_field(grid, "timeout", buffer_text(&text));
    }
    buffer_free(&text);
}

static void add_fields(struct grid *grid, const struct roots *roots, const gf_value *rule, slice root) {
    const gf_value *always = gf_value_get(rule, "always_allow");
    if (always) add_field(grid, "always_allow", joined(always, root));
    if (gf_value_get(rule, "closed")) add_field(grid, "closed", BOOL_OF(rule, "closed") ? "true" : "false");
    /* The tail of a text that ends in NUL. */
    if (gf_value_get(rule, "default"))
        add_field(grid, "default", tag_short(TEXT_OF(rule, "default"), root).ptr);
    add_conditions(grid, roots, rule, "requires");
    add_conditions(grid, roots, rule, "excludes");
    add_effects(grid, roots, rule, root);
}

static void add_rule(struct grid *grid, const struct roots *roots, int channel, const gf_value *rule) {
    const gf_value *allow = gf_value_get(rule, "allow");
    slice root = name_slice(&roots->of[channel]);
    grid_text(grid, channel, tag_short(TEXT_OF(rule, "key"), root));
    grid_cell(grid, STYLE_PLAIN, "%s", BOOL_OF(rule, "terminal") ? "(terminal)" : joined(allow, root));
    grid_cell(grid, STYLE_PLAIN, "%s", joined(gf_value_get(rule, "deny"), root));
    grid_cell(grid, STYLE_PLAIN, "%s", BOOL_OF(rule, "revert") ? "yes" : "no");
    if (gf_value_get(rule, "error_code"))
        grid_cell(grid, STYLE_PLAIN, "%" PRId64, INT_OF(rule, "error_code"));
    else
        grid_text(grid, STYLE_PLAIN, NO_SLICE);
    grid_cell(grid, STYLE_DIM, "%s", joined(gf_value_get(rule, "rule"), NO_SLICE));
    add_fields(grid, roots, rule, root);
    if (!gf_value_get(rule, "description")) return;
    grid_text(grid, STYLE_PLAIN, NO_SLICE);
    grid_note(grid, STYLE_DIM, "%.*s", SLICE_ARG(slice_trim(TEXT_OF(rule, "description"))));
}

/* With the map of options open. */
static gf_builder *begin_params(const struct cli *cli, gf_client *client, int channel) {
    gf_builder *params = new_builder();
    gf_build_int(params, channel);
    gf_build_map(params);
    forward_revision(cli, client, params);
    return params;
}

static const gf_value *rules_of(const struct cli *cli, gf_client *client, int channel) {
    return ask_with_options(client, "rules", begin_params(cli, client, channel));
}

/* Asks for the root of a channel that a rule names. A snapshot has them all, but needs an instance. */
static void learn_root(const struct cli *cli, gf_client *client, const gf_value *channel_name,
                       struct roots *roots) {
    int channel = channel_find(answer_text(channel_name));
    if (channel >= 0 && !roots->of[channel].len)
        name_set(&roots->of[channel], TEXT_OF(rules_of(cli, client, channel), "root"));
}

static void learn_roots(const struct cli *cli, gf_client *client, const gf_value *result,
                        struct roots *roots) {
    EACH_ITEM (hold, gf_value_get(result, "hold_while"))
        learn_root(cli, client, gf_value_get(hold, "channel"), roots);
    EACH_ITEM (rule, gf_value_get(result, "rules")) {
        EACH_ITEM (other, gf_value_get(rule, "requires"))
            learn_root(cli, client, gf_value_get(other, "channel"), roots);
        EACH_ITEM (other, gf_value_get(rule, "excludes"))
            learn_root(cli, client, gf_value_get(other, "channel"), roots);
        EACH_ITEM (pair, gf_value_get(rule, "sets")) learn_root(cli, client, gf_value_at(pair, 0), roots);
    }
}

int command_rules(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[0]);
    gf_client *client = session_for_server(cli);
    const gf_value *result = rules_of(cli, client, channel), *rules = gf_value_get(result, "rules");
    if (answer_in_json(cli, result)) return STATUS_DONE;
    slice root = TEXT_OF(result, "root"), initial = tag_short(TEXT_OF(result, "initial"), root);
    print(STYLE_DIM, "root %.*s, initial state %.*s%s\n", SLICE_ARG(root),
          SLICE_ARG(initial.len ? initial : slice_of("none")), BOOL_OF(result, "strict") ? ", strict" : "");
    struct roots roots = {0};
    name_set(&roots.of[channel], root);
    learn_roots(cli, client, result, &roots);
    EACH_ITEM (hold, gf_value_get(result, "hold_while"))
        print(STYLE_PLAIN, "hold_while: %s\n", describe_condition(&roots, hold));
    if (!gf_value_count(rules))
        print(STYLE_PLAIN, "%s has no rules, so every transition is allowed.\n", channel_words[channel]);
    struct grid grid = grid_begin("FROM\tALLOW\tDENY\tREVERT\t>CODE\tRULE", gf_value_count(rules) > 0);
    EACH_ITEM (rule, rules) add_rule(&grid, &roots, channel, rule);
    grid_end(&grid);
    return STATUS_DONE;
}

static const char *describe_allowed(const gf_value *allowed, slice root) {
    if (BOOL_OF(allowed, "open")) return "any state";
    if (BOOL_OF(allowed, "terminal")) return "nothing: it is terminal";
    if (!gf_value_count(gf_value_get(allowed, "allow"))) return "nothing: it is closed";
    return joined(gf_value_get(allowed, "allow"), root);
}

/* The ways out of the current state that are no set. */
static void add_other_ways(struct grid *grid, const struct roots *roots, int channel, const gf_value *allowed,
                           const gf_value *entry) {
    const gf_value *stack = gf_value_get(entry, "stack"), *timer = gf_value_get(entry, "timeout");
    if (gf_value_get(allowed, "back") && gf_value_count(stack)) {
        slice top = answer_text(gf_value_at(stack, gf_value_count(stack) - 1));
        grid_cell(grid, STYLE_DIM, "back");
        grid_cell(grid, STYLE_PLAIN, "to %.*s%s", SLICE_ARG(short_state(roots, channel, top)),
                  BOOL_OF(allowed, "back") ? "" : ", but it would be refused now");
    }
    if (!gf_value_count(timer)) return;
    grid_cell(grid, STYLE_DIM, "timeout");
    grid_cell(grid, STYLE_PLAIN, "%s%s", details_of_timer(roots, channel, timer),
              BOOL_OF(entry, "held") ? ", held" : "");
}

int command_allowed(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[0]);
    gf_client *client = session_for_reading(cli);
    struct roots roots;
    const gf_value *snapshot = moment_chosen(cli, client).snapshot, *entry = answer_entry(snapshot, channel);
    answer_roots(snapshot, &roots);
    gf_builder *params = begin_params(cli, client, channel);
    forward_text(cli, FLAG_from, params);
    if (FLAG(cli, at) || FLAG(cli, at_time_us)) {
        entry_int(params, "at", INT_OF(snapshot, "seq"));
        if (!FLAG(cli, revision)) entry_int(params, "revision", INT_OF(snapshot, "config_revision"));
    }
    const gf_value *result = ask_with_options(client, "allowed", params);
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
    if (slice_equal_fold(TEXT_OF(result, "from"), TEXT_OF(entry, "state")))
        add_other_ways(&grid, &roots, channel, result, entry);
    grid_cell(&grid, STYLE_DIM, "declared states that pass");
    grid_cell(&grid, STYLE_GOOD, "%s", joined(gf_value_get(result, "states"), root));
    grid_end(&grid);
    return STATUS_DONE;
}
