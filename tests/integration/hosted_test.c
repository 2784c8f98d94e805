/* gf_open_hosted: what is particular to a game that runs the daemon's loop itself. The library's other tests
 * run on it too, and host_test.c has the loop as a guest. */
#include "client/src/client.h"
#include "tests/support/listener.h"
#include "tests/support/process.h"
#include "tests/support/values.h"
#include <dirent.h>
#include <poll.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

struct game {
    gf_client *flow;
    struct buffer log;
    pthread_t thread;
};

static void keep_line(gf_log_level level, const char *message, void *user) {
    struct game *game = user;
    assert_true(pthread_equal(pthread_self(), game->thread));
    buffer_printf(&game->log, "%s: %s\n", (const char *[]){"info", "warning", "error"}[level], message);
}

static void game_close(struct game *game) {
    gf_close(game->flow);
    game->flow = NULL;
}

static void game_free(void *game) {
    game_close(game);
    buffer_free(&((struct game *)game)->log);
}

static struct game *game_open_with(gf_options options, gf_host_options host) {
    struct game *game = scratch_memory(sizeof *game);
    gf_error error;
    game->thread = pthread_self();
    options.error = &error;
    host.on_log = keep_line;
    host.user = game;
    defer(game_free, game);
    if (gf_open_hosted(&options, &host, &game->flow)) STOP("%s", error.message);
    return game;
}

static struct game *game_open(gf_host_options host) {
    return game_open_with((gf_options){.timeout_ms = 30000}, host);
}

#define PLAY_UNTIL(game, condition) UNTIL(condition)(gf_wait((game)->flow, 20), gf_poll((game)->flow))

static bool has_logged(struct game *game, const char *words) {
    return strstr(buffer_text(&game->log), words) != NULL;
}

static int count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) STOP("cannot list %s", folder);
    int count = 0;
    while (readdir(listing)) count++;
    closedir(listing);
    return count;
}

static const char *refusal_of(gf_host_options host, gf_result expected) {
    gf_error *error = scratch_memory(sizeof *error);
    gf_client *flow;
    assert_int_equal(gf_open_hosted(&(gf_options){.error = error}, &host, &flow), expected);
    assert_null(flow);
    return error->message;
}

TEST(tools_attach_to_a_game_that_listens_even_while_it_does_not_poll) {
    struct game *game = game_open((gf_host_options){.config_dir = GAME_CONFIG, .listen = "socket"});
    assert_int_equal(gf_set(game->flow, GF_AI, "Idle", NULL, NULL), GF_OK);
    assert_contains(run(0, "gameflow get AI"), "Idle");
    run(0, "gameflow set AI Chase && gameflow export run.gfrec");
    PLAY_UNTIL(game, gf_is_current(game->flow, GF_AI, "Chase"));
    assert_true(has_logged(game, "info: Listening on /"));
    game_close(game);
    run(3, "gameflow get AI");
    assert_string_equal(run(0, "ls"), "run.gfrec\n");
}

TEST(tcp_takes_the_daemons_two_tokens) {
    struct game *game =
        game_open((gf_host_options){.listen = "tcp://127.0.0.1:0", .token = "full", .read_token = "read"});
    const char *address = split(strstr(buffer_text(&game->log), "tcp://"), "\n")[0];
    run(0, text("GAMEFLOW_TOKEN=full gameflow set AI Chase --address %s", address));
    run(0, text("GAMEFLOW_TOKEN=read gameflow get AI --address %s", address));
    run(5, text("GAMEFLOW_TOKEN=read gameflow set AI Idle --address %s", address));
    run(5, text("GAMEFLOW_TOKEN=other gameflow get AI --address %s", address));
}

TEST(without_listen_it_opens_no_socket) {
    const char *count = text("ls -l /proc/%d/fd | grep -c socket: || true", getpid());
    const char *before = run(0, count);
    game_open((gf_host_options){.db = "db", .config_dir = GAME_CONFIG, .listen = ""});
    assert_string_equal(run(0, count), before);
}

TEST(the_folder_reloads_beside_the_files_in_memory_wherever_the_game_has_moved) {
    write_file("rules/flow.yaml", "channels: {UI: {initial: Old}}");
    gf_config_file more = {"more.yaml", "channels: {AI: {initial: Idle, strict: true}}", 0};
    struct game *game =
        game_open((gf_host_options){.config_dir = "rules", .config_files = &more, .config_file_count = 1});
    assert_int_equal(chdir("rules"), 0);
    write_file("flow.yaml", "channels: {UI: {initial: New, redirects: {Old: New}}}");
    PLAY_UNTIL(game, strstr(gf_current(game->flow, GF_UI), "New"));
    assert_int_equal(gf_set(game->flow, GF_AI, "Stray", NULL, NULL), GF_REFUSED);
    write_file("flow.yaml", "chanels: {}");
    PLAY_UNTIL(game, has_logged(game, "The old rules stay in force"));
    assert_true(has_logged(game, "error: flow.yaml:1:1: error:"));
    assert_int_equal(chdir(".."), 0);
}

TEST(a_failed_opening_says_why_and_leaves_no_thread) {
    struct game *first = game_open((gf_host_options){.db = "db", .listen = "socket"});
    int threads = count_entries("/proc/self/task");
    write_file("bad/flow.yaml", "chanels: {}");
    assert_contains(refusal_of((gf_host_options){.config_dir = "bad"}, GF_ERR_CONFIG),
                    "Did you mean 'channels'?");
    assert_contains(refusal_of((gf_host_options){.config_dir = "nowhere"}, GF_ERR_CONFIG), "nowhere");
    gf_config_file file = {"../flow.yaml", "channels: {}", 0};
    refusal_of((gf_host_options){.config_files = &file, .config_file_count = 1}, GF_ERR_CONFIG);
    assert_contains(refusal_of((gf_host_options){.db = "db"}, GF_ERR_STORAGE), "db");
    assert_contains(refusal_of((gf_host_options){.listen = "socket"}, GF_ERR_LISTEN), "socket");
    assert_contains(refusal_of((gf_host_options){.listen = "tcp://127.0.0.1:0"}, GF_ERR_ARGUMENT), "token");
    assert_contains(
        refusal_of((gf_host_options){.listen = "tcp://127.0.0.1:0", .token = "a", .read_token = "a"},
                   GF_ERR_ARGUMENT),
        "the same");
    refusal_of((gf_host_options){.read_only = true}, GF_ERR_ARGUMENT);
    UNTIL(count_entries("/proc/self/task") == threads) continue;
    assert_int_equal(gf_set(first->flow, GF_AI, "Idle", NULL, NULL), GF_OK);
}

TEST(closing_commits_all_that_was_sent_and_leaves_nothing_behind) {
    game_close(
        game_open((gf_host_options){0})); /* libuv keeps one pipe for the process, from its first loop on */
    int threads = count_entries("/proc/self/task"), descriptors = count_entries("/proc/self/fd");
    struct game *game = game_open_with((gf_options){.timeout_ms = 30000, .async_limit = 20000},
                                       (gf_host_options){.db = "db", .config_dir = GAME_CONFIG});
    gf_value *graph;
    gf_builder *params = gf_builder_new();
    gf_build_string(params, "Global");
    assert_int_equal(gf_call(game->flow, "graph", params, &graph), GF_OK); /* on a worker */
    gf_value_free(graph);
    gf_builder_free(params);
    for (int i = 0; i < 20000; i++)
        assert_int_equal(gf_set_async(game->flow, GF_AI, text("S%d", i), NULL, NULL, NULL), GF_OK);
    game_close(game);
    UNTIL(count_entries("/proc/self/task") <= threads) continue;
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
    assert_string_equal(run(0, "gameflow get AI --db db"), "PGX.Flow.AI.S19999\n");
}

static struct {
    const sqlite3_vfs *real;
    sqlite3_vfs spy;
    pthread_t game;
    atomic_int opened, opened_by_game;
} disk;

static int spy_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *given) {
    (void)vfs;
    disk.opened++;
    if (pthread_equal(pthread_self(), disk.game)) disk.opened_by_game++;
    return disk.real->xOpen((sqlite3_vfs *)disk.real, name, file, flags, given);
}

static void stop_spying(void *unused) {
    (void)unused;
    sqlite3_vfs_unregister(&disk.spy);
}

/* What this thread has written with any call to the system. A wakeup is 8 bytes. */
static int64_t bytes_written_here(void) {
    FILE *figures = fopen("/proc/thread-self/io", "r");
    char line[80];
    int64_t bytes = -1;
    while (figures && fgets(line, sizeof line, figures))
        if (strncmp(line, "wchar: ", 7) == 0) bytes = strtoll(line + 7, NULL, 10);
    if (figures) fclose(figures);
    return bytes;
}

TEST(the_games_thread_opens_and_writes_no_file) {
    disk.real = sqlite3_vfs_find(NULL);
    disk.spy = *disk.real;
    disk.spy.zName = "spy";
    disk.spy.xOpen = spy_open;
    disk.game = pthread_self();
    sqlite3_vfs_register(&disk.spy, true);
    defer(stop_spying, NULL);
    int64_t before = bytes_written_here();
    struct game *game =
        game_open((gf_host_options){.db = "db", .config_dir = GAME_CONFIG, .sync_full = true});
    for (int i = 0; i < 50; i++)
        assert_int_equal(gf_set(game->flow, GF_AI, text("S%d", i), NULL, NULL), GF_OK);
    assert_int_equal(gf_export(game->flow, "bug.gfrec"), GF_OK);
    game_close(game);
    assert_true(disk.opened > 0);
    assert_int_equal(disk.opened_by_game, 0);
    if (before < 0) skip();
    assert_between(bytes_written_here() - before, 1, 1023); /* less than one page of the database */
}

TEST(its_descriptor_wakes_another_event_loop_for_a_timeout_and_is_quiet_after_the_poll) {
    gf_config_file rules = {"flow.yaml", "channels: {AI: {rules: {Wait: {timeout: {after: 30ms, go: Go}}}}}",
                            0};
    gf_client *flow = game_open((gf_host_options){.config_files = &rules, .config_file_count = 1})->flow;
    assert_int_equal(gf_set_async(flow, GF_AI, "Wait", NULL, NULL, NULL), GF_OK);
    struct pollfd wanted = {.fd = gf_fd(flow), .events = POLLIN};
    while (!gf_is_current(flow, GF_AI, "Go")) {
        assert_int_equal(poll(&wanted, 1, 30000), 1);
        gf_poll(flow);
    }
    UNTIL(poll(&wanted, 1, 0) == 0) gf_poll(flow);
    assert_int_equal(gf_next_poll_ms(flow), -1);
}

TEST(messages_larger_than_the_rings_pass_both_ways) {
    gf_client *flow = game_open((gf_host_options){0})->flow;
    gf_config_file file = {"flow.yaml", text("channels: {}\n%s", repeat("# a long comment\n", 200000)), 0};
    gf_value *stored;
    assert_int_equal(gf_config_apply(flow, &file, 1, false, NULL), GF_OK);
    assert_int_equal(gf_config_get(flow, 0, &stored), GF_OK);
    const gf_value *first = gf_value_at(gf_value_get(stored, "files"), 0);
    assert_true(strcmp(gf_value_string(gf_value_get(first, "text")), file.text) == 0);
    gf_value_free(stored);
}

TEST(whichever_side_ends_the_session_the_game_connects_again) {
    struct game *game = game_open((gf_host_options){0});
    struct connection *connection = &game->flow->connection;
    for (int round = 0; round < 4; round++) {
        if (round % 2)
            connection_drop(connection, GF_ERR_MEMORY, "Out of memory.");
        else
            buffer_add_text(&connection->output, "\xc1"); /* no MessagePack */
        if (!(round % 2)) assert_int_not_equal(gf_set(game->flow, GF_AI, "Lost", NULL, NULL), GF_OK);
        assert_false(gf_is_connected(game->flow));
        PLAY_UNTIL(game, gf_is_connected(game->flow));
        assert_int_equal(gf_set(game->flow, GF_AI, text("S%d", round), NULL, NULL), GF_OK);
    }
}

static atomic_int signals_handled;

static void count_signal(int number) {
    (void)number;
    signals_handled++;
}

TEST(none_of_the_games_signals_is_handled_on_the_hosts_thread) {
    struct game *game = game_open((gf_host_options){0});
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGUSR1);
    signal(SIGUSR1, count_signal);
    pthread_sigmask(SIG_BLOCK, &only, NULL);
    kill(getpid(), SIGUSR1);
    assert_int_equal(gf_set(game->flow, GF_AI, "Idle", NULL, NULL), GF_OK);
    assert_int_equal(signals_handled, 0);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    assert_int_equal(signals_handled, 1);
    signal(SIGUSR1, SIG_DFL);
}

TEST(a_forked_child_can_only_close_it_and_the_parent_plays_on) {
    struct game *game = game_open((gf_host_options){.db = "db", .listen = "socket"});
    assert_int_equal(gf_set_async(game->flow, GF_AI, "Idle", NULL, NULL, NULL), GF_OK);
    pid_t child = fork();
    if (!child) {
        bool is_refused = gf_set(game->flow, GF_AI, "Child", NULL, NULL) != GF_OK;
        gf_close(game->flow);
        _exit(is_refused ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    PLAY_UNTIL(game, gf_is_current(game->flow, GF_AI, "Idle"));
    assert_lacks(run(0, "gameflow history"), "Child");
}

TEST(a_recording_can_be_hosted_for_the_tools_and_is_not_changed) {
    run(0, "gameflow run --record run.gfrec -- gameflow set AI Chase && cp run.gfrec copy");
    struct game *game =
        game_open((gf_host_options){.db = "run.gfrec", .read_only = true, .listen = "socket"});
    assert_true(gf_is_current(game->flow, GF_AI, "Chase") && gf_is_read_only(game->flow));
    assert_contains(run(0, "gameflow history"), "Chase");
    run(5, "gameflow set AI Idle");
    game_close(game);
    run(0, "cmp run.gfrec copy");
}

RUN_TESTS(CASE(tools_attach_to_a_game_that_listens_even_while_it_does_not_poll),
          CASE(tcp_takes_the_daemons_two_tokens), CASE(without_listen_it_opens_no_socket),
          CASE(the_folder_reloads_beside_the_files_in_memory_wherever_the_game_has_moved),
          CASE(a_failed_opening_says_why_and_leaves_no_thread),
          CASE(closing_commits_all_that_was_sent_and_leaves_nothing_behind),
          CASE(the_games_thread_opens_and_writes_no_file),
          CASE(its_descriptor_wakes_another_event_loop_for_a_timeout_and_is_quiet_after_the_poll),
          CASE(messages_larger_than_the_rings_pass_both_ways),
          CASE(whichever_side_ends_the_session_the_game_connects_again),
          CASE(none_of_the_games_signals_is_handled_on_the_hosts_thread),
          CASE(a_forked_child_can_only_close_it_and_the_parent_plays_on),
          CASE(a_recording_can_be_hosted_for_the_tools_and_is_not_changed))
