#include "tools/inspector/inquiry.h"

#include "proto/base/limits.h"
#include "proto/base/utf8.h"
#include "tools/inspector/places.h"
#include "tools/inspector/query.h"
#include "tools/inspector/subprocess.h"
#include "tools/shared/exit_status.h"
#include "tools/shared/sibling.h"
#include <stdlib.h>

#define PATIENCE_S 60
#define MOST_PARAMETERS 4
#define MOST_VALUE_BYTES 4096

struct inquiry {
    const char *name, *command; /* `command` does the same with no limit of time */
    struct passed {
        const char *parameter, *flag;
        bool is_of_past;
    } passed[MOST_PARAMETERS];
    struct places places; /* of its own, so that no proof keeps a way waiting */
};

static struct inquiry inquiries[] = {
    {"findings", "check", .passed = {{"revision", "--revision", true}}},
    {"proof", "prove", .passed = {{"revision", "--revision", true}, {"always", "--always", false}}},
    {"way", "goto --dry-run",
     .passed = {{"revision", "--revision", true},
                {"at", "--at", true},
                {"channel", "--channel", false},
                {"tag", "--to", false}}},
};

struct inquiry *inquiry_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(inquiries); i++)
        if (strcmp(inquiries[i].name, name) == 0) return &inquiries[i];
    return NULL;
}

/* The program, its mode and the question; three flags for the source, and the parameters; and NULL. */
struct command_line {
    const char *words[3 + 2 * (3 + MOST_PARAMETERS) + 1];
    size_t count;
};

static void add_flag(struct command_line *line, const char *flag, const char *value) {
    if (!value || !*value) return;
    line->words[line->count++] = flag;
    line->words[line->count++] = value;
}

/* Returns the name of a parameter that no command line can carry, or NULL. A stand-in has no past, and
 * numbers its one revision in its own way. */
static const char *add_parameters(struct command_line *line, const struct inquiry *inquiry,
                                  struct MHD_Connection *request, bool is_stand_in) {
    for (size_t i = 0; i < MOST_PARAMETERS && inquiry->passed[i].parameter; i++) {
        const struct passed *passed = &inquiry->passed[i];
        const char *value = query_text(request, passed->parameter);
        if (!value || (passed->is_of_past && is_stand_in)) continue;
        if (strlen(value) > MOST_VALUE_BYTES || !utf8_is_text(slice_of(value))) return passed->parameter;
        add_flag(line, passed->flag, value);
    }
    return NULL;
}

static struct answer present_exit(int64_t status, char *output) {
    if (!*output) {
        free(output);
        return answer_with(
            MHD_HTTP_INTERNAL_SERVER_ERROR,
            "The program gameflow gave no answer. Install the one that came with this inspector.");
    }
    struct answer answer = {.status = MHD_HTTP_BAD_REQUEST, .body = output};
    if (status == STATUS_DONE) answer.status = MHD_HTTP_OK;
    if (status == STATUS_NO_DAEMON || status == STATUS_TIMED_OUT)
        answer.status = MHD_HTTP_SERVICE_UNAVAILABLE;
    return answer;
}

static struct answer present(const struct inquiry *inquiry, struct subprocess_result result) {
    switch (result.end) {
    case SUBPROCESS_EXITED: return present_exit(result.status, result.output);
    case SUBPROCESS_UNSTARTED:
        return answer_saying(MHD_HTTP_INTERNAL_SERVER_ERROR,
                             "Cannot start the program gameflow (%s). Put it beside gameflow-inspector.",
                             uv_strerror(result.error));
    case SUBPROCESS_TOO_SLOW:
        return answer_saying(MHD_HTTP_GATEWAY_TIMEOUT,
                             "Gave up after %d seconds. 'gameflow %s' has no such limit.", PATIENCE_S,
                             inquiry->command);
    case SUBPROCESS_ABANDONED: return answer_with(MHD_HTTP_BAD_REQUEST, "Gave up, as the asker hung up.");
    case SUBPROCESS_BROKEN: break;
    }
    return answer_saying(MHD_HTTP_INTERNAL_SERVER_ERROR,
                         "The search was cut short, perhaps for lack of memory. Try 'gameflow %s'.",
                         inquiry->command);
}

static struct answer run(struct inquiry *inquiry, const struct command_line *line,
                         struct MHD_Connection *request) {
    if (!places_take(&inquiry->places))
        return answer_saying(MHD_HTTP_TOO_MANY_REQUESTS,
                             "The limit of %d such searches are under way. Ask again when one has ended.",
                             MOST_AT_ONCE);
    MHD_socket asker = MHD_get_connection_info(request, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    struct subprocess_result result =
        subprocess_run(&(struct subprocess){.words = line->words,
                                            .patience_ms = PATIENCE_S * 1000,
                                            .asker = handle_from_native((intptr_t)asker)});
    places_leave(&inquiry->places);
    return present(inquiry, result);
}

struct answer inquiry_answer(struct inquiry *inquiry, struct source *source, struct MHD_Connection *request) {
    const char *instance = query_text(request, "instance");
    gf_client *client = NULL;
    gf_error error;
    uv_mutex_lock(&source->lock);
    gf_result result = source_client(source, instance, false, &client, &error);
    bool is_stand_in = client == source->stand_in;
    uv_mutex_unlock(&source->lock);
    if (result) return answer_failure(result, error.message);

    struct sibling room;
    struct command_line line = {{sibling_find("gameflow", &room), "__inquire", inquiry->name}, .count = 3};
    add_flag(&line, "--address", source->address);
    add_flag(&line, "--db", source->db);
    add_flag(&line, "--instance", source_instance(source, instance));
    const char *unfit = add_parameters(&line, inquiry, request, is_stand_in);
    if (unfit)
        return answer_saying(MHD_HTTP_BAD_REQUEST, "'%s' must be UTF-8 text of at most %d bytes.", unfit,
                             MOST_VALUE_BYTES);
    return run(inquiry, &line, request);
}
