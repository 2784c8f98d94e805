/* The C runtime knows no time before 1970, and misreads a TZ such as Europe/Paris, so this asks the system.
 */
#include "proto/os/calendar.h"

#include <windows.h>

#define TICKS_IN_A_SECOND 10000000
#define FIRST_YEAR 1601
#define FIRST_SECOND (-INT64_C(11644473600))
#define LAST_SECOND (INT64_MAX / TICKS_IN_A_SECOND + FIRST_SECOND)

static bool split(int64_t seconds, SYSTEMTIME *time) {
    if (seconds < FIRST_SECOND || seconds > LAST_SECOND) return false;
    uint64_t ticks = (uint64_t)(seconds - FIRST_SECOND) * TICKS_IN_A_SECOND;
    return FileTimeToSystemTime(&(FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)}, time);
}

static int64_t join(const SYSTEMTIME *time) {
    FILETIME ticks = {0};
    SystemTimeToFileTime(time, &ticks);
    return ((int64_t)ticks.dwHighDateTime << 32 | ticks.dwLowDateTime) / TICKS_IN_A_SECOND + FIRST_SECOND;
}

bool calendar_split_utc(int64_t seconds, struct tm *parts) {
    SYSTEMTIME time;
    if (!split(seconds, &time)) return false;
    *parts = (struct tm){.tm_year = time.wYear - 1900,
                         .tm_mon = time.wMonth - 1,
                         .tm_mday = time.wDay,
                         .tm_wday = time.wDayOfWeek,
                         .tm_hour = time.wHour,
                         .tm_min = time.wMinute,
                         .tm_sec = time.wSecond};
    return true;
}

bool calendar_split_local(int64_t seconds, struct tm *parts, long *offset) {
    SYSTEMTIME utc, local;
    if (!split(seconds, &utc) || !SystemTimeToTzSpecificLocalTime(NULL, &utc, &local)) return false;
    *offset = (long)(join(&local) - seconds);
    return calendar_split_utc(seconds + *offset, parts);
}

/* A year before the system's first counts as that one. */
int64_t calendar_join_utc(struct tm *parts) {
    int year = parts->tm_year + 1900;
    SYSTEMTIME month = {.wYear = (WORD)(year < FIRST_YEAR ? FIRST_YEAR : year),
                        .wMonth = (WORD)(parts->tm_mon + 1),
                        .wDay = 1};
    int64_t hours = (int64_t)(parts->tm_mday - 1) * 24 + parts->tm_hour;
    int64_t seconds = join(&month) + (hours * 60 + parts->tm_min) * 60 + parts->tm_sec;
    calendar_split_utc(seconds, parts);
    return seconds;
}

int64_t calendar_join_local(struct tm *parts) {
    int64_t as_if_utc = calendar_join_utc(parts);
    SYSTEMTIME local, utc;
    if (!split(as_if_utc, &local) || !TzSpecificLocalTimeToSystemTime(NULL, &local, &utc)) return as_if_utc;
    return join(&utc);
}
