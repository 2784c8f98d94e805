/* The configurations that a collector has fetched lately. */
#ifndef FLEET_CONFIGS_H
#define FLEET_CONFIGS_H

#include "tools/fleet/parcel.h"
#include <gameflow.h>

#define KEPT_CONFIGS 16

/* Set `source`, and zero the rest. */
struct configs {
    struct parcel_source source;
    struct kept_config {
        struct parcel parcel;
        gf_value *files; /* NULL if it was gone, or of no use */
    } kept[KEPT_CONFIGS];
    size_t next, bytes;
};

/* Sets `files` to the list that `config_get` gives, until the next call. That is NULL if the stream has lost
 * it, or if this version cannot load it: a recording with such a one could not be opened. */
int configs_get(struct configs *configs, const struct parcel *parcel, const gf_value **files,
                struct trouble *trouble);

/* Those that were gone may have been sent again since. */
void configs_forget_losses(struct configs *configs);
void configs_free(struct configs *configs);

#endif
