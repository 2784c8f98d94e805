/* server/host/spin.c: when the loop polls rather than sleeps. */
#include "server/host/spin.h"
#include "tests/support/check.h"

#define WORK_US 20

static struct spin spin;
static int64_t now_us;

static void begin(void) {
    spin = (struct spin){0};
    now_us = SECOND_US;
}

/* A request comes so long after the last turn. Each returns whether the loop then polls. */
static bool request_after(int64_t pause_us) {
    int64_t began_us = now_us + pause_us;
    now_us = began_us + WORK_US;
    return spin_after_turn(&spin, began_us, now_us, false);
}

static bool nothing_for(int64_t pause_us) {
    now_us += pause_us;
    return spin_after_turn(&spin, 0, now_us, false);
}

/* How many quick requests, after the first of a burst, start it. */
static int requests_to_start(void) {
    assert_false(request_after(SECOND_US));
    int count = 1;
    while (!request_after(10)) assert_true(++count < 10000);
    return count;
}

TEST(a_game_that_writes_a_few_times_a_frame_never_starts_it) {
    begin();
    for (int frame = 0; frame < 1000; frame++) {
        assert_false(request_after(16000));
        for (int i = 0; i < 7; i++) assert_false(request_after(10));
        assert_false(nothing_for(1));
    }
}

TEST(requests_count_as_back_to_back_within_100_microseconds) {
    begin();
    for (int i = 0; i < 100; i++) assert_false(request_after(100));
    for (int i = 0; i < 7; i++) assert_false(request_after(99));
    for (int i = 0; i < 100; i++) assert_true(request_after(99));
    assert_false(request_after(100));
}

TEST(it_ends_100_microseconds_after_the_last_answer) {
    begin();
    requests_to_start();
    assert_true(nothing_for(50));
    assert_true(nothing_for(49));
    assert_false(nothing_for(1));
    assert_false(nothing_for(SECOND_US));
}

TEST(each_spell_that_catches_nothing_doubles_the_wait_up_to_a_limit) {
    static const int expected[] = {8, 16, 32, 64, 128, 256, 512, 1024, 2048, 2048, 2048};
    begin();
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(requests_to_start(), expected[i]);
        assert_false(nothing_for(100));
    }
}

TEST(a_request_that_it_catches_makes_up_for_earlier_misses) {
    begin();
    for (int i = 0; i < 5; i++) {
        requests_to_start();
        nothing_for(100);
    }
    assert_int_equal(requests_to_start(), 256);
    assert_true(request_after(10));
    assert_int_equal(requests_to_start(), 8);
}

TEST(a_flood_starts_it_at_once_but_only_in_a_turn_with_input) {
    begin();
    assert_false(spin_after_turn(&spin, 0, now_us, true));
    assert_true(spin_after_turn(&spin, now_us - WORK_US, now_us, true));
    assert_true(nothing_for(99));
    assert_false(nothing_for(1));
}

RUN_TESTS(CASE(a_game_that_writes_a_few_times_a_frame_never_starts_it),
          CASE(requests_count_as_back_to_back_within_100_microseconds),
          CASE(it_ends_100_microseconds_after_the_last_answer),
          CASE(each_spell_that_catches_nothing_doubles_the_wait_up_to_a_limit),
          CASE(a_request_that_it_catches_makes_up_for_earlier_misses),
          CASE(a_flood_starts_it_at_once_but_only_in_a_turn_with_input))
