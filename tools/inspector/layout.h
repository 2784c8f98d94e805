/* Lays a graph out with Graphviz's `dot`, in a process of its own so that a hard graph can be given up on. */
#ifndef INSPECTOR_LAYOUT_H
#define INSPECTOR_LAYOUT_H

/* Graphviz's JSON, for free(); or NULL, with a sentence in `problem`. The page draws it, so that no markup
 * made from users' text ever reaches the browser. */
char *layout_graph(const char *dot, const char **problem);

#endif
