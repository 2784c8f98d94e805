/* The whole server, without sockets or a clock: bytes and the time go in, and bytes come out.
 *
 * A host feeds each connection's bytes to session_receive, ends its turn with service_end_turn, and then
 * sends the output of each session that service_next_ready gives it. Nothing becomes output before its
 * commit. */
#ifndef SERVICE_SERVICE_H
#define SERVICE_SERVICE_H

#include "proto/os/clock.h"
#include "server/config/folder.h"
#include "server/service/core/apply_status.h"
#include "server/service/core/logger.h"
#include "server/store/store.h"

struct service;
struct session;
struct config_cache;
struct config_task;

struct service_options {
    struct store_options store;
    bool host_configures;    /* the host applies a set at once, so the stored one need not be sound */
    bool config_from_folder; /* the host keeps doing so, and `config_apply` is forbidden */
    struct config_cache *config_cache; /* for the stored one, while the service opens; may be NULL */
    int64_t retain_events, retain_us;  /* 0 keeps all */
    int64_t expire_us;                 /* how long an instance may be idle; 0 is for ever */
    slice token, read_token;           /* borrowed for the service's life */
    /* Both may be NULL. Messages are safe to print. The stopwatch only times commits for `statistics`. */
    void (*log)(enum log_level level, const char *message, void *context);
    void *log_context;
    int64_t (*stopwatch_us)(void);
    /* Has config_task_run called on another thread, and after it config_task_return on this one, before
     * service_close. The service has one task out at a time. With NULL it does such work itself, at once. */
    void (*offload)(struct config_task *task, void *context);
    void *offload_context;
};

void config_task_run(struct config_task *task);
void config_task_return(struct config_task *task);

int service_open(const struct service_options *options, struct moment now, struct service **service,
                 struct fault *fault);

/* Also frees the sessions that are left. It applies no will. */
void service_close(struct service *service);

struct store *service_store(struct service *service);

/* Applies a set whole or not at all, logs what it finds, and remembers a failure for `status` to show. It
 * takes the files over. Errors already in `diagnostics`, from gathering the files, fail it. */
enum apply_status service_apply_config(struct service *service, struct config_files *files,
                                       struct diagnostics *diagnostics, struct moment now);

/* Commits the turn's writes, releases their events and replies, and does one slice of any long work. */
void service_end_turn(struct service *service, struct moment now);

#define SERVICE_NO_DEADLINE INT64_MAX

/* The steady time by which to end another turn even if no bytes come. It may have passed. */
int64_t service_deadline(const struct service *service);

/* Whether a closed session's will waits for a turn. */
bool service_has_due_wills(const struct service *service);

/* Takes the next session that has new output, or may have changed what it wants. NULL if there is none. */
struct session *service_next_ready(struct service *service);

/* A remote session must authenticate, and cannot name files. NULL if memory ran out. */
struct session *session_open(struct service *service, const char *peer, bool remote, void *owner,
                             struct moment now);
/* Its will is applied when a turn next ends. */
void session_close(struct session *session);
void *session_owner(const struct session *session);

void session_receive(struct session *session, slice bytes, struct moment now);
void session_end_input(struct session *session);

/* Says why in a `closing` notification, and takes no more requests. */
void session_dismiss(struct session *session, const char *reason);

/* Valid until the next call into the service. */
slice session_output(const struct session *session);
void session_sent(struct session *session, size_t count);

enum session_wish {
    SESSION_READ,
    SESSION_PAUSE,  /* read nothing until it is ready again */
    SESSION_FINISH, /* send its output, then close */
    SESSION_ABORT,  /* send what the socket takes at once, then close */
};
enum session_wish session_wish(const struct session *session);

/* The sessions that have not authenticated yet, and the one that has waited longest. */
size_t service_anonymous(const struct service *service, struct session **oldest);

#endif
