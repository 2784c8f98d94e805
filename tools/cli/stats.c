/* stats: visits, time in state and transition counts. */
#include "proto/base/arena.h"
#include "proto/base/table.h"
#include "tools/cli/commands.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"
#include "tools/cli/visits.h"
#include <stdio.h>
#include <stdlib.h>

#define BAR_WIDTH 20

/* Of a state, or with `from` of a transition. */
struct tally {
    slice from, to;
    int64_t count, total_us, longest_us;
};

struct tallies {
    struct table index;
    struct list items;
};

struct stats {
    struct arena arena;
    unsigned channels;
    struct tallies states[CHANNEL_COUNT], transitions[CHANNEL_COUNT];
};

static struct tally *tally_of(struct stats *stats, struct tallies *tallies, slice from, slice to) {
    char text[2 * LIMIT_NAME + 1];
    if (from.len) memcpy(text, from.ptr, from.len);
    text[from.len] = ','; /* no tag has one */
    if (to.len) memcpy(text + from.len + 1, to.ptr, to.len);
    slice key = {text, from.len + 1 + to.len};
    tallies->index.fold = true;
    struct tally *tally = table_find(&tallies->index, key);
    if (tally) return tally;
    key = arena_copy(&stats->arena, key);
    tally = must_have(key.len ? arena_alloc(&stats->arena, sizeof *tally) : NULL);
    *tally = (struct tally){.from = {key.ptr, from.len}, .to = slice_from(key, from.len + 1)};
    return must_have(table_put(&tallies->index, key, tally) && list_add(&tallies->items, &stats->arena, tally)
                         ? tally
                         : NULL);
}

static void count_visit(const struct visit *visit, void *context) {
    struct stats *stats = context;
    if (!(stats->channels >> visit->channel & 1)) return;
    struct tally *tally =
        tally_of(stats, &stats->states[visit->channel], NO_SLICE, name_slice(&visit->state));
    int64_t lasted_us = visit->end_us - visit->start_us;
    tally->count++;
    tally->total_us += lasted_us;
    if (lasted_us > tally->longest_us) tally->longest_us = lasted_us;
}

static void count_transition(const struct event *event, void *context) {
    struct stats *stats = context;
    if (event->kind != KIND_INITIAL && stats->channels >> event->channel & 1)
        tally_of(stats, &stats->transitions[event->channel], event->from, event->to)->count++;
}

/* States weigh by their time, and transitions by their count. */
static int64_t weight(const struct tally *tally) {
    return tally->total_us ? tally->total_us : tally->count;
}

static int heaviest_first(const void *left, const void *right) {
    const struct tally *a = *(void *const *)left, *b = *(void *const *)right;
    if (weight(a) != weight(b)) return weight(a) > weight(b) ? -1 : 1;
    int order = slice_compare_fold(a->from, b->from);
    return order ? order : slice_compare_fold(a->to, b->to);
}

static void add_bar(struct grid *grid, int channel, const struct tally *tally, const struct list *all) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    struct buffer bar = {0};
    int length = (int)(8.0 * BAR_WIDTH * (double)weight(tally) / (double)weight(all->items[0]));
    for (length = length ? length : 1; length > 0; length -= 8)
        buffer_add_text(&bar, eighths[length < 8 ? length : 8]);
    grid_text(grid, channel, buffer_slice(&bar));
    buffer_free(&bar);
}

static void print_channel(const struct stats *stats, const struct roots *roots, int channel) {
    const struct list *states = &stats->states[channel].items,
                      *transitions = &stats->transitions[channel].items;
    print(channel, "%s\n", channel_words[channel]);
    struct grid grid = grid_begin("  STATE\t>VISITS\t>TOTAL\t>MEAN\t>LONGEST\t", true);
    for (size_t i = 0; i < states->count; i++) {
        const struct tally *tally = states->items[i];
        grid_cell(&grid, STYLE_PLAIN, "  %.*s", SLICE_ARG(short_state(roots, channel, tally->to)));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, tally->count);
        grid_cell(&grid, STYLE_PLAIN, "%s", show_duration(tally->total_us).text);
        grid_cell(&grid, STYLE_PLAIN, "%s", show_duration(tally->total_us / tally->count).text);
        grid_cell(&grid, STYLE_PLAIN, "%s", show_duration(tally->longest_us).text);
        add_bar(&grid, channel, tally, states);
    }
    grid_end(&grid);
    grid = grid_begin("  TRANSITION\t>COUNT\t", transitions->count > 0);
    for (size_t i = 0; i < transitions->count; i++) {
        const struct tally *tally = transitions->items[i];
        grid_cell(&grid, STYLE_PLAIN, "  %.*s -> %.*s", SLICE_ARG(short_state(roots, channel, tally->from)),
                  SLICE_ARG(short_state(roots, channel, tally->to)));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, tally->count);
        add_bar(&grid, channel, tally, transitions);
    }
    grid_end(&grid);
}

static void pack_tallies(const struct tallies *by_channel, bool states, struct buffer *out) {
    struct items items = items_open(out);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        for (size_t i = 0; i < by_channel[channel].items.count; i++) {
            const struct tally *tally = by_channel[channel].items.items[i];
            struct map map = map_open(items_next(&items));
            map_text(map, "channel", channel_words[channel]);
            if (!states) map_optional(map, "from", tally->from);
            map_optional(map, states ? "state" : "to", tally->to);
            map_int(map, states ? "visits" : "count", tally->count);
            if (!states) continue;
            map_int(map, "total_us", tally->total_us);
            map_int(map, "mean_us", tally->total_us / tally->count);
            map_int(map, "longest_us", tally->longest_us);
        }
    }
}

static void finish(struct tallies *tallies) {
    if (tallies->items.count)
        qsort(tallies->items.items, tallies->items.count, sizeof(void *), heaviest_first);
    table_free(&tallies->index);
}

int command_stats(const struct cli *cli) {
    const char *only = cli->count ? cli->arguments[0] : FLAG(cli, channel);
    struct stats stats = {.channels = only ? 1U << channel_argument(only) : ALL_CHANNELS};
    struct visitor visitor = {.on_visit = count_visit, .on_event = count_transition, .context = &stats};
    int64_t run = visits_walk(cli, session_for_reading(cli), &visitor);
    bool any = false;
    if (!FLAG(cli, json) && run) print(STYLE_DIM, "run %" PRId64 "\n", run);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        finish(&stats.states[channel]);
        finish(&stats.transitions[channel]);
        if (FLAG(cli, json) || !stats.states[channel].items.count) continue;
        if (any) putchar('\n');
        print_channel(&stats, &visitor.roots, channel);
        any = true;
    }
    if (FLAG(cli, json)) {
        struct buffer packed = {0};
        struct map map = map_open(&packed);
        if (run) map_int(map, "run", run);
        pack_tallies(stats.states, true, map_key(map, "states"));
        pack_tallies(stats.transitions, false, map_key(map, "transitions"));
        print_packed_line(&packed);
    } else if (!any) {
        print(STYLE_PLAIN, "No state was visited.\n");
    }
    arena_free(&stats.arena);
    return STATUS_DONE;
}
