/* Goes through many recordings, one open at a time. One that cannot be read does not stop the others. */
#ifndef CLI_RECORDINGS_H
#define CLI_RECORDINGS_H

#include "client/analysis/failure.h"
#include "tools/cli/cli.h"

/* It lasts for the call that it is given to. */
struct recording {
    const char *path;
    const char *instance; /* NULL unless it was chosen for the user, among a database's several */
    const char *label;    /* both, for people */
};

struct recording_reader {
    gf_result (*read)(const struct recording *recording, gf_client *client, void *context,
                      struct failure *failure);
    /* It could not be opened, or `read` failed. The message names it. */
    void (*on_unreadable)(const struct recording *recording, const char *message, void *context);
    /* A folder with no recording, or an instance that was played and is not read. `why` follows the label. */
    void (*on_left_out)(const struct recording *recording, const char *why, void *context);
    void *context;
};

/* Reads the arguments from `first` on, and then --db. A folder stands for each *.gfrec below it, apart from
 * names that start with a dot. Of a database's several instances it reads the one that is named; or else
 * `default` if that was played; or else all that were. It closes every session. */
void recordings_read(const struct cli *cli, size_t first, const struct recording_reader *reader);

#endif
