/* The run's clock, in which events are timed, as an offset from this machine's steady clock.
 *
 * Messages may be read long after they were sent, so a time in one only says that the run's clock has passed
 * it. An answer also says that the clock had not passed it when the question was put. The offset starts as
 * that of the system's clock, which on the daemon's machine is mostly right, and moves no further than such
 * bounds make it. */
#ifndef CLIENT_RUN_CLOCK_H
#define CLIENT_RUN_CLOCK_H

#include "proto/os/clock.h"
#include <stdbool.h>

struct run_clock {
    int64_t offset_us;
    int64_t checked_us; /* the steady time of the latest answer; 0 if the daemon gives none */
    bool needs_check;   /* it may be ahead, which only an answer can show */
};

void run_clock_init(struct run_clock *clock, struct moment now);

static inline int64_t run_clock_read(const struct run_clock *clock, int64_t steady_us) {
    return steady_us + clock->offset_us;
}

/* The run's clock showed `time_us` before the steady time `heard_us`; in an answer, also after `asked_us`. */
void run_clock_hear(struct run_clock *clock, int64_t time_us, int64_t heard_us);
void run_clock_check(struct run_clock *clock, int64_t time_us, int64_t asked_us, int64_t heard_us);

void run_clock_jump(struct run_clock *clock, int64_t jump_us);

/* Like run_clock_hear, for a time of a new run, which takes the system's time afresh. `went_back` if it is
 * before a time of the old run. */
void run_clock_restart(struct run_clock *clock, int64_t time_us, int64_t heard_us, bool went_back);

#endif
