/* Reads the assets into the catalog, each with its defaults and what it inherits filled in. */
#ifndef CONFIG_READ_ASSETS_H
#define CONFIG_READ_ASSETS_H

#include "server/config/models/definitions.h"

/* After read_types. */
void read_assets(struct construction_reader *reader);

#endif
