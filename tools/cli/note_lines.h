/* Refusals and markers as lines of output, among those of event_lines.h. */
#ifndef CLI_NOTE_LINES_H
#define CLI_NOTE_LINES_H

#include "tools/cli/event_lines.h"

bool refusal_is_redundant(const gf_value *refusal);

/* Its reason, or its code if it has none. */
slice refusal_cause(const gf_value *refusal);

/* "parallel batch: Global=Play, UI=Hud", or "" if it is of no batch. It lasts until the next call. */
const char *refusal_steps(const gf_value *refusal);

/* Each fills a row of an event_grid: at the refusal's first occurrence, or at its latest. */
void refusal_add_first_row(struct grid *grid, const gf_value *refusal);
void refusal_add_latest_row(struct grid *grid, const gf_value *refusal);
void marker_add_row(struct grid *grid, const gf_value *marker);

/* As the protocol has it, with a `kind` that no event has: "refusal" or "marker". */
void note_print_json(const char *kind, const gf_value *note);

/* At its first occurrence. */
void refusal_print_csv(const gf_value *refusal, struct csv_columns columns);

#endif
