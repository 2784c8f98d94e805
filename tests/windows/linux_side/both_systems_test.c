/* Files and TCP between the Linux programs and the Windows ones. This test is a Linux program. */
#include "tests/support/files.h"
#include "tests/support/process.h"

/* A system is what comes before a program's name to start its build of it. */
#define LINUX ""

static const char *windows(void) {
    return text("wine '%s'/", getenv("WINDOWS_BIN"));
}

/* The command for `program`, such as "gameflowd", on that system. */
static const char *on(const char *system, const char *program, const char *words) {
    return text("exec %s%s%s %s", system, program, *system ? ".exe" : "", words);
}

static const char *cli(const char *system, const char *words) {
    return run(0, on(system, "gameflow", words));
}

static struct process *serve(const char *system, const char *flags) {
    system_set_variable("GAMEFLOW_ADDRESS", "socket");
    struct process *daemon =
        process_start(on(system, "gameflowd", text("--socket socket --db db %s", flags)));
    process_await(daemon, "ready");
    return daemon;
}

static void play(const char *system, const char *flags) {
    run(0, text("cp -r '%s' rules", GAME_CONFIG));
    static const char *const moves[] = {"apply rules",
                                        "set Global Loading --data name=Zoë --frame 5000000000",
                                        "set UI HUD --push", "mark 'la porte 日本'"};
    for (size_t i = 0; i < COUNT_OF(moves); i++) cli(system, text("%s %s", moves[i], flags));
}

/* Byte for byte, and so with the same ends of lines. */
static const char *same_on_both(const char *words) {
    const char *said = cli(LINUX, words);
    assert_string_equal(cli(windows(), words), said);
    return said;
}

#define BOTH_WAYS(name)                                                                                      \
    static void name(const char *from, const char *to);                                                      \
    TEST(name##_from_linux) {                                                                                \
        name(LINUX, windows());                                                                              \
    }                                                                                                        \
    TEST(name##_from_windows) {                                                                              \
        name(windows(), LINUX);                                                                              \
    }                                                                                                        \
    static void name(const char *from, const char *to)
#define BOTH_WAYS_CASES(name) CASE(name##_from_linux), CASE(name##_from_windows)

BOTH_WAYS(a_killed_daemons_database_is_served_on) {
    struct process *daemon = serve(from, "");
    play(from, "");
    const char *history = cli(from, "history --json");
    process_end(daemon, SIGKILL);
    assert_true(read_file("db-wal").len > 0);
    daemon = serve(to, "");
    assert_string_equal(cli(to, "history --json"), history);
    assert_contains(cli(to, "back UI"), "HUD -> Menu");
    assert_contains(run(1, on(to, "gameflow", "set Global Credits")), "flow.yaml:7");
    /* Wine makes a real Ctrl-C of this. */
    assert_int_equal(process_end(daemon, SIGINT), 0);
    assert_string_equal(query_file("db", "PRAGMA integrity_check"), "ok");
}

BOTH_WAYS(a_recording_a_backup_and_a_save_are_read) {
    struct process *daemon = serve(from, "");
    play(from, "");
    cli(from, "export 'bogue é.gfrec'");
    cli(from, "backup copy.db");
    cli(from, "save save.json");
    process_end(daemon, SIGINT);
    files_remove_named("db");
    assert_contains(same_on_both("history --json --db 'bogue é.gfrec'"), "Zoë");
    cli(to, "diff 'bogue é.gfrec' copy.db");
    cli(to, "verify --config rules 'bogue é.gfrec'");

    serve(to, "--config rules");
    cli(to, "replay 'bogue é.gfrec' --speed max");
    assert_contains(cli(to, "get Global --details --instance replay"), "Zoë");
    cli(to, "restore save.json");
    assert_contains(cli(to, "get Global --details"), "Zoë");
    assert_contains(cli(to, "back UI"), "HUD -> Menu");
}

BOTH_WAYS(a_server_is_debugged_over_tcp) {
    write_file("token", "secret\r\n");
    struct process *daemon = serve(to, "--listen 127.0.0.1:0 --token-file token");
    const char *address = split(strstr(buffer_text(&daemon->said), "tcp://"), "\r\n")[0];
    const char *remote = text("--address %s --token-file token", address);
    play(from, remote);
    assert_contains(same_on_both(text("history --json %s", remote)), "5000000000");
    struct process *watch = process_start(on(from, "gameflow", text("watch --after 0 %s", remote)));
    process_await(watch, "HUD");
    cli(to, "set AI Chase");
    process_await(watch, "Chase");
    cli(from, text("export fetched.gfrec %s", remote));
    assert_contains(cli(to, "history --db fetched.gfrec"), "la porte 日本");
    assert_contains(run(5, on(from, "gameflow", text("status --address %s", address))), "token");
}

TEST(the_files_of_format_1_open_whole_on_windows_and_reading_leaves_them_alone) {
    const char *fixtures = source_path("tests/fixtures/format-1");
    run(0, text("cp '%s'/* . && chmod u+w * && cp database.db db", fixtures));
    const char *history = read_file("history.jsonl").ptr;
    assert_string_equal(cli(windows(), "history --json --db database.db"), history);
    assert_contains(history, same_on_both("history --json --db recording.gfrec"));
    run(0, text("cmp database.db '%s'/database.db && cmp recording.gfrec '%s'/recording.gfrec", fixtures,
                fixtures));
    struct process *daemon = serve(windows(), "");
    assert_string_equal(cli(windows(), "history --json"), history);
    cli(windows(), "set Actors Pushed --push");
    assert_int_equal(process_end(daemon, SIGINT), 0);
    assert_contains(cli(LINUX, "get Actors --db db"), "Pushed");
}

RUN_TESTS(BOTH_WAYS_CASES(a_killed_daemons_database_is_served_on),
          BOTH_WAYS_CASES(a_recording_a_backup_and_a_save_are_read),
          BOTH_WAYS_CASES(a_server_is_debugged_over_tcp),
          CASE(the_files_of_format_1_open_whole_on_windows_and_reading_leaves_them_alone))
