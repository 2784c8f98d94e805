#include "tools/fleet/intake.h"

#define FETCH_MESSAGES 512
#define FETCH_BYTES (2 * MIB)
#define MILLISECOND_NS ((int64_t)1000000)
#define FETCH_WAIT_NS (250 * MILLISECOND_NS)
#define FORGOTTEN_AFTER_NS (60000 * MILLISECOND_NS)

static void drop_fetched(struct intake *intake) {
    natsMsgList_Destroy(&intake->fetched);
    intake->fetched = (natsMsgList){0};
    intake->next = 0;
}

void intake_close(struct intake *intake) {
    drop_fetched(intake);
    natsSubscription_Destroy(intake->subscription);
    intake->subscription = NULL;
    intake->delivered = 0;
}

/* The ledger is what remembers, so nothing is acknowledged. */
static natsStatus subscribe(struct intake *intake, int64_t first) {
    intake->pending = intake->broker->stream.last - first + 1;
    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Stream = intake->broker->settings->stream;
    options.Config.DeliverPolicy = js_DeliverByStartSequence;
    options.Config.OptStartSeq = (uint64_t)first;
    options.Config.AckPolicy = js_AckNone;
    options.Config.InactiveThreshold = FORGOTTEN_AFTER_NS;
    options.Config.MemoryStorage = true;
    options.Config.Replicas = 1;
    return js_PullSubscribe(&intake->subscription, intake->broker->jetstream,
                            broker_subject(intake->broker, ">").text, NULL, NULL, &options, NULL);
}

/* A message that is larger than the limit of a fetch would never come. */
static natsStatus fetch(struct intake *intake) {
    int64_t largest = natsConnection_GetMaxPayload(intake->broker->connection);
    jsFetchRequest request = {
        .Batch = FETCH_MESSAGES, .MaxBytes = (int64_t)FETCH_BYTES + largest, .Expires = FETCH_WAIT_NS};
    /* A fetch lasts until it is full or its time is up. */
    if (intake->pending > 0 && intake->pending < FETCH_MESSAGES) request.Batch = (int)intake->pending;
    drop_fetched(intake);
    return natsSubscription_FetchRequest(&intake->fetched, intake->subscription, &request);
}

static natsStatus deliver(struct intake *intake, struct delivery *delivery) {
    natsMsg *message = intake->fetched.Msgs[intake->next++];
    jsMsgMetaData *about;
    natsStatus status = natsMsg_GetMetaData(&about, message);
    if (status) return status;
    *delivery = (struct delivery){.sequence = (int64_t)about->Sequence.Stream,
                                  .stored_ns = about->Timestamp,
                                  .is_parcel = slice_begins(slice_of(natsMsg_GetSubject(message)),
                                                            broker_subject(intake->broker, "parcel.").text),
                                  .bytes = broker_bytes(message)};
    intake->pending = (int64_t)about->NumPending;
    if (about->Sequence.Consumer != ++intake->delivered) status = NATS_MISMATCH;
    jsMsgMetaData_Destroy(about);
    return status;
}

int intake_next(struct intake *intake, int64_t first, struct delivery *delivery, struct trouble *trouble) {
    natsStatus status = intake->subscription ? NATS_OK : subscribe(intake, first);
    if (!status && intake->next == intake->fetched.Count) {
        status = fetch(intake);
        if (status == NATS_TIMEOUT || (!status && !intake->fetched.Count)) return 0;
    }
    if (!status) status = deliver(intake, delivery);
    if (!status) return 1;
    broker_explain(intake->broker, status, "read from", trouble);
    intake_close(intake);
    return -1;
}

int intake_find(struct intake *intake, int64_t sequence, struct trouble *trouble) {
    const struct broker *broker = intake->broker;
    natsMsg *message;
    jsErrCode code = 0;
    natsStatus status =
        js_GetMsg(&message, broker->jetstream, broker->settings->stream, (uint64_t)sequence, NULL, &code);
    if (code == JSNoMessageFoundErr) return 0;
    if (status) return broker_explain(broker, status, "read from", trouble);
    natsMsg_Destroy(message);
    return 1;
}
