/* client/analysis, on services in this process. */
#include "client/analysis/diff.h"
#include "client/analysis/export.h"
#include "client/analysis/extent.h"
#include "client/analysis/list_pager.h"
#include "client/analysis/stats.h"
#include "proto/wire/event_codec.h"
#include "server/config/config_cache.h"
#include "tests/support/listener.h"
#include "tests/support/model_rules.h"

static const gf_config_file rules = {"flow.yaml", "channels: {Global: {initial: Menu}}", 0};

static gf_client *open_game(void) {
    gf_embed_options embed = {.config_files = &rules, .config_file_count = 1};
    return listener_open((gf_options){.name = "game", .timeout_ms = 60000}, &embed)->client;
}

static void set(gf_client *client, gf_channel channel, const char *tag) {
    assert_int_equal(gf_set(client, channel, tag, NULL, NULL), GF_OK);
}

static void set_many(gf_client *client, int count) {
    for (int i = 0; i < count; i++) set(client, GF_AI, i % 2 ? "Rest" : "Hunt");
}

static struct run_summary run_of(gf_client *client, int64_t number) {
    struct run_summary run;
    assert_int_equal(run_summary_find(client, number, &run, &(struct failure){0}), GF_OK);
    return run;
}

static int64_t time_of(gf_client *client, int64_t seq) {
    gf_value *snapshot;
    assert_int_equal(gf_status_at(client, seq, &snapshot), GF_OK);
    int64_t time_us = INT_OF(snapshot, "time_us");
    gf_value_free(snapshot);
    return time_us;
}

/* Reads to the end, and returns how many there were. */
static int64_t read_from(struct pager *pager, int64_t first_seq, struct failure *failure) {
    int64_t count = 0;
    for (struct event event; pager_next_event(pager, &event, failure); count++)
        assert_int_equal(event.seq, first_seq + count);
    pager_close(pager);
    return count;
}

TEST(a_run_is_read_across_pages_as_it_stood_when_found) {
    gf_client *client = open_game();
    set_many(client, 2100);
    struct run_summary run = run_of(client, 0);
    struct pager pager = pager_of_run(client, &run);
    set(client, GF_UI, "Later");
    struct failure failure = {0};
    assert_int_equal(read_from(&pager, 1, &failure), 2101);
    assert_int_equal(failure.result, GF_OK);
}

TEST(pruning_under_a_reader_is_an_error) {
    gf_client *client = open_game();
    set_many(client, 1500);
    struct run_summary run = run_of(client, 0);
    struct pager pager = pager_of_run(client, &run);
    struct failure failure = {0};
    assert_int_equal(gf_value_count(pager_next_page(&pager, &failure)), 1000);
    assert_int_equal(gf_prune(client, GF_PRUNE_KEEP_EVENTS, 10, NULL), GF_OK);
    assert_null(pager_next_page(&pager, &failure));
    assert_int_equal(failure.result, GF_ERR_NOT_FOUND);
    assert_contains(failure.fault.message, "after seq 1000 were pruned");
    pager_close(&pager);
}

TEST(a_pager_can_keep_only_the_newest_events) {
    gf_client *client = open_game();
    set_many(client, 9);
    const int64_t wanted[] = {3, 50, 0}, found[] = {3, 10, 0};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        struct pager pager = {.client = client};
        struct failure failure = {0};
        assert_int_equal(pager_keep_newest(&pager, wanted[i], &failure), GF_OK);
        assert_int_equal(read_from(&pager, 11 - found[i], &failure), found[i]);
    }
}

TEST(a_failure_has_the_words_of_the_client_or_names_the_missing_run) {
    gf_client *client = open_game();
    struct failure failure = {0};
    struct pager pager = {.client = client, .filter.under = "two..dots"};
    assert_null(pager_next_page(&pager, &failure));
    assert_int_equal(failure.result, GF_ERR_BAD_REQUEST);
    assert_ptr_equal(failure.client, client);
    assert_string_equal(failure.fault.message, gf_last_error(client));
    failure = (struct failure){0};
    assert_int_equal(run_summary_find(client, 7, &(struct run_summary){0}, &failure), GF_ERR_ARGUMENT);
    assert_contains(failure.fault.message, "no run 7");
}

TEST(markers_are_read_across_pages_and_extend_the_history) {
    gf_client *client = open_game();
    for (int i = 0; i < 1001; i++) assert_int_equal(gf_mark(client, "here"), GF_OK);
    struct failure failure = {0};
    struct list_pager pager = list_pager_of_markers(client, 0);
    int64_t count = 0, last_us = 0, start_us, end_us;
    for (const gf_value *markers; (markers = list_pager_next(&pager, &failure));) {
        EACH_ITEM (marker, markers) {
            count++;
            last_us = INT_OF(marker, "time_us");
        }
    }
    assert_int_equal(count, 1001);
    assert_int_equal(extent_find_start(client, &start_us, &failure), GF_OK);
    assert_int_equal(extent_find_end(client, &end_us, &failure), GF_OK);
    assert_int_equal(start_us, run_of(client, 1).started_us);
    assert_int_equal(end_us, last_us);
}

struct seen {
    const char *words;
    struct visit last;
    int room;
};

static gf_result note_visit(const struct visit *visit, void *context, struct failure *failure) {
    struct seen *seen = context;
    if (!seen->room) return failure_set(failure, GF_ERR_LIMIT, "Enough.");
    seen->room--;
    seen->words = text("%s%s@%" PRId64 " ", seen->words, strrchr(visit->state.ptr, '.') + 1, visit->seq);
    seen->last = *visit;
    return GF_OK;
}

static struct seen walk(gf_client *client, struct visit_range range, int room, gf_result expected) {
    struct seen seen = {.words = "", .room = room};
    struct visitor visitor = {.on_visit = note_visit, .context = &seen};
    assert_int_equal(visits_walk(client, range, &visitor, &(struct failure){0}), expected);
    return seen;
}

TEST(visits_end_with_their_run_and_in_the_current_one_now) {
    gf_client *client = open_game();
    set(client, GF_UI, "HUD");
    set(client, GF_GLOBAL, "Play");
    assert_int_equal(gf_reset(client, NULL), GF_OK);
    int64_t now_us = time_of(client, gf_seq(client)) + SECOND_US;
    struct seen first = walk(client, (struct visit_range){.run = 1, .now_us = now_us}, 9, GF_OK);
    assert_string_equal(first.words, "Menu@1 Play@3 HUD@2 ");
    assert_int_equal(first.last.start_us, time_of(client, 2));
    assert_int_equal(first.last.end_us, time_of(client, 3));
    struct seen current = walk(client, (struct visit_range){.now_us = now_us}, 9, GF_OK);
    assert_string_equal(current.words, "Menu@4 ");
    assert_int_equal(current.last.end_us, now_us);
    assert_string_equal(walk(client, (struct visit_range){.all_runs = true}, 9, GF_OK).words,
                        "Menu@1 Play@3 HUD@2 Menu@4 ");
}

TEST(a_visit_outlasts_the_pruning_of_its_event) {
    gf_client *client = open_game();
    set_many(client, 3);
    int64_t began_us = time_of(client, 3);
    assert_int_equal(gf_prune(client, GF_PRUNE_KEEP_EVENTS, 1, NULL), GF_OK);
    assert_string_equal(walk(client, (struct visit_range){0}, 9, GF_OK).words, "Rest@0 Menu@0 Hunt@4 ");
    assert_int_equal(walk(client, (struct visit_range){0}, 1, GF_ERR_LIMIT).last.start_us, began_us);
}

TEST(a_visitor_that_fails_ends_the_walk) {
    gf_client *client = open_game();
    set_many(client, 9);
    assert_string_equal(walk(client, (struct visit_range){0}, 2, GF_ERR_LIMIT).words, "Hunt@2 Rest@3 ");
}

TEST(the_end_of_a_state_is_found_past_the_filter) {
    gf_client *client = open_game();
    set_many(client, 2);
    set(client, GF_AI, "Flee");
    struct failure failure = {0};
    struct pager pager = {.client = client, .filter.before = 4};
    int64_t ends_us[3];
    assert_int_equal(visits_find_ends(&pager, pager_next_page(&pager, &failure), 3, ends_us, &failure),
                     GF_OK);
    assert_int_equal(ends_us[0], NOT_ENDED);
    assert_int_equal(ends_us[1], time_of(client, 3));
    assert_int_equal(ends_us[2], time_of(client, 4));
    pager_close(&pager);
}

TEST(stats_count_the_chosen_channels_heaviest_first) {
    gf_client *client = open_game();
    set_many(client, 4);
    int64_t now_us = time_of(client, 5) + DAY_US;
    struct stats stats;
    assert_int_equal(stats_gather(&stats, client, (struct visit_range){.now_us = now_us}, GF_BIT(GF_AI),
                                  &(struct failure){0}),
                     GF_OK);
    assert_int_equal(stats.run, 1);
    assert_int_equal(stats.states[GF_GLOBAL].items.count, 0);
    assert_int_equal(stats.states[GF_AI].items.count, 2);
    const struct tally *rest = stats.states[GF_AI].items.items[0];
    assert_true(slice_is(rest->to, "PGX.Flow.AI.Rest"));
    assert_int_equal(rest->count, 2);
    assert_int_equal(rest->longest_us, DAY_US);
    assert_int_equal(rest->total_us, DAY_US + time_of(client, 4) - time_of(client, 3));
    assert_int_equal(stats.transitions[GF_AI].items.count, 3);
    const struct tally *tiring = stats.transitions[GF_AI].items.items[0];
    assert_true(slice_is(tiring->from, "PGX.Flow.AI.Hunt"));
    assert_int_equal(tiring->count, 2);
    stats_free(&stats);
}

static const char *compare(gf_client *left, int64_t left_run, gf_client *right, unsigned channels) {
    struct diff_side a, b;
    struct diff diff;
    struct failure failure = {0};
    assert_int_equal(diff_open(&a, left, left_run, channels, &failure), GF_OK);
    assert_int_equal(diff_open(&b, right, 0, channels, &failure), GF_OK);
    assert_int_equal(diff_compare(&a, &b, &diff, &failure), GF_OK);
    const char *words = text("after %" PRId64 ": %s, %s", diff.shared, a.has_event ? a.event.to.ptr : "end",
                             b.has_event ? b.event.to.ptr : "end");
    if (diff.same) words = text("same %" PRId64, diff.shared);
    if (diff.start_channel != NO_CHANNEL) words = text("%s starts apart", channel_words[diff.start_channel]);
    diff_close(&a);
    diff_close(&b);
    return words;
}

TEST(a_diff_finds_where_runs_part_however_they_began) {
    gf_client *client = open_game();
    set_many(client, 2);
    set(client, GF_UI, "HUD");
    assert_int_equal(gf_reset(client, NULL), GF_OK);
    set_many(client, 2);
    assert_string_equal(compare(client, 1, client, ALL_CHANNELS), "after 2: PGX.Flow.UI.HUD, end");
    assert_string_equal(compare(client, 1, client, GF_BIT(GF_AI)), "same 2");
    gf_client *without_rules = listener_open((gf_options){0}, &(gf_embed_options){0})->client;
    assert_string_equal(compare(client, 1, without_rules, ALL_CHANNELS), "Global starts apart");
}

static gf_result export_to(gf_client *client, const char *path, struct failure *failure) {
    gf_value *run;
    assert_int_equal(run_summary_find_answer(client, 0, &run, failure), GF_OK);
    gf_result result = export_run(client, run, path, NULL, failure);
    gf_value_free(run);
    return result;
}

TEST(a_recording_has_the_events_markers_and_rules_of_its_run) {
    gf_client *client = open_game();
    set_many(client, 1200);
    assert_int_equal(gf_mark(client, "the door"), GF_OK);
    assert_int_equal(export_to(client, "run.gfrec", &(struct failure){0}), GF_OK);
    gf_embed_options file = {.db = "run.gfrec", .read_only = true};
    gf_client *recording = listener_open((gf_options){.timeout_ms = 60000}, &file)->client;
    assert_string_equal(compare(client, 0, recording, ALL_CHANNELS), "same 1200");
    gf_value *markers, *config;
    assert_int_equal(gf_markers(recording, 0, 0, &markers), GF_OK);
    assert_int_equal(gf_config_get(recording, 0, &config), GF_OK);
    assert_string_equal(TEXT_OF(gf_value_at(gf_value_get(markers, "markers"), 0), "text").ptr, "the door");
    assert_string_equal(TEXT_OF(gf_value_at(gf_value_get(config, "files"), 0), "text").ptr, rules.text);
    gf_value_free(markers);
    gf_value_free(config);
}

TEST(an_export_that_cannot_be_written_returns_why) {
    write_file("taken", "a file, where a folder is needed");
    struct failure failure = {0};
    assert_int_equal(export_to(open_game(), "taken/run.gfrec", &failure), GF_ERR_ARGUMENT);
    assert_contains(failure.fault.message, "taken");
}

static void apply_random_rules(gf_client *client) {
    gf_config_file files[3];
    model_invent_rules(scratch_memory(sizeof(struct model_rules)), "rules");
    for (size_t i = 0; i < COUNT_OF(files); i++)
        files[i] = (gf_config_file){text("%zu.yaml", i), read_file(text("rules/%zu.yaml", i)).ptr, 0};
    gf_value *report;
    gf_config_apply(client, files, COUNT_OF(files), false, &report);
    gf_value_free(report);
}

/* Many of the calls are refused, and some of the rules. */
static void play_at_random(gf_client *client, int64_t events) {
    char *save = NULL;
    while (gf_seq(client) < events) {
        gf_datum data = {.key = "lap", .type = GF_INT, .integer = pick(3)};
        gf_change_options options = {.source = pick(2) ? "menu" : NULL,
                                     .frame = pick(500),
                                     .has_frame = pick(2),
                                     .force = pick(2),
                                     .data = &data,
                                     .data_count = pick(2),
                                     .push = !pick(3),
                                     .reenter = pick(2)};
        gf_channel channel = (gf_channel)model_pick_channel();
        unsigned lot = pick(200);
        if (lot < 150) {
            gf_set(client, channel, model_short_tag(model_pick_tag()), &options, NULL);
        } else if (lot < 170) {
            gf_revert(client, channel, NULL, NULL);
        } else if (lot < 190) {
            gf_back(client, channel, NULL, NULL);
        } else if (lot < 194) {
            gf_free(save);
            assert_int_equal(gf_save(client, &save), GF_OK);
        } else if (lot < 198 && save) {
            gf_restore(client, save, NULL, NULL);
        } else {
            apply_random_rules(client);
        }
        gf_poll(client);
    }
    gf_free(save);
}

/* Each event packed twice: from its fields alone, and with its rare keys from `raw` alone. */
static slice pack_history(gf_client *client, int64_t last_seq, bool plain) {
    struct pager pager = {.client = client, .filter.before = last_seq + 1, .plain = plain};
    struct failure failure = {0};
    struct buffer packed = {0};
    for (struct event event; pager_next_event(&pager, &event, &failure);) {
        assert_int_equal(pager.block == NULL, plain);
        struct event from_raw = {.raw = event.raw};
        event.raw = NULL;
        event_pack(&packed, &event);
        event_pack(&packed, &from_raw);
    }
    assert_int_equal(failure.result, GF_OK);
    pager_close(&pager);
    if (!packed.data) STOP("there were no events");
    slice kept = {memcpy(scratch_memory(packed.len), packed.data, packed.len), packed.len};
    buffer_free(&packed);
    return kept;
}

TEST(blocks_plain_pages_and_a_recording_give_the_same_events_of_a_random_game) {
    gf_client *client = open_game();
    play_at_random(client, 9000);
    int64_t last_seq = gf_seq(client);
    slice plain = pack_history(client, last_seq, true);
    const char *keys =
        "frame batch source data previous previous_data stack stack_data stack_elapsed_us elapsed_us "
        "held push amends amended back restore reenter follow revert force rename";
    for (char **key = split(keys, " "); *key; key++)
        if (!slice_contains(plain, slice_of(text("%c%s", (int)(0xa0 | strlen(*key)), *key))))
            STOP("no event has '%s'", *key);
    assert_true(slice_equal(pack_history(client, last_seq, false), plain));
    assert_int_equal(export_to(client, "run.gfrec", &(struct failure){0}), GF_OK);
    gf_embed_options file = {.db = "run.gfrec", .read_only = true};
    gf_client *recording = listener_open((gf_options){.timeout_ms = 60000}, &file)->client;
    assert_true(slice_equal(pack_history(recording, last_seq, true), plain));
}

TEST(stats_count_past_what_their_cache_holds_and_without_regard_to_case) {
    gf_client *client = open_game();
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < TRANSITION_CACHE_ENTRIES / 2 + 100; i++)
            set(client, GF_AI, text(round ? "s%d" : "S%d", i));
    struct stats stats;
    assert_int_equal(
        stats_gather(&stats, client, (struct visit_range){0}, GF_BIT(GF_AI), &(struct failure){0}), GF_OK);
    const struct list *states = &stats.states[GF_AI].items, *transitions = &stats.transitions[GF_AI].items;
    assert_int_equal(states->count, TRANSITION_CACHE_ENTRIES / 2 + 100);
    assert_int_equal(transitions->count, states->count + 1);
    for (size_t i = 0; i < states->count; i++) assert_int_equal(((struct tally *)states->items[i])->count, 2);
    /* Only the way in and the way round were taken once. */
    for (size_t i = 0; i < transitions->count; i++)
        assert_int_equal(((struct tally *)transitions->items[i])->count, i < transitions->count - 2 ? 2 : 1);
    stats_free(&stats);
}

static const char *answer_in_json(gf_client *client, const char *method) {
    gf_value *answer;
    assert_int_equal(gf_call(client, method, NULL, &answer), GF_OK);
    char *json_text = gf_value_json(answer);
    defer(gf_free, json_text);
    gf_value_free(answer);
    return json_text;
}

TEST(recordings_that_share_a_cache_each_answer_by_their_own_configuration) {
    static const char *const yamls[] = {"channels: {UI: {initial: A, rules: {A: {allow: B}, C: {allow: A}}}}",
                                        "channels: {UI: {root: Game.Screen, initial: A}}"};
    for (size_t i = 0; i < COUNT_OF(yamls); i++) {
        gf_embed_options embed = {.config_files = &(gf_config_file){"flow.yaml", yamls[i], 0},
                                  .config_file_count = 1};
        gf_client *game = listener_open((gf_options){0}, &embed)->client;
        assert_int_equal(export_to(game, text("%zu.gfrec", i), &(struct failure){0}), GF_OK);
    }
    static const char *const paths[] = {"0.gfrec", "0.gfrec", "1.gfrec", "1.gfrec", "0.gfrec"};
    gf_client *sharing[COUNT_OF(paths)];
    gf_config_cache *cache = gf_config_cache_new();
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        gf_embed_options file = {.db = paths[i], .read_only = true, .config_cache = cache};
        sharing[i] = listener_open((gf_options){0}, &file)->client;
    }
    assert_non_null(((const struct config_cache *)cache)->config); /* its only member */
    gf_config_cache_free(cache);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        gf_client *alone =
            listener_open((gf_options){0}, &(gf_embed_options){.db = paths[i], .read_only = true})->client;
        for (char **method = split("status config_get config_status", " "); *method; method++)
            assert_string_equal(answer_in_json(sharing[i], *method), answer_in_json(alone, *method));
    }
    assert_contains(answer_in_json(sharing[1], "config_status"), "\"warning\"");
}

RUN_TESTS(CASE(stats_count_past_what_their_cache_holds_and_without_regard_to_case),
          CASE(recordings_that_share_a_cache_each_answer_by_their_own_configuration),
          CASE(blocks_plain_pages_and_a_recording_give_the_same_events_of_a_random_game),
          CASE(a_run_is_read_across_pages_as_it_stood_when_found), CASE(pruning_under_a_reader_is_an_error),
          CASE(a_pager_can_keep_only_the_newest_events),
          CASE(a_failure_has_the_words_of_the_client_or_names_the_missing_run),
          CASE(markers_are_read_across_pages_and_extend_the_history),
          CASE(visits_end_with_their_run_and_in_the_current_one_now),
          CASE(a_visit_outlasts_the_pruning_of_its_event), CASE(a_visitor_that_fails_ends_the_walk),
          CASE(the_end_of_a_state_is_found_past_the_filter),
          CASE(stats_count_the_chosen_channels_heaviest_first),
          CASE(a_diff_finds_where_runs_part_however_they_began),
          CASE(a_recording_has_the_events_markers_and_rules_of_its_run),
          CASE(an_export_that_cannot_be_written_returns_why))
