#include "proto/model/tag.h"

#include "proto/base/utf8.h"

#define TOO_LONG "is longer than the limit of 255 bytes"

static const char *check_segment(slice segment) {
    if (!segment.len) return "has an empty segment";
    for (size_t at = 0; at < segment.len;) {
        uint32_t point;
        size_t length = utf8_decode(slice_from(segment, at), &point);
        if (!length) return "is not UTF-8";
        if (utf8_is_control(point)) return "has a control character";
        if (point == '\'' || point == '"') return "has a quote";
        if (point == ',') return "has a comma";
        if (point == '*') return "has a '*'";
        at += length;
    }
    return NULL;
}

/* Nearly every tag: ASCII with nothing to drop or refuse. */
static bool is_plain(slice tag) {
    size_t segment = 0; /* where the last one starts */
    for (size_t i = 0; i < tag.len; i++) {
        unsigned char c = (unsigned char)tag.ptr[i];
        if (c > '.' && c <= '~') continue;
        if (c == '-') continue;
        if (c != '.' || i == segment) return false;
        segment = i + 1;
    }
    return segment < tag.len;
}

const char *tag_normalize(slice input, struct name *tag) {
    if (is_plain(input) && name_set(tag, input)) return NULL;
    size_t len = 0;
    name_set(tag, NO_SLICE);
    if (!input.len) return "is empty";
    for (size_t start = 0, end = 0; start <= input.len; start = ++end) {
        while (end < input.len && input.ptr[end] != '.') end++;
        slice segment = {input.ptr + start, end - start};
        while (segment.len && segment.ptr[0] == ' ') segment = slice_from(segment, 1);
        while (segment.len && segment.ptr[segment.len - 1] == ' ') segment.len--;
        const char *problem = TOO_LONG;
        if (len + segment.len <= LIMIT_NAME) problem = check_segment(segment);
        if (problem) {
            tag->text[0] = '\0';
            return problem;
        }
        memcpy(tag->text + len, segment.ptr, segment.len);
        len += segment.len;
        tag->text[len++] = '.';
    }
    tag->len = (uint8_t)(len - 1);
    tag->text[tag->len] = '\0';
    return NULL;
}

bool tag_is_normal(slice tag) {
    struct name normal;
    return !tag_normalize(tag, &normal) && normal.len == tag.len;
}

/* The channel whose root the tag is under, or NO_CHANNEL. */
static int root_over(slice tag, const struct name roots[CHANNEL_COUNT]) {
    char first = ascii_lower(tag.ptr[0]);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (ascii_lower(roots[i].text[0]) == first && tag_is_under(tag, name_slice(&roots[i]))) return i;
    return NO_CHANNEL;
}

bool tag_is_full(slice tag, const struct name roots[CHANNEL_COUNT]) {
    return root_over(tag, roots) != NO_CHANNEL || tag_is_under(tag, slice_of(TAG_FAMILY));
}

const char *tag_expand(slice input, const struct name roots[CHANNEL_COUNT], int channel, struct name *tag) {
    const char *problem = tag_normalize(input, tag);
    if (problem) return problem;
    int over = root_over(name_slice(tag), roots);
    if (over != NO_CHANNEL) {
        memcpy(tag->text, roots[over].text, roots[over].len);
        return NULL;
    }
    if (tag_is_under(name_slice(tag), slice_of(TAG_FAMILY))) return NULL;
    slice root = name_slice(&roots[channel]);
    if (root.len + 1 + tag->len > LIMIT_NAME) return TOO_LONG " once the channel's root is put before it";
    memmove(tag->text + root.len + 1, tag->text, (size_t)tag->len + 1);
    memcpy(tag->text, root.ptr, root.len);
    tag->text[root.len] = '.';
    tag->len = (uint8_t)(root.len + 1 + tag->len);
    return NULL;
}

void tag_default_root(int channel, struct name *root) {
    size_t len = strlen(channel_words[channel]);
    name_set(root, slice_of(TAG_FAMILY "."));
    memcpy(root->text + root->len, channel_words[channel], len + 1);
    root->len = (uint8_t)(root->len + len);
}

bool tag_is_under(slice tag, slice branch) {
    if (!branch.len || tag.len < branch.len || (tag.len > branch.len && tag.ptr[branch.len] != '.'))
        return false;
    return slice_equal_fold((slice){tag.ptr, branch.len}, branch);
}

bool tag_is_below(slice tag, slice branch) {
    return tag.len > branch.len && tag_is_under(tag, branch);
}

slice tag_parent(slice tag) {
    while (tag.len && tag.ptr[--tag.len] != '.') continue;
    return tag;
}

slice tag_leaf(slice tag) {
    size_t parent = tag_parent(tag).len;
    return parent ? slice_from(tag, parent + 1) : tag;
}

slice tag_short(slice tag, slice root) {
    return tag_is_below(tag, root) ? slice_from(tag, root.len + 1) : tag;
}
