#include "server/service/core/turn.h"

/* In the year 2255: the last that a JavaScript client can hold exactly. */
#define LATEST_TIME_US ((int64_t)1 << 53)

void turn_set_time(struct turn *turn, struct moment now) {
    if (now.wall_us < 1) now.wall_us = 1;
    if (now.wall_us > LATEST_TIME_US) now.wall_us = LATEST_TIME_US;
    turn->now = now;
    meters_advance(&turn->meters, now.steady_us);
}

void turn_note_failure(struct turn *turn) {
    if (!turn->failing)
        logger_write(&turn->logger, LOG_ERROR, "Changes are refused until they can be stored. %s",
                     store_error(turn->store));
    turn->failing = true;
}

static int64_t read_stopwatch(const struct turn *turn) {
    return turn->stopwatch_us ? turn->stopwatch_us() : 0;
}

int turn_commit_rows(struct turn *turn) {
    int64_t start_us = read_stopwatch(turn);
    store_watch(turn->store, turn->now.steady_us);
    int status = store_commit(turn->store);
    if (status)
        turn->meters.totals[METER_FAILED_COMMITS]++;
    else
        meters_add_commit(&turn->meters, read_stopwatch(turn) - start_us);
    return status;
}

int turn_commit(struct turn *turn) {
    if (!store_is_dirty(turn->store)) {
        if (turn->awaits_refusals) turn->after_commit(turn->context, true, 0);
        return 0;
    }
    size_t events = turn->events;
    turn->events = 0;
    int status = turn_commit_rows(turn);
    if (status) {
        turn_note_failure(turn);
    } else {
        turn->meters.totals[METER_EVENTS] += (int64_t)events;
        if (turn->failing) logger_write(&turn->logger, LOG_INFO, "Changes are stored again.");
        turn->failing = false;
    }
    turn->after_commit(turn->context, status == 0, events);
    return status;
}
