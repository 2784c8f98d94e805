/* Reads a few rows of a table at a time, by a cursor.
 *
 * A function that walks looks at a few rows, whether or not it visits them, and moves `after` past them. It
 * returns 1 if it should be called again, 0 at the end or when the visitor has stopped it, and -1 on failure.
 * Text passed to a visitor lasts until it returns; a visitor returns false to stop. */
#ifndef STORE_WALK_H
#define STORE_WALK_H

#include "server/store/db.h"

#define ROWS_IN_A_WALK 32

struct walk {
    sqlite3_stmt *row; /* its first column is the cursor */
    int64_t *after;
    size_t rows_left;
    int status;
};

/* Whether there is another row to look at. */
bool walk_on(struct store *store, struct walk *walk);
/* What the function that walks returns. */
int walk_end(const struct walk *walk);

/* A damaged file may hold anything, so these give a number that is in range, and text. */
int64_t walk_count(sqlite3_stmt *row, int column);
slice walk_note(sqlite3_stmt *row, int column);

#endif
