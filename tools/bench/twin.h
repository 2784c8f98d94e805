/* Compares with another build in the same run. A twin of this program runs on that build's programs and
 * library, and the two take turns, a round each, so that both meet the same machine. */
#ifndef BENCH_TWIN_H
#define BENCH_TWIN_H
#include "tools/bench/report.h"

/* `folder` holds the other build's bin/ and lib/. */
void twin_start(const char *folder, char **arguments);
/* In the twin, waits for its first turn and gives that folder. Otherwise NULL. */
const char *twin_join(void);
/* Waits for it to clear up. */
void twin_end(void);
/* For rows that the other build cannot run: the twin leaves them out, and this side rests meanwhile. */
bool twin_is_self(void);
void twin_rest(bool resting);

/* Lets the other side come as far as this, and gives what it passed. That is empty if there is no twin. */
struct series twin_exchange(struct series own);

#endif
