#include "proto/os/calendar.h"

bool calendar_split_utc(int64_t seconds, struct tm *parts) {
    time_t time = (time_t)seconds;
    return gmtime_r(&time, parts) != NULL;
}

bool calendar_split_local(int64_t seconds, struct tm *parts, long *offset) {
    time_t time = (time_t)seconds;
    if (!localtime_r(&time, parts)) return false;
    *offset = parts->tm_gmtoff;
    return true;
}

int64_t calendar_join_utc(struct tm *parts) {
    return timegm(parts);
}

int64_t calendar_join_local(struct tm *parts) {
    parts->tm_isdst = -1;
    return mktime(parts);
}
