#include "tests/support/story.h"

#include "proto/base/json.h"

void check_success(struct peer *game, const char *method, const char *params, const char *file, int line) {
    check_matches(call(game, method, params), "{code: success}", file, line);
}

doc entry_of(struct peer *game, const char *channel) {
    return call(game, "get", text("[%s]", channel));
}

static const char *short_tag(doc tag) {
    return object_is_nil(tag) ? "none" : strchr(text_at(tag, "") + strlen("PGX.Flow."), '.') + 1;
}

const char *path_of(struct peer *game, const char *channel) {
    doc entry = entry_of(game, channel), stack = at(entry, "stack");
    const char *path = "";
    for (size_t i = 0; i < object_count(stack); i++)
        path = text("%s%s ", path, short_tag(object_at(stack, i)));
    return text("%s%s%s", path, *path ? "> " : "", short_tag(at(entry, "state")));
}

const char *events_after(struct peer *game, int64_t seq) {
    doc events = at(call(game, "history", text("[{after: %" PRId64 "}]", seq)), "events");
    const char *words = "";
    for (size_t i = 0; i < object_count(events); i++) {
        doc event = object_at(events, i);
        words =
            text("%s%s%s=%s %s", words, i ? ", " : "", text_at(event, "channel"), short_tag(at(event, "to")),
                 text_at(event, object_is_nil(at(event, "via")) ? "kind" : "via"));
    }
    return words;
}

const char *save_of(struct peer *game) {
    return text_at(call(game, "save", "[]"), "save");
}

const char *restoring(const char *save, const char *options) {
    struct buffer quoted = {0};
    json_add_string(&quoted, slice_of(save));
    const char *params = text("[%s, {%s}]", buffer_text(&quoted), options);
    buffer_free(&quoted);
    return params;
}

struct peer *restart_after(struct peer *game, int64_t down_us) {
    struct host *host = game->host;
    peer_close(game);
    host_stop(host);
    host->now.wall_us += down_us;
    host->now.steady_us += down_us;
    host_restart(host);
    return peer_join(host, false);
}
