/* server/host as a guest: in this process, on a second thread, with every signal left to its default. */
#include "proto/os/file.h"
#include "server/host/host.h"
#include "tests/support/listener.h"
#include "tests/support/process.h"
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

struct guest {
    struct host *host;
    struct address socket;
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock;
    struct buffer log;
};

static void keep_line(enum log_level level, const char *message, void *context) {
    (void)level;
    struct guest *guest = context;
    pthread_mutex_lock(&guest->lock);
    buffer_printf(&guest->log, "%s\n", message);
    pthread_mutex_unlock(&guest->lock);
}

static bool has_logged(struct guest *guest, const char *words) {
    pthread_mutex_lock(&guest->lock);
    bool found = strstr(buffer_text(&guest->log), words) != NULL;
    pthread_mutex_unlock(&guest->lock);
    return found;
}

static void *serve(void *host) {
    host_run(host);
    return NULL;
}

static void guest_close(struct guest *guest) {
    if (guest->has_thread) {
        host_ask_to_stop(guest->host);
        pthread_join(guest->thread, NULL);
    }
    host_close(guest->host);
    guest->host = NULL;
    guest->has_thread = false;
}

static void guest_free(void *context) {
    struct guest *guest = context;
    guest_close(guest);
    buffer_free(&guest->log);
}

static struct guest *guest_open(const char *socket, struct host_options options, enum host_status expected) {
    struct guest *guest = scratch_memory(sizeof *guest);
    struct fault fault;
    pthread_mutex_init(&guest->lock, NULL);
    defer(guest_free, guest);
    if (socket) {
        assert_int_equal(address_parse(socket, &guest->socket, &fault), 0);
        options.socket = &guest->socket;
    }
    options.log = keep_line;
    options.log_context = guest;
    enum host_status status = host_open(&options, &guest->host, &fault);
    if (status != HOST_OPEN) keep_line(LOG_ERROR, fault.message, guest);
    if (status != expected) STOP("Status %d: %s", status, buffer_text(&guest->log));
    return guest;
}

static struct guest *guest_start(const char *socket, struct host_options options) {
    struct guest *guest = guest_open(socket, options, HOST_OPEN);
    assert_int_equal(pthread_create(&guest->thread, NULL, serve, guest->host), 0);
    guest->has_thread = true;
    return guest;
}

static void restore_sigpipe(void *before) {
    sigaction(SIGPIPE, before, NULL);
}

static void let_sigpipe_kill(void) {
    struct sigaction *before = scratch_memory(sizeof *before);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_DFL}, before);
    defer(restore_sigpipe, before);
}

static int count_descriptors(void) {
    int count = 0;
    for (int fd = 0; fd < 256; fd++)
        if (fcntl(fd, F_GETFD) >= 0) count++;
    return count;
}

static const char *describe_process(void) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    mode_t mask = umask(0);
    umask(mask);
    const char *all = text("umask %o, files %lu, signals", mask, (unsigned long)files.rlim_cur);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        all = text("%s %jx/%d", all, (uintmax_t)(uintptr_t)action.sa_handler, sigismember(&blocked, number));
    }
    for (char **variable = environ; *variable; variable++) all = text("%s %p", all, (void *)*variable);
    return all;
}

TEST(it_serves_the_game_and_the_cli_and_keeps_what_they_wrote) {
    struct guest *guest = guest_start("socket", (struct host_options){.db = "saves/db"});
    struct listener *game = listener_open((gf_options){0}, NULL);
    listen_with(game, (gf_subscribe_options){0});
    assert_int_equal(gf_set(game->client, GF_AI, "Idle", NULL, NULL), GF_OK);
    run(0, "gameflow set AI Chase");
    assert_hears(game, "Idle Chase");
    assert_true(has_logged(guest, "Listening on socket"));
    guest_close(guest);
    assert_hears(game, "<down>");
    assert_contains(run(0, "gameflow get AI --db saves/db"), "Chase");
}

TEST(it_leaves_the_process_as_it_was) {
    /* libuv keeps one pipe for the process, from its first loop on. */
    guest_close(guest_open(NULL, (struct host_options){0}, HOST_OPEN));
    let_sigpipe_kill();
    const char *before = describe_process();
    int descriptors = count_descriptors();
    struct guest *guest =
        guest_start("socket", (struct host_options){.db = "db", .config_folder = GAME_CONFIG});
    gf_client *client;
    assert_int_equal(gf_open(&(gf_options){.timeout_ms = 30000}, &client), GF_OK);
    assert_string_equal(describe_process(), before);
    gf_close(client);
    guest_close(guest);
    assert_string_equal(describe_process(), before);
    assert_int_equal(count_descriptors(), descriptors);
    assert_string_equal(run(0, "ls"), "db\n");
}

TEST(its_socket_is_private_whatever_the_umask) {
    mode_t mask = umask(0);
    guest_open("socket", (struct host_options){0}, HOST_OPEN);
    umask(mask);
    assert_string_equal(run(0, "stat -c %a socket"), "600\n");
}

TEST(two_in_one_process_share_nothing) {
    struct guest *first = guest_start("one", (struct host_options){0});
    guest_start("two", (struct host_options){0});
    run(0, "gameflow set AI First --address one && gameflow set AI Second --address two");
    assert_contains(run(0, "gameflow get AI --address one"), "First");
    guest_close(first);
    assert_contains(run(0, "gameflow get AI --address two"), "Second");
}

TEST(it_reloads_on_a_save_and_when_asked) {
    write_file("rules/a.yaml", "# nothing yet\n");
    run(0, "ln rules/a.yaml unwatched");
    struct guest *guest = guest_start("socket", (struct host_options){.config_folder = "rules"});
    write_file("rules/a.yaml", "flow: [\n");
    UNTIL(has_logged(guest, "The old rules stay in force")) usleep(1000);
    write_file("unwatched", "# mended\n");
    host_ask_to_reload(guest->host);
    UNTIL(has_logged(guest, "in force again")) usleep(1000);
}

TEST(a_stop_that_comes_before_the_run_is_not_lost) {
    struct guest *guest =
        guest_open(NULL, (struct host_options){.nothing_to_reload = "No folder."}, HOST_OPEN);
    host_ask_to_reload(guest->host);
    host_ask_to_stop(guest->host);
    host_run(guest->host);
    assert_true(has_logged(guest, "No folder."));
    assert_string_equal(run(0, "ls"), "");
}

TEST(a_failed_start_says_why_and_holds_nothing) {
    write_file("rules/a.yaml", "flow: [\n");
    struct host_options options = {.db = "db", .config_folder = "rules"};
    struct guest *failed = guest_open("socket", options, HOST_BAD_CONFIG);
    assert_null(failed->host);
    assert_true(has_logged(failed, "a.yaml:") && has_logged(failed, "rules was not applied"));
    options.config_folder = NULL;
    guest_start("socket", options);
    assert_true(has_logged(guest_open("socket", options, HOST_CANNOT_LISTEN), "socket is already in use"));
    assert_true(has_logged(guest_open("other", options, HOST_CANNOT_START), "db is already in use"));
    run(0, "gameflow set AI Idle");
}

TEST(a_peer_that_stops_listening_raises_no_sigpipe) {
    let_sigpipe_kill();
    guest_start("socket", (struct host_options){0});
    struct listener *deaf = listener_open((gf_options){0}, NULL);
    listen_with(deaf, (gf_subscribe_options){0});
    assert_int_equal(shutdown(gf_fd(deaf->client), SHUT_RD), 0);
    run(0, "gameflow set AI Idle");
    assert_contains(run(0, "gameflow get AI"), "Idle");
}

struct opener {
    atomic_bool stop;
    atomic_int broken_leases;
};

static void *open_again_and_again(void *context) {
    struct opener *opener = context;
    while (!opener->stop) {
        int fd = open("a.yaml", O_WRONLY | O_NONBLOCK | O_CLOEXEC);
        if (fd >= 0)
            close(fd);
        else
            opener->broken_leases++;
    }
    return NULL;
}

TEST(a_save_during_the_look_for_writers_raises_no_sigio) {
    write_file("a.yaml", "# rules\n");
    int writer = open("a.yaml", O_WRONLY | O_CLOEXEC);
    bool has_leases = file_has_writer("a.yaml");
    close(writer);
    if (!has_leases) skip();
    assert_false(file_has_writer("a.yaml"));
    struct opener opener = {0};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, open_again_and_again, &opener), 0);
    int64_t deadline_us = deadline_from_now();
    while (!opener.broken_leases && clock_steady_us() < deadline_us) file_has_writer("a.yaml");
    opener.stop = true;
    pthread_join(thread, NULL);
    assert_true(opener.broken_leases > 0);
}

RUN_TESTS(CASE(it_serves_the_game_and_the_cli_and_keeps_what_they_wrote),
          CASE(it_leaves_the_process_as_it_was), CASE(its_socket_is_private_whatever_the_umask),
          CASE(two_in_one_process_share_nothing), CASE(it_reloads_on_a_save_and_when_asked),
          CASE(a_stop_that_comes_before_the_run_is_not_lost), CASE(a_failed_start_says_why_and_holds_nothing),
          CASE(a_peer_that_stops_listening_raises_no_sigpipe),
          CASE(a_save_during_the_look_for_writers_raises_no_sigio))
