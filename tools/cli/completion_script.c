/* completion: prints the script for a shell. */
#include "proto/base/embedded_file.h"
#include "tools/cli/commands.h"
#include <stdio.h>

extern const struct embedded_file completion_scripts[];

int command_completion(const struct cli *cli) {
    for (const struct embedded_file *script = completion_scripts; script->name; script++) {
        const char *shell = strrchr(script->name, '.') + 1;
        if (strcmp(shell, "ps1") == 0) shell = "powershell";
        if (!slice_equal_fold(slice_of(shell), slice_of(cli->arguments[0]))) continue;
        return fputs(script->text, stdout) < 0 ? STATUS_USAGE : STATUS_DONE;
    }
    fail(STATUS_USAGE, "There is completion for bash, zsh and powershell, not for '%s'.", cli->arguments[0]);
}
