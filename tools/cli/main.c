/* gameflow: the command line of designers, testers and scripts. */
#include "proto/base/suggest.h"
#include "tools/cli/commands.h"
#include "tools/cli/inquiries.h"
#include "tools/cli/junit.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"
#include "tools/shared/standard_files.h"
#include <stdio.h>

static const struct command *find_or_fail(const char *name) {
    const struct command *found = command_find(name);
    if (found) return found;
    struct suggestion nearest = suggest_for(slice_of(name));
    for (const struct command *command = commands; command->name; command++)
        suggest_consider(&nearest, slice_of(command->name));
    fail(STATUS_USAGE, "There is no command '%s'.%s See gameflow --help.", name, suggest_hint(&nearest));
}

static void check_usage(const struct command *command, const struct cli *cli) {
    if (command->run == command_restore && FLAG(cli, to))
        fail(STATUS_USAGE, "restore takes a saved game, and has no option --to. To replace a database with a "
                           "backup: gameflow restore-backup FILE --to DB");
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (cli->flags[flag] && !command_takes(command, (enum flag)flag))
            fail(STATUS_USAGE, "%s has no option %s. See gameflow %s --help.", command->name,
                 flag_name((enum flag)flag), command->name);
    if (cli->count < command->least || cli->count > command->most)
        fail(STATUS_USAGE, "Usage: gameflow %s %s. For example: gameflow %s", command->name,
             *command->arguments ? command->arguments : "[OPTION]...", command->example);
}

static bool takes_several_files(const struct command *command) {
    return command->run == command_verify || command->run == command_stats || command->run == command_diff;
}

static int dispatch(char **words) {
    struct cli cli;
    if (words[0] && strcmp(words[0], "__complete") == 0) return complete_words(words + 1);
    if (words[0] && strcmp(words[0], "__inquire") == 0) return inquiries_answer(words + 1);
    cli_parse(words, &cli, false);
    if (FLAG(&cli, version)) {
        puts("gameflow " GAMEFLOW_VERSION);
        return STATUS_DONE;
    }
    if (cli.count && strcmp(cli.arguments[0], "help") == 0) {
        FLAG(&cli, help) = *cli.arguments++;
        cli.count--;
    }
    if (!cli.count) {
        help_all();
        return FLAG(&cli, help) ? STATUS_DONE : STATUS_USAGE;
    }
    const struct command *command = find_or_fail(*cli.arguments++);
    cli.count--;
    if (FLAG(&cli, help)) {
        help_command(command);
        return STATUS_DONE;
    }
    if (takes_several_files(command)) cli_expand_paths(&cli);
    if (command_takes(command, FLAG_junit)) junit_begin(&cli, command->name);
    check_usage(command, &cli);
    return command->run(&cli);
}

int main(int argc, char **argv) {
    standard_files_reserve();
    terminal_init();
    int status = dispatch(argv + (argc > 0));
    sessions_close();
    terminal_flush();
    junit_end(status);
    return status;
}
