/* The commands. Each returns its exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "tools/cli/cli.h"

typedef int command_function(const struct cli *cli);

#define MANY SIZE_MAX

struct command {
    const char *group; /* set on the first of each */
    const char *name, *arguments;
    size_t least, most;
    command_function *run;
    const enum flag *flags; /* its own, ending with FLAG_COUNT; or NULL */
    const char *summary, *example;
    const char *remarks; /* for its own help; may be NULL */
};

/* Ends with a NULL name. */
extern const struct command commands[];

/* NULL if there is none. */
const struct command *command_find(const char *name);

/* With NULL, whether every command does. */
bool command_takes(const struct command *command, enum flag flag);

void help_all(void);
void help_command(const struct command *command);

command_function command_status, command_get, command_set, command_canchange, command_revert, command_back,
    command_batch, command_save, command_restore, command_reset, command_history, command_rules,
    command_allowed, command_watch, command_refusals, command_instances, command_clients, command_inspect,
    command_publish, command_collect, command_init, command_check, command_prove, command_goto, command_apply,
    command_config, command_tags, command_graph, command_codegen, command_resolve, command_construct,
    command_assets, command_world, command_runs, command_mark, command_export, command_replay, command_verify,
    command_diff, command_stats, command_trace, command_prune, command_backup, command_restore_backup,
    command_wait, command_run, command_completion;

/* `gameflow __complete WORD...`, which the completion scripts call. */
int complete_words(char **words);

#endif
