#include "client/src/events/run_clock.h"

#include "proto/model/event.h"

/* Two machines' clocks drift apart by a few milliseconds in this time. */
#define CHECK_AFTER_US (60 * SECOND_US)

void run_clock_init(struct run_clock *clock, struct moment now) {
    *clock = (struct run_clock){.offset_us = now.wall_us - now.steady_us};
}

void run_clock_hear(struct run_clock *clock, int64_t time_us, int64_t heard_us) {
    if (clock->offset_us < time_us - heard_us) clock->offset_us = time_us - heard_us;
    if (clock->checked_us && heard_us - clock->checked_us > CHECK_AFTER_US) clock->needs_check = true;
}

void run_clock_check(struct run_clock *clock, int64_t time_us, int64_t asked_us, int64_t heard_us) {
    if (clock->offset_us > time_us - asked_us) clock->offset_us = time_us - asked_us;
    clock->checked_us = heard_us;
    clock->needs_check = false;
    run_clock_hear(clock, time_us, heard_us);
}

void run_clock_jump(struct run_clock *clock, int64_t jump_us) {
    if (event_time_fits(clock->offset_us + jump_us)) clock->offset_us += jump_us;
}

void run_clock_restart(struct run_clock *clock, int64_t time_us, int64_t heard_us, bool went_back) {
    if (went_back) clock->offset_us = time_us - heard_us;
    if (clock->checked_us) clock->needs_check = true;
    run_clock_hear(clock, time_us, heard_us);
}
