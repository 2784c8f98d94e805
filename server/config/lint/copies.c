#include "server/config/lint/copies.h"

#include "server/config/lint/copy_names.h"
#include "server/config/text/unreal.h"

/* The start of a large file tells enough, and the work stays small beside that of loading. */
#define MOST_FACTS_OF_A_FILE 2048
#define MOST_FACTS 262144

#define HASH_START UINT64_C(0xcbf29ce484222325)
#define HASH_PRIME UINT64_C(0x100000001b3)

struct suspect {
    const struct config_file *file;
    size_t facts;
    const struct suspect *compared; /* the last file that repeated a fact of this one */
    size_t shared;                  /* how many it repeated */
    bool reported;
};

/* One value with the keys that lead to it, or one row. Layout, order and comments do not count. */
struct fact {
    uint64_t hash;
    struct suspect *first, *last;
};

struct search {
    struct arena arena;
    struct table by_name, facts;
    struct suspect *current, *nearest; /* nearest: the earlier file of which the current repeats most */
    struct diagnostics *diagnostics;
};

static void report(struct search *search, struct suspect *copy, const char *finding, const char *original) {
    if (copy->reported) return;
    copy->reported = true;
    diagnose_warning(search->diagnostics, (struct origin){.file = copy->file->name.ptr},
                     "%s %s. Every file is merged, so what was removed from the original is still in force. "
                     "Delete the copy, or move it out of the folder.",
                     finding, original);
}

static slice without_extension(slice name) {
    return (slice){name.ptr, (size_t)(strrchr(name.ptr, '.') - name.ptr)};
}

/* The file whose name is `name` without the bytes from `start` to `end`, if those say "copy". */
static const struct suspect *find_without(const struct search *search, slice name, size_t start, size_t end) {
    char rest[LIMIT_NAME];
    memcpy(rest, name.ptr, start);
    memcpy(rest + start, name.ptr + end, name.len - end);
    const struct suspect *original = table_find(&search->by_name, (slice){rest, name.len - (end - start)});
    if (!original || !copy_name_is_mark((slice){name.ptr + start, end - start})) return NULL;
    return original;
}

/* The mark may lead or end the name of the file or of any folder above it, or be a folder: "old/". */
static const struct suspect *original_by_name(const struct search *search, slice name) {
    const struct suspect *original = NULL;
    size_t stem = without_extension(name).len;
    for (size_t start = 0, end = 0; start < stem && !original; start = ++end) {
        while (end < stem && name.ptr[end] != '/') end++;
        if (end < stem) original = find_without(search, name, start, end + 1);
        for (size_t cut = start + 1; cut < end && !original; cut++) {
            original = find_without(search, name, cut, end);
            if (!original && name.ptr[cut - 1] == ' ') original = find_without(search, name, start, cut);
        }
    }
    return original;
}

static void check_name(struct search *search, struct suspect *suspect) {
    const struct suspect *original = original_by_name(search, suspect->file->name);
    if (original)
        report(search, suspect, "by its name, this is a stray copy of", original->file->name.ptr);
    else if (copy_name_is_conflict(suspect->file->name.ptr))
        report(search, suspect, "by its name, this is a stray copy left by", "a sync or merge tool");
}

static uint64_t hash_more(uint64_t hash, slice text) {
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (unsigned char)ascii_lower(text.ptr[i])) * HASH_PRIME;
    return hash * HASH_PRIME;
}

static void count_shared(struct search *search, struct suspect *earlier) {
    if (earlier->compared != search->current) earlier->shared = 0;
    earlier->compared = search->current;
    earlier->shared++;
    if (!search->nearest || earlier->shared > search->nearest->shared) search->nearest = earlier;
}

static bool wants_facts(const struct search *search) {
    return search->current->facts < MOST_FACTS_OF_A_FILE;
}

static void add_fact(struct search *search, uint64_t hash) {
    struct suspect *current = search->current;
    if (!wants_facts(search)) return;
    struct fact *fact = table_find(&search->facts, (slice){(const char *)&hash, sizeof hash});
    if (fact && fact->last == current) return;
    current->facts++;
    if (fact) {
        count_shared(search, fact->first);
        if (fact->last != fact->first) count_shared(search, fact->last);
        fact->last = current;
        return;
    }
    if (search->facts.count >= MOST_FACTS) return;
    fact = arena_alloc(&search->arena, sizeof *fact);
    if (!fact) return;
    *fact = (struct fact){hash, current, current};
    if (!table_put(&search->facts, (slice){(const char *)&fact->hash, sizeof hash}, fact))
        search->arena.failed = true;
}

/* Files that share a channel may well repeat these. */
static bool is_channel_setting(slice key) {
    return slice_equal_fold(key, slice_of("root")) || slice_equal_fold(key, slice_of("strict")) ||
           slice_equal_fold(key, slice_of("initial"));
}

static void add_facts_of(struct search *search, const struct node *node, uint64_t path) {
    if (node->key && is_channel_setting(node->key->text) && node->kind == NODE_SCALAR) return;
    if (node->key) path = hash_more(path, node->key->text);
    if (!node->first && (node->key || node->text.len)) add_fact(search, hash_more(path, node->text));
    for (const struct node *child = node->first; child && wants_facts(search); child = child->next)
        add_facts_of(search, child, path);
}

static slice base_name(const struct config_file *file) {
    const char *slash = strrchr(file->name.ptr, '/');
    return without_extension(slash ? slice_of(slash + 1) : file->name);
}

/* Unreal's platform folders may rightly repeat each other's tags, so there a name must also be longer. */
static bool is_named_after(const struct config_file *copy, const struct config_file *original) {
    slice name = base_name(copy), part = base_name(original);
    if (config_file_format(copy->name) == FORMAT_UNREAL)
        return name.len > part.len && memcmp(name.ptr, part.ptr, part.len) == 0;
    return slice_equal_fold(name, part) || slice_contains(name, part);
}

static void judge_content(struct search *search) {
    struct suspect *copy = search->current, *original = search->nearest;
    size_t shared = original->shared, most = copy->facts > original->facts ? copy->facts : original->facts;
    if (copy->file->name.len < original->file->name.len) {
        copy = search->nearest;
        original = search->current;
    }
    bool is_copy;
    if (is_named_after(copy->file, original->file))
        is_copy = shared == most || (shared >= 2 && shared * 2 >= most);
    else
        is_copy =
            config_file_format(copy->file->name) == FORMAT_YAML && shared >= 4 && shared * 4 >= most * 3;
    if (is_copy && !original->reported)
        report(search, copy, "by what it repeats, this is a stray copy of", original->file->name.ptr);
}

static void check_content(struct search *search, struct suspect *suspect,
                          const struct file_content *content) {
    search->current = suspect;
    search->nearest = NULL;
    for (size_t i = 0; i < content->documents.count; i++)
        add_facts_of(search, content->documents.items[i], HASH_START);
    for (size_t i = 0; i < content->rows.count && wants_facts(search); i++) {
        const struct unreal_row *row = content->rows.items[i];
        add_fact(search, hash_more(hash_more(HASH_START, row->tag), row->target));
    }
    if (search->nearest) judge_content(search);
}

void copies_warn(const struct config_files *files, const struct file_content *contents,
                 struct diagnostics *diagnostics) {
    struct search search = {.by_name.fold = true, .diagnostics = diagnostics};
    size_t count = files->items.count;
    struct suspect *suspects = arena_alloc(&search.arena, count * sizeof *suspects);
    if (!suspects) count = 0;
    for (size_t i = 0; i < count; i++) {
        suspects[i].file = files->items.items[i];
        if (!table_put(&search.by_name, suspects[i].file->name, &suspects[i])) search.arena.failed = true;
    }
    for (size_t i = 0; i < count; i++) check_name(&search, &suspects[i]);
    for (size_t i = 0; i < count && count > 1; i++) check_content(&search, &suspects[i], &contents[i]);
    if (search.arena.failed) diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    table_free(&search.by_name);
    table_free(&search.facts);
    arena_free(&search.arena);
}
