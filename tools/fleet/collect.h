/* gameflow collect: from the stream to a folder of recordings. */
#ifndef FLEET_COLLECT_H
#define FLEET_COLLECT_H

#include "tools/fleet/broker.h"

enum status collect(struct broker *broker);

#endif
