/* The page's questions and changes. */
#ifndef INSPECTOR_API_H
#define INSPECTOR_API_H

#include "tools/inspector/answer.h"
#include "tools/inspector/source.h"

/* `posted` is the body of a POST, or NULL. A change needs one, and so does "dot", which lays its body out. */
struct answer api_answer(struct source *source, const char *name, const char *posted,
                         struct MHD_Connection *request);

#endif
