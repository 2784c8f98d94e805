/* The questions that take the rules' own engine: findings, proof and way. The `gameflow` beside this program
 * answers each in a process of its own; tools/cli/inquiries.h has its side. */
#ifndef INSPECTOR_INQUIRY_H
#define INSPECTOR_INQUIRY_H

#include "tools/inspector/answer.h"
#include "tools/inspector/source.h"

struct inquiry;

/* NULL if there is none. */
struct inquiry *inquiry_find(const char *name);

/* Gives up after a minute, or when the browser does. Other requests go on meanwhile. */
struct answer inquiry_answer(struct inquiry *inquiry, struct source *source, struct MHD_Connection *request);

#endif
