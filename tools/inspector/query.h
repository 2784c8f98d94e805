/* A request's query string, as the params of its route's method. */
#ifndef INSPECTOR_QUERY_H
#define INSPECTOR_QUERY_H

#include "tools/inspector/routes.h"
#include <gameflow.h>
#include <microhttpd.h>

/* NULL if it is absent. */
const char *query_text(struct MHD_Connection *request, const char *name);

/* Judging the values is left to the daemon. */
void query_build(struct MHD_Connection *request, const struct route *route, gf_builder *params);

#endif
