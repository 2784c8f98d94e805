#include "tools/fleet/follower.h"

#include "proto/os/process.h"
#include "tools/shared/instance_file.h"
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

/* Of being overtaken by other publishers, with no step forward, before that counts as a trouble. */
#define MOST_SETBACKS 8

static struct subject subject_of(const struct broker *broker, const struct origin *origin, int64_t branch) {
    return broker_subject(broker, "history.%s.%s.%" PRId64,
                          instance_file_stem(name_slice(&origin->machine)).text, origin->history, branch);
}

/* The last message of one branch. */
struct ending {
    int64_t branch, sequence; /* the second is 0 if it has none */
    struct position position;
    bool is_ours; /* in form, and by its instance's name */
};

static int read_ending(const struct follower *follower, struct broker *broker, int64_t branch,
                       struct ending *ending, struct trouble *trouble) {
    struct subject subject = subject_of(broker, &follower->origin, branch);
    natsMsg *last;
    *ending = (struct ending){.branch = branch};
    int found = broker_last(broker, &subject, &last, trouble);
    if (found <= 0) return found;
    struct message message;
    enum message_status status = message_unpack(broker_bytes(last), &message);
    if (status == MESSAGE_TOO_NEW)
        quit(STATUS_USAGE, "A newer version has published the instance %s. Upgrade GameFlow.",
             follower->origin.instance.text);
    ending->sequence = (int64_t)natsMsg_GetSequence(last);
    ending->position = message.to;
    ending->is_ours = !status && strcmp(message.origin.instance.text, follower->origin.instance.text) == 0;
    natsMsg_Destroy(last);
    return 0;
}

/* Takes the branch that the source went through; else one that it may have; else the first that is empty. */
static int find_branch(const struct follower *follower, struct publishing *publishing, struct ending *chosen,
                       struct trouble *trouble) {
    *chosen = (struct ending){0};
    for (int64_t branch = 0;; branch++) {
        struct ending ending;
        if (read_ending(follower, publishing->broker, branch, &ending, trouble)) return -1;
        if (!ending.sequence) {
            if (!chosen->sequence) *chosen = ending;
            return 0;
        }
        if (!ending.is_ours) continue;
        enum kinship kinship =
            source_compare(&publishing->source, &follower->origin, &ending.position, trouble);
        if (kinship == KINSHIP_TROUBLE) return -1;
        if (kinship != OTHER_PAST) *chosen = ending;
        if (kinship == SAME_PAST) return 0;
    }
}

/* Gives 1 if all that it sent has expired. There is no call to send that again. */
static int has_expired(const struct follower *follower, struct broker *broker, struct trouble *trouble) {
    struct ending ending;
    if (!follower->position.run) return 0;
    int64_t created_ns = broker->stream.created_ns;
    if (broker_provide(broker, trouble)) return -1;
    if (broker->stream.created_ns != created_ns)
        return TROUBLE(trouble, STATUS_DAEMON_ERROR, "The stream was deleted.");
    if (follower->sequence >= broker->stream.first) return 0;
    if (read_ending(follower, broker, follower->origin.branch, &ending, trouble)) return -1;
    return !ending.sequence;
}

static int place(struct follower *follower, struct publishing *publishing, struct trouble *trouble) {
    struct ending ending = {.branch = follower->origin.branch, .position = follower->position};
    int expired = has_expired(follower, publishing->broker, trouble);
    if (expired < 0 || (!expired && find_branch(follower, publishing, &ending, trouble))) return -1;
    if (ending.branch && !ending.position.run)
        warn("The stream has another past of the instance %s, as after a power cut or from a copy of its "
             "database. "
             "This one is published apart, from its start.",
             follower->origin.instance.text);
    follower->origin.branch = ending.branch;
    follower->position = ending.position;
    follower->sequence = ending.sequence;
    follower->is_placed = true;
    return 0;
}

static void forget_past(struct follower *follower) {
    *follower = (struct follower){.origin = follower->origin};
}

static int compare_files(const void *a, const void *b) {
    return strcmp(TEXT_OF(*(const gf_value *const *)a, "name").ptr,
                  TEXT_OF(*(const gf_value *const *)b, "name").ptr);
}

/* In the order of their names, so that the same files make the same parcel. */
static void pack_files(struct buffer *out, const gf_value *files) {
    size_t count = gf_value_count(files);
    const gf_value **sorted = (const gf_value **)must_exist(calloc(count + 1, sizeof(const gf_value *)));
    for (size_t i = 0; i < count; i++) sorted[i] = gf_value_at(files, i);
    qsort((void *)sorted, count, sizeof(const gf_value *), compare_files);
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) {
        struct map file = map_open(out);
        map_slice(file, "name", TEXT_OF(sorted[i], "name"));
        pack_binary(map_key(file, "text"), TEXT_OF(sorted[i], "text"));
    }
    free((void *)sorted);
}

/* Sets the follower's `config`. Gives 1, or 0 if the source lacks that revision, as a recording may. */
static int send_config(struct follower *follower, struct publishing *publishing, int64_t revision,
                       struct trouble *trouble) {
    if (follower->revision == revision && post_has(&publishing->post, &follower->config)) return 1;
    follower->revision = 0;
    gf_value *answer;
    struct source *source = &publishing->source;
    if (source_ask(source, "config_get", source_options("revision", revision), &answer, trouble)) {
        if (source->result != GF_ERR_NOT_FOUND) return -1;
        source->result = GF_OK;
        return 0;
    }
    struct buffer files = {0};
    pack_files(&files, gf_value_get(answer, "files"));
    gf_value_free(answer);
    int status = post_send(&publishing->post, must_hold(&files), &follower->config, trouble);
    buffer_free(&files);
    if (status) return -1;
    follower->revision = revision;
    return 1;
}

static int add_configs(struct follower *follower, struct publishing *publishing, struct trouble *trouble) {
    struct stretch *stretch = &publishing->stretch;
    struct items configs = items_open(map_key(stretch->map, "configs"));
    for (size_t i = 0; i < BUFFER_COUNT(&stretch->revisions, int64_t); i++) {
        int64_t revision = BUFFER_ITEMS(&stretch->revisions, int64_t)[i];
        int sent = send_config(follower, publishing, revision, trouble);
        if (sent < 0) return -1;
        if (!sent) continue;
        struct map config = map_open(items_next(&configs));
        map_int(config, "revision", revision);
        parcel_pack(map_key(config, "parcel"), &follower->config);
    }
    return 0;
}

/* As broker_send. */
static int send_stretch(struct follower *follower, struct publishing *publishing, struct trouble *trouble) {
    struct stretch *stretch = &publishing->stretch;
    if (add_configs(follower, publishing, trouble)) return -1;
    struct message message = {follower->origin, stretch->from, stretch->to,
                              .content = must_hold(&stretch->content)};
    if (message.content.len > publishing->broker->stream.room) {
        if (post_send(&publishing->post, message.content, &message.parcel, trouble)) return -1;
        message.content = NO_SLICE;
    }
    struct buffer bytes = {0};
    message_pack(&bytes, &message);
    struct subject subject = subject_of(publishing->broker, &follower->origin, follower->origin.branch);
    int stored = broker_send(publishing->broker, &subject, must_hold(&bytes), &follower->sequence, trouble);
    buffer_free(&bytes);
    follower->is_placed = stored > 0;
    return stored;
}

static void note_sent(struct follower *follower, struct publishing *publishing) {
    const struct stretch *stretch = &publishing->stretch;
    const char *instance = follower->origin.instance.text;
    if (stretch->start > stretch->from.seq) {
        warn("Gap: events %" PRId64 " to %" PRId64
             " of the instance %s were pruned before they were published.",
             stretch->from.seq + 1, stretch->start, instance);
        publishing->gaps++;
    }
    if (stretch->dropped > follower->dropped) {
        warn("Gap: refusals of the instance %s went over its limit before they were published.", instance);
        follower->dropped = stretch->dropped;
        publishing->gaps++;
    }
    follower->position = stretch->to;
    publishing->events += stretch->to.seq - stretch->start;
    publishing->messages++;
    patience_note_progress(&publishing->patience);
}

static struct position position_of_row(const gf_value *row) {
    return (struct position){.run = INT_OF(row, "run"),
                             .seq = INT_OF(row, "seq"),
                             .marker = INT_OF(row, "last_marker"),
                             .refusal = INT_OF(row, "refusals")};
}

int follower_catch_up(struct follower *follower, struct publishing *publishing, const gf_value *row,
                      struct trouble *trouble) {
    struct source *source = &publishing->source;
    if (source_visit(source, &follower->origin, trouble)) return -1;
    enum kinship kinship = source_compare_notes(source, row, &follower->position, trouble);
    if (kinship == KINSHIP_TROUBLE) return -1;
    if (kinship == OTHER_PAST) forget_past(follower);
    struct position goal = position_of_row(row), furthest = follower->position;
    for (int setbacks = 0; process_caught_stop() != SIGINT;) {
        if (!follower->is_placed && place(follower, publishing, trouble)) return -1;
        if (position_is_ahead(&follower->position, &furthest)) setbacks = 0;
        position_advance(&furthest, &follower->position);
        enum stretch_result result = stretch_read(&publishing->stretch, source, &follower->position, trouble);
        if (result == STRETCH_TROUBLE) return -1;
        if (result == STRETCH_NONE) break;
        if (result == STRETCH_OF_OTHER_PAST) forget_past(follower);
        int stored = result == STRETCH_FOUND ? send_stretch(follower, publishing, trouble) : 0;
        if (stored < 0) return -1;
        if (stored) note_sent(follower, publishing);
        if (stored && !position_is_ahead(&goal, &follower->position)) break;
        if (!stored && ++setbacks == MOST_SETBACKS)
            return TROUBLE(trouble, STATUS_DAEMON_ERROR,
                           "The stream and the instance %s do not agree on where it stands.",
                           follower->origin.instance.text);
    }
    return 0;
}
