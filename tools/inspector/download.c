/* The service holds an export for the connection that asked, and drops it when that ends. So each download
 * has a client of its own, and nothing to clear away. */
#include "tools/inspector/download.h"

#include "tools/inspector/places.h"
#include "tools/inspector/query.h"
#include "tools/shared/instance_file.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define BLOCK_BYTES 65536

static struct places places;

struct download {
    gf_client *client;
    gf_value *piece;
    slice unsent; /* of the piece */
};

static void end_download(void *context) {
    struct download *download = context;
    gf_value_free(download->piece);
    gf_close(download->client);
    free(download);
    places_leave(&places);
}

/* After an error the browser has fewer bytes than were announced, and so keeps no file. */
static ssize_t give_bytes(void *context, uint64_t position, char *into, size_t room) {
    (void)position;
    struct download *download = context;
    if (!download->unsent.len) {
        gf_value_free(download->piece);
        if (gf_call(download->client, "export_read", NULL, &download->piece))
            return MHD_CONTENT_READER_END_WITH_ERROR;
        download->unsent.ptr = gf_value_text(gf_value_get(download->piece, "content"), &download->unsent.len);
        if (!download->unsent.len) return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    size_t size = download->unsent.len < room ? download->unsent.len : room;
    memcpy(into, download->unsent.ptr, size);
    download->unsent = slice_from(download->unsent, size);
    return (ssize_t)size;
}

/* With 0, of the current run. */
static gf_result export_run(gf_client *client, int64_t run, gf_value **exported) {
    gf_builder *params = gf_builder_new();
    if (!params) return GF_ERR_MEMORY;
    gf_build_map(params);
    if (run) {
        gf_build_string(params, "run");
        gf_build_int(params, run);
    }
    gf_build_end(params);
    gf_result result = gf_call(client, "export", params, exported);
    gf_builder_free(params);
    return result;
}

/* As `gameflow run --record-dir` names it. */
static void name_file(struct MHD_Response *response, const char *instance, int64_t run) {
    char header[sizeof(struct instance_file) + 80];
    snprintf(header, sizeof header, "attachment; filename=\"%s-run%" PRId64 ".gfrec\"",
             instance_file_stem(slice_of(instance)).text, run);
    MHD_add_response_header(response, "Content-Disposition", header);
}

/* An answer with a download has taken `download` over. */
static struct answer begin(struct download *download, struct source *source, const char *instance,
                           int64_t run) {
    gf_error error;
    gf_result result = source_open_apart(source, instance, &download->client, &error);
    if (result) return answer_failure(result, error.message);
    gf_value *status = NULL, *exported = NULL;
    result = gf_status(download->client, &status);
    if (!result) result = export_run(download->client, run, &exported);
    struct answer answer = {.status = MHD_HTTP_OK};
    if (result == GF_ERR_UNKNOWN_METHOD)
        answer = answer_failure(result, "This daemon is too old to send a recording. Use 'gameflow export'.");
    else if (result)
        answer = answer_failure(result, gf_last_error(download->client));
    else
        answer.download =
            MHD_create_response_from_callback((uint64_t)gf_value_int(gf_value_get(exported, "bytes")),
                                              BLOCK_BYTES, give_bytes, download, end_download);
    if (answer.download)
        name_file(answer.download, gf_value_string(gf_value_get(status, "instance")),
                  gf_value_int(gf_value_get(exported, "run")));
    gf_value_free(exported);
    gf_value_free(status);
    return answer;
}

struct answer download_answer(struct source *source, struct MHD_Connection *request) {
    const char *run_text = query_text(request, "run");
    int64_t run = 0;
    if (run_text && (!slice_to_int(slice_of(run_text), &run) || run < 0))
        return answer_with(MHD_HTTP_BAD_REQUEST,
                           "'run' is a run's number. Leave it out for the current one.");
    if (!places_take(&places))
        return answer_saying(MHD_HTTP_TOO_MANY_REQUESTS,
                             "The limit of %d downloads are under way. Ask again when one has ended.",
                             MOST_AT_ONCE);
    struct download *download = calloc(1, sizeof *download);
    if (!download) {
        places_leave(&places);
        return (struct answer){.status = MHD_HTTP_INTERNAL_SERVER_ERROR};
    }
    struct answer answer = begin(download, source, query_text(request, "instance"), run);
    if (!answer.download) end_download(download);
    return answer;
}
