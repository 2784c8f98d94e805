/* The service's life, and its turns. */
#include "proto/base/printable.h"
#include "server/service/core/configure.h"
#include "server/service/core/instance.h"
#include "server/service/core/retention.h"
#include "server/service/sessions/subscription.h"
#include <stdlib.h>

#define ZONE_SIZE (64 * KIB)
/* In the year 2255: the last that a JavaScript client can hold exactly. */
#define LATEST_TIME_US ((int64_t)1 << 53)
#define AUTHENTICATE_WITHIN_US (5 * SECOND_US)

void service_log(struct service *service, enum log_level level, const char *format, ...) {
    if (!service->options.log) return;
    struct buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    service->options.log(level, printable_vformat(&safe, format, arguments), service->options.log_context);
    va_end(arguments);
    buffer_free(&safe);
}

void service_set_time(struct service *service, struct moment now) {
    if (now.wall_us < 1) now.wall_us = 1;
    if (now.wall_us > LATEST_TIME_US) now.wall_us = LATEST_TIME_US;
    service->now = now;
}

int service_open(const struct service_options *options, struct moment now, struct service **result,
                 struct fault *fault) {
    struct service *service = calloc(1, sizeof *service);
    *result = NULL;
    if (!service || !msgpack_zone_init(&service->zone, ZONE_SIZE)) {
        free(service);
        return FAULT(fault, "Out of memory.");
    }
    service->options = *options;
    service_set_time(service, now);
    service->started = service->now;
    struct chain *chains[] = {&service->instances, &service->changed_instances,
                              &service->sessions,  &service->anonymous,
                              &service->holding,   &service->busy,
                              &service->ready,     &service->tasks};
    for (size_t i = 0; i < COUNT_OF(chains); i++) chain_init(chains[i]);
    if (store_open(&options->store, &service->store, fault) || instances_load(service, fault) ||
        configure_from_store(service, fault)) {
        service_close(service);
        return -1;
    }
    if (store_warning(service->store)) service_log(service, LOG_WARNING, "%s", store_warning(service->store));
    *result = service;
    return 0;
}

static void note_failure(struct service *service) {
    if (!service->failing)
        service_log(service, LOG_ERROR, "Changes are refused until they can be stored. %s",
                    store_error(service->store));
    service->failing = true;
}

void service_close(struct service *service) {
    if (!service) return;
    CHAIN_EACH (link, &service->sessions) session_close(CHAIN_ITEM(link, struct session, in_all));
    CHAIN_EACH (link, &service->instances) instance_free(CHAIN_ITEM(link, struct instance, in_all));
    table_free(&service->instance_index);
    configure_close(service);
    if (service->store && !store_watch_now(service->store)) note_failure(service);
    store_close(service->store);
    step_free(&service->step);
    buffer_free(&service->result);
    buffer_free(&service->text);
    buffer_free(&service->page);
    buffer_free(&service->page_index);
    msgpack_zone_destroy(&service->zone);
    free(service);
}

struct store *service_store(struct service *service) {
    return service->store;
}

static int timed_commit(struct service *service) {
    int64_t (*stopwatch)(void) = service->options.stopwatch_us;
    int64_t start = stopwatch ? stopwatch() : 0;
    store_watch(service->store, service->now.steady_us);
    int status = store_commit(service->store);
    if (status) {
        service->meters.totals[METER_FAILED_COMMITS]++;
        note_failure(service);
    } else {
        meters_add_commit(&service->meters, stopwatch ? stopwatch() - start : 0);
        service->meters.totals[METER_EVENTS] += (int64_t)service->turn_events;
        retention_note_events(service, service->turn_events);
        if (service->failing) service_log(service, LOG_INFO, "Changes are stored again.");
    }
    service->failing = status != 0;
    service->turn_events = 0;
    return status;
}

int service_commit(struct service *service) {
    if (!store_is_dirty(service->store)) return 0;
    int status = timed_commit(service);
    for (struct chain *link; (link = chain_take(&service->changed_instances));) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_changed);
        instance_settle_refusals(instance, status == 0);
        subscriptions_publish(service, instance);
    }
    for (struct chain *link; (link = chain_take(&service->holding));)
        session_release(CHAIN_ITEM(link, struct session, in_holding), status == 0);
    return status;
}

size_t service_anonymous(const struct service *service, struct session **oldest) {
    *oldest = chain_is_empty(&service->anonymous)
                  ? NULL
                  : CHAIN_ITEM(service->anonymous.next, struct session, in_anonymous);
    return chain_count(&service->anonymous);
}

static int64_t authentication_deadline(const struct service *service) {
    if (chain_is_empty(&service->anonymous)) return SERVICE_NO_DEADLINE;
    return CHAIN_ITEM(service->anonymous.next, struct session, in_anonymous)->opened.steady_us +
           AUTHENTICATE_WITHIN_US;
}

void service_end_turn(struct service *service, struct moment now) {
    service_set_time(service, now);
    meters_advance(&service->meters, now.steady_us);
    /* Only those that are busy already: each may queue itself again. */
    for (size_t count = chain_count(&service->busy); count && !chain_is_empty(&service->busy); count--)
        session_work(CHAIN_ITEM(chain_take(&service->busy), struct session, in_busy));
    service_commit(service);
    while (authentication_deadline(service) <= now.steady_us)
        session_dismiss(CHAIN_ITEM(service->anonymous.next, struct session, in_anonymous),
                        "No hello with a right token came within the limit of 5 seconds.");
    if (retention_deadline(service) <= now.steady_us) retention_work(service);
    if (!store_end_turn(service->store, now.steady_us)) note_failure(service);
}

int64_t service_deadline(const struct service *service) {
    if (!chain_is_empty(&service->busy)) return 0;
    int64_t deadlines[] = {authentication_deadline(service), retention_deadline(service),
                           store_deadline(service->store)};
    int64_t first = SERVICE_NO_DEADLINE;
    for (size_t i = 0; i < COUNT_OF(deadlines); i++)
        if (deadlines[i] < first) first = deadlines[i];
    return first;
}

struct session *service_next_ready(struct service *service) {
    struct chain *link = chain_take(&service->ready);
    return link ? CHAIN_ITEM(link, struct session, in_ready) : NULL;
}
