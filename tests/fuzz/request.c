/* Bytes from a client, cut at odd places, while another client subscribes. The session is remote, so no input
 * can name a file. */
#include "proto/wire/frame.h"
#include "proto/wire/pack.h"
#include "server/service/service.h"
#include "server/store/revisions.h"
#include "tests/support/fuzzing.h"
#include <stdlib.h>

/* Opening a database costs many times what an input does, so inputs share a service. Each finds it with no
 * instance and the same rules, so that a finding can be replayed alone. */
#define INPUTS_A_SERVICE 2000

static struct {
    struct service *service;
    struct moment now;
    int64_t revision;
    int inputs;
} shared;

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

static void apply_rules(void) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    config_files_add(&files, slice_of("flow.yaml"), slice_of(fuzz_request_config), &diagnostics);
    if (service_apply_config(shared.service, &files, &diagnostics, shared.now)) abort();
    diagnostics_free(&diagnostics);
    shared.revision = revisions_latest(service_store(shared.service));
}

static void open_service(void) {
    const struct service_options options = {.store.path = ":memory:", .token = slice_of("secret")};
    struct fault fault;
    service_close(shared.service);
    shared.now = (struct moment){1800000000 * SECOND_US, SECOND_US};
    if (service_open(&options, shared.now, &shared.service, &fault)) abort();
    apply_rules();
}

/* With its clients gone, any instance can be deleted. */
static void delete_instances(void) {
    struct store *store = service_store(shared.service);
    struct session *keeper = session_open(shared.service, "keeper", false, NULL, shared.now);
    struct buffer requests = {0};
    for (const struct timeline *timeline = store_timelines(store); timeline; timeline = timeline->next) {
        pack_request(&requests, 1, "instance_delete");
        pack_array(&requests, 1);
        pack_slice(&requests, name_slice(&timeline->name));
    }
    session_receive(keeper, buffer_slice(&requests), shared.now);
    drain(shared.service, shared.now);
    session_close(keeper);
    buffer_free(&requests);
    if (store_timelines(store)) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (shared.inputs++ % INPUTS_A_SERVICE == 0) open_service();
    struct session *client = session_open(shared.service, "client", true, NULL, shared.now);
    struct session *listener = session_open(shared.service, "listener", true, NULL, shared.now);
    introduce(listener, shared.now);
    bool says_its_own_hello = size >= 3 && memcmp(data, "\x94\0\0", 3) == 0; /* a request with the id 0 */
    if (!says_its_own_hello) introduce(client, shared.now);
    for (size_t at = 0, piece; at < size; at += piece) {
        piece = 1 + (size_t)data[at] * 3;
        if (piece > size - at) piece = size - at;
        session_receive(client, (slice){(const char *)data + at, piece}, shared.now);
        shared.now.steady_us += 1000;
        drain(shared.service, shared.now);
    }
    session_close(client);
    session_close(listener);
    delete_instances();
    if (revisions_latest(service_store(shared.service)) != shared.revision) apply_rules();
    return 0;
}
