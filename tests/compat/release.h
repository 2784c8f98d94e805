/* The release that today's build is held to. RELEASE names the folder where tools/scripts/build-release put
 * it. Everything returned lasts until the test ends. */
#ifndef COMPAT_RELEASE_H
#define COMPAT_RELEASE_H

#include "tests/support/peer.h"
#include "tests/support/process.h"

/* Such as "bin/gameflow" or "source/README.md". */
const char *release_path(const char *name);

/* Its gameflowd on ./socket and ./db, ready to serve. */
struct process *release_daemon_start(const char *flags);

/* Runs its gameflow, which must succeed, and returns the output. */
const char *release_cli(const char *words);

/* Everything that the release said must still be said. Maps may gain keys and lists of warnings may gain
 * items; a diagnostic is known by its place, not its wording. */
void assert_still_said(const char *question, doc then, doc today);

/* Both gameflow commands must exit with `status`, and today's JSON must say all that the release's does. */
void assert_same_cli_answer(int status, const char *words);

#endif
