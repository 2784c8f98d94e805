#ifndef EXAMPLES_KEYBOARD_POSIX_H
#define EXAMPLES_KEYBOARD_POSIX_H

#include <poll.h>
#include <stdbool.h>
#include <termios.h>
#include <unistd.h>

struct keyboard {
    struct termios cooked;
    bool is_terminal;
};

static inline void keyboard_open(struct keyboard *keyboard) {
    keyboard->is_terminal = tcgetattr(STDIN_FILENO, &keyboard->cooked) == 0;
    if (!keyboard->is_terminal) return;
    struct termios raw = keyboard->cooked;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

static inline void keyboard_close(const struct keyboard *keyboard) {
    if (keyboard->is_terminal) tcsetattr(STDIN_FILENO, TCSANOW, &keyboard->cooked);
}

static inline bool keyboard_next(int frame_ms, char *key) {
    poll(NULL, 0, frame_ms);
    *key = 'q';
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0 && read(STDIN_FILENO, key, 1) >= 0;
}

#endif
