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

const char *calendar_read_date(const char *text, struct tm *parts) {
    return strptime(text, "%Y-%m-%d", parts);
}

const char *calendar_read_minute(const char *text, struct tm *parts) {
    return strptime(text, "%H:%M", parts);
}

const char *calendar_read_second(const char *text, struct tm *parts) {
    return strptime(text, "%S", parts);
}

const char *calendar_read_offset(const char *text, long *offset) {
    struct tm parts = {0};
    const char *rest = strptime(text, "%z", &parts);
    *offset = parts.tm_gmtoff;
    return rest;
}
