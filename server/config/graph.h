/* Draws a channel's rules, with branches as clusters. */
#ifndef CONFIG_GRAPH_H
#define CONFIG_GRAPH_H

#include "server/config/graph_walk.h"

extern const char *const graph_format_words[];

/* A state is the node `s<N>`, a branch the cluster `cluster_<N>` and its key the node `any<N>`, where N is
 * the tag's index. `out` fails if the drawing passes `limit` bytes, or takes work out of all proportion to
 * that. */
void graph_draw(const struct rules *rules, int channel, enum graph_format format, size_t limit,
                struct buffer *out);

#endif
