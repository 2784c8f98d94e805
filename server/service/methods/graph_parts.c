#include "server/service/methods/graph_parts.h"

#include "proto/wire/keys.h"
#include "server/config/graph_walk.h"

struct packing {
    struct graph_walk walk;
    struct items items; /* of the list at hand */
};

/* A state's id is its tag's index, as in the text, and those of keys come after all of these. */
static int64_t id_of(const struct graph_walk *walk, const struct known_tag *tag, bool is_key) {
    return (int64_t)(is_key ? walk->rules->tags.count + tag->index : tag->index);
}

static struct map next_item(struct graph_walk *walk) {
    return map_open(items_next(&((struct packing *)walk)->items));
}

/* Every line but the first, which is the name. */
static void pack_notes(struct map map, slice label) {
    struct items notes = items_open(map_key(map, KEY_NOTES));
    const char *end = label.ptr + label.len;
    for (const char *at = memchr(label.ptr, '\n', label.len); at;) {
        const char *start = at + 1;
        at = memchr(start, '\n', (size_t)(end - start));
        pack_slice(items_next(&notes), (slice){start, (size_t)((at ? at : end) - start)});
    }
}

static void pack_node(struct graph_walk *walk, const struct known_tag *tag, enum shape shape, slice label) {
    if (shape == SHAPE_BRANCH_KEY) return;
    struct map node = next_item(walk);
    map_int(node, KEY_ID, id_of(walk, tag, false));
    map_slice(node, KEY_STATE, tag->name);
    map_bool(node, KEY_OPEN, shape == SHAPE_OPEN);
    map_bool(node, KEY_TERMINAL, shape == SHAPE_TERMINAL);
    map_bool(node, KEY_INITIAL, tag == walk->rules->channels[walk->channel].initial);
    pack_notes(node, label);
}

static void pack_key(struct graph_walk *walk, const struct known_tag *tag, enum shape shape, slice label) {
    if (shape != SHAPE_BRANCH_KEY) return;
    struct map key = next_item(walk);
    map_int(key, KEY_ID, id_of(walk, tag, true));
    map_slice(key, KEY_BRANCH, tag->name);
    pack_notes(key, label);
}

static void pack_edge(struct graph_walk *walk, const struct graph_edge *edge) {
    struct map map = next_item(walk);
    map_int(map, KEY_FROM, id_of(walk, edge->from, edge->is_from_key));
    map_int(map, KEY_TO, id_of(walk, edge->to, false));
    map_bool(map, KEY_PUSH, edge->arrow == ARROW_PUSH);
    if (edge->arrow == ARROW_TIMEOUT) map_int(map, KEY_AFTER_US, edge->after_us);
}

bool graph_parts_pack(const struct rules *rules, int channel, struct map result) {
    struct packing packing = {.walk = {.rules = rules,
                                       .channel = channel,
                                       .limit = LIMIT_PAGE_BYTES,
                                       .out = result.out,
                                       .edge = pack_edge}};
    packing.items = items_open(map_key(result, KEY_NODES));
    packing.walk.node = pack_node;
    graph_walk_nodes(&packing.walk);
    packing.items = items_open(map_key(result, KEY_KEYS));
    packing.walk.node = pack_key;
    graph_walk_nodes(&packing.walk);
    packing.items = items_open(map_key(result, KEY_EDGES));
    graph_walk_edges(&packing.walk);
    return !result.out->failed;
}
