#include "tools/fleet/source.h"

#include <gameflow_embed.h>

#define DAEMON_TIMEOUT_MS 10000
#define FILE_TIMEOUT_MS 3600000

static enum status status_of(gf_result result) {
    if (result == GF_ERR_DISCONNECTED) return STATUS_NO_DAEMON;
    if (result == GF_ERR_TIMEOUT) return STATUS_TIMED_OUT;
    return result >= GF_ERR_BAD_REQUEST ? STATUS_DAEMON_ERROR : STATUS_USAGE;
}

int source_open(struct source *source, struct trouble *trouble) {
    if (source->client) return 0;
    const struct settings *settings = source->settings;
    gf_error error;
    gf_options options = {.name = "publish",
                          .address = settings->address,
                          .timeout_ms = settings->db ? FILE_TIMEOUT_MS : DAEMON_TIMEOUT_MS,
                          .async_limit = 1,
                          .error = &error,
                          .no_instance = true};
    if (settings->db) {
        gf_embed_options file = {.db = settings->db, .read_only = true};
        if (gf_open_embedded(&options, &file, &source->client)) quit(STATUS_USAGE, "%s", error.message);
        return 0;
    }
    if (settings->timeout_us / 1000 < options.timeout_ms)
        options.timeout_ms = (int)(settings->timeout_us / 1000) + 1;
    gf_result result = gf_open(&options, &source->client);
    if (!result) return 0;
    if (result != GF_ERR_DISCONNECTED && result != GF_ERR_TIMEOUT)
        quit(status_of(result), "%s", error.message);
    return TROUBLE(trouble, status_of(result), "%s", error.message);
}

void source_close(struct source *source) {
    gf_close(source->client);
    source->client = NULL;
}

static int explain(struct source *source, gf_result result, struct trouble *trouble) {
    source->result = result;
    if (!result) return 0;
    if (result == GF_ERR_MEMORY) must_exist(NULL);
    return TROUBLE(trouble, status_of(result), "%s", gf_last_error(source->client));
}

int source_visit(struct source *source, const struct origin *origin, struct trouble *trouble) {
    return explain(source, gf_visit(source->client, origin->instance.text, origin->history), trouble);
}

int source_ask(struct source *source, const char *method, gf_builder *options, gf_value **answer,
               struct trouble *trouble) {
    struct failure failure = {0};
    return explain(source, query_send(source->client, method, options, answer, &failure), trouble);
}

gf_builder *source_options(const char *key, int64_t value) {
    gf_builder *options = query_options();
    entry_int(options, key, value);
    return options;
}

int source_find(struct source *source, const struct origin *origin, gf_value **answer,
                struct trouble *trouble) {
    gf_builder *options = query_options();
    entry_text(options, "name", origin->instance.text);
    if (source_ask(source, "instances", options, answer, trouble)) return -1;
    if (slice_is(TEXT_OF(first_of(*answer, "instances"), "history"), origin->history)) return 1;
    gf_value_free(*answer);
    *answer = NULL;
    return 0;
}

static int ask_from(struct source *source, const char *list, int64_t number, gf_value **answer,
                    struct trouble *trouble) {
    gf_builder *options = source_options("after", number - 1);
    entry_int(options, "limit", 1);
    entry_bool(options, "newest", false);
    return source_ask(source, list, options, answer, trouble);
}

static enum kinship compare_marker(struct source *source, const gf_value *row,
                                   const struct position *position, struct trouble *trouble) {
    gf_value *answer;
    if (ask_from(source, "markers", position->marker, &answer, trouble)) return KINSHIP_TROUBLE;
    const gf_value *marker = first_of(answer, "markers");
    bool fits = INT_OF(row, "first_seq") > 1; /* it may be pruned */
    if (INT_OF(marker, "id") == position->marker) fits = INT_OF(marker, "time_us") == position->marker_us;
    gf_value_free(answer);
    return fits ? SAME_PAST : OTHER_PAST;
}

/* A repeat takes the number away from its row. */
static enum kinship compare_refusal(struct source *source, const struct position *position,
                                    struct trouble *trouble) {
    gf_value *answer;
    if (ask_from(source, "refusals", position->refusal, &answer, trouble)) return KINSHIP_TROUBLE;
    const gf_value *refusal = first_of(answer, "refusals");
    bool fits = INT_OF(answer, "total") >= position->refusal;
    if (INT_OF(refusal, "number") == position->refusal)
        fits = INT_OF(refusal, "time_us") == position->refusal_us;
    gf_value_free(answer);
    return fits ? SAME_PAST : OTHER_PAST;
}

enum kinship source_compare_notes(struct source *source, const gf_value *row, const struct position *position,
                                  struct trouble *trouble) {
    enum kinship kinship = position->marker ? compare_marker(source, row, position, trouble) : SAME_PAST;
    if (kinship == SAME_PAST && position->refusal) kinship = compare_refusal(source, position, trouble);
    return kinship;
}

static enum kinship compare_with_row(struct source *source, const gf_value *row,
                                     const struct position *position, struct trouble *trouble) {
    if (position->seq > INT_OF(row, "seq") || position->run > INT_OF(row, "run")) return OTHER_PAST;
    if (position->seq < INT_OF(row, "first_seq") - 1) return UNKNOWN_PAST;
    gf_value *snapshot;
    struct position own;
    if (source_ask(source, "status", source_options("at", position->seq), &snapshot, trouble))
        return KINSHIP_TROUBLE;
    position_set_state(&own, object_of(snapshot));
    gf_value_free(snapshot);
    return position_same_state(&own, position) ? source_compare_notes(source, row, position, trouble)
                                               : OTHER_PAST;
}

/* The row is read anew, since another publisher may have got past an older one. */
enum kinship source_compare(struct source *source, const struct origin *origin,
                            const struct position *position, struct trouble *trouble) {
    gf_value *answer;
    int found = source_find(source, origin, &answer, trouble);
    if (!found) {
        source->result = GF_ERR_NOT_FOUND;
        (void)TROUBLE(trouble, STATUS_DAEMON_ERROR, "The instance was deleted.");
    }
    if (found <= 0) return KINSHIP_TROUBLE;
    enum kinship kinship = compare_with_row(source, first_of(answer, "instances"), position, trouble);
    gf_value_free(answer);
    return kinship;
}
