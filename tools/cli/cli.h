/* One invocation of `gameflow`: its flags and arguments, and how it ends. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "client/analysis/query.h"
#include "proto/base/limits.h"
#include "proto/model/codes.h"
#include "tools/shared/exit_status.h"
#include <inttypes.h>
#include <stdnoreturn.h>

/* Each flag's name (with '-' for '_'), the name of its value if it takes one, and its help. */
#define FLAGS(X)                                                                                             \
    X(address, "ADDRESS", "a socket path, a pipe or tcp://host:port (GAMEFLOW_ADDRESS)")                     \
    X(instance, "NAME", "the instance to work on (GAMEFLOW_INSTANCE; else 'default')")                       \
    X(token_file, "FILE", "the token for TCP (or the token itself in GAMEFLOW_TOKEN)")                       \
    X(db, "FILE", "read a database or recording, with no daemon; never changes it")                          \
    X(json, NULL, "print JSON; lists of events print one object a line")                                     \
    X(timeout, "DURATION", "how long to wait for the daemon (default 5s), or for 'wait' or 'goto' to end")   \
    X(name, "NAME", "this client's name, and so the default source")                                         \
    X(help, NULL, "show help, also for a command")                                                           \
    X(version, NULL, "show the version")                                                                     \
    X(at, "SEQ|TIME", "as it was after that event, or at that time")                                         \
    X(at_time_us, "N", "as it was at that Unix time in microseconds")                                        \
    X(server, NULL, "the daemon's own figures")                                                              \
    X(source, "NAME", "who made the change")                                                                 \
    X(frame, "N", "the game's frame number")                                                                 \
    X(expect, "TAG", "only from exactly this state; empty for none")                                         \
    X(force, NULL, "skip the rules; for a command that writes a file, overwrite it")                         \
    X(snapshot, NULL, "with --json, add a snapshot")                                                         \
    X(dry_run, NULL, "only say what would happen")                                                           \
    X(push, NULL, "remember the state that is left, for 'back'")                                             \
    X(reenter, NULL, "if it is in that state already, leave it and enter it again")                          \
    X(data, "KEY=VALUE", "a number, true, false or text to carry along; may be repeated")                    \
    X(data_text, "KEY=VALUE", "the same, but always as text")                                                \
    X(sequential, NULL, "stop at the first failure, and keep the steps before it")                           \
    X(skip_redundant, NULL, "pass over steps, or leave out refusals, that ask for what is already so")       \
    X(from, "TAG", "from this state, not the current one")                                                   \
    X(label, "TEXT", "a name for the new run")                                                               \
    X(channel, "CHANNEL", "only this channel")                                                               \
    X(channels, "CHANNEL,...", "only these channels")                                                        \
    X(run, "N", "this run")                                                                                  \
    X(all_runs, NULL, "every run, not only the current one")                                                 \
    X(after, "SEQ", "only after this event")                                                                 \
    X(before, "SEQ", "only before this event")                                                               \
    X(since, "TIME", "from this time on: 14:32:05, 2026-03-01T14:32Z, or 1h30m for so long ago")             \
    X(until, "TIME", "only before this time")                                                                \
    X(under, "TAG", "only events that leave or enter this branch")                                           \
    X(limit, "N", "at most so many")                                                                         \
    X(newest, NULL, "take them from the end")                                                                \
    X(refusals, NULL, "also refused changes; history shows them anyway, but not in JSON or CSV")             \
    X(markers, NULL, "also markers")                                                                         \
    X(csv, NULL, "print CSV that is safe to open in a spreadsheet")                                          \
    X(details, NULL, "also the stack, data and time in state; in history, as columns of --csv")              \
    X(states_only, NULL, "let data and stacks differ")                                                       \
    X(delete, "NAME", "delete this instance and all its history")                                            \
    X(delete_matching, "PATTERN", "delete each instance whose name fits, and that passes the filters")       \
    X(match, "PATTERN", "only those whose whole name fits")                                                  \
    X(states, NULL, "show the state of each channel")                                                        \
    X(strict, NULL, "exit 1 on warnings too, but not on notes")                                              \
    X(junit, "FILE", "also write a JUnit XML report, over an earlier one")                                   \
    X(coverage, NULL, "list the allowed transitions that no recording exercises")                            \
    X(never, "A=x,B=y", "find a way to be under all of these at once; may be repeated")                      \
    X(always, "A=x,B=y", "find a place from which these cannot be reached; may be repeated")                 \
    X(revision, "N", "this stored revision, not the one in force")                                           \
    X(format, "FORMAT", "dot (the default) or mermaid")                                                      \
    X(language, "LANGUAGE", "c (the default), csharp or gdscript")                                           \
    X(class, "NAME", "in C# and GDScript, the class that holds the constants (default Tags)")                \
    X(namespace, "NAME", "in C#, the class's namespace (default: none)")                                     \
    X(prefix, "TEXT", "in C, what each constant's name starts with (default TAG_)")                          \
    X(world, "NAME", "with this world's overrides")                                                          \
    X(level, "NAME", "with this level's overrides, as a world opened on it has them")                        \
    X(asset, "NAME", "this asset, whatever the slots say")                                                   \
    X(role, "ROLE", "host (the default), server, owner or remote")                                           \
    X(profile, "NAME", "a platform profile of the configuration")                                            \
    X(capabilities, "TAG,...", "the platform's capabilities; empty for none")                                \
    X(has, "CLASS,...", "the components that the actor has already")                                         \
    X(speed, "X|max", "times the recorded pace")                                                             \
    X(step, NULL, "wait for Enter before each change")                                                       \
    X(into, "INSTANCE", "the target (default 'replay')")                                                     \
    X(config, "DIR", "the folder of config files, or one file")                                              \
    X(keep_events, "N", "keep the latest N events")                                                          \
    X(keep_days, "N", "keep the last N days, or a duration such as 12h")                                     \
    X(to, "TAG|DB", "the nearest entry under this tag; for restore-backup, the database to replace")         \
    X(record, "FILE", "export the command's last run to this recording")                                     \
    X(record_dir, "DIR", "export each run of each instance to this folder")                                  \
    X(fail_on, "refusal", "exit 1 if any change was refused, and list those")                                \
    X(nats, "URL", "the NATS server, or several with commas between")                                        \
    X(stream, "NAME", "the JetStream stream (default 'gameflow')")                                           \
    X(machine, "NAME", "this machine's name (default: the host's); for collect, a pattern")                  \
    X(replicas, "N", "copies of a stream that has to be made (default 1)")                                   \
    X(max_age, "DURATION", "how long such a stream keeps messages (default 7d; 0 is for ever)")              \
    X(once, NULL, "catch up, and exit")                                                                      \
    X(interval, "DURATION", "how long to rest between rounds (default 1s)")                                  \
    X(nats_creds, "FILE", "a NATS .creds file")                                                              \
    X(nats_login, "FILE", "a file with USER:PASSWORD, or a token")                                           \
    X(nats_ca, "FILE", "the certificates to trust for TLS")                                                  \
    X(nats_cert, "FILE", "this client's certificate for TLS")                                                \
    X(nats_key, "FILE", "and its key")                                                                       \
    X(port, "N", "the loopback port (default: any free one)")                                                \
    X(no_open, NULL, "do not start a browser")

#define FLAG_ID(word, value, help) FLAG_##word,
enum flag { FLAGS(FLAG_ID) FLAG_COUNT };

/* The first so many go with every command. */
#define GLOBAL_FLAG_COUNT FLAG_at

struct flag_row {
    const char *word, *value, *help;
};

extern const struct flag_row flag_rows[FLAG_COUNT];

/* "--dry-run". It lasts until the next call. */
const char *flag_name(enum flag flag);

struct given_flag {
    enum flag flag;
    const char *value;
};

struct cli {
    const char *flags[FLAG_COUNT];  /* NULL if absent */
    const struct given_flag *given; /* all in their order, with repeats */
    size_t given_count;
    char **arguments; /* after the command's name; ends with NULL */
    size_t count;
};

#define FLAG(cli, word) ((cli)->flags[FLAG_##word])

/* Sorts the words into flags and arguments, in place. `lenient` passes over mistakes, for completion. */
void cli_parse(char **words, struct cli *cli, bool lenient);

/* Expands the arguments' wildcards, if the shell has left that to us. Call it once. */
void cli_expand_paths(struct cli *cli);

/* Says why on standard error, and exits. */
noreturn void fail(enum status status, const char *format, ...) PRINTF_LIKE(2, 3);
void notice(const char *format, ...) PRINTF_LIKE(1, 2);

/* The one function that `fail` tells before it exits, or NULL. */
void on_failure(void (*listener)(const char *message));

/* A libuv error, with a capital as strerror has. It lasts until the next call. */
const char *error_text(int error);

/* Exits if memory ran out. */
void *must_have(void *memory);

/* Exits rather than give NULL. The second has a map begun. */
gf_builder *new_builder(void);
gf_builder *new_map(void);

/* Reads a flag that is present, or exits. */
int64_t flag_count(const struct cli *cli, enum flag flag);

/* Which of the words the flag is, in any case; or -1. */
int flag_word(const struct cli *cli, enum flag flag, const char *const *words);

/* A path as it must be typed in a shell, for a hint. It lasts until the next call. */
const char *shell_word(const char *path);

int channel_argument(const char *text);

/* A bit mask of that channel, or with NULL of all. */
unsigned channels_argument(const char *text);

/* Each adds the flag, if present, as the protocol option of the same name. */
void forward_text(const struct cli *cli, enum flag flag, gf_builder *options);
void forward_integer(const struct cli *cli, enum flag flag, gf_builder *options);
void forward_switch(const struct cli *cli, enum flag flag, gf_builder *options);
void forward_list(const struct cli *cli, enum flag flag, gf_builder *options);

#endif
