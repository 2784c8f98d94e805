/* Copies one run into a draft file, a slice at a time, through import.h. The copy is of the run as it stood
 * at the start, but for the counts of refusals that repeat meanwhile. */
#ifndef SERVICE_EXPORT_H
#define SERVICE_EXPORT_H

#include "server/service/core/instance.h"
#include "server/store/runs.h"

struct run_export;

/* Takes a run that runs_find gave, and an empty file, whose name it needs no longer than this call. The
 * instance must outlast it, and retention spares the instance meanwhile. NULL on failure. */
struct run_export *export_begin(struct instance *instance, const struct run *run, const char *draft,
                                struct fault *fault);

/* Call between commits. It stops once it has spent about that much effort, as store_effort counts it. Returns
 * 1 while there is more, 0 once the draft has it all, or -1. */
int export_step(struct run_export *copy, size_t effort, struct fault *fault);

/* Closes the draft, and leaves it where it is. NULL is fine. */
void export_free(struct run_export *copy);

#endif
