/* What the drawing of a channel's rules has in it, whatever it is written as. */
#ifndef CONFIG_GRAPH_WALK_H
#define CONFIG_GRAPH_WALK_H

#include "server/config/graph_syntax.h"
#include "server/flow/rules.h"

struct graph_edge {
    const struct known_tag *from, *to;
    bool is_from_key; /* it leaves the key of the branch `from`, and stands for an arrow from each state there
                       */
    enum arrow arrow;
    int64_t after_us; /* of a timeout */
};

struct graph_walk {
    const struct rules *rules;
    int channel;
    /* Where the visitors write. It fails once it passes `limit` bytes, or if the work is out of all
     * proportion to that. */
    struct buffer *out;
    size_t limit;

    /* A state, or a branch's key. The label is its name, and a line for each note. */
    void (*node)(struct graph_walk *walk, const struct known_tag *tag, enum shape shape, slice label);
    /* Round the nodes of a branch. Either may be NULL. */
    void (*open_branch)(struct graph_walk *walk, const struct known_tag *branch);
    void (*close_branch)(struct graph_walk *walk);
    void (*edge)(struct graph_walk *walk, const struct graph_edge *edge);
};

void graph_walk_nodes(struct graph_walk *walk);

/* One arrow for each state under an entry that the rules let through, so that vetoes show as gaps. */
void graph_walk_edges(struct graph_walk *walk);

/* Whether the drawing has a node for the tag. */
bool graph_has_node(const struct known_tag *tag, int channel);

#endif
