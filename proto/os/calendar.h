/* Between Unix time in seconds and the calendar, in UTC or in the user's zone. Offsets are seconds east. */
#ifndef PROTO_OS_CALENDAR_H
#define PROTO_OS_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* False if the time is out of range. */
bool calendar_split_utc(int64_t seconds, struct tm *parts);
bool calendar_split_local(int64_t seconds, struct tm *parts, long *offset);

/* These carry a day that the month lacks over, in `parts` too. */
int64_t calendar_join_utc(struct tm *parts);
int64_t calendar_join_local(struct tm *parts);

/* Each reads the start of the text, sets only its own fields, and returns the rest; or NULL. */
const char *calendar_read_date(const char *text, struct tm *parts);   /* 2026-03-01 */
const char *calendar_read_minute(const char *text, struct tm *parts); /* 14:32 */
const char *calendar_read_second(const char *text, struct tm *parts); /* 05 */
const char *calendar_read_offset(const char *text, long *offset);     /* +01, +0100 or +01:00 */

#endif
