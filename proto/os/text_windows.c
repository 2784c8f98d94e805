#include "proto/os/text.h"

#include "proto/os/native_windows.h"
#include <limits.h>
#include <locale.h>
#include <stdlib.h>

/* The units before the first that is half of a pair, and alone. */
static int count_sound(const wchar_t *units, int count) {
    int at = 0;
    while (at < count && !IS_LOW_SURROGATE(units[at])) {
        bool is_pair = IS_HIGH_SURROGATE(units[at]);
        if (is_pair && (at + 1 == count || !IS_LOW_SURROGATE(units[at + 1]))) break;
        at += is_pair ? 2 : 1;
    }
    return at;
}

bool text_add_utf16(struct buffer *out, slice bytes) {
    if (bytes.len < 2 || bytes.len > INT_MAX / 2) return false;
    int count = (int)bytes.len / 2 - 1;
    wchar_t *units = malloc(bytes.len);
    if (!units || !buffer_reserve(out, 2 * bytes.len)) {
        free(units);
        out->failed = true;
        return false;
    }
    memcpy(units, bytes.ptr + 2, bytes.len - 2);
    bool is_big_endian = bytes.ptr[0] == '\xfe';
    for (int i = 0; i < count && is_big_endian; i++) units[i] = _byteswap_ushort(units[i]);
    int sound = count_sound(units, count);
    out->len += (size_t)WideCharToMultiByte(CP_UTF8, 0, units, sound, out->data + out->len,
                                            2 * (int)bytes.len, NULL, NULL);
    free(units);
    return sound == count && bytes.len % 2 == 0;
}

/* The system's own strtod_l does not round correctly, so the text is put in the locale's form for MinGW's. */
bool text_to_double(const char *text, double *value) {
    char point = *localeconv()->decimal_point;
    if (point != '.' && strchr(text, point)) return false;
    char *local = _strdup(text), *dot = local ? strchr(local, '.') : NULL, *end;
    if (!local) return false;
    if (dot) *dot = point;
    *value = __mingw_strtod(local, &end);
    bool is_whole = end != local && !*end;
    free(local);
    return is_whole;
}
