#include "tools/cli/fleet.h"

#include "proto/base/wildcard.h"
#include "proto/os/process.h"
#include "proto/os/shell.h"
#include "tools/cli/child.h"
#include "tools/cli/commands.h"
#include "tools/cli/session.h"
#include "tools/cli/times.h"
#include "tools/shared/sibling.h"
#include <errno.h>
#include <stdio.h>

#define PROGRAM "gameflow-fleet"
#define MOST_REPLICAS 5
#define LONGEST_STREAM_NAME 64
#define SHORTEST_MAX_AGE_US (SECOND_US / 10) /* as NATS has it */
#define LONGEST_MAX_AGE_US (36500 * DAY_US)  /* NATS counts it in nanoseconds */
#define MOST_WORDS 48

/* NULL-ended. */
struct words {
    const char *list[MOST_WORDS + 1];
    size_t count;
    char texts[MOST_WORDS][32];
};

static void add_word(struct words *words, const char *word) {
    words->list[words->count++] = word;
}

static void add_name(struct words *words, enum flag flag) {
    snprintf(words->texts[words->count], sizeof *words->texts, "%s", flag_name(flag));
    add_word(words, words->texts[words->count]);
}

static void add_number(struct words *words, enum flag flag, int64_t number) {
    add_name(words, flag);
    snprintf(words->texts[words->count], sizeof *words->texts, "%" PRId64, number);
    add_word(words, words->texts[words->count]);
}

static void pass_on(struct words *words, const struct cli *cli, enum flag flag) {
    if (!cli->flags[flag]) return;
    add_name(words, flag);
    if (flag_rows[flag].value) add_word(words, cli->flags[flag]);
}

static void pass_duration(struct words *words, const struct cli *cli, enum flag flag) {
    if (!cli->flags[flag]) return;
    int64_t span_us = flag_duration(cli, flag, SECOND_US);
    if (span_us < 1000) fail(STATUS_USAGE, "%s takes at least 1ms.", flag_name(flag));
    add_number(words, flag, span_us);
}

static bool is_stream_name(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return length && length <= LONGEST_STREAM_NAME && !name[length];
}

static const enum flag connection_flags[] = {FLAG_nats,    FLAG_stream,    FLAG_nats_creds, FLAG_nats_login,
                                             FLAG_nats_ca, FLAG_nats_cert, FLAG_nats_key,   FLAG_machine};

static void begin_words(struct words *words, const struct cli *cli) {
    if (!FLAG(cli, nats) || !*FLAG(cli, nats))
        fail(STATUS_USAGE, "Say where NATS is, as in --nats nats://host:4222.");
    if (FLAG(cli, stream) && !is_stream_name(FLAG(cli, stream)))
        fail(STATUS_USAGE, "--stream takes up to %d ASCII letters, digits, '_' and '-'.",
             LONGEST_STREAM_NAME);
    if (!FLAG(cli, nats_cert) != !FLAG(cli, nats_key))
        fail(STATUS_USAGE, "--nats-cert and --nats-key go together.");
    *words = (struct words){.list = {PROGRAM}, .count = 1};
    for (size_t i = 0; i < COUNT_OF(connection_flags); i++) pass_on(words, cli, connection_flags[i]);
    pass_duration(words, cli, FLAG_timeout);
}

static void pass_stream_settings(struct words *words, const struct cli *cli) {
    if (FLAG(cli, replicas)) {
        int64_t replicas = flag_count(cli, FLAG_replicas);
        if (replicas < 1 || replicas > MOST_REPLICAS)
            fail(STATUS_USAGE, "--replicas takes 1 to %d.", MOST_REPLICAS);
        add_number(words, FLAG_replicas, replicas);
    }
    if (!FLAG(cli, max_age)) return;
    int64_t age_us = flag_duration(cli, FLAG_max_age, DAY_US);
    if ((age_us && age_us < SHORTEST_MAX_AGE_US) || age_us > LONGEST_MAX_AGE_US)
        fail(STATUS_USAGE, "--max-age takes from 100ms to 36500 days, or 0 for no limit.");
    add_number(words, FLAG_max_age, age_us);
}

static noreturn void lack_program(const char *cause) {
    fail(STATUS_USAGE, "Cannot start " PROGRAM " (%s). %s", cause, shell_phrases.get_fleet);
}

static void check_pattern(const struct cli *cli, enum flag flag) {
    const char *problem = cli->flags[flag] ? wildcard_problem(cli->flags[flag]) : NULL;
    if (problem) fail(STATUS_USAGE, "%s takes a pattern, but it %s.", flag_name(flag), problem);
}

static noreturn void become_program(struct words *words, const struct cli *cli) {
    check_pattern(cli, FLAG_instance);
    pass_on(words, cli, FLAG_instance);
    pass_on(words, cli, FLAG_json);
    pass_duration(words, cli, FLAG_interval);
    struct sibling room;
    int error = process_become(sibling_find(PROGRAM, &room), words->list);
    lack_program(error == ENOSYS ? "it is not made for this system" : strerror(error));
}

int command_publish(const struct cli *cli) {
    struct words words;
    begin_words(&words, cli);
    pass_stream_settings(&words, cli);
    pass_on(&words, cli, FLAG_address);
    pass_on(&words, cli, FLAG_db);
    /* A file is read as it was when it was opened, so there is nothing to follow. */
    if (FLAG(cli, once) || FLAG(cli, db)) add_name(&words, FLAG_once);
    session_export_token(cli);
    become_program(&words, cli);
}

int command_collect(const struct cli *cli) {
    if (FLAG(cli, db) || FLAG(cli, address))
        fail(STATUS_USAGE, "collect reads from NATS, so it takes no --db or --address.");
    struct words words;
    begin_words(&words, cli);
    check_pattern(cli, FLAG_machine);
    int64_t now_us = clock_wall_us();
    if (FLAG(cli, since)) add_number(&words, FLAG_since, flag_time(cli, FLAG_since, now_us));
    if (FLAG(cli, until)) add_number(&words, FLAG_until, flag_time(cli, FLAG_until, now_us));
    pass_on(&words, cli, FLAG_once);
    add_word(&words, "--collect");
    add_word(&words, cli->arguments[0]);
    become_program(&words, cli);
}

/* Standard output is the command's alone. */
static int start_for_run(const struct cli *cli, const char *option, const char *value, struct child *child) {
    struct words words;
    begin_words(&words, cli);
    pass_stream_settings(&words, cli);
    add_name(&words, FLAG_once);
    add_word(&words, option);
    add_word(&words, value);
    struct sibling room;
    return child_start(child, &(struct child_options){.program = sibling_find(PROGRAM, &room),
                                                      .words = words.list,
                                                      .output = STANDARD_ERROR,
                                                      .errors = STANDARD_ERROR});
}

void fleet_check_for_run(const struct cli *cli) {
    bool is_asked = FLAG(cli, replicas) || FLAG(cli, max_age);
    for (size_t i = 0; i < COUNT_OF(connection_flags); i++)
        if (cli->flags[connection_flags[i]]) is_asked = true;
    if (!is_asked) return;
    struct child child;
    int error = start_for_run(cli, "--check", NULL, &child);
    if (error) lack_program(error_text(error));
    if (child_wait(&child)) fail(STATUS_USAGE, "The command was not started.");
}

int fleet_publish_run(const struct cli *cli, const char *db) {
    struct child child;
    int error = start_for_run(cli, "--db", db, &child);
    if (error) notice("Cannot start " PROGRAM ": %s.", error_text(error));
    int status = error ? STATUS_USAGE : child_wait(&child);
    if (status == STATUS_DONE || status == STATUS_NO) return STATUS_DONE;
    notice("The play-test was not published, or not all of it. Its history is kept. Send it with the same "
           "options "
           "for NATS: gameflow publish --db %s",
           shell_word(db));
    return status;
}
