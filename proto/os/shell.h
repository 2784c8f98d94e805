/* The ways of the user's shells, which are sh and its kin, or else cmd and PowerShell. For programs alone. */
#ifndef PROTO_OS_SHELL_H
#define PROTO_OS_SHELL_H

#include "proto/base/fault.h"

/* For hints. */
struct shell_phrases {
    const char *then;  /* between two commands: on one line if every shell has a way, or else a newline */
    const char *sleep; /* the seconds follow */
    const char *temporary_variable;
    const char *get_inspector, *get_fleet;
};

extern const struct shell_phrases shell_phrases;

/* What a program's file has after its name. */
extern const char shell_program_ending[];

/* Adds text as it must be typed to be one argument. */
void shell_add_word(struct buffer *out, const char *text);

/* Adds the paths that an argument's * and ? match, each with its NUL, where shells leave that to the program.
 * Names that start with a dot must be asked for. With no match it adds the argument itself. */
void shell_expand(struct buffer *paths, const char *argument);

/* The words that run a command, which end with NULL. */
struct shell_command {
    const char *const *words;
    bool is_quoted; /* so they must be joined as they are */
};

/* A script that the system cannot start by itself gets its interpreter, with every argument kept as text. It
 * may set a variable for that, and the result lasts until the next call. */
int shell_prepare_command(const char *const *words, struct shell_command *command, struct fault *fault);

/* Opens the user's browser by the system's own call. False if that failed, or there is none. */
bool shell_open_url(const char *url);

#endif
