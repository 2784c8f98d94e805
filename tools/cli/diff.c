/* diff: where two runs first part. Only channels and states count, not times, sources or seq numbers. */
#include "proto/wire/event_codec.h"
#include "tools/cli/commands.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/pager.h"
#include "tools/cli/paths.h"
#include "tools/cli/times.h"
#include <stdio.h>

struct side {
    const char *label;
    struct pager pager;
    struct roots roots;
    struct name start[CHANNEL_COUNT];
    struct event event; /* the next to compare */
    bool has_event;
    int64_t started_us;
};

static const msgpack_object *open_run(const struct cli *cli, const char *text, gf_client **client) {
    char path[4096];
    int64_t number = 0;
    snprintf(path, sizeof path, "%s", text);
    char *at = strrchr(path, '@');
    bool is_file = path_exists(text), is_number = !is_file && slice_to_int(slice_of(text), &number);
    if (!is_file && at && slice_to_int(slice_of(at + 1), &number)) *at = '\0';
    if (is_number && number < 1) fail(STATUS_USAGE, "Runs are numbered from 1.");
    *client = is_number ? session_for_reading(cli) : session_on_file(cli, path);
    return find_run(*client, number);
}

static bool is_compared(const struct event *event, unsigned channels) {
    return (channels >> event->channel & 1) && event_moves_channel(event);
}

static void advance(struct side *side, unsigned channels) {
    do side->has_event = pager_event(&side->pager, &side->event);
    while (side->has_event && !is_compared(&side->event, channels));
}

/* A first run, a reset and a replay each begin with different `initial` events, so those count only by their
 * effect. */
static void open_side(const struct cli *cli, const char *text, unsigned channels, struct side *side) {
    gf_client *client;
    const msgpack_object *run = open_run(cli, text, &client),
                         *opening = snapshot_at(client, INT_OF(run, "first_seq") - 1);
    *side = (struct side){
        .label = text, .pager = pager_of_run(client, run), .started_us = INT_OF(run, "started_us")};
    roots_from_snapshot(opening, &side->roots);
    snapshot_names(opening, "state", side->start);
    for (advance(side, channels); side->has_event && side->event.kind == KIND_INITIAL;
         advance(side, channels))
        name_set(&side->start[side->event.channel], side->event.to);
}

static bool in_step(const struct side *a, const struct side *b) {
    return a->has_event && b->has_event && a->event.channel == b->event.channel &&
           slice_equal_fold(a->event.to, b->event.to);
}

static void add_side(struct grid *grid, const struct side *side, int start_channel) {
    const struct event *event = &side->event;
    grid_cell(grid, STYLE_BOLD, "  %s", side->label);
    if (start_channel >= 0)
        grid_cell(
            grid, STYLE_PLAIN, "%s starts in %.*s", channel_words[start_channel],
            SLICE_ARG(short_state(&side->roots, start_channel, name_slice(&side->start[start_channel]))));
    else if (!side->has_event)
        grid_cell(grid, STYLE_PLAIN, "ends here");
    else
        grid_cell(grid, STYLE_PLAIN, "seq %" PRId64 ", %s in: %s %.*s -> %.*s (%.*s by %.*s)", event->seq,
                  show_duration(event->time_us - side->started_us).text, channel_words[event->channel],
                  SLICE_ARG(short_state(&side->roots, event->channel, event->from)),
                  SLICE_ARG(short_state(&side->roots, event->channel, event->to)),
                  SLICE_ARG(event_kind_word(event)),
                  SLICE_ARG(event->source.len ? event->source : slice_of("a nameless client")));
}

static void pack_side(struct buffer *out, const struct side *side, int start_channel) {
    if (start_channel < 0 && side->has_event)
        event_pack(out, &side->event);
    else if (start_channel < 0)
        pack_nil(out);
    else {
        struct map map = map_open(out);
        map_text(map, "channel", channel_words[start_channel]);
        map_optional(map, "starts_in", name_slice(&side->start[start_channel]));
    }
}

int command_diff(const struct cli *cli) {
    unsigned channels = FLAG(cli, channel) ? 1U << channel_argument(FLAG(cli, channel)) : ALL_CHANNELS;
    static struct side a, b;
    open_side(cli, cli->arguments[0], channels, &a);
    open_side(cli, cli->arguments[1], channels, &b);
    int start_channel = CHANNEL_COUNT - 1;
    while (start_channel >= 0 &&
           (!(channels >> start_channel & 1) ||
            slice_equal_fold(name_slice(&a.start[start_channel]), name_slice(&b.start[start_channel]))))
        start_channel--;
    int64_t shared = 0;
    for (; start_channel < 0 && in_step(&a, &b); shared++) {
        advance(&a, channels);
        advance(&b, channels);
    }
    bool same = start_channel < 0 && !a.has_event && !b.has_event;
    if (FLAG(cli, json)) {
        struct buffer packed = {0};
        struct map map = map_open(&packed);
        map_bool(map, "same", same);
        map_int(map, "shared", shared);
        pack_side(map_key(map, "a"), &a, start_channel);
        pack_side(map_key(map, "b"), &b, start_channel);
        print_packed_line(&packed);
    } else if (same) {
        print(STYLE_GOOD, "The runs are the same: %" PRId64 " transitions.\n", shared);
    } else {
        print(STYLE_PLAIN, "The runs part after %" PRId64 " shared transition%s:\n", shared,
              shared == 1 ? "" : "s");
        struct grid grid = grid_begin("\t", false);
        add_side(&grid, &a, start_channel);
        add_side(&grid, &b, start_channel);
        grid_end(&grid);
    }
    pager_close(&a.pager);
    pager_close(&b.pager);
    return same ? STATUS_DONE : STATUS_NO;
}
