/* gameflowd with standard descriptors that are closed, or that nobody reads. */
#include "server/daemon/output.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#define DROPPED "did not take them: "
/* The shell takes descriptors of one digit only. */
#define SHARED_FD 9

enum outlet { PIPE, NONBLOCKING_PIPE, SOCKET, TERMINAL };

static void close_ends(void *reader) {
    close(*(int *)reader);
    close(SHARED_FD);
}

static void fill(int fd) {
    int flags = fcntl(fd, F_GETFL);
    fcntl(fd, F_SETFL, flags | O_NONBLOCK);
    while (write(fd, "\n\n\n\n\n\n\n\n", 8) > 0) continue;
    fcntl(fd, F_SETFL, flags);
}

/* Makes SHARED_FD something that takes no more bytes, and returns its other end. */
static int open_stuck(enum outlet outlet) {
    int ends[2], *reader = scratch_memory(sizeof *reader);
    if (outlet == TERMINAL) {
        ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        assert_int_equal(grantpt(ends[0]) || unlockpt(ends[0]), 0);
        ends[1] = open(ptsname(ends[0]), O_RDWR | O_NOCTTY | O_CLOEXEC);
        assert_int_equal(tcflow(ends[1], TCOOFF), 0);
    } else if (outlet == SOCKET) {
        assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    } else {
        assert_int_equal(pipe2(ends, outlet == PIPE ? O_CLOEXEC : O_CLOEXEC | O_NONBLOCK), 0);
    }
    fill(ends[1]);
    *reader = fcntl(ends[0], F_DUPFD_CLOEXEC, SHARED_FD + 1);
    int writer = fcntl(ends[1], F_DUPFD_CLOEXEC, SHARED_FD + 1);
    close(ends[0]);
    close(ends[1]);
    assert_int_equal(dup2(writer, SHARED_FD), SHARED_FD);
    close(writer);
    defer(close_ends, reader);
    return *reader;
}

static const char *read_until(int reader, const char *words) {
    struct buffer said = {0};
    char block[65536];
    tcflow(SHARED_FD, TCOON);
    for (size_t from = 0; !strstr(buffer_text(&said) + from, words);) {
        from = said.len > strlen(words) ? said.len - strlen(words) : 0;
        assert_int_equal(poll(&(struct pollfd){reader, POLLIN, 0}, 1, 30000), 1);
        ssize_t count = read(reader, block, sizeof block);
        assert_true(count > 0);
        buffer_add(&said, block, (size_t)count);
    }
    const char *all = text("%s", buffer_text(&said));
    buffer_free(&said);
    return all;
}

static struct process *start_unheard(const char *redirections) {
    struct process *daemon = process_start(text("exec gameflowd --socket socket --db db %s", redirections));
    UNTIL(process_end(process_start("gameflow status"), 0) == 0) continue;
    return daemon;
}

/* Logs more than both the queue and the batch being written can hold, and returns in how many lines. */
static int make_noise(void) {
    enum { COMPONENTS = 50, LEAST_LINE_BYTES = 70 };
    const char *components = "";
    for (int i = 0; i < COMPONENTS; i++) components = text("%s{class: Part%d}, ", components, i);
    struct peer *peer = peer_connect("socket");
    apply_yaml(peer, text("construction: {settings: {verbose_log: true}, "
                          "assets: {A: {type: Actor, components: [%s]}}}",
                          components));
    int lines = 0;
    for (; lines < (int)(3 * OUTPUT_QUEUE_BYTES / LEAST_LINE_BYTES); lines += COMPONENTS + 1)
        call(peer, "construct", "[Actor, {asset: A, role: owner}]");
    peer_close(peer);
    return lines;
}

static void check_stuck_log(enum outlet outlet) {
    int reader = open_stuck(outlet), flags = fcntl(SHARED_FD, F_GETFL);
    struct process *daemon = daemon_start("2>&9");
    int logged = make_noise();
    assert_int_equal(fcntl(SHARED_FD, F_GETFL), flags);
    kill(daemon->id, SIGHUP);
    long shown = 0, dropped = 0;
    char *rest = text("%s", read_until(reader, "there is no --config folder"));
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const char *count = strstr(line, DROPPED);
        if (count) dropped += strtol(count + strlen(DROPPED), NULL, 10);
        if (strstr(line, "info  construction: ")) shown++;
    }
    assert_true(dropped > 0);
    /* The lines on listening and on the configuration may be among the dropped. */
    assert_between(shown + dropped, logged, logged + 2);
    assert_int_equal(process_end(daemon, SIGTERM), 0);
    read_until(reader, "Stopping.");
}

TEST(lines_that_a_pipe_does_not_take_are_dropped_and_counted) {
    check_stuck_log(PIPE);
}

TEST(so_are_those_for_a_pipe_that_does_not_block) {
    check_stuck_log(NONBLOCKING_PIPE);
}

TEST(so_are_those_for_a_socket) {
    check_stuck_log(SOCKET);
}

TEST(so_are_those_for_a_stopped_terminal) {
    check_stuck_log(TERMINAL);
}

TEST(it_serves_and_stops_though_neither_output_is_ever_read) {
    open_stuck(PIPE);
    struct process *daemon = start_unheard(">&9 2>&9");
    make_noise();
    kill(daemon->id, SIGTERM);
    UNTIL(strstr(read_file(text("/proc/%d/status", (int)daemon->id)).ptr, "zombie")) poll(NULL, 0, 10);
    assert_int_equal(process_end(daemon, 0), 0);
}

TEST(a_stuck_standard_output_does_not_hold_up_the_log) {
    int reader = open_stuck(PIPE);
    struct process *daemon = start_unheard(">&9");
    kill(daemon->id, SIGHUP);
    process_await(daemon, "SIGHUP");
    read_until(reader, "ready\n");
}

TEST(the_reason_for_a_failed_start_waits_for_its_reader) {
    int reader = open_stuck(PIPE);
    struct process *daemon = process_start("exec gameflowd --socket socket --db db --config missing 2>&9");
    UNTIL(access("db", F_OK) == 0 && access("db.lock", F_OK) != 0) continue;
    assert_contains(read_until(reader, "was not applied."), "missing cannot be read");
    assert_int_equal(process_end(daemon, 0), 2);
}

TEST(closed_standard_descriptors_become_the_null_device) {
    static const char *const closings[] = {"<&-", ">&-", "2>&-"};
    for (int closed = 1; closed < 8; closed++) {
        const char *redirections = "";
        for (int fd = 0; fd < 3; fd++)
            if (closed & (1 << fd)) redirections = text("%s %s", redirections, closings[fd]);
        struct process *daemon = start_unheard(redirections);
        for (int fd = 0; fd < 3; fd++)
            if (closed & (1 << fd))
                assert_string_equal(run(0, text("readlink /proc/%d/fd/%d", (int)daemon->id, fd)),
                                    "/dev/null\n");
        run(0, text("gameflow set AI State%d", closed));
        assert_int_equal(process_end(daemon, SIGTERM), 0);
    }
    assert_string_equal(query_file("db", "SELECT count(*) FROM history"), "7");
}

RUN_TESTS(CASE(lines_that_a_pipe_does_not_take_are_dropped_and_counted),
          CASE(so_are_those_for_a_pipe_that_does_not_block), CASE(so_are_those_for_a_socket),
          CASE(so_are_those_for_a_stopped_terminal),
          CASE(it_serves_and_stops_though_neither_output_is_ever_read),
          CASE(a_stuck_standard_output_does_not_hold_up_the_log),
          CASE(the_reason_for_a_failed_start_waits_for_its_reader),
          CASE(closed_standard_descriptors_become_the_null_device))
