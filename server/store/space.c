/* How long the log may grow, and the disk space that emptying it will need. */
#include "server/store/db.h"
#include <inttypes.h>
#include <stdio.h>

#define MOST_PAGES 1000
/* Four times what a host that checkpoints lets it reach. Past this, writers wait for the disk. */
#define MOST_PAGES_WITH_HOST 48000
#define PAGES_BETWEEN_LOOKS 256
/* More than the file can grow between two looks. */
#define GROWTH_BYTES (256 * (int64_t)KIB)
#define LOG_ROOM_BYTES (512 * (int64_t)KIB)
#define PLENTY_BYTES (128 * (int64_t)MIB)
#define MOST_FILE_PAGES ((int64_t)1073741823) /* SQLite's default */

/* A checkpoint would write over whatever was put in the file's place, so the files are looked at first. */
static bool may_checkpoint(struct store *store) {
    return claim_is_held(&store->claim) && lock_file_is_ours(&store->claim.lock) && watch_look(store);
}

bool store_checkpoint(struct store *store) {
    return may_checkpoint(store) && wal_checkpoint(store);
}

/* A checkpoint on a full disk can only succeed if the file already has the space that it will grow into. */
static int64_t reserve_growth(struct store *store, int64_t size, int64_t spare) {
    int64_t held = store->claim.file.size;
    if (held < store->log.reserved_bytes) held = store->log.reserved_bytes;
    int64_t wanted = size + 2 * GROWTH_BYTES;
    if (size + GROWTH_BYTES <= held || wanted - held > spare || !watch_look(store)) return held;
    if (claim_reserve(&store->claim, wanted)) held = store->log.reserved_bytes = wanted;
    claim_accept_content(&store->claim);
    return held;
}

static int64_t spare_bytes(const struct store *store) {
    int64_t free = claim_free_bytes(&store->claim);
    if (free > PLENTY_BYTES) return PLENTY_BYTES;
    int64_t spare = free + wal_bytes(store) - LOG_ROOM_BYTES;
    return spare > 0 ? spare : 0;
}

/* On a disk that is nearly full the file stops growing while the log still has room, so that pruning can
 * commit. What the file grows by is in the log too until the next checkpoint, so it may take half of what is
 * spare. */
static void plan_space(struct store *store) {
    int64_t held = reserve_growth(store, store_size(store), spare_bytes(store)), spare = spare_bytes(store);
    bool is_short = spare < PLENTY_BYTES;
    if (!is_short && !store->is_short_of_space) return;
    char pragma[64];
    snprintf(pragma, sizeof pragma, "PRAGMA max_page_count = %" PRId64,
             is_short ? (held + spare / 2) / store->page_size : MOST_FILE_PAGES);
    sqlite3_exec(store->db, pragma, NULL, NULL, NULL);
    store->is_short_of_space = is_short;
}

bool space_give_back(struct store *store) {
    if (!may_checkpoint(store) || !wal_truncate(store)) return false;
    plan_space(store);
    return true;
}

void store_look_again(struct store *store) {
    if (!store->dirty && may_checkpoint(store)) plan_space(store);
}

void space_after_commit(struct store *store) {
    struct log *log = &store->log;
    if (log->owes_stamp) {
        log->owes_stamp = false;
        wal_checkpoint(store);
    }
    if (!claim_is_held(&store->claim) || log->pages < log->look_at_pages) return;
    log->look_at_pages = log->pages + PAGES_BETWEEN_LOOKS;
    plan_space(store);
    bool has_room = claim_free_bytes(&store->claim) > wal_bytes(store);
    int most = store->options.host_checkpoints ? MOST_PAGES_WITH_HOST : MOST_PAGES;
    if (!has_room && log->pages >= PAGES_BETWEEN_LOOKS) {
        space_give_back(store);
    } else if (log->pages >= log->held_pages + most && !store_checkpoint(store)) {
        log->held_pages = log->pages; /* by an outside reader */
    }
}
