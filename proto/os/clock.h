/* The two clocks. The service never reads them; its hosts pass the time in. */
#ifndef PROTO_OS_CLOCK_H
#define PROTO_OS_CLOCK_H

#include <stdint.h>

#define SECOND_US ((int64_t)1000000)
#define DAY_US (86400 * SECOND_US)

struct moment {
    int64_t wall_us;   /* Unix time, which may jump */
    int64_t steady_us; /* never jumps, and counts time spent suspended */
};

int64_t clock_wall_us(void);
int64_t clock_steady_us(void);
struct moment clock_now(void);

/* Milliseconds from now to a steady time, rounded up. 0 if it has passed. */
int clock_ms_until(int64_t steady_us);

#endif
