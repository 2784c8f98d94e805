#include "server/config/models/read_tags.h"

#include "proto/base/suggest.h"
#include "server/config/text/unreal.h"

static bool fits_channel(const struct channel_reader *reader, const struct node *node, slice tag,
                         enum tag_use use) {
    const struct name *roots = reader->rules->roots;
    const char *own = channel_words[reader->channel];
    slice root = name_slice(&roots[reader->channel]);
    if (tag_is_below(tag, root)) return true; /* roots do not overlap */
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        if (i == reader->channel || !tag_is_under(tag, name_slice(&roots[i]))) continue;
        diagnose_error(reader->diagnostics, node->origin,
                       "'%.*s' belongs to %s, not to %s. Use a state of %s.", SLICE_ARG(tag),
                       channel_words[i], own, own);
        return false;
    }
    if (use == USE_OLD_NAME) return true;
    if (use == USE_BRANCH && tag_is_under(tag, root)) return true;
    diagnose_error(reader->diagnostics, node->origin,
                   "'%.*s' is not a state of %s, whose states lie below %s.", SLICE_ARG(tag), own, root.ptr);
    return false;
}

bool read_full_tag(const struct channel_reader *reader, const struct node *node, enum tag_use use,
                   struct name *tag) {
    if (!node || node->kind != NODE_SCALAR) return node_tag(node, tag, reader->diagnostics);
    const char *problem = tag_expand(node->text, reader->rules->roots, reader->channel, tag);
    if (problem) {
        /* If it is a tag as written, only the root has made it too long. */
        if (node_tag(node, tag, reader->diagnostics))
            diagnose_error(reader->diagnostics, node->origin, "this tag %s. Shorten it.", problem);
        return false;
    }
    /* An old name may lie outside the channel, as after a change of root, so long as its redirect does not.
     */
    const struct known_tag *known = rules_find(reader->rules, name_slice(tag));
    bool redirected = known && known->redirect && use != USE_OLD_NAME;
    if (redirected && unreal_is_none(known->redirect->name)) {
        diagnose_error(reader->diagnostics, node->origin,
                       "'%.*s' is deleted: a GameplayTagRedirects row leads it to no tag. Remove it here, or "
                       "remove that row.",
                       NODE_ARG(node));
        return false;
    }
    return fits_channel(reader, node, redirected ? known->redirect->name : name_slice(tag), use);
}

struct known_tag *read_mention(const struct channel_reader *reader, const struct node *node,
                               const struct name *tag, enum mention_role role) {
    struct known_tag *known = rules_intern(reader->rules, name_slice(tag), node->origin);
    const struct subject *subject = &reader->diagnostics->subject;
    struct mention mention = {node, known, role, reader->channel, subject->tags[0], subject->channel};
    if (known) buffer_add(reader->mentions, &mention, sizeof mention);
    return known;
}

struct known_tag *read_known_tag(const struct channel_reader *reader, const struct node *node,
                                 enum mention_role role) {
    struct name tag;
    if (!read_full_tag(reader, node, role == MENTION_ENTRY ? USE_BRANCH : USE_STATE, &tag)) return NULL;
    struct known_tag *known = read_mention(reader, node, &tag, role);
    return known && known->redirect ? known->redirect : known;
}

bool read_entries(const struct channel_reader *reader, const struct node *list, struct list *tags) {
    bool any = false;
    NODE_EACH_ITEM (entry, list, reader->diagnostics) {
        struct known_tag *tag = read_known_tag(reader, entry, MENTION_ENTRY);
        any = true;
        if (tag) list_add(tags, &reader->rules->arena, tag);
    }
    return any;
}

void declare_listed(struct rules *rules, struct known_tag *tag) {
    if (!tag) return;
    if (tag->redirect && unreal_is_none(tag->redirect->name)) return;
    if (tag->redirect) tag = tag->redirect;
    tag->listed = true;
    rules_declare(rules, tag);
}

int read_channel_key(const struct node *key, const struct node *seen[CHANNEL_COUNT],
                     struct diagnostics *diagnostics) {
    int channel = channel_find(key->text);
    if (channel < 0) {
        struct suggestion nearest = suggest_for(key->text);
        suggest_consider_words(&nearest, channel_words);
        diagnose_error(diagnostics, key->origin,
                       "unknown channel '%.*s'.%s The channels are " CHANNEL_LIST ".", NODE_ARG(key),
                       suggest_hint(&nearest));
        return NO_CHANNEL;
    }
    if (seen[channel]) node_report_repeat(key, seen[channel], diagnostics);
    seen[channel] = key;
    return channel;
}
