/* The system's VFS with fewer system calls in a commit. It gathers the log's pages, which SQLite writes with
 * two calls each, into one write; and it can keep the log's write lock from one commit to the next. The locks
 * and the file format stay the system's, so other programs can read along. */
#ifndef STORE_VFS_H
#define STORE_VFS_H

#include <sqlite3.h>
#include <stdbool.h>

/* Makes it the process's default. */
void vfs_register(void);

/* Call between transactions. It does nothing unless this VFS was registered. */
void vfs_keep_write_lock(sqlite3 *db, bool keep);

/* After a rollback: forgets what is held. */
void vfs_discard(sqlite3 *db);

#endif
