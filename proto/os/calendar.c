#include "proto/os/calendar.h"

#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Takes spaces, and then digits for as long as the number can stay within `most`. A NULL text stays NULL. */
static const char *read_number(const char *text, int least, int most, int *number) {
    if (!text) return NULL;
    text += strspn(text, " ");
    if (!is_digit(*text)) return NULL;
    int value = 0;
    for (int places = most; places && is_digit(*text) && value * 10 <= most; places /= 10)
        value = value * 10 + (*text++ - '0');
    if (value < least || value > most) return NULL;
    *number = value;
    return text;
}

static const char *read_mark(const char *text, char mark) {
    return text && *text == mark ? text + 1 : NULL;
}

const char *calendar_read_date(const char *text, struct tm *parts) {
    int year = 0, month = 0, day = 0;
    text = read_number(text, 0, 9999, &year);
    text = read_number(read_mark(text, '-'), 1, 12, &month);
    text = read_number(read_mark(text, '-'), 1, 31, &day);
    if (!text) return NULL;
    parts->tm_year = year - 1900;
    parts->tm_mon = month - 1;
    parts->tm_mday = day;
    return text;
}

const char *calendar_read_minute(const char *text, struct tm *parts) {
    text = read_number(text, 0, 23, &parts->tm_hour);
    return read_number(read_mark(text, ':'), 0, 59, &parts->tm_min);
}

const char *calendar_read_second(const char *text, struct tm *parts) {
    return read_number(text, 0, 61, &parts->tm_sec);
}

static const char *read_two_digits(const char *text, int *number) {
    if (!is_digit(text[0]) || !is_digit(text[1])) return NULL;
    *number = (text[0] - '0') * 10 + (text[1] - '0');
    return text + 2;
}

const char *calendar_read_offset(const char *text, long *offset) {
    text += strspn(text, " ");
    *offset = 0;
    char sign = *text;
    if (sign == 'Z') return text + 1;
    if (sign != '+' && sign != '-') return NULL;
    int hours = 0, minutes = 0;
    text = read_two_digits(text + 1, &hours);
    if (text && *text == ':') text++;
    if (text && is_digit(*text)) text = read_two_digits(text, &minutes);
    if (!text || minutes > 59) return NULL;
    long seconds = hours * 3600L + minutes * 60L;
    *offset = sign == '-' ? -seconds : seconds;
    return text;
}
