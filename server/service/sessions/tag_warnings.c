#include "server/service/sessions/tag_warnings.h"

#include "proto/wire/keys.h"
#include "server/flow/explain.h"

#define MOST_LOGGED 256

void advice_log(struct session *session, slice warning) {
    struct service *service = session->service;
    struct table *logged = &service->advice_index;
    if (logged->count == MOST_LOGGED || table_find(logged, warning)) return;
    slice kept = arena_copy(&service->advice, warning);
    if (!kept.len || !table_put(logged, kept, service)) return;
    service_log(service, LOG_WARNING, "From '%s': %s", session_label(session), kept.ptr);
    if (logged->count == MOST_LOGGED)
        service_log(service, LOG_WARNING,
                    "That makes %d warnings about tags. No more are logged until the configuration changes.",
                    MOST_LOGGED);
}

bool advice_on_change(struct session *session, const struct change *change, struct map outcome) {
    struct buffer *text = &session->service->text;
    buffer_clear(text);
    if (!explain_other_root(&session->service->config->rules, change, text)) return false;
    map_slice(outcome, KEY_WARNING, buffer_slice(text));
    advice_log(session, buffer_slice(text));
    return true;
}

void advice_forget(struct service *service) {
    table_free(&service->advice_index);
    arena_free(&service->advice);
}
