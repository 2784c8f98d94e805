/* Bytes from a client, cut at odd places, while another client subscribes. The session is remote, so no input
 * can name a file. */
#include "proto/frame.h"
#include "server/service/service.h"
#include "tests/support/fuzzing.h"
#include <stdlib.h>

static const char config[] = "channels: {Global: {initial: Menu, redirects: {Old: Menu}, rules: {Menu: "
                             "{allow: [Game]}, Game.*: {deny: Menu}}},\n"
                             "  UI: {strict: true, states: [HUD]}}\n"
                             "construction: {assets: {Hero: {type: Pawn, components: [{class: A, capability: "
                             "B}]}}, profiles: {vr: [B]}, levels: {Sky: {Pawn: Hero}}}\n";

static void introduce(struct session *session, struct moment now) {
    struct buffer request = {0};
    pack_request(&request, 1, "hello");
    pack_array(&request, 1);
    map_text(map_open(&request), "token", "secret");
    pack_request(&request, 2, "subscribe");
    pack_array(&request, 0);
    session_receive(session, buffer_slice(&request), now);
    buffer_free(&request);
}

/* Whatever came in, only whole frames go out. */
static void drain(struct service *service, struct moment now) {
    do {
        service_end_turn(service, now);
        for (struct session *session; (session = service_next_ready(service));) {
            slice output = session_output(session);
            for (struct frame_scanner scanner = {0}; output.len;
                 output = slice_from(output, scanner.offset), frame_restart(&scanner))
                if (frame_scan(&scanner, output,
                               &(struct frame_limits){SIZE_MAX / 2, SIZE_MAX / 2, FRAME_MAX_DEPTH}))
                    abort();
            session_sent(session, session_output(session).len);
        }
    } while (service_deadline(service) <= now.steady_us);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct moment now = {1800000000 * SECOND_US, SECOND_US};
    struct service *service;
    struct fault fault;
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    config_files_add(&files, slice_of("flow.yaml"), slice_of(config), &diagnostics);
    if (service_open(&(struct service_options){.store.path = ":memory:", .token = slice_of("secret")}, now,
                     &service, &fault) ||
        service_apply_config(service, &files, &diagnostics, now))
        abort();
    struct session *client = session_open(service, "client", true, NULL, now);
    introduce(session_open(service, "listener", true, NULL, now), now);
    if (size % 16) introduce(client, now);
    for (size_t at = 0, piece; at < size; at += piece) {
        piece = 1 + (size_t)data[at] * 3;
        if (piece > size - at) piece = size - at;
        session_receive(client, (slice){(const char *)data + at, piece}, now);
        now.steady_us += 1000;
        drain(service, now);
    }
    diagnostics_free(&diagnostics);
    service_close(service);
    return 0;
}
