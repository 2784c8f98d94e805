/* history: the filtered events, with their markers and refusals, and how long each state lasted. */
#include "proto/model/tag.h"
#include "tools/cli/commands.h"
#include "tools/cli/extent.h"
#include "tools/cli/note_lines.h"
#include "tools/cli/reading.h"
#include "tools/cli/refusal_list.h"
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
    struct refusal_list refusals;
    size_t next_marker, next_refusal;
    struct csv_columns columns;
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

/* Where the last event that --newest leaves out is, or else `after`. */
static int64_t start_of_newest(const struct listing *listing, int64_t after) {
    gf_history_options earlier = listing->pager.filter;
    earlier.before = earlier.after + 1;
    earlier.after = after;
    earlier.newest = true;
    earlier.limit = 1;
    gf_value *page;
    struct failure failure = {0};
    if (pager_ask(listing->pager.client, &earlier, &page, &failure)) fail_with(&failure);
    const gf_value *last = gf_value_at(gf_value_get(keep(page), "events"), 0);
    return last ? INT_OF(last, "seq") : after;
}

/* `filter` is as the flags gave it. The limit holds for them apart from the events. */
static void keep_refusals(struct listing *listing, gf_history_options filter, int64_t limit) {
    const struct cli *cli = listing->cli;
    if (FLAG(cli, newest)) filter.after = start_of_newest(listing, filter.after);
    listing->refusals = refusal_list_read(listing->pager.client, &filter, FLAG(cli, skip_redundant) != NULL);
    refusal_list_cut(&listing->refusals, limit, FLAG(cli, newest) != NULL);
}

static void add_heading(struct listing *listing, int64_t run, int64_t time_us) {
    struct shown day = show_day(time_us);
    if (run != listing->run || strcmp(day.text, listing->day.text) != 0)
        grid_note(&listing->grid, STYLE_BOLD, "run %" PRId64 ", on %s", run, day.text);
    listing->day = day;
    listing->run = run;
}

static void add_refusal(struct listing *listing, const gf_value *refusal) {
    if (FLAG(listing->cli, json)) {
        note_print_json("refusal", refusal);
    } else if (FLAG(listing->cli, csv)) {
        refusal_print_csv(refusal, listing->columns);
    } else {
        add_heading(listing, INT_OF(refusal, "run"), INT_OF(refusal, "first_time_us"));
        refusal_add_first_row(&listing->grid, refusal);
    }
}

/* The next that was made before event `seq`, and after the last event shown; or NULL. */
static const gf_value *marker_before(struct listing *listing, int64_t seq) {
    for (; listing->next_marker < BUFFER_COUNT(&listing->markers, void *); listing->next_marker++) {
        const gf_value *marker = BUFFER_ITEMS(&listing->markers, void *)[listing->next_marker];
        if (INT_OF(marker, "seq") >= seq) break;
        if (INT_OF(marker, "seq") >= listing->shown_seq) return marker;
    }
    return NULL;
}

static const gf_value *refusal_before(const struct listing *listing, int64_t seq) {
    if (listing->next_refusal == listing->refusals.count) return NULL;
    const gf_value *refusal = listing->refusals.items[listing->next_refusal];
    return INT_OF(refusal, "first_seq") < seq ? refusal : NULL;
}

/* The markers and the refusals before those events, in the order of their times. */
static void add_notes(struct listing *listing, int64_t markers_before, int64_t refusals_before) {
    for (;;) {
        const gf_value *marker = marker_before(listing, markers_before);
        const gf_value *refusal = refusal_before(listing, refusals_before);
        if (!marker && !refusal) return;
        if (!marker || (refusal && INT_OF(refusal, "first_time_us") <= INT_OF(marker, "time_us"))) {
            add_refusal(listing, refusal);
            listing->next_refusal++;
        } else {
            marker_add_row(&listing->grid, marker);
            listing->next_marker++;
        }
    }
}

static void add_notes_before(struct listing *listing, int64_t seq) {
    if (!listing->shown_seq) listing->shown_seq = seq - 1;
    add_notes(listing, seq, seq);
    listing->shown_seq = seq;
}

static void add_event(struct listing *listing, const struct event *event, int64_t end_us) {
    add_heading(listing, event->run, event->time_us);
    bool goes_on = end_us == NOT_ENDED;
    if (goes_on) end_us = listing->horizon_us;
    struct shown lasted = show_duration(end_us - event->time_us);
    if (goes_on) memcpy(lasted.text + strlen(lasted.text), "+", 2);
    bool begins_visit = event->to.len && visits_turn_at(event);
    event_add_row(&listing->grid, &listing->roots, event, begins_visit ? lasted.text : NULL);
}

static void print_page(struct listing *listing, const gf_value *events, size_t count) {
    if (FLAG(listing->cli, json)) {
        for (size_t i = 0; i < count; i++) {
            add_notes_before(listing, INT_OF(gf_value_at(events, i), "seq"));
            print_json(gf_value_at(events, i));
        }
        return;
    }
    int64_t *ends_us = must_have(calloc(count + 1, sizeof *ends_us));
    struct failure failure = {0};
    if (visits_find_ends(&listing->pager, events, count, ends_us, &failure)) fail_with(&failure);
    for (size_t i = 0; i < count; i++) {
        struct event event;
        if (pager_read_event(gf_value_at(events, i), &event, &failure)) fail_with(&failure);
        add_notes_before(listing, event.seq);
        bool has_ended = ends_us[i] != NOT_ENDED && visits_turn_at(&event);
        if (FLAG(listing->cli, csv))
            event_print_csv(&event, has_ended ? ends_us[i] - event.time_us : NOT_ENDED, listing->columns);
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
    listing.columns = (struct csv_columns){FLAG(cli, details) != NULL, FLAG(cli, refusals) != NULL};
    gf_history_options asked = listing.pager.filter;
    struct failure failure = {0};
    if (FLAG(cli, newest) && pager_keep_newest(&listing.pager, left, &failure)) fail_with(&failure);
    if (for_people) keep_markers(&listing);
    if (for_people || FLAG(cli, refusals)) keep_refusals(&listing, asked, left);
    if (FLAG(cli, csv)) event_print_csv_heading(listing.columns);
    while (left) {
        const gf_value *events = next_events(&listing.pager);
        if (!events) break;
        size_t count = gf_value_count(events);
        if (count > (uint64_t)left) count = (size_t)left;
        print_page(&listing, events, count);
        left -= (int64_t)count;
    }
    int64_t end = left || FLAG(cli, newest) ? listing.pager.filter.before : listing.shown_seq;
    add_notes(&listing, FLAG(cli, until) ? listing.shown_seq : end, end);
    refusal_list_free(&listing.refusals);
    grid_end(&listing.grid);
    buffer_free(&listing.markers);
    pager_close(&listing.pager);
    return STATUS_DONE;
}
