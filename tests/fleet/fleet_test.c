/* Publishing and collecting through one server. */
#include "proto/os/wait.h"
#include "proto/wire/unpack.h"
#include "tests/fleet/hub.h"
#include "tests/fleet/playing.h"
#include "tests/support/files.h"
#include <gameflow_host.h>

#define BOTH PUBLISH "--once && " COLLECT "--once out"

static struct hub *hub;

static gf_client *begin(const char *settings) {
    hub = hub_start(1, settings);
    daemon_start("");
    gf_client *game = playing_join("default");
    playing_apply_rules(game, 0);
    return game;
}

static const char *recordings(const char *folder) {
    return run(
        0,
        text("cd %s && find . -name '*.gfrec' | sed 's|/[0-9a-f]\\{8\\}\\([-.]\\)|/ID\\1|' | LC_ALL=C sort",
             folder));
}

TEST(a_run_that_comes_bit_by_bit_is_what_export_makes_of_it) {
    gf_client *game = begin("");
    for (unsigned round = 0; round < 24; round++) {
        playing_at_random(game, (int)pick(40));
        if (pick(2)) run(0, BOTH);
        for (unsigned changes = pick(3); changes; changes--) playing_apply_rules(game, pick(6));
        if (!pick(4)) assert_int_equal(gf_reset(game, NULL), GF_OK);
        if (pick(2)) run(0, PUBLISH "--once");
    }
    run(0, BOTH " && " COLLECT "--once at-once");
    assert_collected(game, "out/box/default/*");
    assert_collected(game, "at-once/box/default/*");
    assert_string_equal(
        run(0, PUBLISH "--once --json && " COLLECT "--once --json out"),
        "{\"events\":0,\"messages\":0,\"gaps\":0}\n{\"events\":0,\"recordings\":0,\"gaps\":0}\n");
}

TEST(a_run_without_rules_or_events_is_collected_and_goes_on) {
    hub = hub_start(1, "");
    daemon_start("");
    gf_client *game = playing_join("default");
    run(0, BOTH " && gameflow mark early && " BOTH);
    assert_collected(game, "out/box/default/*");
    run(0, "gameflow reset && " BOTH);
    assert_collected(game, "out/box/default/*");
}

TEST(rules_that_amend_an_event_that_was_sent_reach_its_recording) {
    gf_client *game = begin("");
    run(0, "gameflow set AI Idle && gameflow set AI Flee && " BOTH);
    playing_apply_rules(game, 1);
    run(0, BOTH);
    assert_contains(playing_dump(*playing_files("out/*/*/*")), "\"amends\":{\"AI\":\"PGX.Flow.AI.Resting\"}");
    assert_collected(game, "out/box/default/*");
}

TEST(rules_that_take_an_amendment_back_take_it_from_the_recording_too) {
    gf_client *game = begin("");
    for (unsigned which = 1; which < 5; which++) {
        playing_apply_rules(game, which); /* every other one holds AI's time in this state */
        run(0, BOTH);
        assert_collected(game, "out/box/default/*");
    }
}

TEST(the_tools_read_a_folder_while_it_grows_and_no_timeout_fires_in_it) {
    hub = hub_start(1, "");
    write_file("rules/flow.yaml",
               "channels: {UI: {initial: Splash, rules: {Toast: {timeout: {after: 1ms, go: Hud}}}}}");
    daemon_start("--config rules");
    gf_client *game = playing_join("default");
    struct process *publisher = process_start("exec " PUBLISH "--interval 5ms");
    struct process *collector = process_start("exec " COLLECT "--interval 5ms out");
    UNTIL(*playing_files("out/*/*/*")) wait_asleep(5);
    assert_contains(run(2, COLLECT "--once out"), "Another collector is writing to out.");
    UNTIL(strstr(run(0, "gameflow stats UI out"), "Toast -> Hud")) {
        playing_plainly(game, 100);
        run(0, "gameflow set UI Toast && gameflow wait UI=Hud");
    }
    run(0, "gameflow verify --config rules out && gameflow diff out/*/*/* out/*/*/*");
    playing_plainly(game, 10);
    assert_int_equal(process_end(publisher, SIGTERM), 0);
    assert_int_equal(process_end(collector, SIGTERM), 0);
    run(0, COLLECT "--once out");
    assert_collected(game, "out/box/default/*");
}

TEST(large_rules_pages_and_moves_fit_a_small_max_payload) {
    gf_client *game = begin("max_payload: 8192");
    write_file("rules/more.yaml", text("%schannels: {}\n", repeat("# a long comment\n", 5000)));
    run(0, "gameflow apply rules");
    playing_plainly(game, 8100);
    gf_step steps[LIMIT_BATCH];
    for (size_t i = 0; i < COUNT_OF(steps); i++) steps[i] = (gf_step){GF_CAMERAS, text("Shot%zu", i)};
    assert_int_equal(gf_batch(game, GF_PARALLEL, steps, COUNT_OF(steps), NULL, NULL), GF_OK);
    for (int i = 0; i < 300; i++) assert_int_equal(gf_mark(game, repeat("long ", 100)), GF_OK);
    playing_plainly(game, 500);
    run(0, BOTH);
    assert_collected(game, "out/box/default/*");
}

static size_t count_parcels(void) {
    size_t count = 0;
    for (uint64_t at = hub_state(hub).FirstSeq, last = hub_state(hub).LastSeq; at <= last; at++)
        if (strstr(natsMsg_GetSubject(hub_message(hub, at)), ".parcel.")) count++;
    return count;
}

TEST(rules_are_sent_once_for_all_machines) {
    gf_client *game = begin("");
    playing_plainly(playing_join("second"), 3);
    run(0, PUBLISH "--once && " PUBLISH "--once --machine other");
    playing_plainly(game, 3);
    run(0, PUBLISH "--once");
    assert_int_equal(count_parcels(), 1);
}

TEST(rules_are_sent_again_so_that_a_late_collector_has_them_for_the_rest_of_a_run) {
    gf_client *game = begin("");
    run(0, PUBLISH "--once --max-age 1s");
    struct process *publisher = process_start("exec " PUBLISH "--interval 20ms");
    UNTIL(hub_state(hub).FirstSeq > 2) {
        playing_plainly(game, 1);
        wait_asleep(20);
    }
    assert_int_equal(process_end(publisher, SIGTERM), 0);
    jsStreamInfo *info;
    assert_int_equal(js_GetStreamInfo(&info, hub_client(hub), HUB_STREAM, NULL, NULL), NATS_OK);
    info->Config->MaxAge = 0; /* so that a slow test loses no more */
    assert_int_equal(js_UpdateStream(NULL, hub_client(hub), info->Config, NULL, NULL), NATS_OK);
    jsStreamInfo_Destroy(info);
    playing_plainly(game, 1);
    const char *said = run(1, BOTH);
    assert_contains(said, "expired");
    assert_lacks(said, "config revision");
    assert_contains(run(0, "gameflow rules Global --db out/*/*/*"), "Playing");
}

TEST(a_hosted_game_a_remote_daemon_and_a_file_are_published_alike) {
    hub = hub_start(1, "");
    gf_client *hosted;
    gf_host_options host = {.db = "game.db", .listen = files_path("game.socket")};
    assert_int_equal(gf_open_hosted(&(gf_options){.timeout_ms = 30000}, &host, &hosted), GF_OK);
    playing_plainly(hosted, 5);
    assert_contains(run(0, PUBLISH "--once --address game.socket"), "Published 5 events");
    playing_plainly(hosted, 7);
    gf_close(hosted);
    assert_contains(run(0, PUBLISH "--db game.db"), "Published 7 events");
    struct process *daemon;
    const char *address = daemon_start_on_tcp(&daemon);
    playing_plainly(playing_join("far"), 9);
    run(0, text(PUBLISH "--once --address %s --token-file read", address));
    assert_contains(run(0, COLLECT "--once out"), "Collected 21 events; new recordings: 2; gaps: 0.");
}

TEST(a_wider_filter_brings_what_a_narrower_one_left_out) {
    gf_client *game = begin("");
    run(0, "gameflow reset && gameflow set UI Map --instance lobby");
    run(0, PUBLISH "--once && " PUBLISH "--once --machine eu-1 --instance 'lob*'");
    run(0, COLLECT "--once --machine 'eu-*' out");
    assert_string_equal(recordings("out"), "./eu-1/lobby/ID-run1.gfrec\n");
    run(0, COLLECT "--once --instance default --until 2001-01-01T00:00Z out && " COLLECT
                   "--once --since 2999-01-01T00:00Z out");
    assert_string_equal(recordings("out"), "./eu-1/lobby/ID-run1.gfrec\n");
    playing_plainly(game, 4);
    run(0, PUBLISH "--once && " COLLECT "--once --instance default --since 1h out");
    assert_collected(game, "out/box/default/*");
    assert_contains(run(0, COLLECT "--once out"), "new recordings: 1; gaps: 0.");
    assert_collected(game, "out/box/default/*");
}

TEST(a_name_from_the_stream_is_no_path_and_no_terminal_command) {
    begin("");
    gf_client *game = playing_join("../../\x1b[2Jup");
    playing_plainly(game, 9);
    assert_int_equal(gf_prune(game, GF_PRUNE_KEEP_EVENTS, 2, NULL), GF_OK);
    const char *said =
        run(1, PUBLISH "--once --machine '/tmp/a b.*>' --instance '*up'; " COLLECT "--once deep/out");
    assert_contains(said, "[2Jup");
    assert_lacks(said, "\x1b");
    assert_lacks(read_file("deep/out/gaps.log").ptr, "\x1b");
    assert_non_null(*playing_files("deep/out/_tmp_a_b___+*/________2Jup+*/*.gfrec"));
    assert_string_equal(run(0, "find . -name '*.gfrec' | wc -l"), "1\n");
}

TEST(run_publishes_before_it_ends_and_keeps_the_history_if_it_cannot) {
    hub = hub_start(1, "");
    const char *command =
        "TMPDIR=$PWD gameflow run --nats $NATS --machine box --timeout 1 -- gameflow set UI Map";
    assert_contains(run(0, command), "Published 1 events");
    assert_string_equal(files_named("gameflow-run"), "");
    assert_contains(run(2, "gameflow run --nats $NATS --nats-ca missing -- touch ran"), "was not started");
    assert_false(file_exists("ran"));
    hub_kill(hub, 0);
    assert_contains(run(3, command), "gameflow publish --db ");
    hub_revive(hub, 0);
    run(0, PUBLISH "--db gameflow-run-*/db");
    assert_contains(run(0, COLLECT "--once out"), "Collected 2 events; new recordings: 2;");
    assert_contains(run(7, "gameflow run --nats $NATS -- sh -c 'gameflow set UI Map; exit 7'"),
                    "Published 1 events");
}

TEST(once_ends_with_the_status_of_what_went_wrong) {
    hub = hub_start(1, "");
    assert_contains(run(3, PUBLISH "--once"), "gameflowd");
    daemon_start("");
    assert_contains(run(5, COLLECT "--once --timeout 0.3 out"), "The stream 'gameflow' does not exist.");
    assert_contains(run(2, PUBLISH "--once --replicas 3"), "not a cluster");
    assert_contains(run(2, PUBLISH "--stream a.b"), "--stream takes");
    assert_contains(run(2, COLLECT "--machine 'eu[' out"), "--machine takes a pattern");
    assert_contains(run(2, "gameflow publish"), "--nats");
    assert_contains(run(2, PUBLISH "--db missing"), "missing");
    process_freeze(hub->servers[0].process);
    run(4, PUBLISH "--once --timeout 0.2");
    hub_kill(hub, 0);
    assert_contains(run(3, COLLECT "--once --timeout 0.2 out"), "Cannot reach NATS");
    files_copy(build_path("bin/gameflow"), "alone/gameflow");
    assert_contains(run(2, "chmod +x alone/gameflow && PATH=alone " PUBLISH), "install libnats-dev");
}

TEST(a_stream_of_version_1_is_still_read) {
    hub = hub_start(1, "");
    hub_make_stream(hub, 0);
    slice rest = read_file(source_path("tests/fixtures/fleet-1/stream.msgpack"));
    msgpack_zone *zone = msgpack_zone_new(KIB);
    for (msgpack_object pair; rest.len && unpack_next(&rest, zone, &pair);)
        hub_send(hub, text("%.*s", SLICE_ARG(object_text(object_at(&pair, 0)))),
                 object_text(object_at(&pair, 1)));
    msgpack_zone_free(zone);
    run(0, COLLECT "--once out");
    assert_string_equal(recordings("out"), "./box/match/ID-run1.gfrec\n./box/match/ID-run2.gfrec\n");
    for (int i = 0; i < 2; i++)
        assert_string_equal(playing_dump(playing_files("out/*/*/*")[i]),
                            playing_dump(source_path(text("tests/fixtures/fleet-1/run%d.gfrec", i + 1))));
}

TEST(no_kept_input_breaks_the_collector) {
    assert_contains(run(0, text("replay-fleet '%s'/*", source_path("tests/fixtures/corpus/fleet"))),
                    "replayed");
}

RUN_TESTS(CASE(a_stream_of_version_1_is_still_read), CASE(no_kept_input_breaks_the_collector),
          CASE(a_run_that_comes_bit_by_bit_is_what_export_makes_of_it),
          CASE(a_run_without_rules_or_events_is_collected_and_goes_on),
          CASE(rules_that_amend_an_event_that_was_sent_reach_its_recording),
          CASE(rules_that_take_an_amendment_back_take_it_from_the_recording_too),
          CASE(the_tools_read_a_folder_while_it_grows_and_no_timeout_fires_in_it),
          CASE(large_rules_pages_and_moves_fit_a_small_max_payload),
          CASE(rules_are_sent_once_for_all_machines),
          CASE(rules_are_sent_again_so_that_a_late_collector_has_them_for_the_rest_of_a_run),
          CASE(a_hosted_game_a_remote_daemon_and_a_file_are_published_alike),
          CASE(a_wider_filter_brings_what_a_narrower_one_left_out),
          CASE(a_name_from_the_stream_is_no_path_and_no_terminal_command),
          CASE(run_publishes_before_it_ends_and_keeps_the_history_if_it_cannot),
          CASE(once_ends_with_the_status_of_what_went_wrong))
