/* Builds the entries of a map, and sends a request whose only param is its options. */
#ifndef ANALYSIS_QUERY_H
#define ANALYSIS_QUERY_H

#include "client/analysis/failure.h"

/* Each adds a key and its value to the map that is being built. */
void entry_bool(gf_builder *map, const char *key, bool value);
void entry_int(gf_builder *map, const char *key, int64_t value);
void entry_text(gf_builder *map, const char *key, const char *text);
void entry_value(gf_builder *map, const char *key, const gf_value *value);
/* An empty text is nil. */
void entry_optional(gf_builder *map, const char *key, slice text);
/* The names of the channels in a bit mask. */
void entry_channels(gf_builder *map, const char *key, unsigned channels);

/* Each begins one, for gf_build_end to end. */
void entry_list(gf_builder *map, const char *key);
void entry_map(gf_builder *map, const char *key);

/* A new builder with a map begun. If memory ran out it is NULL, which query_send reports. */
gf_builder *query_options(void);

/* Ends the map, calls the method, and frees the builder. */
gf_result query_send(gf_client *client, const char *method, gf_builder *options, gf_value **answer,
                     struct failure *failure);

#endif
