/* The events that put the channels of an empty run as a snapshot has them, for `replay`. */
#ifndef ANALYSIS_OPENING_H
#define ANALYSIS_OPENING_H

#include "client/analysis/answers.h"

/* Adds them, as one move, to the list that is being built. Returns how many there are. */
size_t opening_build(gf_builder *events, const gf_value *snapshot);

#endif
