/* An event as a line of output. */
#ifndef CLI_EVENT_LINES_H
#define CLI_EVENT_LINES_H

#include "tools/cli/session.h"
#include "tools/cli/terminal.h"

/* Columns wide enough that lines printed one by one mostly align. */
struct grid event_grid(bool with_heading);

/* `lasted` may be NULL. */
void event_add_row(struct grid *grid, const struct roots *roots, const struct event *event,
                   const char *lasted);

/* As the protocol has it. Its texts must end in NUL. */
void event_build(gf_builder *out, const struct event *event);
void event_print_json(const struct event *event);

/* Those that are there only when asked for. */
struct csv_columns {
    bool details, refusals;
};

/* With the comma after it. */
void csv_print_field(slice text);

void event_print_csv_heading(struct csv_columns columns);

/* `lasted_us` is negative if the state has not ended. */
void event_print_csv(const struct event *event, int64_t lasted_us, struct csv_columns columns);

#endif
