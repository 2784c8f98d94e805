/* gameflowd's life: starting, its files, reloading, and sharing its channels. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <sqlite3.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(states_history_and_rules_are_all_there_after_kill_9) {
    struct process *daemon = daemon_start(text("--config '%s'", GAME_CONFIG));
    run(0, "gameflow set Global Loading && gameflow batch Global=InGame.Playing UI=HUD");
    const char *everything = "gameflow status --json; gameflow history --json; gameflow rules Global --json",
               *before = timeless(run(0, everything));
    process_end(daemon, SIGKILL);
    daemon = daemon_start("");
    assert_string_equal(timeless(run(0, everything)), before);
    assert_int_equal(process_end(daemon, SIGINT), 0);
    assert_string_equal(run(0, "ls"), "db\n");
}

TEST(a_second_daemon_is_refused_and_the_first_is_unharmed) {
    daemon_start("");
    assert_contains(run(1, "gameflowd --socket socket --db other"), "already in use");
    assert_contains(run(1, "ln -s db alias && gameflowd --socket other --db alias"), "already in use");
    assert_contains(run(2, text("gameflowd --socket %s --db other", repeat("s", 200))), "limit is 107 bytes");
    assert_contains(run(1, "echo keep > file && gameflowd --socket file --db other"), "not a socket");
    assert_string_equal(read_file("file").ptr, "keep\n");
    run(0, "gameflow set AI Alive");
}

TEST(wrong_flags_and_a_wrong_config_exit_2) {
    write_file("c/a.yaml", "channels: {AI: {strict: 3}}");
    static const char *const cases[][2] = {{"--config c", "a.yaml:1:25: error"},
                                           {"--config none", "cannot be read"},
                                           {"--sync fast", "normal or full"},
                                           {"--retain-days 0", "above 0"},
                                           {"--retain-events x", "whole number"},
                                           {"--nope", "no option --nope"},
                                           {"--listen 127.0.0.1:0", "needs --token-file"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(run(2, text("gameflowd --socket socket --db db %s", cases[i][0])), cases[i][1]);
    assert_lacks(run(2, "gameflowd --token=hunter2"), "hunter2");
}

static void assert_refused_untouched(const char *path, const char *why) {
    slice before = read_file(path);
    assert_contains(run(1, text("gameflowd --socket socket --db %s", path)), why);
    assert_contains(run(2, text("gameflow status --db %s", path)), why);
    assert_true(slice_equal(read_file(path), before));
}

TEST(a_file_that_is_not_ours_is_damaged_or_is_newer_is_refused_untouched) {
    slice good = read_file(source_path("tests/fixtures/format-1/database.db"));
    write_file("text", repeat("A shopping list. ", 100));
    assert_refused_untouched("text", "not a GameFlow database");
    write_file("byte", "x");
    assert_refused_untouched("byte", "not a GameFlow database");
    query_file("foreign", "CREATE TABLE saves (slot)");
    assert_refused_untouched("foreign", "not a GameFlow database");
    write_bytes("newer", good);
    query_file("newer", "PRAGMA user_version = 99");
    assert_refused_untouched("newer", "newer GameFlow");
    write_bytes("cut", (slice){good.ptr, good.len / 2});
    assert_refused_untouched("cut", "damaged");
    write_bytes("garbled", good);
    query_file("garbled", "UPDATE journal SET spans = '[[['");
    assert_refused_untouched("garbled", "damaged");
    memset((char *)good.ptr + 8 * KIB, 0xff, 4 * KIB);
    write_bytes("scribbled", good);
    assert_refused_untouched("scribbled", "damaged");
}

TEST(a_database_and_a_recording_of_format_1_open_whole) {
    run(0, text("cp '%s'/* . && mv database.db db", source_path("tests/fixtures/format-1")));
    daemon_start("");
    run(0, "gameflow history --json | cmp - history.jsonl");
    run(0,
        "sed -n '5,18p' history.jsonl > run2 && gameflow history --json --db recording.gfrec | cmp - run2");
    assert_contains(run(0, "gameflow get Cameras --instance other"), "Free");
    assert_contains(run(1, "gameflow set Global Loading"), "flow.yaml:10");
    assert_contains(run(0, "gameflow history --db recording.gfrec"), "mark: the door sticks");
    assert_contains(run(0, "gameflow config export c --revision 1 --db recording.gfrec"), "3 files");
}

TEST(a_file_of_format_1_is_changed_only_by_serving_it_and_then_takes_what_is_new) {
    run(0, text("cp '%s'/* . && cp database.db db && cp recording.gfrec copy",
                source_path("tests/fixtures/format-1")));
    run(0, "for file in db copy; do gameflow status --db $file && gameflow history --db $file && "
           "gameflow export $file.gfrec --db $file || exit; done; cmp db database.db && cmp copy "
           "recording.gfrec");
    assert_string_equal(query_file("db.gfrec", "PRAGMA user_version"), "2");
    struct process *daemon = daemon_start("");
    struct peer *peer = peer_connect("socket");
    const char *before = text_at(call(peer, "get", "[Actors]"), "state");
    call(peer, "set", "[Actors, Pushed, {push: true, data: {n: 1}}]");
    process_end(daemon, SIGKILL);
    assert_string_equal(query_file("db", "PRAGMA user_version"), "2");
    assert_string_equal(query_file("db", "SELECT data FROM history WHERE to_state LIKE '%.Pushed'"),
                        "{\"n\":1}");
    daemon_start("");
    peer = peer_connect("socket");
    assert_matches(call(peer, "back", "[Actors]"), "{code: success}");
    assert_string_equal(text_at(call(peer, "get", "[Actors]"), "state"), before);
}

TEST(the_default_socket_its_folder_and_the_files_are_for_their_owner_alone) {
    process_await(process_start("umask 0; XDG_RUNTIME_DIR=$PWD/run exec gameflowd"), "ready\n");
    run(0, "umask 0; GAMEFLOW_ADDRESS= XDG_RUNTIME_DIR=$PWD/run gameflow export saved");
    assert_string_equal(run(0, "stat -c %a run run/gameflow.sock gameflow gameflow/gameflow.db "
                               "gameflow/gameflow.db-wal saved | xargs"),
                        "700 600 700 600 600 600\n");
    if (geteuid() != 0) return; /* only root can give a file away */
    assert_contains(
        run(3, "chown 12345 run/gameflow.sock && GAMEFLOW_ADDRESS= XDG_RUNTIME_DIR=$PWD/run gameflow status"),
        "another user");
}

TEST(the_python_client_in_the_manual_sets_and_subscribes) {
    daemon_start("");
    run(0, text("sed -n '/^```python/,/^```$/p' '%s' | grep -v '```' > client.py",
                source_path("proto/README.md")));
    const char *said = run(0, "python=python3; $python -c 'import msgpack' 2>/dev/null || "
                              "python=/usr/bin/python3; $python client.py");
    assert_contains(said, "'to': 'PGX.Flow.Global.Loading'");
    assert_contains(said, "'code': 'success'");
}

TEST(a_client_that_closes_its_sending_side_still_gets_its_replies) {
    daemon_start("");
    struct peer *peer = peer_connect("socket");
    churn(peer, 20000);
    for (int i = 0; i < 3; i++) send_call(peer, "history", "[{source: nobody}]");
    send_call(peer, "history", "[{limit: 10000}]");
    shutdown(peer->fd, SHUT_WR);
    for (int i = 0; i < 3; i++) assert_matches(at(next_reply(peer), "3"), "{events: [], more: false}");
    assert_between(next_frame(peer).len, MIB / 2, MIB);
    assert_null(next_message(peer));
}

TEST(of_clients_that_race_with_expect_one_wins_and_all_see_one_order) {
    daemon_start("");
    struct peer *racers[8];
    for (size_t i = 0; i < COUNT_OF(racers); i++) call(racers[i] = peer_connect("socket"), "subscribe", "[]");
    const char *state = "";
    for (int round = 0; round < 100; round++) {
        for (size_t i = 0, first = pick(8); i < COUNT_OF(racers); i++)
            send_call(racers[(first + i) % 8], "set",
                      text("[AI, R%d.C%zu, {expect: '%s'}]", round, (first + i) % 8, state));
        int winners = 0;
        for (size_t i = 0; i < COUNT_OF(racers); i++) {
            bool won = strcmp(text_at(next_reply(racers[i]), "3.code"), "conflict") != 0;
            winners += won;
            if (won) state = text("PGX.Flow.AI.R%d.C%zu", round, i);
        }
        assert_int_equal(winners, 1);
        for (size_t i = 0; i < COUNT_OF(racers); i++)
            assert_matches(at(next_note(racers[i]), "2.1"), text("[{seq: %d, to: %s}]", round + 1, state));
    }
}

TEST(an_outside_reader_neither_blocks_writes_nor_makes_the_log_grow_for_ever) {
    daemon_start("");
    struct peer *peer = peer_connect("socket");
    sqlite3 *reader;
    struct stat log;
    sqlite3_open_v2("db", &reader, SQLITE_OPEN_READONLY, NULL);
    assert_int_equal(sqlite3_exec(reader, "BEGIN; SELECT count(*) FROM history", NULL, NULL, NULL),
                     SQLITE_OK);
    const char *mark = text("[%s]", repeat("m", 4000));
    while (stat("db-wal", &log) == 0 && log.st_size < 40 * (off_t)MIB) call(peer, "mark", mark);
    churn(peer, 2);
    assert_contains(run(0, "gameflow get AI --db db"), "PGX.Flow.AI.A");
    sqlite3_close(reader);
    UNTIL(stat("db-wal", &log) == 0 && log.st_size <= 32 * (off_t)MIB) call(peer, "mark", mark);
}

static void await_revision(struct peer *subscriber, int revision) {
    assert_matches(next_note(subscriber), text("[2, config, [1, {config_revision: %d}]]", revision));
}

TEST(each_kind_of_save_is_applied_and_a_bad_one_leaves_the_old_rules) {
    write_file("c/a.yaml", "channels: {AI: {rules: {'*': {allow: One}}}}");
    struct process *daemon = daemon_start("--config c");
    struct peer *peer = peer_connect("socket");
    call(peer, "set", "[AI, Start]");
    call(peer, "subscribe", "[]");
    call_fails(peer, "config_apply", "[[]]", RPC_FORBIDDEN);
    static const char *const saves[] = {
        "echo '# in place' >> c/a.yaml",
        "cp c/a.yaml c/.tmp && echo '# by rename' >> c/.tmp && mv c/.tmp c/a.yaml",
        "mkdir -p new/er && echo '# new' > new/er/b.yml && mv new c",
        "echo '# again' >> c/new/er/b.yml",
        "rm c/new/er/b.yml",
        "cp -r c d && echo '# swapped' >> d/a.yaml && mv c old && mv d c",
        "echo '# after' >> c/a.yaml"};
    int revision = 1;
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        run(0, saves[i]);
        await_revision(peer, ++revision);
    }
    static const char *const bad_saves[][2] = {{"", "the file is empty"},
                                               {"channels: {AI: {rul", "invalid YAML"}};
    for (size_t i = 0; i < COUNT_OF(bad_saves); i++) {
        write_file("c/a.yaml", bad_saves[i][0]);
        process_await(daemon, bad_saves[i][1]);
        assert_contains(run(0, "gameflow status"), bad_saves[i][1]);
        assert_matches(call(peer, "set", "[AI, Two]"), "{reason: not_allowed}");
    }
    /* Its start alone is valid, and would unlock everything. */
    FILE *slow = fopen("c/a.yaml", "we");
    fputs("channels:\n  AI:\n    strict: no\n", slow);
    fflush(slow);
    run(4, "touch c/a.yaml; gameflow wait AI=Never --timeout 0.4");
    assert_matches(call(peer, "set", "[AI, Two]"), "{reason: not_allowed}");
    fputs("    rules: {'*': {allow: Two}}\n", slow);
    fclose(slow);
    await_revision(peer, ++revision);
    assert_matches(call(peer, "set", "[AI, Two, {snapshot: true}]"),
                   "{code: success, snapshot: {config_error: null}}");
}

TEST(sighup_reads_the_folder_and_a_restart_follows_a_redirect) {
    write_file("elsewhere/real", "channels: {AI: {initial: Fight}}");
    struct process *daemon = (run(0, "mkdir c && ln elsewhere/real c/a.yaml"), daemon_start("--config c"));
    run(0, "gameflow mark begun");
    write_file("elsewhere/real",
               "channels: {AI: {initial: Combat}}"); /* through a hard link, which no watcher sees */
    kill(daemon->id, SIGHUP);
    process_await(daemon, "is in PGX.Flow.AI.Fight, which the configuration does not declare");
    process_end(daemon, SIGTERM);
    write_file("c/a.yaml", "channels: {AI: {initial: Combat, redirects: {Fight: Combat}}}");
    daemon_start("--config c");
    assert_string_equal(run(0, "gameflow get AI"), "PGX.Flow.AI.Combat\n");
}

TEST(retention_prunes_in_the_background) {
    daemon_start("--retain-events 100");
    struct peer *peer = peer_connect("socket");
    churn(peer, 500);
    UNTIL(int_at(call(peer, "history", "[{limit: 1}]"), "events.0.seq") == 401)
    run(4, "gameflow wait AI=Never --timeout 0.2");
}

RUN_TESTS(CASE(states_history_and_rules_are_all_there_after_kill_9),
          CASE(a_second_daemon_is_refused_and_the_first_is_unharmed),
          CASE(wrong_flags_and_a_wrong_config_exit_2),
          CASE(a_file_that_is_not_ours_is_damaged_or_is_newer_is_refused_untouched),
          CASE(a_database_and_a_recording_of_format_1_open_whole),
          CASE(a_file_of_format_1_is_changed_only_by_serving_it_and_then_takes_what_is_new),
          CASE(the_default_socket_its_folder_and_the_files_are_for_their_owner_alone),
          CASE(the_python_client_in_the_manual_sets_and_subscribes),
          CASE(a_client_that_closes_its_sending_side_still_gets_its_replies),
          CASE(of_clients_that_race_with_expect_one_wins_and_all_see_one_order),
          CASE(an_outside_reader_neither_blocks_writes_nor_makes_the_log_grow_for_ever),
          CASE(each_kind_of_save_is_applied_and_a_bad_one_leaves_the_old_rules),
          CASE(sighup_reads_the_folder_and_a_restart_follows_a_redirect),
          CASE(retention_prunes_in_the_background))
