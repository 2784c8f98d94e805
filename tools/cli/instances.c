/* Lists the instances, and deletes one or many. */
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"

static int channel_of(const char *filter) {
    const char *equals = strchr(filter, '=');
    if (!equals)
        fail(STATUS_USAGE,
             "'%s' is not a filter. Write CHANNEL=TAG, such as Global=InGame; for names, --match PATTERN.",
             filter);
    struct name word = {0};
    name_set(&word, (slice){filter, (size_t)(equals - filter)});
    return channel_argument(word.text);
}

/* Those that were asked for, and those of the filters. */
static unsigned shown_channels(const struct cli *cli) {
    unsigned channels = FLAG(cli, states) ? channels_argument(NULL) : 0;
    if (FLAG(cli, channel)) channels |= channels_argument(FLAG(cli, channel));
    for (size_t i = 0; i < cli->count; i++) channels |= 1U << channel_of(cli->arguments[i]);
    return channels;
}

/* With no flag or filter it has no option, which version 0.1.0 would refuse. */
static gf_builder *list_options(const struct cli *cli, const char *pattern) {
    unsigned channels = shown_channels(cli);
    gf_builder *options = new_map();
    if (pattern) entry_text(options, "match", pattern);
    if (channels) entry_channels(options, "channels", channels);
    forward_integer(cli, FLAG_limit, options);
    if (!cli->count) return options;
    entry_list(options, "where");
    for (size_t i = 0; i < cli->count; i++) {
        gf_build_list(options);
        gf_build_int(options, channel_of(cli->arguments[i]));
        gf_build_string(options, strchr(cli->arguments[i], '=') + 1);
        gf_build_end(options);
    }
    gf_build_end(options);
    return options;
}

static void print_figures(const gf_value *instances) {
    struct grid grid = grid_begin("INSTANCE\t>RUN\t>SEQ\t>EVENTS KEPT\t>SUBSCRIBERS\tLAST CHANGE", true);
    EACH_ITEM (instance, instances) {
        grid_text(&grid, STYLE_BOLD, TEXT_OF(instance, "name"));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(instance, "run"));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(instance, "seq"));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64,
                  INT_OF(instance, "seq") - INT_OF(instance, "first_seq") + 1);
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(instance, "subscriptions"));
        grid_cell(&grid, STYLE_DIM, "%s", show_date(INT_OF(instance, "time_us")).text);
    }
    grid_end(&grid);
}

static void print_states(const gf_value *instances, unsigned channels) {
    struct buffer heading = {0};
    buffer_add_text(&heading, "INSTANCE");
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (channels >> channel & 1) buffer_printf(&heading, "\t%s", channel_words[channel]);
    buffer_add_text(&heading, "\tLAST CHANGE");
    if (heading.failed) must_have(NULL);
    struct grid grid = grid_begin(buffer_text(&heading), true);
    EACH_ITEM (instance, instances) {
        grid_text(&grid, STYLE_BOLD, TEXT_OF(instance, "name"));
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            if (!(channels >> channel & 1)) continue;
            slice state = TEXT_OF(gf_value_get(instance, "states"), channel_words[channel]);
            grid_text(&grid, state.len ? channel : STYLE_DIM, state.len ? state : slice_of("-"));
        }
        grid_cell(&grid, STYLE_DIM, "%s", show_date(INT_OF(instance, "time_us")).text);
    }
    grid_end(&grid);
    buffer_free(&heading);
}

static int list(const struct cli *cli) {
    unsigned channels = shown_channels(cli);
    gf_client *client = session_for_server(cli);
    const gf_value *result = ask_with_options(client, "instances", list_options(cli, FLAG(cli, match)));
    if (answer_in_json(cli, result)) return STATUS_DONE;
    if (channels)
        print_states(gf_value_get(result, "instances"), channels);
    else
        print_figures(gf_value_get(result, "instances"));
    if (BOOL_OF(result, "more")) notice("There are more, past --limit.");
    return STATUS_DONE;
}

static gf_result try_delete(const struct cli *cli, gf_client *client, const char *name,
                            const gf_value **result) {
    gf_builder *params = new_builder();
    gf_build_string(params, name);
    gf_build_map(params);
    forward_switch(cli, FLAG_dry_run, params);
    gf_build_end(params);
    return try_ask(client, "instance_delete", params, result);
}

static void print_deleted(const struct cli *cli, const char *name) {
    print(STYLE_PLAIN, "%s the instance %s.\n", FLAG(cli, dry_run) ? "Would delete" : "Deleted", name);
}

static int delete_one(const struct cli *cli) {
    gf_client *client = session_for_changing_server(cli);
    const gf_value *result;
    must_succeed(client, try_delete(cli, client, FLAG(cli, delete), &result));
    if (!answer_in_json(cli, result)) print_deleted(cli, FLAG(cli, delete));
    return STATUS_DONE;
}

/* `problem` is NULL if it was deleted. */
static void report(const struct cli *cli, const char *name, const char *problem) {
    if (FLAG(cli, json)) {
        gf_builder *line = new_map();
        entry_text(line, "name", name);
        entry_bool(line, "deleted", !problem);
        if (problem) entry_text(line, "error", problem);
        print_map(line);
    } else if (problem) {
        print(STYLE_WARNING, "Cannot delete %s: %s\n", name, problem);
    } else {
        print_deleted(cli, name);
    }
    terminal_flush();
}

static int delete_matching(const struct cli *cli) {
    shown_channels(cli); /* a wrong filter is told of even with no daemon */
    gf_client *client = session_for_changing_server(cli);
    const gf_value *listed =
        ask_with_options(client, "instances", list_options(cli, FLAG(cli, delete_matching)));
    const gf_value *instances = gf_value_get(listed, "instances");
    size_t deleted = 0, count = gf_value_count(instances);
    EACH_ITEM (instance, instances) {
        const char *name = TEXT_OF(instance, "name").ptr;
        const gf_value *result;
        gf_result error = try_delete(cli, client, name, &result);
        bool is_about_instance = error == GF_ERR_FORBIDDEN || error == GF_ERR_NOT_FOUND;
        if (!is_about_instance || gf_is_read_only(client)) must_succeed(client, error);
        report(cli, name, error ? gf_last_error(client) : NULL);
        if (!error) deleted++;
    }
    if (!FLAG(cli, json))
        print(STYLE_PLAIN, "%s %zu of %zu matching.\n", FLAG(cli, dry_run) ? "Would delete" : "Deleted",
              deleted, count);
    if (BOOL_OF(listed, "more")) notice("There are more, past --limit.");
    return deleted == count ? STATUS_DONE : STATUS_NO;
}

int command_instances(const struct cli *cli) {
    bool shapes_list = FLAG(cli, match) || FLAG(cli, states) || FLAG(cli, channel);
    if (FLAG(cli, delete)) {
        if (shapes_list || cli->count || FLAG(cli, limit) || FLAG(cli, delete_matching))
            fail(STATUS_USAGE,
                 "--delete takes one exact name, and no filter. For many, use --delete-matching PATTERN.");
        return delete_one(cli);
    }
    if (FLAG(cli, delete_matching)) {
        if (shapes_list)
            fail(STATUS_USAGE, "--match, --states and --channel are for a list. Leave them out to delete.");
        return delete_matching(cli);
    }
    if (FLAG(cli, dry_run)) fail(STATUS_USAGE, "--dry-run goes with --delete or --delete-matching.");
    return list(cli);
}
