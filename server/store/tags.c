/* The `tags` table behind a bounded cache. */
#include "proto/model/tag.h"
#include "server/store/db.h"

#define MOST_CACHED 16384

struct cached_tag {
    int64_t id;
    slice name;
};

static slice key_of(const int64_t *id) {
    return (slice){(const char *)id, sizeof *id};
}

static const struct cached_tag *remember(struct store *store, int64_t id, slice name) {
    struct tag_cache *cache = &store->tags;
    struct cached_tag *tag = arena_alloc(&cache->arena, sizeof *tag);
    if (tag) *tag = (struct cached_tag){id, arena_copy(&cache->arena, name)};
    if (tag && tag->name.len && table_put(&cache->by_name, tag->name, tag) &&
        table_put(&cache->by_id, key_of(&tag->id), tag))
        return tag;
    db_fail_memory(store);
    return NULL;
}

/* `*tag` is NULL if the query found nothing. */
static int load(struct store *store, sqlite3_stmt *row, const struct cached_tag **tag) {
    *tag = NULL;
    int status = db_step(store, row);
    if (status <= 0) return status;
    struct name name;
    if (tag_normalize(db_text(row, 1), &name))
        db_fail_damaged(store, "a tag is malformed");
    else
        *tag = remember(store, sqlite3_column_int64(row, 0), name_slice(&name));
    sqlite3_reset(row);
    return *tag ? 0 : -1;
}

int64_t tags_intern(struct store *store, slice name, slice *spelling) {
    if (!name.len) return 0;
    store->dirty = true;
    const struct cached_tag *tag = table_find(&store->tags.by_name, name);
    if (!tag &&
        load(store, db_query(store, "SELECT id, name FROM tags WHERE name = ?", PARAMS(TEXT(name))), &tag))
        return 0;
    if (!tag && db_write(store, "INSERT INTO tags (name) VALUES (?)", PARAMS(TEXT(name))) > 0) {
        store->tags.has_uncommitted = true;
        store->tag_sweep.newest_id = sqlite3_last_insert_rowid(store->db);
        tag = remember(store, store->tag_sweep.newest_id, name);
    }
    if (!tag) return 0;
    tag_sweep_mark(&store->tag_sweep, tag->id);
    if (spelling) *spelling = tag->name;
    return tag->id;
}

int tags_read(struct store *store, int64_t id, slice *text) {
    *text = NO_SLICE;
    if (!id) return 0;
    const struct cached_tag **recent = &store->tags.recent[(uint64_t)id % RECENT_TAGS];
    const struct cached_tag *tag =
        *recent && (*recent)->id == id ? *recent : table_find(&store->tags.by_id, key_of(&id));
    if (!tag && load(store, db_query(store, "SELECT id, name FROM tags WHERE id = ?", PARAMS(INT(id))), &tag))
        return -1;
    if (!tag) return db_fail_missing(store, "a tag is missing");
    *recent = tag;
    *text = tag->name;
    return 0;
}

void tag_cache_clear(struct tag_cache *cache) {
    table_free(&cache->by_name);
    table_free(&cache->by_id);
    arena_free(&cache->arena);
    memset(cache->recent, 0, sizeof cache->recent);
}

void store_trim_tags(struct store *store) {
    if (store->tags.by_id.count > MOST_CACHED) tag_cache_clear(&store->tags);
}
