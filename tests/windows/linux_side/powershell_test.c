/* The completion script in the real PowerShell. Wine has none, so this is its Linux build. */
#include "tests/support/files.h"
#include "tests/support/process.h"

/* What Tab offers at the end of the line. */
static const char *complete(const char *line) {
    write_file("line", line);
    write_file("complete.ps1", "gameflow completion powershell | Out-String | Invoke-Expression\n"
                               "$line = Get-Content -Raw line\n"
                               "(TabExpansion2 $line $line.Length).CompletionMatches.CompletionText\n");
    return run(0, "HOME=$PWD POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off \"$PWSH\" -NoProfile "
                  "-NonInteractive -File complete.ps1 | LC_ALL=C sort | tr '\\n' ' '");
}

TEST(completion_offers_commands_channels_and_live_states_and_runs_none_of_them) {
    daemon_start(text("--config '%s'", GAME_CONFIG));
    run(0, "gameflow set AI '$(touch ran) Zoë'");
    assert_string_equal(complete("gameflow sta"), "stats status ");
    assert_string_equal(complete("gameflow set --force Global ingame."), "InGame.Paused InGame.Playing ");
    assert_string_equal(complete("gameflow set AI "), "'$(touch ran) Zoë' ");
    complete("gameflow set $(touch ran) ");
    run(1, "test -e ran");
}

RUN_TESTS(CASE(completion_offers_commands_channels_and_live_states_and_runs_none_of_them))
