/* server/host/gather.c: when a flood of events waits for the next. */
#include "server/host/gather.h"
#include "tests/support/check.h"

/* The writer sends nothing more until the listeners have its events. Returns how many floods were held. */
static int floods_in_step(struct gather *gather, int count) {
    int held = 0;
    for (int i = 0; i < count; i++) {
        if (!gather_holds_flood(gather)) continue;
        held++;
        gather_note_sent(gather, true);
    }
    return held;
}

TEST(a_writer_that_keeps_sending_is_always_gathered) {
    struct gather gather = {0};
    for (int turn = 1; turn <= 1000; turn++) {
        assert_true(gather_holds_flood(&gather));
        if (turn % 3 == 0) gather_note_sent(&gather, turn % 2);
    }
}

TEST(a_writer_that_waits_for_its_listeners_is_seldom_held_up) {
    struct gather gather = {0};
    floods_in_step(&gather, 1000);
    assert_int_equal(floods_in_step(&gather, 1280), 10);
}

TEST(gathering_comes_back_once_it_pays_again) {
    struct gather gather = {0};
    floods_in_step(&gather, 1000);
    int passed = 0;
    while (!gather_holds_flood(&gather)) passed++;
    assert_between(passed, 0, 127);
    assert_true(gather_holds_flood(&gather));
    gather_note_sent(&gather, false);
    assert_int_equal(floods_in_step(&gather, 2), 2);
}

RUN_TESTS(CASE(a_writer_that_keeps_sending_is_always_gathered),
          CASE(a_writer_that_waits_for_its_listeners_is_seldom_held_up),
          CASE(gathering_comes_back_once_it_pays_again))
