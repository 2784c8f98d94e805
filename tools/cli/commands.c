#include "tools/cli/commands.h"

#include <stdio.h>

#define F(word) FLAG_##word
#define TAKES(...) ((const enum flag[]){__VA_ARGS__, FLAG_COUNT})
#define STAMP F(source), F(frame), F(snapshot)
#define SET_OPTIONS STAMP, F(expect), F(force), F(push), F(reenter), F(data), F(data_text)
#define DATA_REMARKS                                                                                         \
    "A --data value is a number if JSON would read it as one: 3 and -0.5 are, 007 and +1 are not.\n"         \
    "There may be 16 values, in 1 KiB."
#define NATS_OPTIONS                                                                                         \
    F(nats), F(stream), F(machine), F(nats_creds), F(nats_login), F(nats_ca), F(nats_cert), F(nats_key)
#define ONCE_REMARK                                                                                          \
    "With --once it exits 1 if it met a gap, and gives up after --timeout (30s) without progress."
#define FOLDER_REMARK "A folder of recordings stands for each *.gfrec below it."

/* clang-format off */
const struct command commands[] = {
    {"Debugging", "status", "", 0, 0, command_status, TAKES(F(at), F(at_time_us), F(server)),
     "Show all eight channels, now or at any moment", "status --at 14:32:05", NULL},
    {NULL, "get", "CHANNEL", 1, 1, command_get, TAKES(F(details)),
     "Print one channel's state", "get Global", NULL},
    {NULL, "set", "CHANNEL TAG", 2, 2, command_set, TAKES(SET_OPTIONS, F(dry_run)),
     "Change a channel's state", "set Global InGame.Paused --expect InGame.Playing --data by=player", DATA_REMARKS},
    {NULL, "canchange", "CHANNEL TAG", 2, 2, command_canchange, TAKES(SET_OPTIONS),
     "Say whether a change would be allowed", "canchange Global GameOver", DATA_REMARKS},
    {NULL, "revert", "CHANNEL", 1, 1, command_revert, TAKES(STAMP, F(expect), F(dry_run)),
     "Go back to a channel's previous state", "revert UI", NULL},
    {NULL, "back", "CHANNEL", 1, 1, command_back, TAKES(STAMP, F(to), F(expect), F(dry_run)),
     "Return to a state on a channel's stack", "back UI --to MainMenu",
     "A state gets on the stack by a rule's 'stack: push', or by 'gameflow set --push'."},
    {NULL, "batch", "CHANNEL=TAG...", 1, MANY, command_batch,
     TAKES(STAMP, F(sequential), F(skip_redundant), F(force), F(dry_run)),
     "Change several channels, all or none", "batch Global=InGame.Playing UI=HUD", NULL},
    {NULL, "goto", "CHANNEL=TAG...", 1, MANY, command_goto, TAKES(F(source), F(dry_run)),
     "Reach these states by the shortest legal way", "goto Global=InGame UI=Options",
     "It waits for timeouts where it must. --dry-run prints the way as commands."},
    {NULL, "reset", "", 0, 0, command_reset, TAKES(F(label), F(source), F(snapshot)),
     "Start the next run", "reset --label \"boss fight, take 2\"", NULL},
    {NULL, "save", "FILE", 1, 1, command_save, TAKES(F(at), F(force)),
     "Write the channels as a saved game", "save before-boss.json --at 120",
     "A FILE of - is standard output."},
    {NULL, "restore", "FILE", 1, 1, command_restore, TAKES(STAMP, F(channels), F(force), F(dry_run)),
     "Put the channels back as a saved game has them", "restore before-boss.json --channels Global,UI",
     "A FILE of - is standard input. For a copy of a whole database, see restore-backup."},
    {NULL, "history", "[CHANNEL]", 0, 1, command_history,
     TAKES(F(channel), F(run), F(after), F(before), F(since), F(until), F(under), F(source), F(limit),
         F(newest), F(csv), F(details), F(refusals), F(skip_redundant)),
     "List changes, and how long each state lasted", "history Global --under InGame --newest --limit 20",
     "A short --under is a branch of CHANNEL, or with no channel, of Global."},
    {NULL, "watch", "[CHANNEL...]", 0, MANY, command_watch,
     TAKES(F(under), F(after), F(limit), F(refusals), F(markers), F(skip_redundant)),
     "Print changes as they happen", "watch Global UI",
     "A short --under is a branch of each channel that is watched."},
    {NULL, "rules", "CHANNEL", 1, 1, command_rules, TAKES(F(revision)),
     "Show a channel's merged rules", "rules Global", NULL},
    {NULL, "allowed", "CHANNEL", 1, 1, command_allowed, TAKES(F(from), F(at), F(at_time_us), F(revision)),
     "Show where a channel may go", "allowed Global --from Loading", NULL},
    {NULL, "refusals", "", 0, 0, command_refusals, TAKES(F(run), F(limit), F(skip_redundant)),
     "Show the latest refused changes, and why", "refusals --run 2 --skip-redundant",
     "Repeats are one line, with their count and the latest time. The limit is 256 unless given."},
    {NULL, "instances", "[CHANNEL=TAG...]", 0, MANY, command_instances,
     TAKES(F(match), F(states), F(channel), F(limit), F(delete), F(delete_matching), F(dry_run)),
     "List the instances, or delete some", "instances Global=GameOver --delete-matching \"match-*\" --dry-run",
     "A filter takes a state and all below it. Of several for one channel, any will do.\n"
     "In a PATTERN, * is any characters, ? one, and [0-9] one of a set. --delete takes its NAME as it is."},
    {NULL, "clients", "", 0, 0, command_clients, NULL,
     "List the daemon's connections and their wills", "clients", NULL},
    {NULL, "inspect", "", 0, 0, command_inspect, TAKES(F(port), F(no_open)),
     "Open the live inspector in a browser", "inspect --db bug.gfrec", NULL},

    {"Configuration", "init", "DIR", 1, 1, command_init, NULL,
     "Write a starter configuration", "init rules", NULL},
    {NULL, "check", "DIR|FILE", 1, 1, command_check, TAKES(F(strict), F(junit)),
     "Report errors, and what the rules hide", "check rules --strict", NULL},
    {NULL, "prove", "DIR|FILE", 1, 1, command_prove, TAKES(F(never), F(always), F(junit)),
     "Search all that the rules allow for places where a player is stuck", "prove rules --always Global=Menu",
     "It tries single sets, back and timeouts; not revert, force, options or batches.\n"
     "Past five million combinations it exits 2, and claims nothing."},
    {NULL, "apply", "DIR|FILE", 1, 1, command_apply, TAKES(F(dry_run)),
     "Put a configuration in force", "apply rules", NULL},
    {NULL, "config", "export DIR", 2, 2, command_config, TAKES(F(revision), F(force)),
     "Write the stored files out again", "config export restored --db bug.gfrec", NULL},
    {NULL, "tags", "DIR|FILE", 1, 1, command_tags, NULL,
     "List the declared tags", "tags MyGame/Config", NULL},
    {NULL, "graph", "DIR|FILE CHANNEL", 2, 2, command_graph, TAKES(F(format)),
     "Draw a channel as DOT or Mermaid", "graph rules Global | dot -Tsvg > global.svg", NULL},
    {NULL, "codegen", "DIR|FILE", 1, 1, command_codegen, TAKES(F(language), F(class), F(namespace), F(prefix)),
     "Print C, C# or GDScript with a constant for each tag", "codegen rules > tags.h",
     "InGame.Paused of Global is TAG_GLOBAL_IN_GAME_PAUSED in C, Tags.Global.InGamePaused in C#,\n"
     "and Tags.Global.IN_GAME_PAUSED in GDScript."},

    {"Construction", "resolve", "TYPE", 1, 1, command_resolve, TAKES(F(world), F(level), F(asset), F(revision)),
     "Show which asset a type gets", "resolve Pawn --world main", NULL},
    {NULL, "construct", "TYPE", 1, 1, command_construct,
     TAKES(F(world), F(level), F(asset), F(role), F(profile), F(capabilities), F(has), F(revision)),
     "Explain how an actor would be built", "construct Character --role server --profile desktop", NULL},
    {NULL, "assets", "", 0, 0, command_assets, TAKES(F(revision)),
     "List the slots, assets, profiles and levels", "assets", NULL},
    {NULL, "world", "[set WORLD TYPE ASSET | clear WORLD TYPE]", 0, 4, command_world, NULL,
     "List the open worlds, or change an override", "world set main Pawn Spectator", NULL},

    {"History", "runs", "", 0, 0, command_runs, NULL,
     "List the instance's runs", "runs", NULL},
    {NULL, "mark", "TEXT", 1, MANY, command_mark, TAKES(F(source)),
     "Leave a note on the timeline", "mark \"the door did not open here\"", NULL},
    {NULL, "export", "FILE", 1, 1, command_export, TAKES(F(run), F(force)),
     "Save a run as a one-file recording", "export bug.gfrec", NULL},
    {NULL, "replay", "[FILE]", 0, 1, command_replay,
     TAKES(F(run), F(speed), F(step), F(into), F(after), F(before)),
     "Play a run into another instance", "replay bug.gfrec --speed 4", NULL},
    {NULL, "verify", "--config DIR FILE|DIR...", 0, MANY, command_verify,
     TAKES(F(config), F(run), F(coverage), F(junit)),
     "Find the recorded changes that new rules would refuse", "verify --config rules playthroughs --junit verify.xml",
     FOLDER_REMARK "\nIt exits 1 on a finding or if it checked nothing, and 2 if a recording could not be read."},
    {NULL, "diff", "A B", 2, 2, command_diff, TAKES(F(channel), F(states_only)),
     "Show where two runs part: each is N, FILE or FILE@N", "diff good.gfrec bug.gfrec", NULL},
    {NULL, "stats", "[CHANNEL] [FILE|DIR...]", 0, MANY, command_stats, TAKES(F(channel), F(run), F(all_runs)),
     "Count visits, time in state and transitions", "stats Global playthroughs",
     "With recordings it adds them up, and says in how many each state was reached.\n" FOLDER_REMARK},
    {NULL, "trace", "FILE", 1, 1, command_trace, TAKES(F(run), F(all_runs), F(force)),
     "Write a run as a Chrome trace for Perfetto", "trace run.json --db bug.gfrec", NULL},
    {NULL, "prune", "", 0, 0, command_prune, TAKES(F(keep_events), F(keep_days), F(before), F(until)),
     "Delete the instance's older history", "prune --keep-days 30", NULL},
    {NULL, "backup", "FILE", 1, 1, command_backup, TAKES(F(force)),
     "Copy the whole database, while serving", "backup nightly.db", NULL},
    {NULL, "restore-backup", "FILE --to DB", 1, 1, command_restore_backup, TAKES(F(to)),
     "Put a backup in a database's place", "restore-backup nightly.db --to gameflow.db",
     "Stop the daemon first. What was there is kept under another name, with its -wal file.\n"
     "Never copy a backup over a database by hand: the old -wal file would not fit it."},

    {"Play-tests", "wait", "CHANNEL=TAG...", 1, MANY, command_wait, TAKES(F(after)),
     "Wait until each channel is under its tag", "wait Global=InGame UI=HUD --timeout 30", NULL},
    {NULL, "run", "-- COMMAND...", 1, MANY, command_run,
     TAKES(F(config), F(record), F(record_dir), F(fail_on), F(force), NATS_OPTIONS, F(replicas), F(max_age)),
     "Run a command against a private daemon", "run --config rules --fail-on refusal --record-dir out -- ./playtest.sh",
     "Every refusal but redundant_state counts. If the command fails, its own status is the one returned.\n"
     "With --nats it publishes the history before it ends, and keeps the database if it could not."},

    {"Many machines", "publish", "--nats URL", 0, 0, command_publish,
     TAKES(NATS_OPTIONS, F(replicas), F(max_age), F(once), F(interval)),
     "Send every instance's history to NATS JetStream", "publish --nats nats://hub:4222 --replicas 3",
     "--instance takes a pattern here. With --db it publishes that file, once.\n" ONCE_REMARK},
    {NULL, "collect", "--nats URL DIR", 1, 1, command_collect,
     TAKES(NATS_OPTIONS, F(since), F(until), F(once), F(interval)),
     "Keep a recording of each published run", "collect --nats nats://hub:4222 --once --since 12h playthroughs",
     "--machine and --instance take patterns. --since and --until choose whole runs, by when they started.\n" ONCE_REMARK},

    {"Shell", "completion", "bash|zsh|powershell", 1, 1, command_completion, NULL,
     "Print a completion script", "completion bash > ~/.local/share/bash-completion/completions/gameflow",
     "In PowerShell's $PROFILE: gameflow completion powershell | Out-String | Invoke-Expression"},
    {0},
};
/* clang-format on */

const struct command *command_find(const char *name) {
    for (const struct command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0) return command;
    return NULL;
}

bool command_takes(const struct command *command, enum flag flag) {
    if (flag < GLOBAL_FLAG_COUNT) return true;
    for (const enum flag *taken = command ? command->flags : NULL; taken && *taken != FLAG_COUNT; taken++)
        if (*taken == flag) return true;
    return false;
}

/* A command's own, or with NULL those that all share. */
static void help_flags(const struct command *command) {
    for (int flag = command ? GLOBAL_FLAG_COUNT : 0; flag < FLAG_COUNT; flag++) {
        if (!command_takes(command, (enum flag)flag)) continue;
        int width =
            printf("  %s %s", flag_name((enum flag)flag), flag_rows[flag].value ? flag_rows[flag].value : "");
        printf("%*s%s\n", width < 26 ? 26 - width : 2, "", flag_rows[flag].help);
    }
}

void help_all(void) {
    puts("gameflow: look at, change and replay a game's state.\n\nUsage: gameflow [OPTION]... COMMAND "
         "[ARGUMENT]...");
    for (const struct command *command = commands; command->name; command++) {
        if (command->group) printf("\n%s:\n", command->group);
        int width =
            printf("  %s %s", command->name, strlen(command->arguments) > 20 ? "..." : command->arguments);
        printf("%*s%s\n", width < 31 ? 31 - width : 2, "", command->summary);
    }
    puts("\nOptions, before or after the command:");
    help_flags(NULL);
    puts("\nExamples:\n"
         "  gameflow set Global Loading\n"
         "  gameflow status --db bug.gfrec --at 120\n"
         "  gameflow history --help\n"
         "\nExit status: 0 done or true; 1 refused, false or problems found; 2 wrong usage or unreadable "
         "input;\n"
         "3 no daemon; 4 timed out; 5 the daemon answered with an error.");
}

void help_command(const struct command *command) {
    printf("%s.\n\nUsage: gameflow %s [OPTION]... %s\n", command->summary, command->name, command->arguments);
    if (command->flags) puts("\nOptions:");
    help_flags(command);
    if (command->remarks) printf("\n%s\n", command->remarks);
    printf("\nExample:\n  gameflow %s\n\n'gameflow --help' has the options that all commands share.\n",
           command->example);
}
