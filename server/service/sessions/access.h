/* What a connection may do, and to which instance. */
#ifndef SERVICE_ACCESS_H
#define SERVICE_ACCESS_H

#include "server/service/sessions/call.h"

#define DEFAULT_INSTANCE "default"
#define MOST_FAILED_TOKENS 5

/* An error unless the connection may change things. */
enum rpc_error access_may_write(struct call *call);

/* The name of the instance that the session uses, or will. */
slice access_instance_name(const struct session *session);

/* Sets call->instance to the connection's, which the core makes if it is new. */
enum rpc_error access_attach(struct call *call);
enum rpc_error access_refuse_missing(struct call *call, slice name);

/* Whether it may not be deleted. A visitor counts only while one of its requests is under way, and the
 * asker, which may be NULL, only for its subscriptions and worlds. */
bool access_is_in_use(const struct sessions *sessions, const struct instance *instance,
                      const struct session *asker);

#endif
