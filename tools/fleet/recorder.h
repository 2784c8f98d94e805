/* Writes messages into the draft of one recording at a time. A function that gives -1 has met a content that
 * does not fit, and leaves the draft of no use. A failure of the disk quits. */
#ifndef FLEET_RECORDER_H
#define FLEET_RECORDER_H

#include "tools/fleet/archive.h"
#include "tools/fleet/content.h"
#include <gameflow.h>

/* Set `archive`, and zero the rest. */
struct recorder {
    struct archive *archive;
    struct recording recording; /* while one is open; the ledger gets it on closing */
    gf_client *draft;           /* NULL if none is */
    struct path path;
    gf_builder *params;
    struct fault misfit; /* the reason for the last -1 */
};

/* The recording of that run as it now stands, whether it is the open one or not. */
struct recording recorder_find(struct recorder *recorder, int64_t past, int64_t run);

/* Each closes any other first. The first takes one that archive_has, and the second one that archive_name has
 * just named, which begins at the content's opening. */
void recorder_resume(struct recorder *recorder, const struct recording *recording);
int recorder_begin(struct recorder *recorder, const struct recording *recording, const struct origin *origin,
                   const struct content *content);

int recorder_add_config(struct recorder *recorder, int64_t revision, const gf_value *files);

/* Adds what the recording lacks of a message that starts at or before its end. */
int recorder_add(struct recorder *recorder, const struct message *message, const struct content *content);

/* A marker of the collector's own, at the recording's end; or if it has no event yet, at that time. */
int recorder_mark(struct recorder *recorder, const char *text, int64_t time_us);

void recorder_close(struct recorder *recorder);

/* Closes it, and tells the ledger nothing. */
void recorder_abandon(struct recorder *recorder);

#endif
