/* Event blocks, for comparing with the plain events of `history`. */
#ifndef TESTS_BLOCKS_H
#define TESTS_BLOCKS_H

#include "tests/support/peer.h"

/* The list of its events. The test fails unless the block is sound. */
doc events_of_block(doc block);

#endif
