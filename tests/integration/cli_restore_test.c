/* gameflow restore-backup, on real daemons. */
#include "tests/support/process.h"
#include "tests/support/values.h"

static struct process *serve_past_a_backup(void) {
    struct process *daemon = daemon_start("");
    run(0, "gameflow set AI Saved && gameflow backup 'my backup' && gameflow set AI Later");
    return daemon;
}

TEST(a_backup_replaces_a_killed_daemons_database_and_nothing_is_lost) {
    process_end(serve_past_a_backup(), SIGKILL);
    assert_true(read_file("db-wal").len > 0);
    const char *kept = text_at(parse(run(0, "gameflow restore-backup 'my backup' --to db --json")), "kept");
    assert_string_equal(run(0, text("gameflow get AI --db '%s'", kept)), "PGX.Flow.AI.Later\n");
    struct process *daemon = daemon_start("");
    assert_string_equal(run(0, "gameflow get AI"), "PGX.Flow.AI.Saved\n");
    run(0, "gameflow set AI Afresh");
    assert_int_equal(process_end(daemon, SIGTERM), 0);
    assert_string_equal(query_file("db", "PRAGMA integrity_check"), "ok");

    assert_contains(run(0, "gameflow restore-backup 'my backup' --to db"), "What was there is kept as ");
    assert_string_equal(run(0, text("gameflow get AI --db '%s'", kept)), "PGX.Flow.AI.Later\n");
    assert_string_equal(run(0, "gameflow restore-backup 'my backup' --to new/db"),
                        "Restored my backup to new/db.\n");
}

TEST(a_database_in_use_or_a_bad_backup_is_refused_and_left_alone) {
    struct process *daemon = serve_past_a_backup();
    run(2, "gameflow restore-backup 'my backup' --to db");
    run(0, "gameflow set AI Last");
    process_end(daemon, SIGKILL);
    write_file("notes", "no database");
    run(2, "gameflow restore-backup notes --to db");
    run(2, "gameflow restore-backup absent --to db");
    assert_contains(run(2, "gameflow restore-backup 'my backup' --db db"),
                    "restore-backup 'my backup' --to DB");
    assert_string_equal(run(0, "gameflow get AI --db db"), "PGX.Flow.AI.Last\n");
}

TEST(help_and_completion_know_the_command) {
    assert_contains(run(0, "gameflow restore-backup --help"), "-wal");
    assert_string_equal(run(0, "gameflow __complete resto"), "restore\nrestore-backup\n");
    assert_contains(run(0, "gameflow __complete restore-backup copy --t"), "--to\n");
    assert_string_equal(run(0, "gameflow __complete restore-backup copy --to ''"),
                        ""); /* the shell offers files */
}

RUN_TESTS(CASE(a_backup_replaces_a_killed_daemons_database_and_nothing_is_lost),
          CASE(a_database_in_use_or_a_bad_backup_is_refused_and_left_alone),
          CASE(help_and_completion_know_the_command))
