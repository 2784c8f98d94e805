/* history: the filtered events, with their markers and how long each state lasted. */
#include "proto/model/tag.h"
#include "tools/cli/commands.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/extent.h"
#include "tools/cli/reading.h"
#include "tools/cli/times.h"
#include <stdlib.h>

#define NEWEST_BY_DEFAULT 1000

struct listing {
    const struct cli *cli;
    struct pager pager;
    struct roots roots;
    struct name under;
    struct grid grid;
    struct shown day; /* of the last heading */
    int64_t horizon_us, run, shown_seq;
    struct buffer markers; /* pointers to kept objects */
    size_t next_marker;
};

/* A short branch needs to know its channel. Without one, it is taken to be Global's. */
static void read_branch(struct listing *listing, int channel) {
    const char *problem = tag_expand(slice_of(FLAG(listing->cli, under)), listing->roots.of,
                                     channel < 0 ? 0 : channel, &listing->under);
    if (problem) fail(STATUS_USAGE, "--under takes a tag, but this one %s.", problem);
    listing->pager.filter.under = listing->under.text;
}

static void read_filter(struct listing *listing) {
    const struct cli *cli = listing->cli;
    gf_client *client = listing->pager.client;
    gf_history_options *filter = &listing->pager.filter;
    const gf_value *snapshot = ask(client, "status", NULL);
    answer_roots(snapshot, &listing->roots);
    listing->horizon_us = time_horizon(cli, INT_OF(snapshot, "time_us"));
    /* What arrives from now on is left out, or a busy game would keep the listing going for ever. */
    filter->before = INT_OF(snapshot, "seq") + 1;
    const char *channel_name = cli->count ? cli->arguments[0] : FLAG(cli, channel);
    int channel = channel_name ? channel_argument(channel_name) : -1;
    if (channel >= 0) filter->channels = 1U << channel;
    if (FLAG(cli, under)) read_branch(listing, channel);
    if (FLAG(cli, run)) filter->run = find_chosen_run(cli, client).number;
    if (FLAG(cli, after)) filter->after = flag_count(cli, FLAG_after);
    if (FLAG(cli, before) && flag_count(cli, FLAG_before) < filter->before)
        filter->before = flag_count(cli, FLAG_before);
    if (!filter->before) filter->before = 1;
    if (FLAG(cli, since)) filter->after_time_us = flag_time(cli, FLAG_since, listing->horizon_us) - 1;
    if (FLAG(cli, until)) filter->before_time_us = flag_time(cli, FLAG_until, listing->horizon_us);
    if (FLAG(cli, since)) extent_tell_if_after(cli, client, filter->after_time_us + 1);
    if (FLAG(cli, until)) extent_tell_if_before(cli, client, filter->before_time_us);
    filter->source = FLAG(cli, source);
}

static void keep_markers(struct listing *listing) {
    struct list_pager pager = list_pager_of_markers(listing->pager.client, listing->pager.filter.run);
    for (const gf_value *markers; (markers = next_items(&pager));) {
        EACH_ITEM (marker, keep(gf_value_copy(markers)))
            buffer_add(&listing->markers, &marker, sizeof(void *));
    }
    list_pager_close(&pager);
}

/* Those that were made before event `seq`, and after the last event shown. */
static void add_markers(struct listing *listing, int64_t seq) {
    for (; listing->next_marker < BUFFER_COUNT(&listing->markers, void *); listing->next_marker++) {
        const gf_value *marker = BUFFER_ITEMS(&listing->markers, void *)[listing->next_marker];
        if (INT_OF(marker, "seq") >= seq) return;
        if (INT_OF(marker, "seq") < listing->shown_seq) continue;
        grid_text(&listing->grid, STYLE_PLAIN, NO_SLICE);
        grid_cell(&listing->grid, STYLE_DIM, "%s", show_clock(INT_OF(marker, "time_us")).text);
        grid_note(&listing->grid, STYLE_WARNING, "mark: %.*s", SLICE_ARG(TEXT_OF(marker, "text")));
    }
}

static void add_event(struct listing *listing, const struct event *event, int64_t end_us) {
    if (!listing->run) listing->shown_seq = event->seq - 1;
    add_markers(listing, event->seq);
    listing->shown_seq = event->seq;
    struct shown day = show_day(event->time_us);
    if (event->run != listing->run || strcmp(day.text, listing->day.text) != 0)
        grid_note(&listing->grid, STYLE_BOLD, "run %" PRId64 ", on %s", event->run, day.text);
    listing->day = day;
    listing->run = event->run;
    bool goes_on = end_us == NOT_ENDED;
    if (goes_on) end_us = listing->horizon_us;
    struct shown lasted = show_duration(end_us - event->time_us);
    if (goes_on) memcpy(lasted.text + strlen(lasted.text), "+", 2);
    bool begins_visit = event->to.len && visits_turn_at(event);
    event_add_row(&listing->grid, &listing->roots, event, begins_visit ? lasted.text : NULL);
}

static void print_page(struct listing *listing, const gf_value *events, size_t count) {
    if (FLAG(listing->cli, json)) {
        for (size_t i = 0; i < count; i++) print_json(gf_value_at(events, i));
        return;
    }
    int64_t *ends_us = must_have(calloc(count + 1, sizeof *ends_us));
    struct failure failure = {0};
    if (visits_find_ends(&listing->pager, events, count, ends_us, &failure)) fail_with(&failure);
    for (size_t i = 0; i < count; i++) {
        struct event event;
        if (pager_read_event(gf_value_at(events, i), &event, &failure)) fail_with(&failure);
        bool has_ended = ends_us[i] != NOT_ENDED && visits_turn_at(&event);
        if (FLAG(listing->cli, csv))
            event_print_csv(&event, has_ended ? ends_us[i] - event.time_us : NOT_ENDED,
                            FLAG(listing->cli, details) != NULL);
        else
            add_event(listing, &event, ends_us[i]);
    }
    free(ends_us);
    grid_print(&listing->grid);
}

static int64_t chosen_limit(const struct cli *cli) {
    if (FLAG(cli, limit)) return flag_count(cli, FLAG_limit);
    if (FLAG(cli, newest)) return NEWEST_BY_DEFAULT;
    return INT64_MAX;
}

int command_history(const struct cli *cli) {
    if (FLAG(cli, csv) && FLAG(cli, json)) fail(STATUS_USAGE, "Give --csv or --json, not both.");
    bool for_people = !FLAG(cli, csv) && !FLAG(cli, json);
    int64_t left = chosen_limit(cli);
    struct listing listing = {.cli = cli, .pager.client = session_for_reading(cli)};
    read_filter(&listing);
    listing.grid = event_grid(for_people);
    struct failure failure = {0};
    if (FLAG(cli, newest) && pager_keep_newest(&listing.pager, left, &failure)) fail_with(&failure);
    if (for_people) keep_markers(&listing);
    if (FLAG(cli, csv)) event_print_csv_heading(FLAG(cli, details) != NULL);
    while (left) {
        const gf_value *events = next_events(&listing.pager);
        if (!events) break;
        size_t count = gf_value_count(events);
        if (count > (uint64_t)left) count = (size_t)left;
        print_page(&listing, events, count);
        left -= (int64_t)count;
    }
    bool reached_the_end = !FLAG(cli, until) && (left || FLAG(cli, newest));
    add_markers(&listing, reached_the_end ? listing.pager.filter.before : listing.shown_seq);
    grid_end(&listing.grid);
    buffer_free(&listing.markers);
    pager_close(&listing.pager);
    return STATUS_DONE;
}
