#include "tools/cli/cli.h"

#include "proto/base/printable.h"
#include "proto/base/suggest.h"
#include "proto/os/console.h"
#include "proto/os/shell.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define FLAG_ROW(word, value, help) {#word, value, help},
const struct flag_row flag_rows[FLAG_COUNT] = {FLAGS(FLAG_ROW)};

PRINTF_LIKE(1, 0) static void say(const char *format, va_list arguments) {
    struct buffer safe = {0};
    fflush(stdout);
    const char *message = printable_vformat(&safe, format, arguments);
    char line[4096]; /* one write, and with no memory to spare too */
    if (snprintf(line, sizeof line, "gameflow: %s\n", message) < (int)sizeof line) {
        console_put(stderr, slice_of(line));
    } else {
        fputs("gameflow: ", stderr);
        console_put(stderr, slice_of(message));
        fputc('\n', stderr);
    }
    buffer_free(&safe);
}

void notice(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

static void (*failure_listener)(const char *message);

void on_failure(void (*listener)(const char *message)) {
    failure_listener = listener;
}

void fail(enum status status, const char *format, ...) {
    struct fault fault;
    va_list arguments;
    va_start(arguments, format);
    fault_vformat(&fault, format, arguments);
    va_end(arguments);
    notice("%s", fault.message);
    void (*listener)(const char *message) = failure_listener;
    failure_listener = NULL; /* it may fail too */
    if (listener) listener(fault.message);
    exit((int)status);
}

const char *error_text(int error) {
    static char text[128];
    uv_strerror_r(error, text, sizeof text);
    text[0] = (char)toupper((unsigned char)text[0]);
    return text;
}

void *must_have(void *memory) {
    if (!memory) fail(STATUS_USAGE, "Out of memory.");
    return memory;
}

gf_builder *new_builder(void) {
    return must_have(gf_builder_new());
}

gf_builder *new_map(void) {
    return must_have(query_options());
}

const char *flag_name(enum flag flag) {
    static char name[32];
    snprintf(name, sizeof name, "--%s", flag_rows[flag].word);
    for (char *at = name; (at = strchr(at, '_'));) *at = '-';
    return name;
}

static int find_flag(slice name) {
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (slice_is(name, flag_name((enum flag)flag)) || slice_is(slice_from(name, 2), flag_rows[flag].word))
            return flag;
    return -1;
}

static noreturn void refuse_flag(slice name) {
    struct suggestion nearest = suggest_for(slice_from(name, 2));
    for (int flag = 0; flag < FLAG_COUNT; flag++) suggest_consider(&nearest, slice_of(flag_rows[flag].word));
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (nearest.best.ptr == flag_rows[flag].word) nearest.best = slice_of(flag_name((enum flag)flag));
    fail(STATUS_USAGE, "There is no option %.*s.%s See gameflow --help.", SLICE_ARG(name),
         suggest_hint(&nearest));
}

/* A list may be given in several flags; its parts stay for the life of the program. */
static void store_flag(struct cli *cli, int flag, const char *value) {
    static struct buffer lists[FLAG_COUNT], given;
    buffer_add(&given, &(struct given_flag){(enum flag)flag, value}, sizeof(struct given_flag));
    if (given.failed) must_have(NULL);
    cli->given = BUFFER_ITEMS(&given, struct given_flag);
    cli->given_count = BUFFER_COUNT(&given, struct given_flag);
    if (flag == FLAG_has || flag == FLAG_capabilities || flag == FLAG_channels) {
        buffer_printf(&lists[flag], "%s,", value);
        value = buffer_text(&lists[flag]);
    }
    cli->flags[flag] = value;
}

void cli_parse(char **words, struct cli *cli, bool lenient) {
    *cli = (struct cli){.arguments = words};
    for (bool flags_ended = false; *words; words++) {
        const char *word = strcmp(*words, "-h") == 0 ? "--help" : *words;
        if (flags_ended || strncmp(word, "--", 2) != 0) {
            cli->arguments[cli->count++] = *words;
            continue;
        }
        flags_ended = !word[2];
        slice name = {word, strcspn(word, "=")};
        int flag = flags_ended ? -1 : find_flag(name);
        if (flag < 0 && !flags_ended && !lenient) refuse_flag(name);
        if (flag < 0) continue;
        const char *value = word[name.len] ? word + name.len + 1 : NULL;
        if (!value && flag_rows[flag].value && words[1]) value = *++words;
        bool has_value = value != NULL, takes_value = flag_rows[flag].value != NULL;
        if (has_value != takes_value && !lenient)
            fail(STATUS_USAGE, "%.*s takes %s.", SLICE_ARG(name),
                 flag_rows[flag].value ? flag_rows[flag].value : "no value");
        store_flag(cli, flag, value ? value : "");
    }
    cli->arguments[cli->count] = NULL;
}

void cli_expand_paths(struct cli *cli) {
    static struct buffer paths, words;
    for (size_t i = 0; i < cli->count; i++) shell_expand(&paths, cli->arguments[i]);
    if (paths.failed) must_have(NULL);
    for (size_t at = 0; at < paths.len; at += strlen(paths.data + at) + 1)
        buffer_add(&words, &(char *){paths.data + at}, sizeof(char *));
    cli->count = BUFFER_COUNT(&words, char *);
    buffer_add(&words, &(char *){NULL}, sizeof(char *));
    if (words.failed) must_have(NULL);
    cli->arguments = BUFFER_ITEMS(&words, char *);
}

int64_t flag_count(const struct cli *cli, enum flag flag) {
    int64_t number;
    if (slice_to_int(slice_of(cli->flags[flag]), &number) && number >= 0 && number < INT64_MAX) return number;
    fail(STATUS_USAGE, "%s takes a whole number that is not negative, not '%s'.", flag_name(flag),
         cli->flags[flag]);
}

int flag_word(const struct cli *cli, enum flag flag, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (slice_equal_fold(slice_of(cli->flags[flag]), slice_of(words[i]))) return i;
    return -1;
}

const char *shell_word(const char *path) {
    static struct buffer word;
    buffer_clear(&word);
    shell_add_word(&word, path);
    return buffer_text(&word);
}

int channel_argument(const char *text) {
    int channel = channel_find(slice_of(text));
    if (channel >= 0) return channel;
    struct suggestion nearest = suggest_for(slice_of(text));
    suggest_consider_words(&nearest, channel_words);
    fail(STATUS_USAGE, "There is no channel '%s'.%s The channels are " CHANNEL_LIST ".", text,
         suggest_hint(&nearest));
}

unsigned channels_argument(const char *text) {
    if (!text) return ALL_CHANNELS;
    return GF_BIT(channel_argument(text));
}

void forward_text(const struct cli *cli, enum flag flag, gf_builder *options) {
    if (cli->flags[flag]) entry_text(options, flag_rows[flag].word, cli->flags[flag]);
}

void forward_integer(const struct cli *cli, enum flag flag, gf_builder *options) {
    int64_t number;
    if (!cli->flags[flag]) return;
    if (!slice_to_int(slice_of(cli->flags[flag]), &number))
        fail(STATUS_USAGE, "%s takes a whole number, not '%s'.", flag_name(flag), cli->flags[flag]);
    entry_int(options, flag_rows[flag].word, number);
}

void forward_switch(const struct cli *cli, enum flag flag, gf_builder *options) {
    if (cli->flags[flag]) entry_bool(options, flag_rows[flag].word, true);
}

void forward_list(const struct cli *cli, enum flag flag, gf_builder *options) {
    if (!cli->flags[flag]) return;
    entry_list(options, flag_rows[flag].word);
    for (const char *at = cli->flags[flag]; *at; at += strcspn(at, ",") + 1) {
        slice item = slice_trim((slice){at, strcspn(at, ",")});
        if (item.len) gf_build_text(options, item.ptr, item.len);
    }
    gf_build_end(options);
}
