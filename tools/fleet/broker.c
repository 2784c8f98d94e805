#include "tools/fleet/broker.h"

#include "tools/fleet/credentials.h"
#include <stdio.h>

#define LONGEST_WAIT_MS 5000
#define RECONNECT_MS 250
#define PING_MS 10000
#define LARGEST_MESSAGE (512 * KIB)
#define ENVELOPE_BYTES (2 * KIB) /* more than the headers, and all of a message but its content */

void broker_open(struct broker *broker, const struct settings *settings) {
    *broker = (struct broker){.settings = settings, .wait_ms = settings->timeout_us / 1000 + 1};
    if (broker->wait_ms > LONGEST_WAIT_MS) broker->wait_ms = LONGEST_WAIT_MS;
    if (natsOptions_Create(&broker->options) || natsOptions_SetName(broker->options, "gameflow"))
        must_exist(NULL);
    natsOptions_SetTimeout(broker->options, broker->wait_ms);
    natsOptions_SetWriteDeadline(broker->options, broker->wait_ms);
    natsOptions_SetReconnectWait(broker->options, RECONNECT_MS);
    natsOptions_SetPingInterval(broker->options, PING_MS);
    natsOptions_SetFailRequestsOnDisconnect(broker->options, true);
    natsOptions_SetSendAsap(broker->options, true);
    credentials_apply(settings, broker->options);
}

static void disconnect(struct broker *broker) {
    jsCtx_Destroy(broker->jetstream);
    natsConnection_Destroy(broker->connection);
    broker->jetstream = NULL;
    broker->connection = NULL;
}

void broker_close(struct broker *broker) {
    disconnect(broker);
    natsOptions_Destroy(broker->options);
    nats_CloseAndWait(LONGEST_WAIT_MS);
}

static enum status status_of(natsStatus status) {
    switch (status) {
    case NATS_TIMEOUT: return STATUS_TIMED_OUT;
    case NATS_NO_SERVER:
    case NATS_IO_ERROR:
    case NATS_SYS_ERROR:
    case NATS_STALE_CONNECTION:
    case NATS_CONNECTION_CLOSED:
    case NATS_CONNECTION_DISCONNECTED: return STATUS_NO_DAEMON;
    default: return STATUS_DAEMON_ERROR;
    }
}

int broker_explain(const struct broker *broker, natsStatus status, const char *doing,
                   struct trouble *trouble) {
    const char *hint = "";
    if (status == NATS_NO_RESPONDERS) hint = " JetStream may be off, or have no leader.";
    if (status == NATS_TIMEOUT && broker->connection)
        hint = " The cluster may have no leader, or this user no permission.";
    return TROUBLE(trouble, status_of(status), "Cannot %s NATS at %s: %s.%s", doing,
                   credentials_shown_url(broker->settings), credentials_safe_error(broker->settings, status),
                   hint);
}

static void quit_if_unwelcome(natsStatus status, const struct trouble *trouble) {
    const char *message = trouble->fault.message;
    switch (status) {
    case NATS_CONNECTION_AUTH_FAILED:
    case NATS_NOT_PERMITTED: quit(STATUS_DAEMON_ERROR, "%s Check --nats-creds or --nats-login.", message);
    case NATS_SSL_ERROR:
    case NATS_SECURE_CONNECTION_WANTED:
    case NATS_SECURE_CONNECTION_REQUIRED:
        quit(STATUS_DAEMON_ERROR, "%s Check the server's TLS, and --nats-ca, --nats-cert and --nats-key.",
             message);
    case NATS_INVALID_ARG: quit(STATUS_USAGE, "%s A URL is like nats://host:4222.", message);
    default: return;
    }
}

static int connect_if_needed(struct broker *broker, struct trouble *trouble) {
    if (broker->connection && natsConnection_IsClosed(broker->connection)) disconnect(broker);
    if (broker->connection) {
        /* Meanwhile libnats would hold what is sent, and send it when we have long given up on it. */
        if (!natsConnection_IsReconnecting(broker->connection)) return 0;
        return broker_explain(broker, NATS_CONNECTION_DISCONNECTED, "reach", trouble);
    }
    natsStatus status = natsConnection_Connect(&broker->connection, broker->options);
    if (status) {
        broker_explain(broker, status, "reach", trouble);
        if (!broker->was_let_in) quit_if_unwelcome(status, trouble);
        return -1;
    }
    broker->was_let_in = true;
    if (natsConnection_JetStream(&broker->jetstream, broker->connection,
                                 &(jsOptions){.Wait = broker->wait_ms}))
        must_exist(NULL);
    return 0;
}

static void check_subjects(const struct broker *broker, const jsStreamConfig *config) {
    struct subject all = broker_subject(broker, ">");
    for (int i = 0; i < config->SubjectsLen; i++)
        if (strcmp(config->Subjects[i], all.text) == 0 && config->Retention == js_LimitsPolicy) return;
    quit(STATUS_USAGE,
         "The stream '%s' is not for GameFlow: it needs the subjects '%s', and retention by limits. Choose "
         "another with --stream.",
         config->Name, all.text);
}

static size_t find_room(const struct broker *broker, const jsStreamConfig *config) {
    int64_t most = natsConnection_GetMaxPayload(broker->connection);
    if (config->MaxMsgSize > 0 && config->MaxMsgSize < most) most = config->MaxMsgSize;
    if (most < (int64_t)(2 * ENVELOPE_BYTES))
        quit(STATUS_USAGE,
             "NATS takes no message of 4 KiB. Raise max_payload, or the stream's max_msg_size.");
    return most > (int64_t)LARGEST_MESSAGE ? LARGEST_MESSAGE : (size_t)most - ENVELOPE_BYTES;
}

int broker_look(struct broker *broker, struct trouble *trouble) {
    if (connect_if_needed(broker, trouble)) return -1;
    jsStreamInfo *info;
    jsErrCode code = 0;
    natsStatus status = js_GetStreamInfo(&info, broker->jetstream, broker->settings->stream, NULL, &code);
    if (code == JSStreamNotFoundErr) return 0;
    if (status) return broker_explain(broker, status, "ask about the stream of", trouble);
    check_subjects(broker, info->Config);
    broker->stream = (struct stream){.created_ns = info->Created,
                                     .first = (int64_t)info->State.FirstSeq,
                                     .last = (int64_t)info->State.LastSeq,
                                     .last_ns = info->State.Msgs ? info->State.LastTime : 0,
                                     .max_age_ns = info->Config->MaxAge,
                                     .is_replicated = info->Config->Replicas > 1,
                                     .room = find_room(broker, info->Config)};
    jsStreamInfo_Destroy(info);
    return 1;
}

int broker_provide(struct broker *broker, struct trouble *trouble) {
    const struct settings *settings = broker->settings;
    int found = broker_look(broker, trouble);
    if (found) return found > 0 ? 0 : -1;
    struct subject all = broker_subject(broker, ">");
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = settings->stream;
    config.Subjects = (const char *[]){all.text};
    config.SubjectsLen = 1;
    config.Replicas = settings->replicas;
    config.MaxAge = settings->max_age_us * 1000;
    jsErrCode code = 0;
    natsStatus status = js_AddStream(NULL, broker->jetstream, &config, NULL, &code);
    if (code == JSStreamReplicasNotSupportedErr)
        quit(STATUS_USAGE, "That NATS is not a cluster, so it can keep only one copy. Leave --replicas out.");
    /* Another publisher may have been quicker. */
    if (status && code != JSStreamNameExistErr)
        return broker_explain(broker, status, "make the stream on", trouble);
    found = broker_look(broker, trouble);
    if (!found)
        return TROUBLE(trouble, STATUS_DAEMON_ERROR, "The stream '%s' is not there yet.", settings->stream);
    return found > 0 ? 0 : -1;
}

struct subject broker_subject(const struct broker *broker, const char *format, ...) {
    struct subject subject;
    int at = snprintf(subject.text, sizeof subject.text, "%.64s.", broker->settings->stream);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject.text + at, sizeof subject.text - (size_t)at, format, arguments);
    va_end(arguments);
    return subject;
}

int broker_last(struct broker *broker, const struct subject *subject, natsMsg **message,
                struct trouble *trouble) {
    if (connect_if_needed(broker, trouble)) return -1;
    jsErrCode code = 0;
    natsStatus status =
        js_GetLastMsg(message, broker->jetstream, broker->settings->stream, subject->text, NULL, &code);
    if (code == JSNoMessageFoundErr) return 0;
    return status ? broker_explain(broker, status, "read from", trouble) : 1;
}

int broker_send(struct broker *broker, const struct subject *subject, slice bytes, int64_t *last,
                struct trouble *trouble) {
    if (connect_if_needed(broker, trouble)) return -1;
    jsPubOptions options = {.MaxWait = broker->wait_ms};
    if (last) options.ExpectLastSubjectSeq = (uint64_t)*last;
    if (last) options.ExpectNoMessage = *last == 0;
    jsPubAck *ack;
    jsErrCode code = 0;
    natsStatus status =
        js_Publish(&ack, broker->jetstream, subject->text, bytes.ptr, (int)bytes.len, &options, &code);
    if (code == JSStreamWrongLastSequenceErr) return 0;
    if (status) return broker_explain(broker, status, "publish to", trouble);
    if (last) *last = (int64_t)ack->Sequence;
    jsPubAck_Destroy(ack);
    return 1;
}

slice broker_bytes(const natsMsg *message) {
    return (slice){natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message)};
}
