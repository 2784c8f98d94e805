#include "proto/os/clock.h"

#include "proto/os/native_windows.h"

/* A FILETIME counts tenths of a microsecond from 1601. */
#define UNIX_EPOCH_US (11644473600 * SECOND_US)

int64_t clock_wall_us(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return (int64_t)(number_of(now.dwHighDateTime, now.dwLowDateTime) / 10) - UNIX_EPOCH_US;
}

int64_t clock_steady_us(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    int64_t seconds = count.QuadPart / rate.QuadPart, rest = count.QuadPart % rate.QuadPart;
    return seconds * SECOND_US + rest * SECOND_US / rate.QuadPart;
}
