/* replay: plays a run into another instance, at its own pace or ours. */
#include "proto/wire/event_codec.h"
#include "tools/cli/commands.h"
#include "tools/cli/event_lines.h"
#include "tools/cli/pager.h"
#include "tools/cli/times.h"
#include "tools/shared/standard_files.h"
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/* With one more batch of the largest events, a request still stays under its limit. */
#define SEND_AT_BYTES (256 * KIB)
#define BAR_WIDTH 30
#define REDRAW_MS 100

struct player {
    const struct cli *cli;
    gf_client *target;
    double speed; /* 0: as fast as possible */
    struct roots roots;
    struct buffer events; /* packed, and not yet sent */
    size_t unsent;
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
    struct buffer *request = request_begin(player->target, "replay", 2);
    pack_array(request, player->unsent);
    buffer_add_slice(request, buffer_slice(&player->events));
    request->failed |= player->events.failed;
    struct map options = map_open(request);
    map_bool(options, "new_run", !player->run);
    map_text(options, "label", "replay");
    const msgpack_object *result = tell(player->target);
    player->run = INT_OF(result, "run");
    player->seq = INT_OF(result, "seq");
    player->events.len = player->unsent = 0;
    draw_bar(player, false);
}

static void add_event(struct player *player, const struct event *event) {
    event_pack(&player->events, event);
    player->unsent++;
}

/* A range that starts within a run first puts the channels as they were there. */
static void add_opening(struct player *player, const msgpack_object *snapshot) {
    struct amends amends = {0};
    int last = -1;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        amends.previous[channel] = TEXT_OF(snapshot_channel(snapshot, channel), "previous");
        if (amends.previous[channel].len) amends.channels |= 1U << channel;
        if (TEXT_OF(snapshot_channel(snapshot, channel), "state").len) last = channel;
    }
    for (int channel = 0; channel <= last; channel++) {
        struct event event = {.channel = channel,
                              .kind = KIND_INITIAL,
                              .to = TEXT_OF(snapshot_channel(snapshot, channel), "state"),
                              .batch = INT64_MAX,
                              .source = slice_of("replay")};
        if (channel == last && amends.channels) event.amends = &amends;
        if (event.to.len) add_event(player, &event);
    }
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
    if (player->events.len >= SEND_AT_BYTES || (player->speed > 0 && due_us > clock_steady_us()))
        send_events(player);
    for (int left_ms; player->speed > 0 && (left_ms = clock_ms_until(due_us)) > 0; draw_bar(player, false))
        uv_sleep(left_ms < REDRAW_MS ? (unsigned)left_ms : REDRAW_MS);
}

static void play(struct player *player, struct pager *pager) {
    struct event event;
    player->started_us = clock_steady_us();
    for (int64_t batch = 0; pager_event(pager, &event); batch = event.batch, player->played++) {
        bool starts_step = !event.batch || event.batch != batch;
        if (starts_step && FLAG(player->cli, step) && !wait_for_enter(player, &event)) break;
        if (starts_step && !FLAG(player->cli, step)) wait_for_time(player, &event);
        add_event(player, &event);
    }
    send_events(player);
    draw_bar(player, true);
}

/* Each end moves to the end of a parallel batch that it falls in. */
static void narrow(const struct cli *cli, struct pager *pager) {
    struct filter *range = &pager->filter;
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
                            .shows_bar = standard_file_is_terminal(STANDARD_ERROR) && !FLAG(cli, step)};
    gf_client *source = cli->count ? session_on_file(cli, cli->arguments[0]) : session_for_copying(cli);
    const msgpack_object *run = find_run(source, chosen_run(cli));
    struct pager pager = pager_of_run(source, run);
    narrow(cli, &pager);
    const msgpack_object *opening = snapshot_at(source, pager.filter.after);
    roots_from_snapshot(opening, &player.roots);
    if (BOOL_OF(run, "pruned") || pager.filter.after >= INT_OF(run, "first_seq"))
        add_opening(&player, opening);
    player.total = pager.filter.before - pager.filter.after - 1;
    const char *into = FLAG(cli, into) && *FLAG(cli, into) ? FLAG(cli, into) : "replay";
    player.target = session_on_daemon(cli, into);
    play(&player, &pager);
    pager_close(&pager);
    buffer_free(&player.events);
    if (FLAG(cli, json))
        printf("{\"run\":%" PRId64 ",\"seq\":%" PRId64 ",\"events\":%" PRId64 "}\n", player.run, player.seq,
               player.played);
    else
        print(STYLE_PLAIN,
              "Replayed %" PRId64 " of %" PRId64 " events into run %" PRId64 " of the instance %s.\n",
              player.played, player.total, player.run, into);
    return STATUS_DONE;
}
