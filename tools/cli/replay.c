/* replay: plays a run into another instance, at its own pace or ours. */
#include "client/analysis/opening.h"
#include "proto/os/console.h"
#include "tools/cli/commands.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/reading.h"
#include "tools/cli/times.h"
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/* With one more move of the largest kind, a request still stays under its limits. */
#define SEND_AT_BYTES (256 * KIB)
#define SEND_AT_EVENTS (LIMIT_PAGE_EVENTS - LIMIT_MOVE_EVENTS)
#define BAR_WIDTH 30
#define REDRAW_MS 100

struct player {
    const struct cli *cli;
    gf_client *target;
    double speed; /* 0: as fast as possible */
    struct roots roots;
    gf_builder *params; /* with the list of unsent events begun */
    size_t unsent;
    unsigned inherited_holds;
    int64_t played, total, run, seq, drawn_us;
    int64_t first_us, started_us; /* the first event's recorded time, and ours */
    bool shows_bar;
};

static void draw_bar(struct player *player, bool last) {
    int64_t now_us = clock_steady_us();
    if (!player->shows_bar || (!last && now_us - player->drawn_us < (int64_t)REDRAW_MS * 1000)) return;
    player->drawn_us = now_us;
    int64_t filled = player->total ? BAR_WIDTH * player->played / player->total : BAR_WIDTH;
    fputs("\r[", stderr);
    for (int i = 0; i < BAR_WIDTH; i++) fputc(i < filled ? '#' : '.', stderr);
    fprintf(stderr, "] %" PRId64 "/%" PRId64 " events, %s\033[K%s", player->played, player->total,
            show_duration(now_us - player->started_us).text, last ? "\n" : "");
}

static void send_events(struct player *player) {
    if (player->run && !player->unsent) return;
    gf_builder *params = player->params;
    gf_build_end(params);
    gf_build_map(params);
    entry_bool(params, "new_run", !player->run);
    entry_text(params, "label", "replay");
    gf_build_end(params);
    gf_value *result;
    must_succeed(player->target, gf_call(player->target, "replay", params, &result));
    player->run = INT_OF(result, "run");
    player->seq = INT_OF(result, "seq");
    gf_value_free(result);
    gf_builder_clear(params);
    gf_build_list(params);
    player->unsent = 0;
    draw_bar(player, false);
}

/* An event names the held channels only when they change, so a run may inherit them from the one before. */
static const gf_value *keys_with_holds(const gf_value *keys, unsigned held) {
    if (!held || gf_value_get(keys, "held")) return keys;
    gf_builder *map = new_map();
    for (size_t i = 0; i < gf_value_count(keys); i++)
        entry_value(map, gf_value_key(keys, i), gf_value_at(keys, i));
    entry_channels(map, "held", held);
    return keep_map(map);
}

static void add_event(struct player *player, const struct event *event) {
    event_build(player->params, event);
    player->unsent++;
}

static bool wait_for_enter(struct player *player, const struct event *next) {
    send_events(player);
    print(STYLE_DIM, "next, seq %" PRId64 ": ", next->seq);
    print(next->channel, "%s", channel_words[next->channel]);
    print(STYLE_PLAIN, " -> %.*s%s  [Enter plays it, q quits]\n",
          SLICE_ARG(short_state(&player->roots, next->channel, next->to)),
          next->batch ? ", and the rest of its batch" : "");
    terminal_flush();
    int first = getchar();
    for (int c = first; c != '\n' && c != EOF;) c = getchar();
    return first != EOF && first != 'q';
}

static void wait_for_time(struct player *player, const struct event *next) {
    if (!player->played) player->first_us = next->time_us;
    double delay_us = player->speed > 0 ? (double)(next->time_us - player->first_us) / player->speed : 0;
    int64_t due_us = player->started_us + (int64_t)(delay_us < 1e18 ? delay_us : 1e18);
    bool must_wait = player->speed > 0 && due_us > clock_steady_us();
    bool is_full = gf_builder_size(player->params) >= SEND_AT_BYTES || player->unsent >= SEND_AT_EVENTS;
    if (must_wait || is_full) send_events(player);
    for (int left_ms; player->speed > 0 && (left_ms = clock_ms_until(due_us)) > 0; draw_bar(player, false))
        uv_sleep(left_ms < REDRAW_MS ? (unsigned)left_ms : REDRAW_MS);
}

static void play(struct player *player, struct pager *pager) {
    struct event event;
    player->started_us = clock_steady_us();
    for (int64_t batch = 0; next_event(pager, &event); batch = event.batch, player->played++) {
        bool starts_step = !event.batch || event.batch != batch;
        if (starts_step && FLAG(player->cli, step) && !wait_for_enter(player, &event)) break;
        if (starts_step && !FLAG(player->cli, step)) wait_for_time(player, &event);
        if (!player->played) event.raw = keys_with_holds(event.raw, player->inherited_holds);
        add_event(player, &event);
    }
    send_events(player);
    draw_bar(player, true);
}

/* Each end goes to the end of the move that it falls in. */
static void narrow(const struct cli *cli, struct pager *pager) {
    gf_history_options *range = &pager->filter;
    int64_t after = FLAG(cli, after) ? flag_count(cli, FLAG_after) : 0,
            before = FLAG(cli, before) ? flag_count(cli, FLAG_before) : INT64_MAX;
    bool empty = after >= range->before - 1 || before <= range->after + 1 || after + 1 >= before;
    if (empty && (FLAG(cli, after) || FLAG(cli, before)))
        fail(STATUS_USAGE,
             "That range holds none of the run's events, which are seq %" PRId64 " to %" PRId64 ".",
             range->after + 1, range->before - 1);
    if (after > range->after) range->after = INT_OF(snapshot_at(pager->client, after), "seq");
    if (before < range->before) range->before = INT_OF(snapshot_at(pager->client, before - 1), "seq") + 1;
}

static double chosen_speed(const struct cli *cli) {
    const char *text = FLAG(cli, speed);
    if (!text) return 1;
    if (slice_equal_fold(slice_of(text), slice_of("max"))) return 0;
    char *end;
    double speed = strtod(text, &end);
    if (ascii_lower(*end) == 'x') end++;
    if (!*end && speed > 0 && speed <= 1e6) return speed;
    fail(STATUS_USAGE,
         "--speed takes max, or a number above 0 and up to 1000000, such as 0.5 or 4x; not '%s'.", text);
}

int command_replay(const struct cli *cli) {
    struct player player = {.cli = cli,
                            .speed = chosen_speed(cli),
                            .shows_bar = !FLAG(cli, step) && console_takes_escapes(CONSOLE_ERRORS)};
    gf_client *source = cli->count ? session_on_file(cli, cli->arguments[0]) : session_for_copying(cli);
    struct run_summary run = find_chosen_run(cli, source);
    struct pager pager = pager_of_run(source, &run);
    narrow(cli, &pager);
    const gf_value *opening = snapshot_at(source, pager.filter.after);
    answer_roots(opening, &player.roots);
    player.params = new_builder();
    gf_build_list(player.params);
    /* A range that starts within a run first puts the channels as they were there. */
    if (run.pruned || pager.filter.after >= run.first_seq)
        player.unsent = opening_build(player.params, opening);
    else
        player.inherited_holds = answer_held(opening);
    player.total = pager.filter.before - pager.filter.after - 1;
    const char *into = FLAG(cli, into) && *FLAG(cli, into) ? FLAG(cli, into) : "replay";
    player.target = session_on_daemon(cli, into);
    play(&player, &pager);
    pager_close(&pager);
    gf_builder_free(player.params);
    if (FLAG(cli, json))
        printf("{\"run\":%" PRId64 ",\"seq\":%" PRId64 ",\"events\":%" PRId64 "}\n", player.run, player.seq,
               player.played);
    else
        print(STYLE_PLAIN,
              "Replayed %" PRId64 " of %" PRId64 " events into run %" PRId64 " of the instance %s.\n",
              player.played, player.total, player.run, into);
    return STATUS_DONE;
}
