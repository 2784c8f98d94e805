#include "tools/bench/playthroughs.h"

#include "tools/bench/rig.h"
#include "tools/bench/twin.h"
#include <stdlib.h>
#include <unistd.h>

#define EVENTS 1000000
#define CHANNELS 4
#define STATES 40
#define WAYS_OUT 3
#define TRIES 3
#define NIGHT_RECORDINGS 1000
#define NIGHT_EVENTS 300

struct tag {
    char text[32];
};

static struct tag state_of(int number) {
    struct tag tag;
    snprintf(tag.text, sizeof tag.text, "Group%d.State%d", number % 5, number % STATES);
    return tag;
}

static struct path varied_rules(void) {
    FILE *file = create_config("varied", "flow.yaml");
    fputs("channels:\n", file);
    for (int channel = 0; channel < CHANNELS; channel++) {
        fprintf(file, "  %s:\n    initial: %s\n    rules:\n", gf_channel_name((gf_channel)channel),
                state_of(0).text);
        for (int state = 0; state < STATES; state++) {
            fprintf(file, "      %s: {allow: [", state_of(state).text);
            for (int way = 1; way <= WAYS_OUT; way++) fprintf(file, "%s, ", state_of(state + way).text);
            fputs("]}\n", file);
        }
    }
    fclose(file);
    return scratch("varied");
}

static struct path linked_rules(void) {
    FILE *file = create_config("linked", "flow.yaml");
    fputs("channels:\n  Global:\n    initial: Garage\n    rules:\n"
          "      Garage: {allow: Track, sets: {UI: Home, LevelLogic: Empty}}\n"
          "      Track: {default: Track.Driving}\n"
          "      Track.*: {allow: [Track, Garage], sets: {LevelLogic: Lights}}\n"
          "      Track.Driving: {sets: {UI: Dash}}\n"
          "      Track.Stopped: {sets: {UI: Break}, excludes: {Systems: Linked}}\n"
          "  UI:\n    rules: {Home: {stack: clear}, Cars: {stack: push}, Dash: {stack: clear}}\n"
          "  LevelLogic:\n    hold_while: {Global: Track.Stopped}\n"
          "    rules: {Lights: {timeout: {after: 1d, go: Laps}}}\n",
          file);
    fclose(file);
    return scratch("linked");
}

static void count_answer(const gf_outcome *outcome, void *unanswered) {
    if (outcome->code != GF_CODE_SUCCESS) die("a transition was refused: %s", outcome->message);
    --*(int *)unanswered;
}

struct player {
    gf_client *client;
    int unanswered;
};

static void await_answers(struct player *player, int most_left) {
    while (player->unanswered > most_left) {
        must(player->client, gf_wait(player->client, 30000));
        must(player->client, gf_poll(player->client));
    }
}

static void play(struct player *player, gf_channel channel, const char *tag,
                 const gf_change_options *options) {
    player->unanswered++;
    must(player->client,
         gf_set_async(player->client, channel, tag, options, count_answer, &player->unanswered));
    await_answers(player, 128);
}

/* Both builds get the same walk. */
static void play_varied(struct player *player, int events) {
    int states[CHANNELS] = {0};
    srandom(1);
    for (int i = 0; i < events; i++) {
        int channel = (int)(random() % CHANNELS);
        states[channel] = (states[channel] + 1 + (int)(random() % WAYS_OUT)) % STATES;
        gf_change_options options = {
            .source = random() % 3 ? "game" : "menu", .frame = (int64_t)i * 3, .has_frame = true};
        play(player, (gf_channel)channel, state_of(states[channel]).text, &options);
    }
}

static void play_linked(struct player *player, int events) {
    while (gf_seq(player->client) < events) {
        gf_datum track = gf_datum_int("track", random() % 20);
        play(player, GF_UI, "Cars", NULL);
        play(player, GF_GLOBAL, "Track", &(gf_change_options){.data = &track, .data_count = 1});
        play(player, GF_GLOBAL, "Track.Stopped", NULL);
        play(player, GF_GLOBAL, "Track.Driving", NULL);
        play(player, GF_GLOBAL, "Garage", NULL);
    }
}

static double seconds_of(const char *const *words) {
    double start = now_us();
    finished(spawn(words), true);
    return (now_us() - start) / 1e6;
}

static struct path record(const char *name, const char *rules, void (*game)(struct player *, int),
                          int events) {
    struct server daemon = start_daemon(name, rules, NULL);
    struct player player = {.client = open_client(&daemon, "game")};
    game(&player, events);
    await_answers(&player, 0);
    gf_close(player.client);
    struct path cli = built("bin/gameflow"), recording = scratch("%s.gfrec", name);
    seconds_of(
        WORDS(cli.text, "export", recording.text, "--address", daemon.socket.text, "--instance", "game"));
    stop(daemon.process);
    return recording;
}

static void measure_commands(const char *recording, const char *rules) {
    struct path cli = built("bin/gameflow"), copy = scratch("copy.gfrec");
    const char *const *commands[] = {WORDS(cli.text, "export", copy.text, "--db", recording),
                                     WORDS(cli.text, "verify", "--config", rules, recording),
                                     WORDS(cli.text, "stats", "--db", recording)};
    for (size_t i = 0; i < COUNT(commands); i++) {
        struct series seconds = {0};
        for (int try = 0; try < TRIES; try++) {
            unlink(copy.text);
            series_add(&seconds, seconds_of(commands[i]));
        }
        report_series(commands[i][1], "s", seconds, NO_TARGET);
        report_speedup(seconds, READING_SPEEDUP);
    }
}

static void measure_night(const char *rules) {
    static struct path names[NIGHT_RECORDINGS];
    struct path cli = built("bin/gameflow"), recording = record("night", rules, play_varied, NIGHT_EVENTS);
    const char *words[NIGHT_RECORDINGS + 5] = {cli.text, "verify", "--config", rules};
    for (int i = 0; i < NIGHT_RECORDINGS; i++) {
        names[i] = scratch("night%d.gfrec", i);
        if (link(recording.text, names[i].text)) die("cannot make %s", names[i].text);
        words[4 + i] = names[i].text;
    }
    struct series each_ms = {0};
    for (int try = 0; try < TRIES; try++) series_add(&each_ms, seconds_of(words) * 1e3 / NIGHT_RECORDINGS);
    report_heading("A thousand recordings of 300 events", "", "");
    report_series("verify, for each", "ms", each_ms, NO_TARGET);
}

void playthroughs_measure(void) {
    struct path rules = varied_rules(), recording = record("varied", rules.text, play_varied, EVENTS);
    report_heading("A recording of a million events among 160 states", "", "");
    measure_commands(recording.text, rules.text);
    measure_night(rules.text);
    if (twin_is_self()) return;
    twin_rest(true);
    rules = linked_rules();
    recording = record("linked", rules.text, play_linked, EVENTS);
    report_heading("A million with follow-ups, stacks, data and holds", "", "");
    measure_commands(recording.text, rules.text);
    twin_rest(false);
}
