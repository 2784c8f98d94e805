/* TCP on loopback, and its tokens. */
#include "tests/support/listener.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"

static struct process *server;

static const char *listen_on(const char *host, const char *limits) {
    write_file("full", "\xef\xbb\xbf  full-secret\r\n");
    write_file("read", "read-secret\n");
    server = process_start(text(
        "%s exec gameflowd --socket socket --db db --listen '%s' --token-file full --read-token-file read",
        limits, host));
    const char *address = strstr(process_await(server, "ready\n"), "tcp://");
    return text("%.*s", (int)strcspn(address, "\n"), address);
}

TEST(the_cli_works_over_tcp_as_far_as_its_token_allows) {
    const char *remote = text("gameflow --address %s", listen_on("127.0.0.1:0", ""));
    assert_contains(run(5, text("%s status", remote)), "token is needed");
    assert_contains(run(5, text("GAMEFLOW_TOKEN=guess-secret %s status", remote)), "token is wrong");
    run(0, text("%s set AI Remote --token-file full", remote));
    assert_contains(run(0, text("GAMEFLOW_TOKEN=read-secret %s get AI", remote)), "Remote");
    assert_contains(run(5, text("%s set AI Other --token-file read", remote)), "read-only");
    assert_contains(run(5, text("%s backup copy --token-file full", remote)), "gameflow export");
    run(0, text("%s export run.gfrec --token-file read && gameflow diff run.gfrec 1 && %s wait AI=Remote "
                "--token-file read",
                remote, remote));
    assert_contains(run(0, text("%s status --server --token-file read", remote)), "commit time");
    process_end(server, SIGTERM);
    assert_lacks(buffer_text(&server->said), "secret");
    assert_lacks(buffer_text(&server->said), "TLS");
}

TEST(the_library_connects_and_reconnects_over_ipv6) {
    if (!strstr(read_file("/proc/net/if_inet6").ptr, " lo\n")) skip();
    const char *address = listen_on("[::1]:0", "");
    struct listener *game = listener_open((gf_options){.address = address, .token = "full-secret"}, NULL);
    process_end(server, SIGKILL);
    assert_hears(game, "<down>");
    listen_on(address, "");
    assert_hears(game, "<up>");
    assert_int_equal(gf_set(game->client, GF_AI, "Back", NULL, NULL), GF_OK);
}

TEST(a_crowd_that_never_authenticates_shuts_no_one_out_and_is_closed) {
    const char *address = listen_on("127.0.0.1:0", "ulimit -n 96;");
    struct peer *last = NULL;
    for (int i = 0; i < 300; i++) last = peer_connect(address);
    run(0, text("gameflow set AI Local && gameflow set AI Remote --address %s --token-file full", address));
    assert_contains(await_closing(last), "5 seconds");
}

TEST(the_daemon_turns_keep_alive_on) {
    const char *address = listen_on("127.0.0.1:0", "");
    struct peer *peer = peer_connect(address);
    call(peer, "hello", "[{token: read-secret}]");
    /* The kernel's table shows the accepted socket, with its keep-alive timer (02) running once all is
     * acknowledged. */
    const char *probe = text("grep -c ': 0100007F:%04lX [0-9A-F:]* 01 [0-9A-F:]* 02:' /proc/net/tcp || true",
                             strtoul(strrchr(address, ':') + 1, NULL, 10));
    UNTIL(strcmp(run(0, probe), "1\n") == 0) continue;
}

RUN_TESTS(CASE(the_cli_works_over_tcp_as_far_as_its_token_allows),
          CASE(the_library_connects_and_reconnects_over_ipv6),
          CASE(a_crowd_that_never_authenticates_shuts_no_one_out_and_is_closed),
          CASE(the_daemon_turns_keep_alive_on))
