#include "tools/fleet/patience.h"

#include "proto/os/clock.h"
#include "proto/os/process.h"
#include "proto/os/wait.h"

#define SHORTEST_REST_US (SECOND_US / 10)
#define LONGEST_REST_US (5 * SECOND_US)
#define REMINDER_US (60 * SECOND_US)
#define NAP_MS 100 /* a signal may be handled on one of libnats's threads, and then wakes no other */

struct patience patience_begin(const struct settings *settings) {
    return (struct patience){.settings = settings, .progress_us = clock_steady_us()};
}

void patience_note_progress(struct patience *patience) {
    if (patience->told_us) warn("It works again.");
    patience->told_us = 0;
    patience->progress_us = clock_steady_us();
}

void patience_bear(struct patience *patience, const struct trouble *trouble) {
    int64_t now_us = clock_steady_us(), lasted_us = now_us - patience->progress_us;
    int64_t rest_us = SHORTEST_REST_US + lasted_us / 20;
    if (rest_us > LONGEST_REST_US) rest_us = LONGEST_REST_US;
    if (patience->settings->once && lasted_us + rest_us >= patience->settings->timeout_us)
        quit(trouble->status, "%s Gave up; --timeout sets how long it keeps trying.", trouble->fault.message);
    if (!patience->told_us || now_us - patience->told_us >= REMINDER_US) {
        warn("%s It keeps trying.", trouble->fault.message);
        patience->told_us = now_us;
    }
    patience_rest(rest_us);
}

void patience_rest(int64_t span_us) {
    int64_t end_us = clock_steady_us() + span_us;
    for (int left_ms; !process_caught_stop() && (left_ms = clock_ms_until(end_us));)
        wait_asleep(left_ms < NAP_MS ? left_ms : NAP_MS);
}
