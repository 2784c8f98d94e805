/* goto: takes a live instance to some states by legal moves. The game and its timers go on meanwhile, so the
 * way is found again whenever something else has happened. */
#include "tools/cli/commands.h"
#include "tools/cli/live_rules.h"
#include "tools/cli/outcomes.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"
#include "tools/cli/ways.h"
#include <uv.h>

/* How often a new way may be no shorter than the best before it. */
#define MOST_SETBACKS 20
#define NAP_US (SECOND_US / 20)
/* How many of the events of one nap are looked through for a goal that has passed already. */
#define MOST_LOOKED_BACK 64

struct journey {
    const struct cli *cli;
    struct live_rules live;
    struct goal goal;
    struct route route;
    size_t taken;          /* of the route's steps */
    int64_t seq;           /* at which the rest of them holds; -1 if it may not */
    size_t best, setbacks; /* `best`: the fewest steps that have been left */
    int64_t end_us;
    gf_builder *json_steps; /* those taken */
};

static const struct rules *rules_of(const struct journey *journey) {
    return &journey->live.config->rules;
}

static void look(struct journey *journey) {
    if (!live_rules_refresh(&journey->live)) return;
    journey->seq = -1;
    journey->goal = (struct goal){0};
    for (size_t i = 0; i < journey->cli->count; i++)
        way_read_goal(&journey->goal, rules_of(journey), journey->cli->arguments[i]);
}

static bool has_arrived(const struct journey *journey) {
    return goal_holds(&journey->goal, &journey->live.state);
}

/* False if there is no way. */
static bool plan(struct journey *journey) {
    route_free(&journey->route);
    const struct state *start = &journey->live.state;
    way_find(&journey->route, rules_of(journey), start, &journey->goal);
    journey->taken = 0;
    journey->seq = start->seq;
    if (journey->route.way.count < journey->best)
        journey->best = journey->route.way.count;
    else
        journey->setbacks++;
    return !journey->route.hopeless;
}

static void note_step(struct journey *journey, const struct way_step *step) {
    if (FLAG(journey->cli, json))
        way_build_step(journey->cli, rules_of(journey), step, false, journey->json_steps);
}

/* A step that is refused leaves the way to be found again. */
static void make_change(struct journey *journey, const struct way_step *step) {
    const struct cli *cli = journey->cli;
    gf_client *client = journey->live.client;
    gf_builder *params = new_builder();
    gf_build_string(params, channel_words[step->channel]);
    if (step->kind == WAY_SET) gf_build_text(params, step->to.ptr, step->to.len);
    gf_build_map(params);
    forward_text(cli, FLAG_source, params);
    entry_text(params, "expect", step->from.len ? step->from.ptr : "");
    entry_bool(params, "snapshot", true);
    gf_build_end(params);
    const gf_value *outcome = outcome_ask(client, step->kind == WAY_SET ? "set" : "back", params);
    if (!outcome_succeeded(outcome)) {
        notice("%.*s Looking for another way.", SLICE_ARG(TEXT_OF(outcome, "message")));
        journey->seq = -1;
        return;
    }
    note_step(journey, step);
    if (!FLAG(cli, json)) outcome_report(cli, client, outcome, false);
    journey->taken++;
    /* A game that hosts itself may quit on arriving, so the outcome alone must tell. */
    live_rules_take(&journey->live, gf_value_get(outcome, "snapshot"));
    if (has_arrived(journey)) return;
    /* If the next move after the last look is not ours, this stays short of it. */
    live_rules_rewind(&journey->live, journey->seq + 1);
    journey->seq = journey->live.state.seq == INT_OF(outcome, "seq") ? journey->live.state.seq : -1;
}

/* Leaves the states at the first moment since `seq` that meets the goal, or else at the present. */
static void look_back(struct journey *journey, int64_t seq) {
    int64_t latest = journey->live.state.seq;
    if (has_arrived(journey) || latest - seq > MOST_LOOKED_BACK) return;
    while (seq < latest && !has_arrived(journey)) {
        live_rules_rewind(&journey->live, seq + 1);
        seq = journey->live.state.seq;
    }
}

static void nap(const struct journey *journey, int64_t remaining_us) {
    if (!clock_ms_until(journey->end_us)) fail(STATUS_TIMED_OUT, "Timed out on the way there.");
    terminal_require_reader();
    uv_sleep((unsigned)((remaining_us < NAP_US ? remaining_us : NAP_US) / 1000 + 1));
}

/* Until the timeout has fired, or can no longer be waited for. */
static void await_timeout(struct journey *journey, const struct way_step *step) {
    const gf_value *entry = answer_entry(journey->live.snapshot, step->channel);
    int64_t since_us = INT_OF(entry, "since_us");
    note_step(journey, step);
    if (!gf_value_count(gf_value_get(entry, "timeout")))
        fail(STATUS_NO,
             "The way needs a timeout of %s, but none runs after a replayed event. Set any state first.",
             channel_words[step->channel]);
    if (!FLAG(journey->cli, json)) {
        print(step->channel, "%s", channel_words[step->channel]);
        print(STYLE_PLAIN, ": waiting %s for %.*s to time out\n",
              show_duration(INT_OF(gf_value_get(entry, "timeout"), "remaining_us")).text,
              SLICE_ARG(rules_short(rules_of(journey), step->channel, step->from)));
    }
    int channel = step->channel;
    for (bool is_running = true; is_running && !has_arrived(journey);) {
        int64_t seq = journey->live.state.seq,
                remaining_us = INT_OF(gf_value_get(entry, "timeout"), "remaining_us");
        nap(journey, remaining_us);
        look(journey);
        look_back(journey, seq);
        entry = answer_entry(journey->live.snapshot, channel);
        /* One that was due before the nap has been refused. */
        is_running = remaining_us > 0 && INT_OF(entry, "since_us") == since_us && !BOOL_OF(entry, "held");
    }
    journey->seq = -1;
}

static void say_why_not(const struct journey *journey) {
    if (journey->route.hopeless) {
        notice("%s 'gameflow reset' starts again, and 'gameflow set --force' skips the rules.",
               way_why_none(&journey->route, rules_of(journey), &journey->goal).message);
        return;
    }
    struct buffer goal = {0};
    goal_write(&journey->goal, rules_of(journey), &goal);
    notice("Gave up on %s: the game or a timeout undid the way %d times. 'gameflow history' shows which.",
           buffer_text(&goal), MOST_SETBACKS);
    buffer_free(&goal);
}

/* False if it does not get there. */
static bool travel(struct journey *journey) {
    while (!has_arrived(journey)) {
        look(journey);
        if (has_arrived(journey)) break;
        bool is_stale = journey->live.state.seq != journey->seq || journey->taken == journey->route.way.count;
        if (is_stale && (!plan(journey) || journey->setbacks > MOST_SETBACKS)) return false;
        const struct way_step *step = &journey->route.way.steps[journey->taken];
        if (step->kind == WAY_TIMEOUT)
            await_timeout(journey, step);
        else
            make_change(journey, step);
        terminal_flush();
    }
    return true;
}

static void print_command(const char *command) {
    struct buffer lines = {0};
    way_add_lines(&lines, "", command);
    if (lines.failed) must_have(NULL);
    print_raw(buffer_slice(&lines));
    buffer_free(&lines);
}

static bool rehearse(struct journey *journey) {
    if (!plan(journey)) return false;
    for (size_t i = 0; i < journey->route.way.count; i++) {
        const struct way_step *step = &journey->route.way.steps[i];
        bool lacks_run = i == 0 && session_is_stand_in(journey->live.client);
        if (FLAG(journey->cli, json))
            way_build_step(journey->cli, rules_of(journey), step, lacks_run, journey->json_steps);
        else
            print_command(way_command(journey->cli, rules_of(journey), step, lacks_run));
    }
    return true;
}

int command_goto(const struct cli *cli) {
    struct journey journey = {.cli = cli, .best = SIZE_MAX, .end_us = INT64_MAX, .json_steps = new_map()};
    if (FLAG(cli, timeout)) journey.end_us = clock_steady_us() + flag_duration(cli, FLAG_timeout, SECOND_US);
    journey.live.client = FLAG(cli, dry_run) ? session_for_reading(cli) : session_for_writing(cli);
    entry_list(journey.json_steps, "way");
    look(&journey);
    if (has_arrived(&journey) && !FLAG(cli, json)) notice("It is there already.");
    bool has_way = FLAG(cli, dry_run) ? rehearse(&journey) : travel(&journey);
    if (!has_way) say_why_not(&journey);
    gf_build_end(journey.json_steps);
    entry_bool(journey.json_steps, "ok", has_way);
    entry_int(journey.json_steps, "seq", journey.live.state.seq);
    answer_in_json(cli, keep_map(journey.json_steps));
    route_free(&journey.route);
    live_rules_free(&journey.live);
    return has_way ? STATUS_DONE : STATUS_NO;
}
