/* A channel's drawing as data, for a client that draws it itself. */
#ifndef SERVICE_GRAPH_PARTS_H
#define SERVICE_GRAPH_PARTS_H

#include "proto/wire/pack.h"
#include "server/flow/rules.h"

/* Adds `nodes`, `keys` and `edges`. False if they pass the limit of a page, or memory ran out. */
bool graph_parts_pack(const struct rules *rules, int channel, struct map result);

#endif
