/* The page's questions, each answered by one call of the library. */
#ifndef INSPECTOR_API_H
#define INSPECTOR_API_H

#include "tools/inspector/source.h"
#include <microhttpd.h>

/* JSON with the status 200, else a sentence. The body is for free(), and is NULL if memory ran out. */
struct answer {
    unsigned status;
    char *body;
};

/* `posted` is the body of a POST, or NULL. The two that change a state need one, and so does "dot", which
 * lays its body out. */
struct answer api_answer(struct source *source, const char *name, const char *posted,
                         struct MHD_Connection *request);

#endif
