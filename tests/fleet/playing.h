/* Games for the fleet's tests to publish, and the comparison of what is collected with what was played. */
#ifndef TESTS_PLAYING_H
#define TESTS_PLAYING_H

#include "tests/support/process.h"
#include <gameflow.h>

#define PUBLISH "gameflow publish --nats $NATS --machine box "
#define COLLECT "gameflow collect --nats $NATS "

/* The second is closed when the test ends. */
gf_client *playing_open(const char *instance);
gf_client *playing_join(const char *instance);

/* Puts one of several sets of rules in force, and leaves it in ./rules. Between them, states are renamed. */
void playing_apply_rules(gf_client *game, unsigned which);

/* Changes with stacks, data and follow-ups, refusals that repeat, markers, and now and then a new run. */
void playing_at_random(gf_client *game, int steps);

/* Just so many events, under any of those rules or none. */
void playing_plainly(gf_client *game, int events);

/* All that can be asked of a recording, as text. */
const char *playing_dump(const char *path);

/* The files that a shell pattern matches, in order and ending with NULL. */
char **playing_files(const char *pattern);

/* The recordings that begin so are one for each of the instance's runs, and each is as `export` makes it. */
void assert_collected(gf_client *game, const char *beginning);

#endif
