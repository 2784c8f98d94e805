#include "server/service/service.h"

#include "server/service/core/core.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/config_query.h"
#include "server/service/sessions/dispatch.h"
#include "server/service/sessions/past_configs.h"
#include "server/service/sessions/schedule.h"
#include "server/service/sessions/subscription.h"
#include "server/service/sessions/tag_warnings.h"
#include "server/service/sessions/will.h"
#include <stdlib.h>

/* Joins the floors: the sessions are handed the methods' table, and the core the sessions' listener. */
struct service {
    struct service_options options;
    struct core *core;
    struct sessions sessions;
    struct dispatcher dispatcher;
    struct event_page event_page;
    struct config_tasks config_tasks;
    struct past_configs past_configs;
    struct tag_warnings tag_warnings;
    struct wills wills;
};

static void init_sessions(struct service *service) {
    struct sessions *sessions = &service->sessions;
    *sessions = (struct sessions){.options = &service->options,
                                  .logger = {service->options.log, service->options.log_context},
                                  .dispatcher = &service->dispatcher,
                                  .event_page = &service->event_page,
                                  .config_tasks = &service->config_tasks,
                                  .past_configs = &service->past_configs,
                                  .wills = &service->wills,
                                  .tag_warnings = &service->tag_warnings};
    chain_init(&sessions->all);
    chain_init(&sessions->anonymous);
    chain_init(&sessions->holding);
    chain_init(&sessions->busy);
    chain_init(&sessions->ready);
    chain_init(&service->config_tasks.waiting);
    chain_init(&service->past_configs.waiting);
    wills_init(&service->wills);
    service->tag_warnings.logger = &sessions->logger;
}

int service_open(const struct service_options *options, struct moment now, struct service **result,
                 struct fault *fault) {
    struct service *service = calloc(1, sizeof *service);
    *result = NULL;
    if (!service || dispatcher_init(&service->dispatcher, methods)) {
        free(service);
        return FAULT(fault, "Out of memory.");
    }
    service->options = *options;
    init_sessions(service);
    struct core_options core_options = {.store = options->store,
                                        .host_configures = options->host_configures,
                                        .config_cache = options->config_cache,
                                        .retain_events = options->retain_events,
                                        .retain_us = options->retain_us,
                                        .expire_us = options->expire_us,
                                        .logger = service->sessions.logger,
                                        .stopwatch_us = options->stopwatch_us,
                                        .listener = schedule_listener(&service->sessions)};
    service->core = core_open(&core_options, now, fault);
    if (!service->core) {
        service_close(service);
        return -1;
    }
    service->sessions.core = service->core;
    *result = service;
    return 0;
}

void service_close(struct service *service) {
    if (!service) return;
    CHAIN_EACH (link, &service->sessions.all) session_close(CHAIN_ITEM(link, struct session, in_all));
    wills_free(&service->wills);
    past_configs_free(&service->past_configs);
    core_close(service->core);
    tag_warnings_forget(&service->tag_warnings);
    event_page_free(&service->event_page);
    dispatcher_free(&service->dispatcher);
    free(service);
}

struct store *service_store(struct service *service) {
    return core_store(service->core);
}

enum apply_status service_apply_config(struct service *service, struct config_files *files,
                                       struct diagnostics *diagnostics, struct moment now) {
    core_set_time(service->core, now);
    core_settle(service->core);
    return configuration_apply_for_host(core_configuration(service->core), files, diagnostics);
}

void service_end_turn(struct service *service, struct moment now) {
    core_set_time(service->core, now);
    schedule_work(&service->sessions);
    core_end_turn(service->core);
    schedule_dismiss_late(&service->sessions, now.steady_us);
}

int64_t service_deadline(const struct service *service) {
    int64_t sessions_us = schedule_deadline(&service->sessions), core_us = core_deadline(service->core);
    return sessions_us < core_us ? sessions_us : core_us;
}

bool service_has_due_wills(const struct service *service) {
    return wills_deadline(&service->wills) != SERVICE_NO_DEADLINE;
}

struct session *service_next_ready(struct service *service) {
    struct chain *link = chain_take(&service->sessions.ready);
    return link ? CHAIN_ITEM(link, struct session, in_ready) : NULL;
}

struct session *session_open(struct service *service, const char *peer, bool remote, void *owner,
                             struct moment now) {
    return session_add(&service->sessions, peer, remote, owner, now);
}

size_t service_anonymous(const struct service *service, struct session **oldest) {
    const struct chain *anonymous = &service->sessions.anonymous;
    *oldest = chain_is_empty(anonymous) ? NULL : CHAIN_ITEM(anonymous->next, struct session, in_anonymous);
    return chain_count(anonymous);
}
