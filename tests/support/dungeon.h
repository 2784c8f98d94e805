/* The linked rules of tests/fixtures/dungeon, for tests of the command line. */
#ifndef TESTS_DUNGEON_H
#define TESTS_DUNGEON_H

#include "tests/support/peer.h"
#include "tests/support/process.h"

static inline struct process *serve_dungeon(void) {
    return daemon_start(text("--config '%s'", source_path("tests/fixtures/dungeon")));
}

/* What `gameflow WORDS --json` prints. */
static inline doc cli_json(const char *words) {
    return parse(run(0, text("gameflow %s --json", words)));
}

/* What `gameflow WORDS` prints, with each run of spaces as one, and each measured duration as T. */
static inline const char *cli_words(int status, const char *words) {
    run(status, text("gameflow %s > words", words));
    return run(0, "tr -s ' ' < words | sed -E 's/[0-9.]+ms|[0-9]+\\.[0-9]s/T/g'");
}

#endif
