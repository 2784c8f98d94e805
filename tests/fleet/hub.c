#include "tests/fleet/hub.h"

#include "proto/os/wait.h"
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define POLL_MS 10
#define ANSWER_MS 1000

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static void close_socket(void *held) {
    close(*(int *)held);
}

/* It stays bound until the test ends, so nothing else gets the port while its server is down. The server can
 * still have it, as both ask to reuse the address and this socket does not listen. */
static int reserve_port(void) {
    int *held = scratch_memory(sizeof *held);
    struct sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    *held = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    defer(close_socket, held);
    assert_int_equal(setsockopt(*held, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)), 0);
    assert_int_equal(bind(*held, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(*held, (struct sockaddr *)&address, &size), 0);
    return ntohs(address.sin_port);
}

static bool listens(int port) {
    struct sockaddr_in address = loopback(port);
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_up = connect(probe, (struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return is_up;
}

void hub_revive(struct hub *hub, size_t server) {
    hub->servers[server].process =
        process_start(text("PATH=$PATH:/usr/sbin exec nats-server -c nats%zu.conf", server));
    UNTIL(listens(hub->servers[server].port)) wait_asleep(POLL_MS);
}

void hub_kill(struct hub *hub, size_t server) {
    process_end(hub->servers[server].process, SIGKILL);
}

static const char *cluster_settings(const struct hub *hub, size_t server) {
    if (hub->count == 1) return "";
    const char *routes = "";
    for (size_t other = 0; other < hub->count; other++)
        if (other != server)
            routes = text("%s nats://127.0.0.1:%d\n", routes, hub->servers[other].cluster_port);
    return text("cluster {name: tests, listen: '127.0.0.1:%d', routes: [\n%s]}",
                hub->servers[server].cluster_port, routes);
}

static void disconnect(void *context) {
    struct hub *hub = context;
    jsCtx_Destroy(hub->jetstream);
    natsConnection_Destroy(hub->connection);
    hub->jetstream = NULL;
    hub->connection = NULL;
}

struct hub *hub_start(size_t count, const char *settings) {
    struct hub *hub = scratch_memory(sizeof *hub);
    hub->count = count;
    for (size_t i = 0; i < count; i++) {
        hub->servers[i] = (struct hub_server){.port = reserve_port(), .cluster_port = reserve_port()};
        hub->url = text("%s%snats://127.0.0.1:%d", i ? hub->url : "", i ? "," : "", hub->servers[i].port);
    }
    for (size_t i = 0; i < count; i++) {
        write_file(text("nats%zu.conf", i),
                   text("server_name: n%zu\nlisten: '127.0.0.1:%d'\nlog_file: nats%zu.log\n"
                        "jetstream {store_dir: nats%zu}\n%s\n%s\n",
                        i, hub->servers[i].port, i, i, cluster_settings(hub, i), settings));
        hub_revive(hub, i);
    }
    system_set_variable("NATS", hub->url);
    defer(disconnect, hub);
    return hub;
}

jsCtx *hub_client(struct hub *hub) {
    if (natsConnection_Status(hub->connection) == NATS_CONN_STATUS_CONNECTED) return hub->jetstream;
    disconnect(hub);
    UNTIL(natsConnection_ConnectTo(&hub->connection, hub->url) == NATS_OK) wait_asleep(POLL_MS);
    assert_int_equal(
        natsConnection_JetStream(&hub->jetstream, hub->connection, &(jsOptions){.Wait = ANSWER_MS}), NATS_OK);
    return hub->jetstream;
}

void hub_make_stream(struct hub *hub, int64_t duplicate_window_ms) {
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = HUB_STREAM;
    config.Subjects = (const char *[]){HUB_STREAM ".>"};
    config.SubjectsLen = 1;
    config.Replicas = (int64_t)hub->count;
    config.Duplicates = duplicate_window_ms * 1000000;
    UNTIL(js_AddStream(NULL, hub_client(hub), &config, NULL, NULL) == NATS_OK) wait_asleep(POLL_MS);
}

static void free_info(void *info) {
    jsStreamInfo_Destroy(info);
}

static const jsStreamInfo *info_of(struct hub *hub) {
    jsStreamInfo *info;
    UNTIL(js_GetStreamInfo(&info, hub_client(hub), HUB_STREAM, NULL, NULL) == NATS_OK) wait_asleep(POLL_MS);
    defer(free_info, info);
    return info;
}

jsStreamState hub_state(struct hub *hub) {
    return info_of(hub)->State;
}

size_t hub_leader(struct hub *hub) {
    const char *leader;
    UNTIL((leader = info_of(hub)->Cluster->Leader) && *leader) wait_asleep(POLL_MS);
    return (size_t)(leader[1] - '0');
}

void hub_expire(struct hub *hub, uint64_t before) {
    jsOptions options = {.Stream.Purge.Sequence = before};
    assert_int_equal(js_PurgeStream(hub_client(hub), HUB_STREAM, &options, NULL), NATS_OK);
}

void hub_send(struct hub *hub, const char *subject, slice bytes) {
    assert_int_equal(js_Publish(NULL, hub_client(hub), subject, bytes.ptr, (int)bytes.len, NULL, NULL),
                     NATS_OK);
}

static void free_message(void *message) {
    natsMsg_Destroy(message);
}

natsMsg *hub_message(struct hub *hub, uint64_t sequence) {
    natsMsg *message;
    assert_int_equal(js_GetMsg(&message, hub_client(hub), HUB_STREAM, sequence, NULL, NULL), NATS_OK);
    defer(free_message, message);
    return message;
}
