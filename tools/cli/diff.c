/* diff: where two runs first part. */
#include "client/analysis/diff.h"
#include "tools/cli/commands.h"
#include "tools/cli/details.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/paths.h"
#include "tools/cli/times.h"
#include <stdio.h>

/* `text` is N, FILE or FILE@N. */
static void open_side(const struct cli *cli, const char *text, unsigned channels, struct diff_side *side) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s", text);
    int64_t run = 0;
    bool is_number = false;
    if (!path_exists(text)) {
        is_number = slice_to_int(slice_of(text), &run);
        char *at = strrchr(path, '@');
        if (at && slice_to_int(slice_of(at + 1), &run)) *at = '\0';
    }
    if (is_number && run < 1) fail(STATUS_USAGE, "Runs are numbered from 1.");
    gf_client *client = is_number ? session_for_reading(cli) : session_on_file(cli, path);
    struct failure failure = {0};
    if (diff_open(side, client, run, channels, &failure)) fail_with(&failure);
    side->states_only = FLAG(cli, states_only) != NULL;
}

static void add_details(struct grid *grid, const struct diff_side *side, const struct diff *diff) {
    int channel = diff->only_details ? side->event.channel : diff->start_channel;
    const char *words = "";
    if (channel != NO_CHANNEL)
        words = details_of_contents(&side->start.roots, channel, side->details.stacks[channel],
                                    side->details.data[channel]);
    if (!*words && diff->only_details) words = "no stack or data";
    grid_text(grid, STYLE_PLAIN, slice_of(words));
}

static void add_side(struct grid *grid, const char *label, const struct diff_side *side,
                     const struct diff *diff) {
    int start_channel = diff->start_channel;
    const struct event *event = &side->event;
    const struct roots *roots = &side->start.roots;
    grid_cell(grid, STYLE_BOLD, "  %s", label);
    if (start_channel != NO_CHANNEL) {
        slice start = short_state(roots, start_channel, side->start.state.channels[start_channel].state);
        grid_cell(grid, STYLE_PLAIN, "%s starts in %.*s", channel_words[start_channel], SLICE_ARG(start));
    } else if (!side->has_event) {
        grid_cell(grid, STYLE_PLAIN, "ends here");
    } else {
        slice source = event->source.len ? event->source : slice_of("a nameless client");
        grid_cell(grid, STYLE_PLAIN, "seq %" PRId64 ", %s in: %s %.*s -> %.*s (%s by %.*s)", event->seq,
                  show_duration(event->time_us - side->run.started_us).text, channel_words[event->channel],
                  SLICE_ARG(short_state(roots, event->channel, event->from)),
                  SLICE_ARG(short_state(roots, event->channel, event->to)), details_of_cause(event),
                  SLICE_ARG(source));
    }
    add_details(grid, side, diff);
}

static void build_side(gf_builder *json, const char *key, const struct diff_side *side, int start_channel) {
    gf_build_string(json, key);
    if (start_channel != NO_CHANNEL) {
        gf_build_map(json);
        entry_text(json, "channel", channel_words[start_channel]);
        entry_optional(json, "starts_in", side->start.state.channels[start_channel].state);
        if (side->details.stacks[start_channel])
            entry_value(json, "stack", side->details.stacks[start_channel]);
        if (side->details.data[start_channel]) entry_value(json, "data", side->details.data[start_channel]);
        gf_build_end(json);
    } else if (side->has_event) {
        event_build(json, &side->event);
    } else {
        gf_build_nil(json);
    }
}

int command_diff(const struct cli *cli) {
    unsigned channels = channels_argument(FLAG(cli, channel));
    static struct diff_side a, b;
    open_side(cli, cli->arguments[0], channels, &a);
    open_side(cli, cli->arguments[1], channels, &b);
    struct diff diff;
    struct failure failure = {0};
    if (diff_compare(&a, &b, &diff, &failure)) fail_with(&failure);
    if (FLAG(cli, json)) {
        gf_builder *json = new_map();
        entry_bool(json, "same", diff.same);
        entry_int(json, "shared", diff.shared);
        build_side(json, "a", &a, diff.start_channel);
        build_side(json, "b", &b, diff.start_channel);
        print_map(json);
    } else if (diff.same) {
        print(STYLE_GOOD, "The runs are the same: %" PRId64 " transition%s.\n", diff.shared,
              diff.shared == 1 ? "" : "s");
    } else {
        print(STYLE_PLAIN, "The runs part after %" PRId64 " shared transition%s:\n", diff.shared,
              diff.shared == 1 ? "" : "s");
        struct grid grid = grid_begin("\t\t", false);
        add_side(&grid, cli->arguments[0], &a, &diff);
        add_side(&grid, cli->arguments[1], &b, &diff);
        grid_end(&grid);
        if (diff.only_details)
            print(STYLE_DIM, "The state is the same. --states-only lets data and stacks differ.\n");
    }
    diff_close(&a);
    diff_close(&b);
    return diff.same ? STATUS_DONE : STATUS_NO;
}
