#ifndef EXAMPLES_KEYBOARD_WINDOWS_H
#define EXAMPLES_KEYBOARD_WINDOWS_H

#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

struct keyboard {
    DWORD input_mode, output_mode;
    bool has_keys, has_screen;
};

static inline void keyboard_open(struct keyboard *keyboard) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE), output = GetStdHandle(STD_OUTPUT_HANDLE);
    DWORD cooking = ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT | ENABLE_PROCESSED_INPUT;
    keyboard->has_keys = GetConsoleMode(input, &keyboard->input_mode);
    keyboard->has_screen = GetConsoleMode(output, &keyboard->output_mode);
    if (keyboard->has_keys) SetConsoleMode(input, keyboard->input_mode & ~cooking);
    if (keyboard->has_screen)
        SetConsoleMode(output, keyboard->output_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ); /* a frame that is written in pieces flickers */
}

static inline void keyboard_close(const struct keyboard *keyboard) {
    if (keyboard->has_keys) SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), keyboard->input_mode);
    if (keyboard->has_screen) SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), keyboard->output_mode);
}

/* A console also reports keys going up, the mouse and the focus. */
static inline bool keyboard_next_of_console(HANDLE input, char *key) {
    INPUT_RECORD record;
    DWORD count;
    while (GetNumberOfConsoleInputEvents(input, &count) && count &&
           ReadConsoleInputW(input, &record, 1, &count)) {
        if (record.EventType != KEY_EVENT || !record.Event.KeyEvent.bKeyDown) continue;
        WCHAR letter = record.Event.KeyEvent.uChar.UnicodeChar;
        if (!letter || letter > 127) continue;
        *key = (char)letter;
        return true;
    }
    return false;
}

static inline bool keyboard_next(int frame_ms, char *key) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD mode, count;
    Sleep((DWORD)frame_ms);
    if (GetConsoleMode(input, &mode)) return keyboard_next_of_console(input, key);
    if (PeekNamedPipe(input, NULL, 0, NULL, &count, NULL) && !count) return false;
    if (!ReadFile(input, key, 1, &count, NULL) || !count) *key = 'q';
    return true;
}

#endif
