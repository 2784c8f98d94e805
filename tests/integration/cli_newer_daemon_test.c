/* The CLI against a daemon that knows more than it does: a real one, behind a relay that changes words. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* Ours, and the newer daemon's of the same length: a kind, two of an event's keys, a reason, and the keys of
 * a change from Hunt to Mute, which so names no state. */
static const char *const words[][2] = {{"force", "warps"},
                                       {"frame", "extra"},
                                       {"\xa4push", "\xa4plus"},
                                       {"undeclared", "newfangled"},
                                       {"from\xb0PGX.Flow.AI.Hunt\xa2to\xb0PGX.Flow.AI.Mute",
                                        "whom\xb0PGX.Flow.AI.Hunt\xa2on\xb0PGX.Flow.AI.Mute"}};

/* Without them, the relay spoils the option that asks for one, and events come with all their keys. */
static bool has_blocks;

static void translate(char *bytes, size_t size, bool to_newer) {
    char *option = memmem(bytes, size, "block", strlen("block"));
    if (option && !to_newer && !has_blocks) *option = 'c';
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *from = words[i][to_newer ? 0 : 1], *to = words[i][to_newer ? 1 : 0];
        for (char *at; (at = memmem(bytes, size, from, strlen(from)));) memcpy(at, to, strlen(from));
    }
}

/* The messages here are small enough to come in one piece. What the CLI sends is kept in ./sent. */
static void relay_connection(int client) {
    int daemon = socket(AF_UNIX, SOCK_STREAM, 0), sent = open("sent", O_WRONLY | O_CREAT | O_APPEND, 0600);
    struct sockaddr_un address = {AF_UNIX, "socket"};
    if (connect(daemon, (struct sockaddr *)&address, sizeof address) != 0) return;
    struct pollfd ends[] = {{client, POLLIN, 0}, {daemon, POLLIN, 0}};
    while (poll(ends, 2, -1) > 0) {
        char bytes[65536];
        bool from_daemon = ends[1].revents != 0;
        ssize_t size = read(from_daemon ? daemon : client, bytes, sizeof bytes);
        if (size <= 0 || (!from_daemon && write(sent, bytes, (size_t)size) != size)) return;
        translate(bytes, (size_t)size, from_daemon);
        if (write(from_daemon ? client : daemon, bytes, (size_t)size) != size) return;
    }
}

static void stop_relay(void *relay) {
    kill(*(pid_t *)relay, SIGKILL);
    waitpid(*(pid_t *)relay, NULL, 0);
}

/* It listens on ./newer. */
static void start_newer_daemon(bool with_blocks) {
    has_blocks = with_blocks;
    daemon_start(text("--config %s", GAME_CONFIG));
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {AF_UNIX, "newer"};
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(listener, 8), 0);
    pid_t *relay = scratch_memory(sizeof *relay);
    *relay = fork();
    assert_true(*relay >= 0);
    if (*relay) {
        close(listener);
        defer(stop_relay, relay);
        return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int client; (client = accept(listener, NULL, NULL)) >= 0; close(client)) {
        if (fork() != 0) continue;
        relay_connection(client);
        _exit(0);
    }
    _exit(1);
}

static const char *ask_newer(int status, const char *command) {
    return run(status, text("gameflow --address newer %s", command));
}

TEST(an_unknown_kind_or_reason_is_shown_by_its_name) {
    start_newer_daemon(true);
    run(0, "gameflow set AI Hunt --force --frame 7 && gameflow reset");
    assert_contains(ask_newer(0, "history"), "warps");
    assert_contains(ask_newer(0, "history --csv"), ",\"warps\",");
    assert_contains(ask_newer(0, "watch --after 2 --limit 1"), "warps");
    assert_contains(ask_newer(1, "diff 1 2"), "(warps by cli)");
    assert_matches(parse(ask_newer(0, "history --after 2 --limit 1 --json")), "{kind: warps, extra: 7}");
    assert_matches(parse(ask_newer(0, "watch --after 2 --limit 1 --json")), "{kind: warps, extra: 7}");
    assert_contains(ask_newer(0, "stats --run 1"), "Hunt");
    ask_newer(0, "wait AI=Hunt --after 0");
    assert_contains(ask_newer(1, "set UI Nowhere"), "(newfangled)");
    assert_contains(ask_newer(0, "refusals"), "newfangled");
}

TEST(an_unknown_event_that_names_no_state_ends_none) {
    start_newer_daemon(false);
    run(0, "gameflow set AI Hunt && gameflow set AI Mute --force");
    assert_contains(ask_newer(0, "history AI"), "s+ ");
    ask_newer(4, "wait AI= --after 3 --timeout 0.2");
    assert_matches(parse(ask_newer(0, "stats AI --json")), "{transitions: [{to: PGX.Flow.AI.Hunt}]}");
}

static void check_replay(void) {
    run(0, "gameflow set AI Hunt --force --push --frame 7");
    ask_newer(0, "replay --speed max");
    run(0, "grep -q warps sent && grep -q plus sent");
    assert_matches(parse(run(0, "gameflow history AI --instance replay --newest --limit 1 --json")),
                   "{to: PGX.Flow.AI.Hunt, kind: force, push: true, frame: 7}");
}

TEST(replay_passes_unknown_kinds_and_keys_on) {
    start_newer_daemon(false);
    check_replay();
    run(0, "grep -q extra sent");
}

TEST(replay_passes_them_on_from_a_block_too) {
    start_newer_daemon(true);
    check_replay();
}

static void check_export(void) {
    run(0, "gameflow set AI Hunt --push --frame 7");
    ask_newer(0, "export keys.gfrec");
    assert_string_equal(run(0, "gameflow get AI --db keys.gfrec"), "PGX.Flow.AI.Hunt\n");
    run(0, "gameflow set AI Rest --force");
    assert_contains(ask_newer(5, "export kinds.gfrec"), "the kind 'warps'");
    assert_string_equal(run(0, "ls *.gfrec*"), "keys.gfrec\n");
}

TEST(export_stores_no_unknown_kind_as_another) {
    start_newer_daemon(false);
    check_export();
}

TEST(export_stores_none_from_a_block_either) {
    start_newer_daemon(true);
    check_export();
}

RUN_TESTS(CASE(replay_passes_them_on_from_a_block_too), CASE(export_stores_none_from_a_block_either),
          CASE(an_unknown_event_that_names_no_state_ends_none),
          CASE(an_unknown_kind_or_reason_is_shown_by_its_name), CASE(replay_passes_unknown_kinds_and_keys_on),
          CASE(export_stores_no_unknown_kind_as_another))
