#include "server/service/sessions/access.h"

#include "proto/base/suggest.h"
#include "server/service/core/core.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/sessions.h"
#include <assert.h>

#define MOST_TO_SUGGEST_FROM 4096

enum rpc_error access_may_write(struct call *call) {
    if (call->sessions->options->store.mode == STORE_READ_ONLY)
        return REFUSE(call, RPC_FORBIDDEN,
                      "The file is open read-only. To change things, connect to a daemon.");
    if (call->session->access != ACCESS_FULL)
        return REFUSE(call, RPC_FORBIDDEN, "This token is read-only. To change things, use the full token.");
    return RPC_OK;
}

slice access_instance_name(const struct session *session) {
    if (session->instance) return name_slice(&session->instance->name);
    if (session->instance_name.len) return name_slice(&session->instance_name);
    return slice_of(DEFAULT_INSTANCE);
}

enum rpc_error access_refuse_missing(struct call *call, slice name) {
    struct suggestion nearest = suggest_for(name);
    struct instance_list all = instances_by_name(core_instances(call->sessions->core));
    /* Among thousands of numbered matches, any name is near another. */
    for (size_t i = 0; all.count <= MOST_TO_SUGGEST_FROM && i < all.count; i++)
        suggest_consider(&nearest, name_slice(&all.items[i]->name));
    return REFUSE(call, RPC_NOT_FOUND, "There is no instance '%.*s'.%s 'gameflow instances' lists them.",
                  SLICE_ARG(name), suggest_hint(&nearest));
}

static enum rpc_error create(struct call *call, slice name, struct instance **instance) {
    struct session *session = call->session;
    if (session->must_exist || session->is_visiting || access_may_write(call))
        return access_refuse_missing(call, name);
    enum create_status status =
        instances_create(core_instances(call->sessions->core), name, name_slice(&session->name),
                         call->configuration->revision, instance);
    if (status == CREATE_TOO_MANY)
        return REFUSE(call, RPC_LIMIT,
                      "The daemon has its limit of %d instances. Delete some with 'gameflow instances "
                      "--delete-matching "
                      "PATTERN', or let idle ones go with gameflowd's --expire-instances DURATION.",
                      LIMIT_INSTANCES);
    if (status == CREATE_NOT_STORED) return call_storage_error(call);
    if (status == CREATE_NO_MEMORY) return REFUSE_NO_MEMORY(call);
    return RPC_OK;
}

/* A recording has one instance, which a reader need not name. */
static struct instance *find(const struct session *session) {
    const struct instances *instances = core_instances(session->sessions->core);
    bool read_only = session->sessions->options->store.mode == STORE_READ_ONLY;
    if (read_only && !session->instance_name.len && instances->index.count == 1)
        return CHAIN_ITEM(instances->all.next, struct instance, in_all);
    return instances_find(instances, access_instance_name(session));
}

enum rpc_error access_attach(struct call *call) {
    struct session *session = call->session;
    if (!session->instance) {
        struct instance *instance = find(session);
        enum rpc_error error = RPC_OK;
        if (!instance) error = create(call, access_instance_name(session), &instance);
        if (error) return error;
        assert(instance);
        if (session->history.len && strcmp(session->history.text, instance->timeline->history) != 0)
            return REFUSE(call, RPC_NOT_FOUND,
                          "The instance '%s' has another history by now. 'instances' gives its id.",
                          instance->name.text);
        if (instance_users_make(instance)) return REFUSE_NO_MEMORY(call);
        session->instance = instance;
    }
    call->instance = session->instance;
    return RPC_OK;
}

bool access_is_in_use(const struct sessions *sessions, const struct instance *instance,
                      const struct session *asker) {
    const struct instance_users *users = instance_users(instance);
    if (!users) return false;
    if (!chain_is_empty(&users->subscriptions) || !chain_is_empty(&users->worlds)) return true;
    if (users->replayer && users->replayer != asker) return true;
    CHAIN_EACH (link, &sessions->all) {
        const struct session *session = CHAIN_ITEM(link, struct session, in_all);
        if (session == asker || session->instance != instance) continue;
        if (!session->is_visiting || session->job) return true;
    }
    return false;
}
