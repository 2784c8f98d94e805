/* watch and wait: the two commands that follow a daemon through the public library. */
#include "proto/model/tag.h"
#include "tools/cli/commands.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/note_lines.h"
#include "tools/cli/times.h"
#include "tools/shared/stand_in.h"
#include <stdio.h>
#include <uv.h>

/* How long `wait` bears with a daemon that is away, as during a restart. */
#define PATIENCE_US (10 * SECOND_US)
/* Ctrl-C is noticed this late at worst: it may come just before the sleep, and on Windows it ends none. */
#define NAP_MS 200
/* How often to look for an instance that does not exist yet. */
#define LOOK_MS 100

struct watcher {
    const struct cli *cli;
    gf_client *client;
    struct roots roots;
    struct grid grid;
    int64_t left;
};

/* One look for the instance, and then a nap if it is not there. The daemon may be away. */
static gf_result look_for_instance(const struct cli *cli, void (*on_connection)(bool, void *), void *user,
                                   gf_client **client, struct fault *fault) {
    gf_result result = session_try_following(cli, on_connection, user, client, fault);
    if (!result) return GF_OK;
    if (result != GF_ERR_NOT_FOUND && result != GF_ERR_DISCONNECTED && result != GF_ERR_TIMEOUT)
        fail_to_open(result, fault);
    uv_sleep(LOOK_MS);
    return result;
}

/* Where a new instance stood once it had its initial states, so that its first change is not missed. */
static int64_t seq_when_made(gf_client *client) {
    gf_value *page;
    must_succeed(client, gf_history(client, &(gf_history_options){.limit = CHANNEL_COUNT}, &page));
    const gf_value *events = gf_value_get(keep(page), "events");
    if (!gf_value_count(events)) return 0;
    int64_t seq = INT_OF(gf_value_at(events, 0), "seq") - 1;
    EACH_ITEM (event, events) {
        if (INT_OF(event, "run") != 1 || !slice_is(TEXT_OF(event, "kind"), kind_words[KIND_INITIAL])) break;
        seq = INT_OF(event, "seq");
    }
    return seq;
}

static void tell_of_connection(bool connected, void *unused) {
    (void)unused;
    notice("%s", connected ? "The daemon is back; going on from where it stopped."
                           : "The daemon is gone; waiting for it.");
}

static void tell_of_gap(void *unused) {
    (void)unused;
    notice("There is a gap: events were pruned, refusals went over their limit, or the database was "
           "replaced. 'gameflow status' shows the present.");
}

static void load_roots(int64_t revision, void *user) {
    (void)revision;
    struct watcher *watcher = user;
    gf_value *snapshot;
    if (gf_status(watcher->client, &snapshot) != GF_OK) return;
    answer_roots(snapshot, &watcher->roots);
    gf_value_free(snapshot);
}

/* False once the limit is reached. */
static bool take_line(struct watcher *watcher) {
    if (!watcher->left) return false;
    watcher->left--;
    return true;
}

static void print_refusal(const gf_value *refusal, void *user) {
    struct watcher *watcher = user;
    if (!take_line(watcher)) return;
    if (FLAG(watcher->cli, json))
        note_print_json("refusal", refusal);
    else
        refusal_add_latest_row(&watcher->grid, refusal);
}

static void print_marker(const gf_value *marker, void *user) {
    struct watcher *watcher = user;
    if (!take_line(watcher)) return;
    if (FLAG(watcher->cli, json))
        note_print_json("marker", marker);
    else
        marker_add_row(&watcher->grid, marker);
}

static void print_event(const gf_event *shown, void *user) {
    struct watcher *watcher = user;
    struct event event = event_from_library(shown);
    if (!take_line(watcher)) return;
    if (FLAG(watcher->cli, json))
        event_print_json(&event);
    else
        event_add_row(&watcher->grid, &watcher->roots, &event, NULL);
}

/* Moves from the stand-in to the instance, once there is one. */
static void watch_when_made(struct watcher *watcher, gf_subscribe_options options) {
    gf_client *client = NULL;
    struct fault fault;
    while (look_for_instance(watcher->cli, tell_of_connection, NULL, &client, &fault) != GF_OK) {
        if (interrupt_came()) return;
        terminal_require_reader();
    }
    watcher->client = client;
    if (!options.has_after) options.after = seq_when_made(client);
    options.has_after = true;
    must_succeed(client, gf_subscribe(client, &options, NULL));
    load_roots(0, watcher);
}

int command_watch(const struct cli *cli) {
    struct watcher watcher = {.cli = cli,
                              .grid = event_grid(false),
                              .left = FLAG(cli, limit) ? flag_count(cli, FLAG_limit) : INT64_MAX};
    gf_subscribe_options options = {.on_change = print_event,
                                    .on_gap = tell_of_gap,
                                    .on_config = load_roots,
                                    .user = &watcher,
                                    .under = FLAG(cli, under),
                                    .has_after = FLAG(cli, after) != NULL,
                                    .after = FLAG(cli, after) ? flag_count(cli, FLAG_after) : 0};
    if (FLAG(cli, refusals)) options.on_refusal = print_refusal;
    if (FLAG(cli, markers)) options.on_marker = print_marker;
    options.skip_redundant = FLAG(cli, skip_redundant) != NULL;
    for (size_t i = 0; i < cli->count; i++) options.channels |= 1U << channel_argument(cli->arguments[i]);
    interrupt_catch();
    watcher.client = session_for_following(cli, tell_of_connection, NULL);
    must_succeed(watcher.client, gf_subscribe(watcher.client, &options, NULL));
    load_roots(0, &watcher);
    if (!FLAG(cli, json))
        notice("Watching from seq %" PRId64 ". Times are UTC%s. Ctrl-C stops.",
               options.has_after ? options.after : gf_seq(watcher.client), show_offset(clock_wall_us()).text);
    if (session_is_stand_in(watcher.client) && watcher.left > 0) watch_when_made(&watcher, options);
    for (bool lacked = false; !interrupt_came() && watcher.left > 0;) {
        bool lacks = session_lacks_instance(watcher.client);
        if (lacks && !lacked) notice("%s", gf_last_error(watcher.client));
        lacked = lacks;
        terminal_require_reader();
        gf_wait(watcher.client, NAP_MS);
        gf_poll(watcher.client);
        grid_print(&watcher.grid);
        terminal_flush();
    }
    grid_end(&watcher.grid);
    return STATUS_DONE;
}

/* Folds the events itself, as the mirror may skip over a brief moment. */
struct waiter {
    gf_client *client;
    struct {
        int channel;
        struct name typed, tag; /* empty: wait for no state */
    } goals[LIMIT_BATCH];
    size_t goal_count;
    struct held_state held;
    int64_t batch, away_since_us;
    bool met, has_doubted;
};

static bool goal_holds(const struct waiter *waiter, size_t goal) {
    slice state = waiter->held.state.channels[waiter->goals[goal].channel].state,
          tag = name_slice(&waiter->goals[goal].tag);
    return tag.len ? tag_is_under(state, tag) : !state.len;
}

/* Only between moves, as no one may see a part of one. */
static void check_goals(struct waiter *waiter) {
    size_t goal = 0;
    while (goal < waiter->goal_count && goal_holds(waiter, goal)) goal++;
    if (goal == waiter->goal_count) waiter->met = true;
}

static void fold_event(const gf_event *event, void *user) {
    struct waiter *waiter = user;
    if (waiter->batch && waiter->batch != event->batch) check_goals(waiter);
    if (waiter->met || event->seq <= waiter->held.state.seq) return;
    struct event read = event_from_library(event);
    struct failure failure = {0};
    if (held_state_apply(&waiter->held, &read, &failure)) fail_with(&failure);
    waiter->batch = event->batch;
    if (!event->batch) check_goals(waiter);
}

static void start_from_mirror(void *user) {
    struct waiter *waiter = user;
    struct state mirror = {.seq = gf_seq(waiter->client)};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        mirror.channels[channel].state = slice_of(gf_current(waiter->client, (gf_channel)channel));
    struct failure failure = {0};
    if (held_state_assign(&waiter->held, &mirror, &failure)) fail_with(&failure);
    waiter->batch = 0;
    check_goals(waiter);
}

static void start_from_history(struct waiter *waiter, int64_t after) {
    struct failure failure = {0};
    if (held_state_load(&waiter->held, waiter->client, after, &failure)) fail_with(&failure);
    check_goals(waiter);
}

static void note_connection(bool connected, void *user) {
    ((struct waiter *)user)->away_since_us = connected ? 0 : clock_steady_us();
}

static void read_goals(const struct cli *cli, struct waiter *waiter) {
    if (cli->count > COUNT_OF(waiter->goals))
        fail(STATUS_USAGE, "The limit is %zu conditions.", COUNT_OF(waiter->goals));
    for (; waiter->goal_count < cli->count; waiter->goal_count++) {
        char *channel = cli->arguments[waiter->goal_count], *tag = strchr(channel, '=');
        if (!tag)
            fail(STATUS_USAGE, "'%s' is not a condition. Write CHANNEL=TAG, such as Global=InGame.", channel);
        *tag++ = '\0';
        waiter->goals[waiter->goal_count].channel = channel_argument(channel);
        const char *problem =
            *tag ? tag_normalize(slice_of(tag), &waiter->goals[waiter->goal_count].typed) : NULL;
        if (problem) fail(STATUS_USAGE, "'%s' is not a tag: it %s.", tag, problem);
    }
}

/* The daemon expands and redirects each tag, as it would for a change. */
static void resolve_goals(struct waiter *waiter) {
    for (size_t i = 0; i < waiter->goal_count; i++) {
        gf_value *allowed;
        gf_result result = gf_allowed(waiter->client, (gf_channel)waiter->goals[i].channel,
                                      waiter->goals[i].typed.text, &allowed);
        must_succeed(waiter->client, result == GF_ERR_BAD_REQUEST ? GF_ERR_ARGUMENT : result);
        name_set(&waiter->goals[i].tag, slice_of(gf_value_string(gf_value_get(allowed, "from"))));
        gf_value_free(allowed);
        gf_outcome outcome;
        gf_can_change(waiter->client, (gf_channel)waiter->goals[i].channel, waiter->goals[i].typed.text, NULL,
                      &outcome);
        if (outcome.reason == GF_REASON_UNDECLARED && !waiter->has_doubted)
            notice("This may never come. %s", outcome.message);
    }
    waiter->has_doubted = true;
}

static noreturn void time_out(const struct waiter *waiter) {
    size_t goal = 0;
    while (goal + 1 < waiter->goal_count && goal_holds(waiter, goal)) goal++;
    gf_channel channel = (gf_channel)waiter->goals[goal].channel;
    slice current = waiter->held.state.channels[channel].state;
    const char *state = gf_short_tag(waiter->client, channel, current.len ? current.ptr : ""),
               *tag = gf_short_tag(waiter->client, channel, waiter->goals[goal].tag.text);
    fail(STATUS_TIMED_OUT, "Timed out: %s is in %s, not under %s.", channel_words[channel],
         *state ? state : "no state", *tag ? tag : "no state");
}

static bool is_default(const struct cli *cli) {
    return strcmp(session_instance(cli), DEFAULT_INSTANCE) == 0;
}

/* Every daemon has a default instance in effect, stored or not, so its initial states count. Any other name
 * may be a slip. */
static void try_initial_states(const struct cli *cli, struct waiter *waiter) {
    if (!is_default(cli)) return;
    if (FLAG(cli, after) && flag_count(cli, FLAG_after) <= gf_seq(waiter->client))
        start_from_history(waiter, flag_count(cli, FLAG_after));
    if (!waiter->met) start_from_mirror(waiter);
}

static void await_instance(const struct cli *cli, struct waiter *waiter, int64_t end_us) {
    for (int64_t seen_us = clock_steady_us();;) {
        bool last = !clock_ms_until(end_us);
        gf_client *client = NULL;
        struct fault fault;
        gf_result result = look_for_instance(cli, note_connection, waiter, &client, &fault);
        if (!result) {
            waiter->client = client;
            return;
        }
        if (result == GF_ERR_NOT_FOUND)
            seen_us = clock_steady_us();
        else if (last || clock_steady_us() - seen_us > PATIENCE_US)
            fail(STATUS_NO_DAEMON, "%s", fault.message);
        if (last && is_default(cli)) time_out(waiter);
        if (last)
            fail(STATUS_TIMED_OUT, "Timed out: there is still no instance '%s'.", session_instance(cli));
    }
}

static int report_met(const struct cli *cli, const struct waiter *waiter) {
    if (FLAG(cli, json)) printf("{\"seq\":%" PRId64 "}\n", waiter->held.state.seq);
    return STATUS_DONE;
}

int command_wait(const struct cli *cli) {
    static struct waiter waiter;
    int64_t end_us =
        FLAG(cli, timeout) ? clock_steady_us() + flag_duration(cli, FLAG_timeout, SECOND_US) : INT64_MAX;
    int64_t after = FLAG(cli, after) ? flag_count(cli, FLAG_after) : -1;
    read_goals(cli, &waiter);
    waiter.client = session_for_following(cli, note_connection, &waiter);
    resolve_goals(&waiter);
    if (session_is_stand_in(waiter.client)) {
        try_initial_states(cli, &waiter);
        if (waiter.met) return report_met(cli, &waiter);
        await_instance(cli, &waiter, end_us);
        resolve_goals(&waiter); /* the configuration may have changed meanwhile */
        if (after < 0) after = seq_when_made(waiter.client);
    }
    gf_client *client = waiter.client;
    int64_t known_seq = gf_seq(client);
    if (after >= 0)
        start_from_history(&waiter, after);
    else
        start_from_mirror(&waiter);
    must_succeed(client, gf_subscribe(client,
                                      &(gf_subscribe_options){.on_change = fold_event,
                                                              .on_gap = start_from_mirror,
                                                              .user = &waiter,
                                                              .has_after = true,
                                                              .after = waiter.held.state.seq},
                                      NULL));
    while (!waiter.met) {
        /* What had happened before the wait began counts, however short the timeout. */
        bool catching_up = waiter.held.state.seq < known_seq && gf_is_connected(client);
        int left_ms = clock_ms_until(end_us);
        if (session_lacks_instance(client)) {
            if (!left_ms) fail(STATUS_TIMED_OUT, "Timed out. %s", gf_last_error(client));
            waiter.away_since_us = clock_steady_us(); /* the daemon itself is there */
        }
        if (waiter.away_since_us && (!left_ms || clock_steady_us() - waiter.away_since_us > PATIENCE_US))
            fail(STATUS_NO_DAEMON, "%s", gf_last_error(client));
        if (!left_ms && !catching_up) time_out(&waiter);
        if (gf_wait(client, left_ms && left_ms < NAP_MS ? left_ms : NAP_MS) != GF_OK) known_seq = 0;
        gf_poll(client);
        if (waiter.held.state.seq == gf_seq(client)) check_goals(&waiter);
    }
    return report_met(cli, &waiter);
}
