/* gameflow publish: from a daemon, a hosted game or a file to the stream. */
#ifndef FLEET_PUBLISH_H
#define FLEET_PUBLISH_H

#include "tools/fleet/broker.h"

enum status publish(struct broker *broker);

#endif
