/* Copies the database to one self-contained file, a slice at a time, while it is being written. */
#ifndef STORE_BACKUP_H
#define STORE_BACKUP_H

#include "server/store/store.h"

struct backup;

/* NULL on failure. */
struct backup *backup_begin(struct store *store, const char *path, bool overwrite, struct fault *fault);

/* Call between commits. Returns 1 while there is more, 0 once the file is in place, or -1. */
int backup_step(struct backup *backup, struct fault *fault);

/* Removes the draft of an unfinished backup. */
void backup_free(struct backup *backup);

/* The same in one go. */
int backup_whole(struct store *store, const char *path, struct fault *fault);

/* Finds a name like "PATH.WORD" or "PATH.WORD-2" that neither a file nor a log has. */
void backup_name_beside(const char *path, const char *word, char *name, size_t size);

#endif
