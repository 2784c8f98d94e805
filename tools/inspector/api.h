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

/* `post` is required of the two that change a state. */
struct answer api_answer(struct source *source, const char *name, bool post, struct MHD_Connection *request);

#endif
