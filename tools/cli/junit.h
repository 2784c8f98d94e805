/* The report of --junit FILE, which CI systems read. main begins and ends it for each command that takes the
 * flag, so a command only adds its cases. Without the flag these do nothing. */
#ifndef CLI_JUNIT_H
#define CLI_JUNIT_H

#include "tools/cli/cli.h"

enum junit_outcome { JUNIT_PASSED, JUNIT_FAILED, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_OUTCOME_COUNT };

/* The texts may hold any bytes. All but the first two may be NULL. */
struct junit_case {
    const char *class_name, *name;
    const char *file;
    uint32_t line; /* 0 for none */
    enum junit_outcome outcome;
    const char *message; /* one line; not for a case that passed */
    const char *text;    /* any number of lines */
};

/* Replaces an earlier report at once with one that says that the command did not finish, which is what stays
 * if it is killed. From here on, `fail` writes the cases so far and its own message as an error. Exits if the
 * file cannot be written, or may be one of the command's inputs. */
void junit_begin(const struct cli *cli, const char *suite);

/* Borrows nothing. Memory does not grow with the cases. */
void junit_add(const struct junit_case *item);

/* Writes the report whole. It is never green unless the command's exit status is 0. */
void junit_end(int status);

#endif
