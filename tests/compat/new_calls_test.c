/* Today's library on the release's daemon, which has neither exports nor wills. */
#include "tests/compat/release.h"
#include "tests/support/listener.h"

static void hear_warning(const char *message, void *listener) {
    hear_word(listener, message);
}

TEST(an_export_and_a_will_say_that_the_daemon_is_too_old_and_the_game_plays_on) {
    const gf_step lost = {GF_SYSTEMS, "Lost"};
    struct listener *game =
        listener_open((gf_options){.connect_later = true, .on_warning = hear_warning}, NULL);
    assert_int_equal(gf_set_will(game->client, &lost, 1), GF_OK);
    release_daemon_start("");
    assert_hears(game,
                 "This connection has no will. This daemon is too old to keep a will. Upgrade it. <up>");
    assert_int_equal(gf_set_will(game->client, &lost, 1), GF_ERR_UNKNOWN_METHOD);
    assert_contains(gf_last_error(game->client), "too old");
    assert_int_equal(gf_clear_will(game->client), GF_OK);
    assert_int_equal(gf_export(game->client, "bug.gfrec"), GF_ERR_UNKNOWN_METHOD);
    assert_contains(gf_last_error(game->client), "too old");
    assert_int_equal(gf_set(game->client, GF_AI, "Idle", NULL, NULL), GF_OK);
}

RUN_TESTS(CASE(an_export_and_a_will_say_that_the_daemon_is_too_old_and_the_game_plays_on))
