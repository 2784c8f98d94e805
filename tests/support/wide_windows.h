/* Text between UTF-8 and the W calls. It shares no code with the product, whose conversions are under test.
 */
#ifndef TESTS_WIDE_WINDOWS_H
#define TESTS_WIDE_WINDOWS_H

#include <stdlib.h>
#include <windows.h>

enum { WIDE_SIZE = 4096 };

static inline wchar_t *widen(const char *text, wchar_t wide[WIDE_SIZE]) {
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, WIDE_SIZE)) abort();
    return wide;
}

static inline char *narrow(const wchar_t *wide, char text[WIDE_SIZE]) {
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, WIDE_SIZE, NULL, NULL)) abort();
    return text;
}

/* Both last until the end of the block. */
#define WIDE(text) widen(text, (wchar_t[WIDE_SIZE]){0})
#define NARROW(wide) narrow(wide, (char[WIDE_SIZE]){0})

#endif
