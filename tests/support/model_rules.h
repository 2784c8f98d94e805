/* The reference model's configuration: made up at random, both as data and as files. The model is written
 * from the manual, and shares no code with the engine. */
#ifndef TESTS_MODEL_RULES_H
#define TESTS_MODEL_RULES_H

#include "proto/model/tag.h"
#include "tests/support/values.h"

/* A tag is a number. Rules name the first few; the rest are there to fill a stack. */
#define NONE (-1)
#define MODEL_RULED_TAGS 8
#define MODEL_TAGS 42
#define MODEL_OLD_TAG 7 /* the one that may be redirected */
#define MODEL_MOST_RULES 16

typedef uint64_t model_tags; /* a bit for each */

enum model_key { MODEL_ANY, MODEL_BRANCH, MODEL_EXACT };
enum model_stacking { MODEL_PUSH, MODEL_CLEAR };

/* What one document says of one key. A number that it leaves out is NONE. */
struct model_rule {
    enum model_key key;
    int tag;
    model_tags allow, always_allow, deny, required[CHANNEL_COUNT], excluded[CHANNEL_COUNT];
    int closed, terminal, revert, stacking, default_tag, go;
    int64_t after_us;
    struct {
        int channel, tag;
    } sets[2];
    int set_count;
};

struct model_channel_rules {
    struct model_rule rules[MODEL_MOST_RULES]; /* outermost first, and then as written */
    int count, initial, new_name;
    bool strict;
    model_tags declared, hold_while[CHANNEL_COUNT];
};

struct model_rules {
    struct model_channel_rules channels[CHANNEL_COUNT];
};

/* Writes the same as three files in the folder. Its initial states may break a condition. */
void model_invent_rules(struct model_rules *rules, const char *folder);

/* From now on so many channels have rules, two to four, and only one in so many links between them is
 * written. At first it is four and one. */
void model_rule_channels(unsigned count, unsigned one_link_in);

/* One of the channels that have rules, and one of the tags that rules name. */
int model_pick_channel(void);
int model_pick_tag(void);

const char *model_short_tag(int tag);
/* From a full tag or nil. The test fails on any other. */
int model_read_tag(int channel, doc tag);
int model_read_channel(doc name);

bool model_is_under(int tag, int branch);
bool model_covers(model_tags entries, int tag);
bool model_serves(const struct model_rule *rule, int state);
bool model_same_key(const struct model_rule *a, const struct model_rule *b);
int model_redirect(const struct model_channel_rules *channel, int tag);

#endif
