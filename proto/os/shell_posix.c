#include "proto/os/shell.h"

const struct shell_phrases shell_phrases = {
    .then = " && ",
    .sleep = "sleep",
    .temporary_variable = "TMPDIR",
    .get_inspector = "It is built when libmicrohttpd is there: install libmicrohttpd-dev, then run make.",
    .get_fleet =
        "It is built on Linux when libnats is there: install libnats-dev and libssl-dev, then run make.",
};

const char shell_program_ending[] = "";

void shell_add_word(struct buffer *out, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@,";
    if (*text && !text[strspn(text, plain)]) {
        buffer_add_text(out, text);
        return;
    }
    buffer_add_char(out, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add_text(out, "'\\''");
        else
            buffer_add_char(out, *text);
    }
    buffer_add_char(out, '\'');
}

void shell_expand(struct buffer *paths, const char *argument) {
    buffer_add(paths, argument, strlen(argument) + 1);
}

int shell_prepare_command(const char *const *words, struct shell_command *command, struct fault *fault) {
    (void)fault;
    *command = (struct shell_command){.words = words};
    return 0;
}

bool shell_open_url(const char *url) {
    (void)url;
    return false;
}
