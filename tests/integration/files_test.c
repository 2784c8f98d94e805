/* What can happen to the database's files under a writer, and to the place where a backup is put. */
#include "client/include/gameflow_embed.h"
#include "server/store/restore.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int64_t stored_seq(const char *path) {
    struct host *host = host_start(path);
    struct peer *reader = peer_join(host, false);
    int64_t seq = int_at(call(reader, "status", "[]"), "seq");
    peer_close(reader);
    host_stop(host);
    return seq;
}

static const char *refusal_to_open(const char *path, enum store_mode mode) {
    struct store *store;
    struct fault fault;
    assert_int_equal(store_open(&(struct store_options){.path = path, .mode = mode}, &store, &fault), -1);
    return text("%s", fault.message);
}

static struct peer *game_with_events(const char *path, size_t count) {
    struct peer *game = peer_join(host_start(path), false);
    churn(game, count);
    return game;
}

static void stop(struct peer *game) {
    struct host *host = game->host;
    peer_close(game);
    host_stop(host);
}

static const char *next_write_fails(struct peer *game) {
    host_pass(game->host, 1000);
    return call_fails(game, "set", "[UI, Next]", RPC_STORAGE);
}

TEST(a_second_writer_is_refused_without_the_lock_file_and_through_any_link) {
    struct process *daemon = daemon_start("");
    run(0, "gameflow set AI First && rm db.lock && ln db hard && ln -s db soft");
    const char *const names[] = {"db", "hard", "soft"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_contains(refusal_to_open(names[i], STORE_SERVE), "already in use");
    run(0, "gameflow set AI Second");
    process_end(daemon, SIGTERM);
    assert_int_equal(stored_seq("db"), 2);
}

static void write_from_outside(const char *sql) {
    sqlite3 *db;
    assert_int_equal(sqlite3_open("db", &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

TEST(a_writer_that_has_missed_a_commit_may_write_no_more) {
    const char *const others[] = {
        "INSERT INTO journal VALUES (NULL, '[[[1,11,1,1800000000000000],[\"\"],[[0,1,0,0,1,0]]]]')",
        "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = '(writes)'"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        run(0, "rm -f db*");
        struct peer *game = game_with_events("db", 10);
        write_from_outside(others[i]);
        assert_contains(call_fails(game, "set", "[AI, B]", RPC_STORAGE), "Another writer");
        assert_contains(call_fails(game, "mark", "[note]", RPC_STORAGE), "Another writer");
        stop(game);
        assert_int_equal(stored_seq("db"), i == 0 ? 11 : 10);
    }
}

TEST(another_programs_checkpoint_or_table_disturbs_nothing) {
    struct peer *game = game_with_events("db", 10);
    const char *const chores[] = {"PRAGMA wal_checkpoint", "PRAGMA wal_checkpoint(TRUNCATE)",
                                  "CREATE TABLE notes (text)", "VACUUM", "PRAGMA wal_checkpoint(RESTART)"};
    for (size_t i = 0; i < COUNT_OF(chores); i++) {
        write_from_outside(text("SELECT * FROM tags; %s", chores[i]));
        run(0, "touch db");
        host_pass(game->host, SECOND_US);
        churn(game, 2);
        churn(game, 2);
        run(0, "rm -rf killed && mkdir killed && cp db db-wal killed");
        assert_int_equal(stored_seq("killed/db"), 14 + 4 * i);
    }
}

static void close_client(void *client) {
    gf_close(*(gf_client **)client);
}

static gf_client **open_embedded(const char *db) {
    gf_client **client = scratch_memory(sizeof(void *));
    assert_int_equal(gf_open_embedded(&(gf_options){0}, &(gf_embed_options){.db = db}, client), GF_OK);
    defer(close_client, client);
    return client;
}

static void close_now(gf_client **client) {
    gf_close(*client);
    *client = NULL;
}

TEST(a_forked_child_can_neither_write_nor_end_its_parents_hold) {
    gf_client **game = open_embedded("db");
    assert_int_equal(gf_set(*game, GF_AI, "First", NULL, NULL), GF_OK);
    pid_t child = fork();
    if (!child) {
        gf_outcome outcome;
        bool refused = gf_set(*game, GF_AI, "Child", NULL, &outcome) == GF_ERR_STORAGE;
        gf_close(*game);
        _exit(refused && strstr(outcome.message, "forked child") ? 0 : 1);
    }
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_contains(run(1, "gameflowd --db db --socket socket"), "already in use");
    run(0, "test -s db-wal && test -e db.lock");
    assert_int_equal(gf_set(*game, GF_AI, "Second", NULL, NULL), GF_OK);
    close_now(game);
    assert_int_equal(stored_seq("db"), 2);
}

TEST(a_forked_child_that_lives_on_keeps_no_one_out) {
    gf_client **game = open_embedded("db");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (!child) {
        close(ends[1]);
        _exit((int)read(ends[0], &child, 1));
    }
    close_now(game);
    assert_int_equal(gf_set(*open_embedded("db"), GF_AI, "Again", NULL, NULL), GF_OK);
    close(ends[0]);
    close(ends[1]);
    waitpid(child, NULL, 0);
}

TEST(files_taken_from_under_the_writer_are_an_error_and_nothing_acknowledged_is_lost) {
    const struct {
        const char *deed, *cause, *saved_in;
    } cases[] = {
        {"rm d/db", "was removed or replaced", "d/db.rescued"},
        {"rm d/db*", "was removed or replaced", "d/db.rescued"},
        {"echo other > other && mv other d/db", "was removed or replaced", "d/db.rescued"},
        {"mv d/db d/moved", "was moved", "d/moved"},
        {"mv d elsewhere", "was moved", "elsewhere/db"},
        {"rm d/db-wal", "db-wal was removed", "d/db"},
        {"rm d/db-shm", "db-shm was removed", "d/db"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run(0, "rm -rf d elsewhere killed; mkdir d");
        struct peer *game = game_with_events("d/db", 20);
        run(0, cases[i].deed);
        const char *message = next_write_fails(game);
        assert_contains(message, cases[i].cause);
        assert_contains(message, "All that was acknowledged is saved");
        assert_matches(call(game, "status", "[]"), "{seq: 20}");
        run(0, text("cp %s killed", cases[i].saved_in));
        assert_int_equal(stored_seq("killed"), 20);
        stop(game);
        assert_int_equal(stored_seq(cases[i].saved_in), 20);
    }
}

TEST(the_end_of_a_burst_and_closing_each_take_a_last_look) {
    struct peer *game = game_with_events("db", 20);
    unlink("db");
    churn(game, 2); /* within the same millisecond */
    assert_between(service_deadline(game->host->service) - game->host->now.steady_us, 0, SECOND_US);
    host_pass(game->host, SECOND_US);
    assert_int_equal(stored_seq("db.rescued"), 22);
    assert_int_equal(service_deadline(game->host->service), SERVICE_NO_DEADLINE);
    stop(game);

    game = game_with_events("db", 6);
    unlink("db");
    stop(game);
    assert_int_equal(stored_seq("db.rescued-2"), 6);
}

TEST(a_database_that_is_moved_back_takes_writes_again) {
    struct peer *game = game_with_events("db", 20);
    rename("db", "away");
    next_write_fails(game);
    rename("away", "db");
    call(game, "set", "[UI, NeverSeen]");
    stop(game);
    assert_int_equal(stored_seq("db"), 21);
}

TEST(a_file_written_over_is_an_error_and_is_not_written_to_again) {
    stop(game_with_events("db", 4));
    run(0, "cp db earlier");
    struct peer *game = game_with_events("db", 20);
    run(0, "cp earlier db");
    assert_contains(next_write_fails(game), "was written over");
    stop(game);
    run(0, "cmp earlier db && test -s db-wal");

    game = game_with_events("other", 20);
    run(0, ": > other-wal");
    assert_contains(next_write_fails(game), "was cut short");
}

TEST(a_game_that_reads_its_own_database_file_is_told_when_its_log_goes) {
    gf_client **game = open_embedded("db");
    gf_outcome outcome;
    assert_int_equal(gf_set(*game, GF_AI, "First", NULL, NULL), GF_OK);
    close(open("db", O_RDONLY));
    run(0,
        "python3 -c \"import sqlite3; c = sqlite3.connect('db'); c.execute('SELECT * FROM tags').fetchall(); "
        "c.close()\" && test ! -e db-wal");
    assert_int_equal(gf_set(*game, GF_AI, "Second", NULL, &outcome), GF_ERR_STORAGE);
    assert_contains(outcome.message, "gf_backup");
    close_now(game);
    assert_int_equal(stored_seq("db"), 1);
}

TEST(clients_in_memory_share_nothing_although_the_game_shares_sqlites_cache) {
    sqlite3_enable_shared_cache(1);
    gf_client **first = open_embedded(NULL);
    assert_int_equal(gf_set(*first, GF_AI, "Mine", NULL, NULL), GF_OK);
    gf_client **second = open_embedded(NULL);
    sqlite3_enable_shared_cache(0);
    assert_string_equal(gf_current(*second, GF_AI), "");
    assert_int_equal(gf_set(*second, GF_AI, "Yours", NULL, NULL), GF_OK);
    assert_int_equal(gf_seq(*second), 1);
}

/* Leaves db and db-wal as a kill would, with 24 events; and two backups of the first 4. */
static void make_killed_database_and_backups(void) {
    struct peer *game = game_with_events("live", 4);
    call(game, "backup", text("['%s/backup']", getcwd(scratch_memory(4096), 4096)));
    stop(game);
    run(0, "cp live plain-copy");
    game = game_with_events("live", 20);
    run(0, "cp live db && cp live-wal db-wal && cp db-wal log-before");
    stop(game);
}

TEST(a_log_that_is_not_this_files_is_neither_applied_nor_deleted) {
    make_killed_database_and_backups();
    stop(game_with_events("stranger", 50));
    run(0, "mv db right");
    const char *const deeds[] = {"true", ": > db", "cp backup db", "cp plain-copy db", "cp stranger db"};
    for (size_t i = 0; i < COUNT_OF(deeds); i++) {
        run(0, text("%s; cksum db > before 2>&1; true", deeds[i]));
        const char *message = refusal_to_open("db", STORE_SERVE);
        assert_contains(message, "db-wal belongs to the database that was here before");
        assert_contains(message, "gameflow restore-backup FILE --to db");
        refusal_to_open("db", STORE_READ_ONLY);
        run(0, "cmp db-wal log-before && cksum db 2>&1 | cmp - before");
    }
    run(0, "cp right db");
    assert_int_equal(stored_seq("db"), 24);
}

TEST(restoring_keeps_the_replaced_database_whole_with_its_log) {
    struct restore_report report;
    struct fault fault;
    make_killed_database_and_backups();
    assert_int_equal(restore_backup("backup", "db", &report, &fault), 0);
    assert_int_equal(stored_seq("db"), 4);
    assert_int_equal(stored_seq(report.kept), 24);
    assert_int_equal(restore_backup("db.replaced", "db", &report, &fault), 0);
    assert_contains(report.kept, "db.replaced-2");
    assert_int_equal(stored_seq("db"), 24);
    assert_int_equal(restore_backup("plain-copy", "new/db", &report, &fault), 0);
    assert_string_equal(report.kept, "");
    assert_int_equal(stored_seq("new/db"), 4);
}

TEST(restoring_beside_a_lone_log_says_how_to_get_its_events) {
    make_killed_database_and_backups();
    assert_contains(run(0, "mv db aside && gameflow restore-backup aside --to db"),
                    "log without its database");
    run(0, "cp aside db.replaced && gameflow restore-backup db.replaced --to db");
    assert_int_equal(stored_seq("db"), 24);
}

TEST(restoring_refuses_a_bad_backup_and_a_database_in_use) {
    struct restore_report report;
    struct fault fault;
    make_killed_database_and_backups();
    run(0, "head -c 5000 backup > cut && echo hello > words");
    const char *const refused[][2] = {
        {"cut", "damaged"}, {"words", "not a GameFlow"}, {"none", "No such file"}, {"db", "same file"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_int_equal(restore_backup(refused[i][0], "db", &report, &fault), -1);
        assert_contains(fault.message, refused[i][1]);
    }
    struct peer *game = game_with_events("db", 0);
    assert_int_equal(restore_backup("backup", "db", &report, &fault), -1);
    assert_contains(fault.message, "already in use");
    assert_matches(call(game, "status", "[]"), "{seq: 24}");
}

static void lift_limit(void *limit) {
    setrlimit(RLIMIT_FSIZE, limit);
}

TEST(a_log_that_cannot_grow_is_emptied_and_the_write_goes_through) {
    struct rlimit *limit = scratch_memory(sizeof *limit);
    getrlimit(RLIMIT_FSIZE, limit);
    defer(lift_limit, limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){400 * KIB, limit->rlim_max});
    struct peer *game = peer_join(
        host_start_with((struct service_options){.store = {.path = "db", .host_checkpoints = true}}), false);
    for (int i = 0; i < 1500; i++) churn(game, 2);
    stop(game);
    assert_int_equal(stored_seq("db"), 3000);
}

static struct process *daemon_on_small_disk(const char *flags) {
    if (process_end(process_start("unshare -rm mount -t tmpfs none ."), 0) != 0) skip();
    struct process *daemon =
        process_start(text("mkdir disk && exec unshare -rm sh -c 'mount -t tmpfs -o size=2m none disk && "
                           "exec gameflowd --db disk/db --socket socket %s'",
                           flags));
    process_await(daemon, "ready");
    return daemon;
}

static bool batch_is_stored(struct peer *game, unsigned source_bytes) {
    const char *source = text("%u%s", pick(1000000), repeat("s", source_bytes));
    send_call(game, "batch",
              text("[sequential, [%s], {source: x%s}]", repeat("[AI, A], [AI, B], ", 1 + pick(128)), source));
    return object_is_nil(at(next_reply(game), "2"));
}

TEST(pruning_makes_room_on_a_disk_that_history_has_filled) {
    daemon_on_small_disk("");
    struct peer *game = peer_connect("socket");
    for (unsigned round = 0; round < 3; round++) {
        UNTIL(!batch_is_stored(game, round * 100)) continue;
        assert_between(int_at(call(game, "prune", "[{keep_events: 100}]"), "pruned"), 1000, 1000000);
        /* Writes that fail while the rows are still being swept must not hold the sweep up. */
        for (int stored = 0; stored < 40; stored++) UNTIL(batch_is_stored(game, 0)) continue;
    }
}

TEST(a_start_on_an_empty_database_names_the_one_that_was_rescued) {
    struct peer *game = game_with_events("db", 2);
    unlink("db");
    stop(game);
    assert_contains(process_await(process_start("exec gameflowd --db db --socket socket"), "Listening"),
                    "db.rescued holds one that was removed");
}

TEST(a_small_disk_serves_for_ever_under_retention_even_if_others_fill_it) {
    struct process *daemon = daemon_on_small_disk("--retain-events 1000");
    struct peer *game = peer_connect("socket");
    for (int i = 0; i < 4000; i++) churn(game, 2);
    run(1, text("cat /dev/zero > /proc/%d/cwd/disk/ballast", (int)daemon->id));
    for (int i = 0; i < 1000; i++) churn(game, 2);
    assert_matches(call(game, "prune", "[{keep_events: 10}]"), "{first_seq: 9991}");
}

RUN_TESTS(CASE(restoring_beside_a_lone_log_says_how_to_get_its_events),
          CASE(pruning_makes_room_on_a_disk_that_history_has_filled),
          CASE(a_start_on_an_empty_database_names_the_one_that_was_rescued),
          CASE(a_second_writer_is_refused_without_the_lock_file_and_through_any_link),
          CASE(a_writer_that_has_missed_a_commit_may_write_no_more),
          CASE(another_programs_checkpoint_or_table_disturbs_nothing),
          CASE(a_forked_child_can_neither_write_nor_end_its_parents_hold),
          CASE(a_forked_child_that_lives_on_keeps_no_one_out),
          CASE(files_taken_from_under_the_writer_are_an_error_and_nothing_acknowledged_is_lost),
          CASE(the_end_of_a_burst_and_closing_each_take_a_last_look),
          CASE(a_database_that_is_moved_back_takes_writes_again),
          CASE(a_file_written_over_is_an_error_and_is_not_written_to_again),
          CASE(a_game_that_reads_its_own_database_file_is_told_when_its_log_goes),
          CASE(clients_in_memory_share_nothing_although_the_game_shares_sqlites_cache),
          CASE(a_log_that_is_not_this_files_is_neither_applied_nor_deleted),
          CASE(restoring_keeps_the_replaced_database_whole_with_its_log),
          CASE(restoring_refuses_a_bad_backup_and_a_database_in_use),
          CASE(a_log_that_cannot_grow_is_emptied_and_the_write_goes_through),
          CASE(a_small_disk_serves_for_ever_under_retention_even_if_others_fill_it))
