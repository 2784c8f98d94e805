/* The time that an instance's history covers. */
#ifndef ANALYSIS_EXTENT_H
#define ANALYSIS_EXTENT_H

#include "client/analysis/failure.h"

/* Where what is kept of it starts. */
gf_result extent_find_start(gf_client *client, int64_t *time_us, struct failure *failure);

/* The time of its last event, or of a later marker. */
gf_result extent_find_end(gf_client *client, int64_t *time_us, struct failure *failure);

#endif
