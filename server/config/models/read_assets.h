/* Reads studio types, and the assets of all types. */
#ifndef CONFIG_READ_ASSETS_H
#define CONFIG_READ_ASSETS_H

#include "server/config/models/definitions.h"

void read_types(struct construction_reader *reader);

/* After read_types and the classes. */
void read_assets(struct construction_reader *reader);

#endif
