/* history: the filtered events, with their markers and how long each state lasted. */
#include "proto/model/tag.h"
#include "proto/wire/event_codec.h"
#include "tools/cli/commands.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/extent.h"
#include "tools/cli/pager.h"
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
    struct filter *filter = &listing->pager.filter;
    const msgpack_object *snapshot = ask_plain(client, "status");
    roots_from_snapshot(snapshot, &listing->roots);
    listing->horizon_us = time_horizon(cli, INT_OF(snapshot, "time_us"));
    /* What arrives from now on is left out, or a busy game would keep the listing going for ever. */
    filter->before = INT_OF(snapshot, "seq") + 1;
    const char *channel_name = cli->count ? cli->arguments[0] : FLAG(cli, channel);
    int channel = channel_name ? channel_argument(channel_name) : -1;
    if (channel >= 0) filter->channels = 1U << channel;
    if (FLAG(cli, under)) read_branch(listing, channel);
    if (FLAG(cli, run)) filter->run = INT_OF(find_run(client, chosen_run(cli)), "run");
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

/* Walks back from the end to where the last `count` events start. */
static void start_at_newest(struct pager *pager, int64_t count) {
    struct filter back = pager->filter;
    for (bool more = true; more && count > 0;) {
        const msgpack_object *page = ask_history(pager->client, &back,
                                                 count < LIMIT_PAGE_EVENTS ? count : LIMIT_PAGE_EVENTS, true),
                             *events = object_get(page, "events");
        if (!object_count(events)) break;
        count -= (int64_t)object_count(events);
        back.before = INT_OF(object_at(events, 0), "seq");
        more = BOOL_OF(page, "more");
    }
    pager->filter.after = back.before - 1;
}

/* On the event's channel, or -1. */
static int64_t next_change_us(gf_client *client, struct event event) {
    struct filter filter = {.channels = 1U << event.channel};
    do {
        filter.after = event.seq;
        const msgpack_object *next =
            object_at(object_get(ask_history(client, &filter, 1, false), "events"), 0);
        if (!next || !event_unpack(next, &event) || event.seq <= filter.after) return -1;
    } while (!event_moves_channel(&event));
    return event.time_us;
}

/* When the state that each event entered was left, or -1. */
static void find_ends(struct listing *listing, const msgpack_object *events, size_t count, int64_t *ends_us) {
    bool sees_all = !listing->pager.filter.under && !listing->pager.filter.source;
    int64_t next_us[CHANNEL_COUNT] = {0};
    for (size_t i = count; i-- > 0;) {
        struct event event;
        if (!event_unpack(object_at(events, i), &event))
            fail(STATUS_DAEMON_ERROR, "An event cannot be read.");
        ends_us[i] = next_us[event.channel];
        if (sees_all && event_moves_channel(&event)) next_us[event.channel] = event.time_us;
        if (!ends_us[i]) ends_us[i] = next_change_us(listing->pager.client, event);
    }
}

static void keep_markers(const msgpack_object *markers, void *context) {
    struct listing *listing = context;
    const msgpack_object *kept = keep(markers);
    EACH_ITEM (marker, kept) buffer_add(&listing->markers, &marker, sizeof(void *));
}

/* Those that were made before event `seq`, and after the last event shown. */
static void add_markers(struct listing *listing, int64_t seq) {
    for (; listing->next_marker < BUFFER_COUNT(&listing->markers, void *); listing->next_marker++) {
        const msgpack_object *marker = BUFFER_ITEMS(&listing->markers, void *)[listing->next_marker];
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
    struct shown lasted = show_duration((end_us < 0 ? listing->horizon_us : end_us) - event->time_us);
    if (end_us < 0) memcpy(lasted.text + strlen(lasted.text), "+", 2);
    event_add_row(&listing->grid, &listing->roots, event, event->to.len ? lasted.text : NULL);
}

static void print_page(struct listing *listing, const msgpack_object *events, size_t count) {
    int64_t *ends_us = must_have(calloc(count + 1, sizeof *ends_us));
    if (!FLAG(listing->cli, json)) find_ends(listing, events, count, ends_us);
    for (size_t i = 0; i < count; i++) {
        struct event event;
        if (answer_in_json(listing->cli, object_at(events, i)) || !event_unpack(object_at(events, i), &event))
            continue;
        if (FLAG(listing->cli, csv))
            event_print_csv(&event, ends_us[i] < 0 ? -1 : ends_us[i] - event.time_us);
        else
            add_event(listing, &event, ends_us[i]);
    }
    free(ends_us);
    grid_print(&listing->grid);
}

int command_history(const struct cli *cli) {
    if (FLAG(cli, csv) && FLAG(cli, json)) fail(STATUS_USAGE, "Give --csv or --json, not both.");
    bool for_people = !FLAG(cli, csv) && !FLAG(cli, json);
    int64_t left = FLAG(cli, limit)    ? flag_count(cli, FLAG_limit)
                   : FLAG(cli, newest) ? NEWEST_BY_DEFAULT
                                       : INT64_MAX;
    struct listing listing = {.cli = cli, .pager.client = session_for_reading(cli)};
    read_filter(&listing);
    listing.grid = event_grid(for_people);
    if (FLAG(cli, newest)) start_at_newest(&listing.pager, left);
    if (for_people)
        each_page(listing.pager.client, "markers", "id", listing.pager.filter.run, keep_markers, &listing);
    if (FLAG(cli, csv)) event_print_csv_heading();
    for (const msgpack_object *events; left && (events = pager_page(&listing.pager));) {
        size_t count = object_count(events) < (uint64_t)left ? object_count(events) : (size_t)left;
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
