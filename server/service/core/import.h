/* Fills a draft file with one run of another service, keeping every seq and time. It makes no instance. The
 * functions that return a bool give false, and write nothing, if their part does not fit what is there. */
#ifndef SERVICE_IMPORT_H
#define SERVICE_IMPORT_H

#include "server/store/markers.h"
#include "server/store/refusals.h"
#include "server/store/revisions.h"
#include "server/store/runs.h"

struct turn;

/* Whether a seq, a run, a revision or a time can be stored. */
bool import_number_fits(int64_t number);

/* The state before the run's first kept event. Of the run, it reads all but the seqs. */
bool import_start(struct turn *turn, slice instance, const struct state *opening, struct run run);
bool import_is_started(const struct turn *turn);

/* The revision must fit. */
void import_config_file(struct turn *turn, int64_t revision, slice name, slice text);

/* ---- These need the start. */

/* It may commit, and does if the event has amends. If that fails, this too gives false. */
bool import_event(struct turn *turn, const struct event *event);
bool import_history(struct turn *turn, slice id); /* of the source, which may have none */
/* As import_event, but of one that the draft has, it takes only the last one's amends, for those that it had.
 */
bool import_event_again(struct turn *turn, const struct event *event);
bool import_marker(struct turn *turn, const struct marker *marker);
bool import_refusal(struct turn *turn, const struct refusal *refusal);
bool import_adoption(struct turn *turn, int64_t after, int64_t revision);
bool import_config_change(struct turn *turn, struct config_change change);

/* Commits the parts so far. */
int import_finish(struct turn *turn);

#endif
