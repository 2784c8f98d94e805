#include "server/service/sessions/schedule.h"

#include "server/service/core/core.h"
#include "server/service/sessions/access.h"
#include "server/service/sessions/dispatch.h"
#include "server/service/sessions/input.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/output.h"
#include "server/service/sessions/plan_watch.h"
#include "server/service/sessions/subscription.h"
#include "server/service/sessions/tag_warnings.h"
#include "server/service/sessions/will.h"

#define AUTHENTICATE_WITHIN_US (5 * SECOND_US)

static void notes_stored(void *sessions, struct instance *instance) {
    (void)sessions;
    subscriptions_wake_notes(instance);
}

static void events_stored(void *sessions, struct instance *instance, int64_t seq) {
    subscriptions_publish(sessions, instance, seq);
}

static void commit_ended(void *context, bool stored) {
    struct sessions *sessions = context;
    while (!chain_is_empty(&sessions->holding))
        output_release(CHAIN_ITEM(chain_take(&sessions->holding), struct session, in_holding), stored);
}

static void instance_amended(void *sessions, struct instance *instance) {
    subscriptions_announce_config(sessions, instance);
}

static bool is_needed(void *context, const struct instance *instance) {
    const struct sessions *sessions = context;
    return access_is_in_use(sessions, instance, NULL) || wills_rest_on(sessions->wills, instance);
}

static void instance_ending(void *context, struct instance *instance) {
    struct sessions *sessions = context;
    CHAIN_EACH (link, &sessions->all) {
        struct session *session = CHAIN_ITEM(link, struct session, in_all);
        if (session->instance == instance) session->instance = NULL;
    }
    wills_end_instance(sessions->wills, instance);
    instance_users_free(instance);
}

static void config_changed(void *context) {
    struct sessions *sessions = context;
    tag_warnings_forget(sessions->tag_warnings);
    plan_watch_tell_of_config(sessions); /* first, so that a game's on_config finds its plans stale */
    subscriptions_announce_config(sessions, NULL);
}

struct core_listener schedule_listener(struct sessions *sessions) {
    return (struct core_listener){.notes_stored = notes_stored,
                                  .events_stored = events_stored,
                                  .commit_ended = commit_ended,
                                  .instance_amended = instance_amended,
                                  .is_needed = is_needed,
                                  .instance_ending = instance_ending,
                                  .config_changed = config_changed,
                                  .context = sessions};
}

static void work(struct session *session) {
    struct core *core = session->sessions->core;
    if (session->job || subscriptions_lag(session)) core_settle(core);
    if (session->job) dispatch_job_step(session);
    /* Better than silence: the client can resume from where it stopped. */
    if (subscriptions_catch_up(session)) session_dismiss(session, store_error(core_store(core)));
    if (session->deferred && !session->job) input_resume(session);
    chain_add(&session->sessions->ready, &session->in_ready);
}

void schedule_work(struct sessions *sessions) {
    wills_work(sessions);
    /* Only those that are busy already: each may queue itself again. */
    for (size_t count = chain_count(&sessions->busy); count && !chain_is_empty(&sessions->busy); count--)
        work(CHAIN_ITEM(chain_take(&sessions->busy), struct session, in_busy));
}

static int64_t authentication_deadline(const struct sessions *sessions) {
    if (chain_is_empty(&sessions->anonymous)) return SERVICE_NO_DEADLINE;
    return CHAIN_ITEM(sessions->anonymous.next, struct session, in_anonymous)->opened.steady_us +
           AUTHENTICATE_WITHIN_US;
}

void schedule_dismiss_late(struct sessions *sessions, int64_t steady_us) {
    while (authentication_deadline(sessions) <= steady_us)
        session_dismiss(CHAIN_ITEM(sessions->anonymous.next, struct session, in_anonymous),
                        "No hello with a right token came within the limit of 5 seconds.");
}

int64_t schedule_deadline(const struct sessions *sessions) {
    if (!chain_is_empty(&sessions->busy)) return 0;
    int64_t wills_us = wills_deadline(sessions->wills), hello_us = authentication_deadline(sessions);
    return wills_us < hello_us ? wills_us : hello_us;
}
