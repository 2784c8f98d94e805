/* Refusals and markers through the library: its callbacks, and its pages. */
#include "tests/support/each_transport.h"
#include "tests/support/files.h"

static void hear_refusal(const gf_value *refusal, void *listener) {
    const char *to = gf_value_string(gf_value_get(refusal, "to"));
    int count = (int)gf_value_int(gf_value_get(refusal, "count"));
    hear_word(listener, text("no%s*%d", *to ? strrchr(to, '.') : "", count));
}

static void hear_marker(const gf_value *marker, void *listener) {
    hear_word(listener, gf_value_string(gf_value_get(marker, "text")));
}

static const gf_subscribe_options everything = {.on_refusal = hear_refusal, .on_marker = hear_marker};

static void set(const struct listener *game, gf_channel channel, const char *tag, gf_result result) {
    assert_int_equal(gf_set(game->client, channel, tag, NULL, NULL), result);
}

static void refuse(const struct listener *game, gf_channel channel, const char *tag) {
    gf_change_options options = {.expect = "Never"};
    assert_int_equal(gf_set(game->client, channel, tag, &options, NULL), GF_REFUSED);
}

static void play(const struct listener *game) {
    set(game, GF_AI, "A", GF_OK);
    set(game, GF_AI, "A", GF_REFUSED);
    assert_int_equal(gf_mark(game->client, "here"), GF_OK);
    set(game, GF_AI, "B", GF_OK);
    refuse(game, GF_UI, "Map");
}

ON_EACH(each_subscription_hears_what_it_asks_for_in_order) {
    struct listener *game = listener_open((gf_options){0}, embed);
    struct listener *plain = listener_beside(game), *real = listener_beside(game),
                    *ai = listener_beside(game);
    refuse(game, GF_UI, "Earlier");
    listen_with(plain, (gf_subscribe_options){0});
    listen_with(real, (gf_subscribe_options){.on_refusal = hear_refusal, .skip_redundant = true});
    listen_with(ai, (gf_subscribe_options){.on_refusal = hear_refusal, .channels = GF_BIT(GF_AI)});
    gf_subscription *subscription = listen_with(game, everything);
    play(game);
    assert_hears(game, "A no.A*1 here B no.Map*1");
    assert_hears(plain, "A B");
    assert_hears(real, "A B no.Map*1");
    assert_hears(ai, "A no.A*1 B");
    gf_unsubscribe(subscription);
    refuse(game, GF_UI, "Map");
    refuse(game, GF_UI, "Last");
    assert_hears(real, "no.Map*2 no.Last*1");
    assert_string_equal(game->heard, "");
}

ON_EACH(a_subscription_from_the_past_repeats_nothing_to_the_others) {
    struct listener *game = listener_open((gf_options){0}, embed), *late = listener_beside(game);
    listen_with(game, everything);
    refuse(game, GF_UI, "Earlier");
    play(game);
    assert_hears(game, "no.Earlier*1 A no.A*1 here B no.Map*1");
    gf_subscribe_options options = everything;
    options.has_after = true;
    options.after = 1;
    listen_with(late, options);
    set(game, GF_AI, "C", GF_OK);
    assert_hears(late, "no.A*1 here B no.Map*1 C");
    assert_hears(game, "C");
}

struct tally {
    int64_t seq, number, gaps;
};

static void count_event(const gf_event *event, void *user) {
    struct tally *tally = user;
    assert_int_equal(tally->number, tally->seq);
    tally->seq = event->seq;
}

static void count_refusal(const gf_value *refusal, void *user) {
    struct tally *tally = user;
    assert_int_equal(gf_value_int(gf_value_get(refusal, "seq")), tally->seq);
    tally->number = gf_value_int(gf_value_get(refusal, "number"));
}

static void count_gap(void *user) {
    ((struct tally *)user)->gaps++;
}

ON_EACH(a_game_that_does_not_poll_for_long_hears_all_in_order) {
    struct listener *game = listener_open((gf_options){0}, embed);
    struct tally tally = {0};
    gf_subscribe_options options = {
        .on_change = count_event, .on_refusal = count_refusal, .on_gap = count_gap, .user = &tally};
    assert_int_equal(gf_subscribe(game->client, &options, NULL), GF_OK);
    for (int i = 0; i < 6000; i++) {
        set(game, GF_AI, i % 2 ? "A" : "B", GF_OK);
        refuse(game, GF_UI, text("N%d", i));
    }
    POLL_UNTIL(game, tally.number == 6000);
    assert_int_equal(tally.gaps, 0);
}

ON_EACH(a_game_is_told_of_refusals_that_the_limit_dropped_before_it_heard_them) {
    POSIX_ONLY("its 100,000 round trips take minutes under Wine");
    struct listener *game = listener_open((gf_options){0}, embed);
    struct tally tally = {0};
    gf_subscribe_options options = {.on_refusal = count_refusal, .on_gap = count_gap, .user = &tally};
    assert_int_equal(gf_subscribe(game->client, &options, NULL), GF_OK);
    for (int i = 0; i < LIMIT_REFUSALS + 3000; i++) refuse(game, GF_UI, text("N%d", i));
    POLL_UNTIL(game, tally.number == LIMIT_REFUSALS + 3000);
    assert_int_equal(tally.gaps, 1);
}

ON_EACH(pages_of_refusals_follow_their_options) {
    struct listener *game = listener_open((gf_options){0}, embed);
    play(game);
    const gf_refusal_options cases[] = {
        {.after_id = 1}, {.skip_redundant = true}, {.after_seq = 1, .run = 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gf_value *page;
        assert_int_equal(gf_refusal_page(game->client, &cases[i], &page), GF_OK);
        const gf_value *refusals = gf_value_get(page, "refusals");
        assert_int_equal(gf_value_count(refusals), 1);
        assert_int_equal(gf_value_int(gf_value_get(gf_value_at(refusals, 0), "id")), 2);
        gf_value_free(page);
    }
}

TEST(what_came_while_the_game_was_cut_off_is_heard_once_and_in_order) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){0}, NULL);
    listen_with(game, everything);
    refuse(game, GF_UI, "Earlier");
    assert_hears(game, "no.Earlier*1");
    process_end(daemon, SIGKILL);
    daemon = daemon_start("");
    play(listener_open((gf_options){0}, NULL));
    assert_hears(game, "<down> <up> A no.A*1 here B no.Map*1");

    process_end(daemon, SIGTERM);
    files_remove_named("db");
    daemon_start("");
    assert_hears(game, "<down> <up> <gap>");
    refuse(game, GF_UI, "Afresh");
    assert_hears(game, "no.Afresh*1");
}

TEST(a_subscription_made_while_the_daemon_is_away_starts_with_the_connection) {
    struct listener *game = listener_open((gf_options){.connect_later = true}, NULL);
    listen_with(game, everything);
    daemon_start("");
    POLL_UNTIL(game, gf_is_connected(game->client));
    play(game);
    assert_hears(game, "<up> A no.A*1 here B no.Map*1");
}

RUN_TESTS(ON_EACH_CASES(each_subscription_hears_what_it_asks_for_in_order),
          ON_EACH_CASES(a_subscription_from_the_past_repeats_nothing_to_the_others),
          ON_EACH_CASES(a_game_that_does_not_poll_for_long_hears_all_in_order),
          ON_EACH_CASES(a_game_is_told_of_refusals_that_the_limit_dropped_before_it_heard_them),
          ON_EACH_CASES(pages_of_refusals_follow_their_options),
          CASE(what_came_while_the_game_was_cut_off_is_heard_once_and_in_order),
          CASE(a_subscription_made_while_the_daemon_is_away_starts_with_the_connection))
