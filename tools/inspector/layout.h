/* Lays a graph out with Graphviz's `dot`, in a process of its own so that a hard graph can be given up on. */
#ifndef INSPECTOR_LAYOUT_H
#define INSPECTOR_LAYOUT_H

#include "proto/base/embedded_file.h"

/* Graphviz's WebAssembly build, which the page then runs in place of `dot`. Empty unless the build bundles
 * it. */
extern const struct embedded_file graphviz_files[];

/* Graphviz's JSON, for free(); or NULL, with a sentence in `problem`. The page draws it, so that no markup
 * made from users' text ever reaches the browser. */
char *layout_graph(const char *dot, const char **problem);

#endif
