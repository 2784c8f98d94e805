#include "server/config/text/yaml_alias.h"

struct anchor *yaml_anchor_add(struct table *anchors, slice name, struct arena *arena) {
    struct anchor *anchor = arena_alloc(arena, sizeof *anchor);
    if (anchor && table_put(anchors, arena_copy(arena, name), anchor)) return anchor;
    arena->failed = true;
    return NULL;
}

/* Counts the value as its readers will walk it. Returns NULL, or the limit that it passes. */
static const char *count_use(const struct node *node, int depth, struct alias_use *use) {
    use->nodes++;
    use->bytes += node->text.len;
    if (use->nodes > LIMIT_ALIAS_NODES) return "1,000,000 values in all";
    if (use->bytes > LIMIT_ALIAS_BYTES) return "8 MiB of text in all";
    if (node->kind != NODE_SCALAR && depth == LIMIT_DEPTH) return "16 levels";
    NODE_EACH (child, node->first) {
        if (child->key) use->bytes += child->key->text.len;
        const char *passed = count_use(child, depth + 1, use);
        if (passed) return passed;
    }
    return NULL;
}

bool yaml_alias_resolve(const struct table *anchors, slice name, int depth, struct node *alias,
                        struct alias_use *use, struct diagnostics *diagnostics) {
    const struct anchor *anchor = table_find(anchors, name);
    struct origin origin = alias->origin;
    slice shown = utf8_cut(name, 120);
    if (!anchor) {
        diagnose_error(diagnostics, origin,
                       "the alias *%.*s has no anchor. Put &%.*s before a value above it, in the same "
                       "document of the same file.",
                       SLICE_ARG(shown), SLICE_ARG(shown));
        return false;
    }
    if (!anchor->node) {
        diagnose_error(diagnostics, origin,
                       "the alias *%.*s is inside the value that it stands for, so it would never end. Break "
                       "the cycle.",
                       SLICE_ARG(shown));
        return false;
    }
    const char *passed = count_use(anchor->node, depth, use);
    if (passed) {
        diagnose_error(diagnostics, origin, "aliases expand past the limit of %s. Use fewer or smaller ones.",
                       passed);
        return false;
    }
    *alias = *anchor->node;
    alias->origin = origin;
    alias->key = alias->next = NULL;
    return true;
}

/* Returns the link after the last entry that it appended. */
static struct node **merge_mapping(const struct node *map, struct table *keys, struct node **link,
                                   struct arena *arena, struct diagnostics *diagnostics) {
    if (map->kind != NODE_MAP) {
        diagnose_error(diagnostics, map->origin,
                       "'<<' merges only mappings. Give it the alias of one, or a list of such aliases.");
        return link;
    }
    NODE_EACH (entry, map->first) {
        if (table_find(keys, entry->key->text)) continue;
        struct node *copy = arena_alloc(arena, sizeof *copy);
        if (!copy || !table_put(keys, entry->key->text, (void *)entry->key)) {
            arena->failed = true;
            break;
        }
        *copy = *entry;
        copy->next = NULL;
        copy->merged = true;
        *link = copy;
        link = &copy->next;
    }
    return link;
}

void yaml_merge(const struct node *source, struct table *keys, struct node **link, struct arena *arena,
                struct diagnostics *diagnostics) {
    if (source->kind != NODE_LIST) {
        merge_mapping(source, keys, link, arena, diagnostics);
        return;
    }
    NODE_EACH (map, source->first) link = merge_mapping(map, keys, link, arena, diagnostics);
}
