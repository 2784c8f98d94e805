#include "proto/os/shell.h"

#include "proto/base/utf8.h"

const struct shell_phrases shell_phrases = {
    .then = "\n", /* PowerShell 5 has no &&, and cmd no ; */
    .sleep = "timeout /nobreak /t",
    .temporary_variable = "TMP",
    .get_inspector = "Keep gameflow-inspector.exe in the folder of gameflow.exe.",
    .get_fleet =
        "Run it on Linux, and give it this daemon's TCP address with --address, or its database with --db.",
};

const char shell_program_ending[] = ".exe";

/* PowerShell takes a word that starts with - or @ apart. */
static bool needs_quotes(const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@\\";
    return !*text || *text == '-' || *text == '@' || text[strspn(text, plain)];
}

/* PowerShell also ends a string at a typographic double quote. */
static bool is_live_in_powershell(const char *text) {
    uint32_t point = 0;
    utf8_decode(slice_of(text), &point);
    return *text == '$' || *text == '`' || (point >= 0x201c && point <= 0x201e);
}

/* Double quotes are the one form that both shells know. Where they differ, this suits PowerShell, and cmd
 * passes a backtick more. Backslashes count only before a quote. */
void shell_add_word(struct buffer *out, const char *text) {
    if (!needs_quotes(text)) {
        buffer_add_text(out, text);
        return;
    }
    buffer_add_char(out, '"');
    for (; *text; text++) {
        char after_backslashes = text[strspn(text, "\\")];
        if (*text == '"' || (*text == '\\' && !after_backslashes)) buffer_add_char(out, *text);
        if (is_live_in_powershell(text)) buffer_add_char(out, '`');
        buffer_add_char(out, *text);
    }
    buffer_add_char(out, '"');
}
