#include "tools/inspector/http.h"

#include "proto/base/buffer.h"
#include "tools/inspector/api.h"
#include "tools/inspector/layout.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#define PLAIN "text/plain; charset=utf-8"
#define MOST_POSTED_BYTES ((size_t)16 * 1024 * 1024)

#define PAGE_POLICY                                                                                          \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "          \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
/* A worker goes by the policy that came with its script. Only Graphviz's may compile WebAssembly, and it can
 * fetch nothing but scripts of ours. */
#define WORKER_NAME "layout-worker.js"
#define WORKER_POLICY "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'"

extern const struct embedded_file page_files[];

static enum MHD_Result send_response(struct MHD_Connection *request, unsigned status, const char *type,
                                     const char *policy, struct MHD_Response *response) {
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Content-Security-Policy", policy},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
    };
    if (!response) return MHD_NO;
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result queued = MHD_queue_response(request, status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result respond(struct MHD_Connection *request, unsigned status, const char *type,
                               const char *body) {
    if (!body) return MHD_NO;
    return send_response(request, status, type, PAGE_POLICY,
                         MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY));
}

/* Another Host is a name that was rebound to loopback, and another Origin is someone else's page. Any port
 * will do in Host, as an ssh tunnel may change it. */
static bool comes_from_the_page(struct MHD_Connection *request) {
    const char *host = MHD_lookup_connection_value(request, MHD_HEADER_KIND, "Host"),
               *origin = MHD_lookup_connection_value(request, MHD_HEADER_KIND, "Origin");
    if (!host || (strncmp(host, "127.0.0.1", 9) != 0 && strncmp(host, "localhost", 9) != 0)) return false;
    if (host[9] && (host[9] != ':' || host[10 + strspn(host + 10, "0123456789")])) return false;
    return !origin || (strncmp(origin, "http://", 7) == 0 && strcmp(origin + 7, host) == 0);
}

static bool has_secret(const struct http *http, const char *path) {
    size_t length = sizeof http->secret - 1;
    volatile unsigned difference = 0;
    if (strlen(path) < length) return false;
    for (size_t i = 0; i < length; i++) difference |= (unsigned char)(path[i] ^ http->secret[i]);
    return difference == 0;
}

static const struct embedded_file *find_file(const struct embedded_file *files, const char *name) {
    for (; files->name; files++)
        if (strcmp(files->name, name) == 0) return files;
    return NULL;
}

static enum MHD_Result serve_file(struct MHD_Connection *request, const char *name) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const struct embedded_file *file = find_file(page_files, name);
    if (!file) file = find_file(graphviz_files, name);
    const char *policy = strcmp(name, WORKER_NAME) == 0 ? WORKER_POLICY : PAGE_POLICY;
    for (size_t i = 0; file && i < sizeof types / sizeof *types; i++)
        if (strcmp(strrchr(name, '.'), types[i][0]) == 0)
            return send_response(
                request, MHD_HTTP_OK, types[i][1], policy,
                MHD_create_response_from_buffer(file->size, (void *)file->text, MHD_RESPMEM_PERSISTENT));
    return respond(request, MHD_HTTP_NOT_FOUND, PLAIN, "There is no such file.");
}

/* What a request has sent so far. */
struct upload {
    struct buffer bytes;
    bool is_too_long;
};

static void add_to_upload(struct upload *upload, const char *bytes, size_t size) {
    if (size > MOST_POSTED_BYTES - upload->bytes.len) upload->is_too_long = true;
    if (!upload->is_too_long) buffer_add(&upload->bytes, bytes, size);
}

static void free_upload(void *context, struct MHD_Connection *request, void **begun,
                        enum MHD_RequestTerminationCode why) {
    (void)context, (void)request, (void)why;
    struct upload *upload = *begun;
    if (upload) buffer_free(&upload->bytes);
    free(upload);
    *begun = NULL;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *request, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **begun) {
    (void)version;
    struct http *http = context;
    if (!comes_from_the_page(request) || !has_secret(http, path))
        return respond(request, MHD_HTTP_FORBIDDEN, PLAIN,
                       "Open the address that 'gameflow inspect' printed.");
    /* An answer on the first call, before any body, would close the connection. */
    if (!*begun) {
        *begun = calloc(1, sizeof(struct upload));
        return *begun ? MHD_YES : MHD_NO;
    }
    struct upload *upload = *begun;
    if (*piece_size) {
        add_to_upload(upload, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    if (upload->is_too_long)
        return respond(request, MHD_HTTP_BAD_REQUEST, PLAIN,
                       "This graph is over 16 MiB. Try 'gameflow graph'.");
    const char *posted = strcmp(method, "POST") == 0 ? buffer_text(&upload->bytes) : NULL;
    if (upload->bytes.failed) return MHD_NO;
    path += sizeof http->secret - 1;
    if (strncmp(path, "api/", 4) != 0) return serve_file(request, *path ? path : "index.html");
    struct answer answer = api_answer(http->source, path + 4, posted, request);
    if (answer.download)
        return send_response(request, answer.status, "application/octet-stream", PAGE_POLICY,
                             answer.download);
    enum MHD_Result queued = respond(request, answer.status,
                                     answer.status == MHD_HTTP_OK ? "application/json" : PLAIN, answer.body);
    free(answer.body);
    return queued;
}

int http_start(struct http *http, struct source *source, uint16_t port) {
    unsigned long long random[2];
    struct sockaddr_in address;
    *http = (struct http){.source = source};
    int error = uv_ip4_addr("127.0.0.1", port, &address);
    if (!error) error = uv_random(NULL, NULL, random, sizeof random, 0, NULL);
    if (error) return error;
    snprintf(http->secret, sizeof http->secret, "/%016llx%016llx/", random[0], random[1]);
    http->daemon = MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO_INTERNAL_THREAD, port, NULL,
                                    NULL, on_request, http, MHD_OPTION_SOCK_ADDR, &address,
                                    MHD_OPTION_CONNECTION_LIMIT, 128U, MHD_OPTION_CONNECTION_TIMEOUT, 30U,
                                    MHD_OPTION_NOTIFY_COMPLETED, free_upload, NULL, MHD_OPTION_END);
    if (!http->daemon) return errno ? uv_translate_sys_error(errno) : UV_UNKNOWN;
    snprintf(http->url, sizeof http->url, "http://127.0.0.1:%u%s",
             MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_BIND_PORT)->port, http->secret);
    return 0;
}

void http_stop(struct http *http) {
    MHD_stop_daemon(http->daemon);
}
