/* A run as a recording, passed on to the browser piece by piece. */
#ifndef INSPECTOR_DOWNLOAD_H
#define INSPECTOR_DOWNLOAD_H

#include "tools/inspector/answer.h"
#include "tools/inspector/source.h"

/* Of the request's `run`, or else the current one. Other requests go on meanwhile. */
struct answer download_answer(struct source *source, struct MHD_Connection *request);

#endif
