/* What is lost is told of, and two pasts are never joined. */
#include "proto/os/wait.h"
#include "tests/fleet/hub.h"
#include "tests/fleet/playing.h"
#include "tests/support/files.h"

#define BOTH PUBLISH "--once && " COLLECT "--once out"
#define TO_PAUSED "gameflow set Global Playing && gameflow set Global Paused"

static struct hub *hub;
static struct process *gameflowd;

static gf_client *begin(void) {
    hub = hub_start(1, "");
    gameflowd = daemon_start("");
    gf_client *game = playing_join("default");
    playing_apply_rules(game, 0);
    return game;
}

static slice bytes_of(uint64_t sequence) {
    natsMsg *message = hub_message(hub, sequence);
    return (slice){natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message)};
}

/* Menu to Paused is not allowed, so a recording that joined the two sides would break a rule. */
static void assert_gap_is_shown(const char *said, const char *gap) {
    assert_contains(said, gap);
    assert_contains(read_file("out/gaps.log").ptr, gap);
    assert_contains(run(0, "gameflow history --db out/*/*/*-run1.gfrec"), gap);
    assert_contains(run(0, "gameflow history --db out/*/*/*-run1-from5.gfrec"), gap);
    assert_contains(run(0, "gameflow runs --db out/*/*/*-run1-from5.gfrec"), "partly pruned");
    assert_contains(run(0, "gameflow verify --config rules out"), "0 of 2 recordings");
}

TEST(events_that_were_pruned_before_they_were_published_are_a_gap) {
    begin();
    run(0, BOTH " && " TO_PAUSED " && gameflow set Global Playing && gameflow prune --before 5");
    const char *gap = "events 2 to 4 were pruned before they were published";
    assert_contains(run(1, PUBLISH "--once"), "events 2 to 4 of the instance default were pruned");
    assert_gap_is_shown(run(1, COLLECT "--once out"), gap);
    run(0, "gameflow set Global Menu && " BOTH);
}

TEST(a_gap_before_a_run_that_is_too_late_is_told_only_if_it_may_reach_into_an_earlier_run) {
    begin();
    const char *catch_up = PUBLISH "--once; " COLLECT "--once --until 2001-01-01T00:00Z out";
    run(0, TO_PAUSED " && gameflow prune --keep-events 1");
    assert_contains(run(0, catch_up), "new recordings: 0; gaps: 0.");
    run(0, "gameflow reset && " TO_PAUSED " && gameflow prune --keep-events 1");
    assert_contains(run(1, catch_up), "new recordings: 0; gaps: 1.");
    run(0, TO_PAUSED " && gameflow prune --keep-events 1");
    assert_contains(run(0, catch_up), "new recordings: 0; gaps: 0.");
    assert_contains(run(1, COLLECT "--once out"), "new recordings: 3; gaps: 3.");
}

TEST(a_wider_filter_brings_the_gaps_of_the_runs_that_it_adds) {
    begin();
    run(0, PUBLISH "--once && gameflow reset && " TO_PAUSED " && gameflow prune --keep-events 1");
    run(1, PUBLISH "--once");
    run(0, COLLECT "--once --since 2999-01-01T00:00Z out");
    const char *gap = "were pruned before they were published";
    assert_contains(run(1, COLLECT "--once out"), gap);
    assert_contains(run(0, "gameflow history --db out/*/*/*-run1.gfrec"), gap);
    assert_contains(run(0, "gameflow history --db out/*/*/*-run2-from*.gfrec"), gap);
}

TEST(events_that_expired_before_they_were_collected_are_a_gap) {
    begin();
    run(0, BOTH " && " TO_PAUSED " && " PUBLISH "--once && gameflow set Global Playing && " PUBLISH "--once");
    hub_expire(hub, hub_state(hub).LastSeq);
    const char *said = run(1, COLLECT "--once out");
    assert_gap_is_shown(said, "events 2 to 4 were lost from the stream, or expired,");
    assert_contains(said, "the files of config revision 1 are no longer in the stream");
    run(0, "gameflow set Global Menu && " BOTH);
    assert_contains(run(0, "gameflow rules Global --db out/*/*/*-from5.gfrec"), "Playing");
}

TEST(a_history_that_expired_whole_is_told_of_and_is_not_collected_twice_when_it_is_sent_again) {
    gf_client *game = begin();
    playing_at_random(game, 200);
    run(0, BOTH " && gameflow mark later && " PUBLISH "--once");
    uint64_t last = hub_state(hub).LastSeq;
    hub_expire(hub, 0);
    assert_contains(run(1, COLLECT "--once out"),
                    text("messages %" PRIu64 " to %" PRIu64 " expired", last, last));
    playing_at_random(game, 50);
    run(0, BOTH);
    assert_collected(game, "out/box/default/*");
}

TEST(a_publisher_that_stays_up_goes_on_after_all_that_it_sent_has_expired) {
    gf_client *game = begin();
    playing_plainly(game, 10);
    hub_make_stream(hub, 0);
    struct process *publisher = process_start("exec " PUBLISH "--interval 5ms");
    UNTIL(hub_state(hub).LastSeq == 2) wait_asleep(5);
    hub_expire(hub, 0);
    playing_plainly(game, 1);
    assert_int_equal(process_end(publisher, SIGTERM), 0);
    assert_contains(buffer_text(&publisher->said), "Published 12 events");
}

TEST(a_lost_message_with_only_a_marker_is_a_gap_in_the_same_file) {
    begin();
    run(0, BOTH " && gameflow mark lost && " PUBLISH "--once && gameflow set UI Map && " PUBLISH "--once");
    assert_int_equal(js_DeleteMsg(hub_client(hub), HUB_STREAM, 3, NULL, NULL), NATS_OK);
    assert_contains(run(1, COLLECT "--once out"), "new recordings: 0");
    assert_contains(run(0, "gameflow history --db out/*/*/*"),
                    "Gap: markers, refusals or changes of rules at seq 1");
}

TEST(refusals_that_went_over_the_limit_unpublished_are_a_gap) {
    gf_client *game = begin();
    for (int i = 0; i < LIMIT_REFUSALS + 5; i++)
        assert_int_equal(gf_set(game, GF_GLOBAL, text("No%d", i), NULL, NULL), GF_REFUSED);
    assert_contains(run(1, PUBLISH "--once"), "gaps: 1.");
    assert_contains(run(1, COLLECT "--once out"), "gaps: 1.");
    const char *path = *playing_files("out/*/*/*");
    assert_contains(query_file(path, "SELECT text FROM markers"), "Gap: refusals may be missing");
    assert_string_equal(query_file(path, "SELECT count(*) FROM refusals"), "10000");
}

TEST(a_recording_that_was_removed_goes_on_in_a_new_file) {
    begin();
    run(0, BOTH " && rm -r out/box && gameflow set UI Map");
    assert_contains(run(1, BOTH), "was removed or changed");
    assert_contains(run(0, "gameflow history --db out/*/*/*-from2.gfrec"), "Map");
}

TEST(an_instance_that_is_deleted_and_made_again_is_another_history) {
    begin();
    run(0, "gameflow set UI First --instance match && " BOTH " && gameflow instances --delete match");
    run(0, "gameflow set UI Second --instance match && " BOTH);
    assert_string_equal(run(0, "for f in out/box/match/*; do gameflow get UI --db $f; done | sort"),
                        "PGX.Flow.UI.First\nPGX.Flow.UI.Second\n");
}

/* The daemon goes back to a copy of its files, as after a power cut, and then does something else. */
static void fork_the_past(const char *lost, const char *instead) {
    begin();
    process_end(gameflowd, SIGTERM);
    files_copy("db", "copy");
    gameflowd = daemon_start("");
    run(0, text("%s && " BOTH, lost));
    const char *before = playing_dump(*playing_files("out/*/*/*-run1.gfrec"));
    process_end(gameflowd, SIGTERM);
    files_remove_named("db");
    files_copy("copy", "db");
    gameflowd = daemon_start("");
    assert_contains(run(0, text("%s && " BOTH, instead)), "another past");
    assert_lacks(run(0, "gameflow set UI Later && " BOTH), "another past");
    assert_string_equal(playing_dump(*playing_files("out/*/*/*[!.]?-run1.gfrec")), before);
    assert_collected(playing_join("default"), "out/box/default/*.2");
}

TEST(a_longer_other_past_is_published_apart) {
    fork_the_past("gameflow set UI Map", "gameflow set UI Map && gameflow set UI Bag");
}

TEST(a_shorter_other_past_is_published_apart) {
    fork_the_past("gameflow set UI Map && gameflow reset", "gameflow set UI Bag");
}

TEST(a_past_that_differs_in_a_marker_alone_is_published_apart) {
    fork_the_past("gameflow mark lost", "gameflow mark other");
}

TEST(a_past_that_differs_in_a_refusal_alone_is_published_apart) {
    fork_the_past("! gameflow set Global Lost", "! gameflow set Global Other");
}

TEST(the_collector_parts_two_pasts_when_the_stream_has_forgotten_the_first) {
    begin();
    process_end(gameflowd, SIGTERM);
    files_copy("db", "copy");
    gameflowd = daemon_start("");
    run(0, "gameflow set UI Map && " BOTH);
    hub_expire(hub, 0);
    process_end(gameflowd, SIGTERM);
    files_remove_named("db");
    files_copy("copy", "db");
    daemon_start("");
    run(0, "gameflow set UI Bag && gameflow set UI Options && " BOTH);
    assert_string_equal(run(0, "gameflow get UI --db out/*/*/*[!.]?-run1.gfrec"), "PGX.Flow.UI.Map\n");
    assert_collected(playing_join("default"), "out/box/default/*.2");
}

TEST(a_stream_that_is_deleted_is_noticed_and_filled_again) {
    gf_client *game = begin();
    playing_at_random(game, 100);
    run(0, BOTH);
    assert_int_equal(js_DeleteStream(hub_client(hub), HUB_STREAM, NULL, NULL), NATS_OK);
    assert_contains(run(5, COLLECT "--once --timeout 0.3 out"), "was deleted");
    struct process *publisher = process_start("exec " PUBLISH "--interval 5ms");
    struct process *collector = process_start("exec " COLLECT "--interval 5ms out");
    process_await(collector, "was made anew");
    assert_int_equal(js_DeleteStream(hub_client(hub), HUB_STREAM, NULL, NULL), NATS_OK);
    playing_at_random(game, 100);
    process_await(publisher, "was made anew");
    process_await(collector, "was made anew");
    assert_int_equal(process_end(publisher, SIGTERM), 0);
    assert_int_equal(process_end(collector, SIGTERM), 0);
    run(0, COLLECT "--once out && " COLLECT "--once anew");
    assert_collected(game, "out/box/default/*");
    assert_collected(game, "anew/box/default/*");
}

/* As another replica would, after a crash: the bookmark's message has another sequence there. */
TEST(a_stream_that_numbers_its_messages_otherwise_loses_none) {
    gf_client *game = begin();
    static const int shifts[] = {1, -1, 3, 40, -2};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        run(0, "gameflow mark before && " BOTH);
        query_file("out/.collect/ledger", text("UPDATE reading SET sequence = sequence + %d", shifts[i]));
        run(0, "gameflow mark after && " PUBLISH "--once && gameflow mark later && " BOTH);
        assert_collected(game, "out/box/default/*");
    }
}

TEST(a_message_that_comes_twice_counts_once) {
    gf_client *game = begin();
    for (int i = 0; i < 3; i++) {
        playing_at_random(game, 60);
        run(0, PUBLISH "--once");
    }
    for (uint64_t at = hub_state(hub).LastSeq; at; at--)
        hub_send(hub, natsMsg_GetSubject(hub_message(hub, at)), bytes_of(at));
    playing_at_random(game, 60);
    run(0, BOTH);
    assert_collected(game, "out/box/default/*");
}

static slice with_text_replaced(slice bytes, const char *old, const char *new) {
    char *copy = memcpy(scratch_memory(bytes.len), bytes.ptr, bytes.len);
    char *at = memmem(copy, bytes.len, old, strlen(old));
    assert_non_null(at);
    memcpy(at, new, strlen(old));
    return (slice){copy, bytes.len};
}

TEST(a_malformed_message_is_named_and_passed_over_and_a_newer_one_stops_the_collector) {
    gf_client *game = begin();
    run(0, "gameflow mark first && " PUBLISH "--once");
    slice sound = bytes_of(2), other = with_text_replaced(sound, "box", "fox");
    hub_send(hub, HUB_STREAM ".junk", slice_of("junk"));
    hub_send(hub, HUB_STREAM ".junk", with_text_replaced(other, "numbers", "nonsens"));
    hub_send(hub, HUB_STREAM ".junk", with_text_replaced(other, "channels", "nonsense"));
    run(0, "gameflow set UI Map && " PUBLISH "--once");
    const char *said = run(1, COLLECT "--once out");
    assert_contains(said, "Message 3 of the stream is passed over. It is malformed.");
    assert_contains(said, "Message 4 of the stream is passed over. Its content is malformed.");
    assert_contains(said, "Message 5 of the stream is passed over. The run's");
    assert_null(*playing_files("out/fox"));
    run(0, "gameflow set UI Bag && " PUBLISH "--once");
    hub_send(hub, natsMsg_GetSubject(hub_message(hub, 2)),
             with_text_replaced(sound, "version\x01", "version\x02"));
    for (int i = 0; i < 2; i++)
        assert_contains(run(2, COLLECT "--once out"), "Message 8 of the stream is of a newer version.");
    assert_collected(game, "out/box/default/*");
    assert_contains(run(2, PUBLISH "--once"), "A newer version has published");
}

RUN_TESTS(CASE(events_that_were_pruned_before_they_were_published_are_a_gap),
          CASE(a_gap_before_a_run_that_is_too_late_is_told_only_if_it_may_reach_into_an_earlier_run),
          CASE(a_wider_filter_brings_the_gaps_of_the_runs_that_it_adds),
          CASE(events_that_expired_before_they_were_collected_are_a_gap),
          CASE(a_history_that_expired_whole_is_told_of_and_is_not_collected_twice_when_it_is_sent_again),
          CASE(a_publisher_that_stays_up_goes_on_after_all_that_it_sent_has_expired),
          CASE(a_lost_message_with_only_a_marker_is_a_gap_in_the_same_file),
          CASE(refusals_that_went_over_the_limit_unpublished_are_a_gap),
          CASE(a_recording_that_was_removed_goes_on_in_a_new_file),
          CASE(an_instance_that_is_deleted_and_made_again_is_another_history),
          CASE(a_longer_other_past_is_published_apart), CASE(a_shorter_other_past_is_published_apart),
          CASE(a_past_that_differs_in_a_marker_alone_is_published_apart),
          CASE(a_past_that_differs_in_a_refusal_alone_is_published_apart),
          CASE(the_collector_parts_two_pasts_when_the_stream_has_forgotten_the_first),
          CASE(a_stream_that_is_deleted_is_noticed_and_filled_again),
          CASE(a_stream_that_numbers_its_messages_otherwise_loses_none),
          CASE(a_message_that_comes_twice_counts_once),
          CASE(a_malformed_message_is_named_and_passed_over_and_a_newer_one_stops_the_collector))
