/* For the history suite: `export`, `verify` and `stats` on histories more like a game's than the load's two
 * states. */
#ifndef BENCH_PLAYTHROUGHS_H
#define BENCH_PLAYTHROUGHS_H

#include "tools/bench/report.h"

/* How many times as fast as version 0.1.0 they must read a long history. */
#define READING_SPEEDUP AT_LEAST(5)

void playthroughs_measure(void);

#endif
