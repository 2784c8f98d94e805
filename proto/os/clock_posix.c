#include "proto/os/clock.h"

#include "proto/os/variant_posix.h"

static int64_t read_clock(clockid_t id) {
    struct timespec now;
    clock_gettime(id, &now);
    return (int64_t)now.tv_sec * SECOND_US + now.tv_nsec / 1000;
}

int64_t clock_wall_us(void) {
    return read_clock(CLOCK_REALTIME);
}

int64_t clock_steady_us(void) {
    return read_clock(variant_steady_clock);
}
