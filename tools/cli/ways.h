/* What `prove` and `goto` share: goals as they are typed, a search's progress, and a way as commands. */
#ifndef CLI_WAYS_H
#define CLI_WAYS_H

#include "server/config/proof/route.h"
#include "tools/cli/cli.h"

/* Adds to the goal, or exits. */
void way_read_goal(struct goal *goal, const struct rules *rules, const char *text);

/* With the usual limit. A long search shows its progress on standard error. */
struct search_budget way_budget(void);

/* Call it after the search. It exits unless that was finished; `advice` ends the message of the limit. */
void way_end_search(enum search_status status, const char *advice);

/* Exits unless the search is finished. */
void way_find(struct route *route, const struct rules *rules, const struct state *start,
              const struct goal *goal);

/* A sentence, for a route that is hopeless. */
struct fault way_why_none(const struct route *route, const struct rules *rules, const struct goal *goal);

/* "Global, UI and AI". It lasts until the next call. */
const char *way_channels(unsigned channels);

/* For a shell, on several lines where that cannot join commands, with the --address and --instance that were
 * given. It lasts until the next call. `may_lack_run`: the instance may not exist before this step, and then
 * no timeout runs in it. */
const char *way_command(const struct cli *cli, const struct rules *rules, const struct way_step *step,
                        bool may_lack_run);

/* Adds those lines, each indented and ended, with control characters escaped. */
void way_add_lines(struct buffer *out, const char *indent, const char *command);

/* A map for JSON, and a list of them for a way from the start of a run. */
void way_build_step(const struct cli *cli, const struct rules *rules, const struct way_step *step,
                    bool may_lack_run, gf_builder *out);
void way_build(const struct cli *cli, const struct rules *rules, const struct way *way, gf_builder *out);

#endif
