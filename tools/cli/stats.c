/* stats: visits, time in state and transition counts. */
#include "client/analysis/stats.h"
#include "tools/cli/commands.h"
#include "tools/cli/paths.h"
#include "tools/cli/reading.h"
#include "tools/cli/recordings.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"
#include <stdio.h>

#define BAR_WIDTH 20

static void add_bar(struct grid *grid, int channel, const struct tally *tally, const struct list *all) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    struct buffer bar = {0};
    int length = (int)(8.0 * BAR_WIDTH * (double)stats_weight(tally) / (double)stats_weight(all->items[0]));
    if (!length) length = 1;
    for (; length > 0; length -= 8) buffer_add_text(&bar, eighths[length < 8 ? length : 8]);
    grid_text(grid, channel, buffer_slice(&bar));
    buffer_free(&bar);
}

static bool was_held(const struct list *states) {
    for (size_t i = 0; i < states->count; i++)
        if (((const struct tally *)states->items[i])->held_us) return true;
    return false;
}

static void add_ways(struct grid *grid, const struct tally *tally) {
    struct buffer ways = {0};
    for (int via = VIA_NONE + 1; via < VIA_COUNT; via++)
        if (tally->by_via[via])
            buffer_printf(&ways, "%s%" PRId64 " via %s", ways.len ? ", " : "", tally->by_via[via],
                          via_words[via]);
    grid_text(grid, STYLE_DIM, buffer_slice(&ways));
    buffer_free(&ways);
}

static void add_counts(struct grid *grid, const struct tally *tally) {
    if (tally->histories) grid_cell(grid, STYLE_PLAIN, "%" PRId64, tally->histories);
    grid_cell(grid, STYLE_PLAIN, "%" PRId64, tally->count);
}

static void print_channel(const struct stats *stats, int channel) {
    const struct roots *roots = &stats->roots;
    const struct list *states = &stats->states[channel].items,
                      *transitions = &stats->transitions[channel].items;
    print(channel, "%s\n", channel_words[channel]);
    bool shows_held = was_held(states);
    const char *recordings = stats->histories ? ">RECORDINGS\t" : "";
    char titles[80];
    snprintf(titles, sizeof titles, "  STATE\t%s>VISITS\t>TOTAL\t>MEAN\t>LONGEST\t%s", recordings,
             shows_held ? ">HELD\t" : "");
    struct grid grid = grid_begin(titles, true);
    for (size_t i = 0; i < states->count; i++) {
        const struct tally *tally = states->items[i];
        grid_cell(&grid, STYLE_PLAIN, "  %.*s", SLICE_ARG(short_state(roots, channel, tally->to)));
        add_counts(&grid, tally);
        grid_cell(&grid, STYLE_PLAIN, "%s", show_duration(tally->total_us).text);
        grid_cell(&grid, STYLE_PLAIN, "%s", show_duration(tally->total_us / tally->count).text);
        grid_cell(&grid, STYLE_PLAIN, "%s", show_duration(tally->longest_us).text);
        if (shows_held)
            grid_cell(&grid, STYLE_PLAIN, "%s", tally->held_us ? show_duration(tally->held_us).text : "-");
        add_bar(&grid, channel, tally, states);
    }
    grid_end(&grid);
    snprintf(titles, sizeof titles, "  TRANSITION\t%s>COUNT\t\t", recordings);
    grid = grid_begin(titles, transitions->count > 0);
    for (size_t i = 0; i < transitions->count; i++) {
        const struct tally *tally = transitions->items[i];
        grid_cell(&grid, STYLE_PLAIN, "  %.*s -> %.*s", SLICE_ARG(short_state(roots, channel, tally->from)),
                  SLICE_ARG(short_state(roots, channel, tally->to)));
        add_counts(&grid, tally);
        add_bar(&grid, channel, tally, transitions);
        add_ways(&grid, tally);
    }
    grid_end(&grid);
}

static void print_stats(const struct stats *stats) {
    if (stats->run) print(STYLE_DIM, "run %" PRId64 "\n", stats->run);
    if (stats->histories)
        print(STYLE_DIM, "%" PRId64 " recording%s\n", stats->histories, stats->histories == 1 ? "" : "s");
    bool any = false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!stats->states[channel].items.count) continue;
        if (any) putchar('\n');
        print_channel(stats, channel);
        any = true;
    }
    if (!any) print(STYLE_PLAIN, "No state was visited.\n");
}

static void build_state(gf_builder *map, const struct tally *tally) {
    entry_optional(map, "state", tally->to);
    entry_int(map, "visits", tally->count);
    entry_int(map, "total_us", tally->total_us);
    entry_int(map, "mean_us", tally->total_us / tally->count);
    entry_int(map, "longest_us", tally->longest_us);
    if (tally->held_us) entry_int(map, "held_us", tally->held_us);
}

static void build_transition(gf_builder *map, const struct tally *tally) {
    entry_optional(map, "from", tally->from);
    entry_optional(map, "to", tally->to);
    entry_int(map, "count", tally->count);
    if (tally->by_via[VIA_NONE] == tally->count) return;
    entry_map(map, "via");
    for (int via = VIA_NONE + 1; via < VIA_COUNT; via++)
        if (tally->by_via[via]) entry_int(map, via_words[via], tally->by_via[via]);
    gf_build_end(map);
}

static void build_tallies(gf_builder *json, const char *key, const struct tallies *by_channel,
                          void (*build)(gf_builder *, const struct tally *)) {
    entry_list(json, key);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        for (size_t i = 0; i < by_channel[channel].items.count; i++) {
            gf_build_map(json);
            entry_text(json, "channel", channel_words[channel]);
            const struct tally *tally = by_channel[channel].items.items[i];
            build(json, tally);
            if (tally->histories) entry_int(json, "recordings", tally->histories);
            gf_build_end(json);
        }
    }
    gf_build_end(json);
}

static void print_stats_json(const struct stats *stats, int64_t unreadable) {
    gf_builder *json = new_map();
    if (stats->run) entry_int(json, "run", stats->run);
    if (stats->histories) entry_int(json, "recordings", stats->histories);
    if (unreadable) entry_int(json, "unreadable", unreadable);
    build_tallies(json, "states", stats->states, build_state);
    build_tallies(json, "transitions", stats->transitions, build_transition);
    print_map(json);
}

static void show(const struct cli *cli, const struct stats *stats, int64_t unreadable) {
    if (FLAG(cli, json))
        print_stats_json(stats, unreadable);
    else
        print_stats(stats);
}

struct summing {
    unsigned channels;
    struct visit_range range;
    struct stats sum;
    int64_t unreadable;
};

/* Gathered apart, so that one that fails half way adds nothing. */
static gf_result add_recording(const struct recording *recording, gf_client *client, void *context,
                               struct failure *failure) {
    (void)recording;
    struct summing *summing = context;
    struct stats part;
    gf_result result = stats_gather(&part, client, summing->range, summing->channels, failure);
    if (!result && !stats_add(&summing->sum, &part)) must_have(NULL);
    stats_free(&part);
    return result;
}

static void tell_unreadable(const struct recording *recording, const char *message, void *context) {
    (void)recording;
    ((struct summing *)context)->unreadable++;
    notice("%s", message);
}

static void tell_left_out(const struct recording *recording, const char *why, void *context) {
    (void)context;
    notice("%s: %s", recording->label, why);
}

static int sum_recordings(const struct cli *cli, size_t first, unsigned channels) {
    struct summing summing = {.channels = channels, .range = chosen_range(cli)};
    summing.range.now_us = 0; /* no time passes in a file */
    struct recording_reader reader = {.read = add_recording,
                                      .on_unreadable = tell_unreadable,
                                      .on_left_out = tell_left_out,
                                      .context = &summing};
    recordings_read(cli, first, &reader);
    if (!summing.sum.histories)
        fail(STATUS_USAGE, "No recording was read. Name recordings, or their folder.");
    stats_finish(&summing.sum);
    show(cli, &summing.sum, summing.unreadable);
    stats_free(&summing.sum);
    if (summing.unreadable)
        fail(STATUS_USAGE, "The figures leave out %" PRId64 " that could not be read.", summing.unreadable);
    return STATUS_DONE;
}

/* A plain word that names no file is more likely a mistyped channel. */
static bool is_meant_as_channel(const char *word) {
    if (channel_find(slice_of(word)) >= 0) return true;
    return !strpbrk(word, "./\\") && !path_exists(word);
}

int command_stats(const struct cli *cli) {
    size_t first_path = 0;
    const char *channel = FLAG(cli, channel);
    if (cli->count && is_meant_as_channel(cli->arguments[0])) channel = cli->arguments[first_path++];
    unsigned channels = channels_argument(channel);
    if (first_path < cli->count) return sum_recordings(cli, first_path, channels);
    gf_client *client = session_for_reading(cli);
    struct stats stats;
    struct failure failure = {0};
    if (stats_gather(&stats, client, chosen_range(cli), channels, &failure)) fail_with(&failure);
    show(cli, &stats, 0);
    stats_free(&stats);
    return STATUS_DONE;
}
