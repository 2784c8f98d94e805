/* What a collector knows of its folder, in a SQLite file there. Writes join one transaction, which
 * ledger_commit ends. Any failure quits. */
#ifndef FLEET_LEDGER_H
#define FLEET_LEDGER_H

#include "tools/fleet/filter.h"

struct ledger;

/* How far the stream has been read. */
struct bookmark {
    int64_t stream_created_ns;
    int64_t sequence;
    int64_t stored_ns; /* when the stream stored that message; 0 if that is not known */
};

/* One past of one origin. */
struct past {
    int64_t id;
    struct name label; /* what its files' names begin with */
    struct position position;
};

#define RECORDING_PATH_BYTES 320

/* The latest file of one run. */
struct recording {
    int64_t past, run;
    char path[RECORDING_PATH_BYTES]; /* below the folder; empty if there is none yet */
    int64_t bytes;
    struct position position;
    int64_t configured;      /* the highest revision whose files it has */
    int64_t lacked, dropped; /* the latest revision, and the latest refusal, that it is said to lack */
};

struct ledger *ledger_open(const char *path);
void ledger_close(struct ledger *ledger);
void ledger_commit(struct ledger *ledger);

/* What is written after the first is kept by the second, or undone by the third. */
void ledger_mark(struct ledger *ledger);
void ledger_keep(struct ledger *ledger);
void ledger_undo(struct ledger *ledger);

/* Stores the filter. If it wants more than the last one did, the bookmark goes back to the start. */
void ledger_set_filter(struct ledger *ledger, const struct filter *filter);
struct bookmark ledger_bookmark(struct ledger *ledger);
void ledger_set_bookmark(struct ledger *ledger, struct bookmark bookmark);

/* The origin's latest past, which is made if it has none. */
struct past ledger_past(struct ledger *ledger, const struct origin *origin);
struct past ledger_add_past(struct ledger *ledger, const struct origin *origin);
void ledger_put_past(struct ledger *ledger, const struct past *past);

struct recording ledger_recording(struct ledger *ledger, int64_t past, int64_t run);
void ledger_put_recording(struct ledger *ledger, const struct recording *recording);

/* Drafts that are to take the place of a path, each by a number that no committed one has had. */
int64_t ledger_add_draft(struct ledger *ledger, const char *path);
/* 0 if the path has none. */
int64_t ledger_find_draft(struct ledger *ledger, const char *path);
void ledger_each_draft(struct ledger *ledger, void (*visit)(int64_t draft, const char *path, void *context),
                       void *context);
void ledger_clear_drafts(struct ledger *ledger);

#endif
