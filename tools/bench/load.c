#include "tools/bench/load.h"

#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#define CARRY 16

struct stream {
    int fd;
    const char *marker;
    char carry[CARRY]; /* the end of the last read, in which a marker may have begun */
    int sent, seen;
    char *requests; /* pause, resume, pause ...: one more than a window */
    size_t sizes[2];
};

int load_connect(const struct peer *peer, int instance, bool subscribe) {
    int fd = connect_to(peer->server.socket.text);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 30}, sizeof(struct timeval));
    if (peer->dialect->greet) peer->dialect->greet(fd, instance, subscribe);
    return fd;
}

static struct stream open_writer(const struct peer *peer, int instance, int window) {
    struct message both[2] = {peer->dialect->transition(instance, true),
                              peer->dialect->transition(instance, false)};
    struct stream stream = {.fd = load_connect(peer, instance, false),
                            .marker = peer->dialect->success,
                            .requests = malloc((size_t)(window + 1) * sizeof both->bytes),
                            .sizes = {both[0].size, both[1].size}};
    if (!stream.requests) die("out of memory");
    char *at = stream.requests;
    for (int i = 0; i <= window; i++) at = mempcpy(at, both[i % 2].bytes, both[i % 2].size);
    return stream;
}

static void send_requests(struct stream *stream, int count) {
    int odd = stream->sent % 2;
    size_t size =
        (size_t)(count / 2) * (stream->sizes[0] + stream->sizes[1]) + (count % 2 ? stream->sizes[odd] : 0);
    if (count && send(stream->fd, stream->requests + (odd ? stream->sizes[0] : 0), size, 0) != (ssize_t)size)
        die("the server hung up");
    stream->sent += count;
}

static void receive(struct stream *stream) {
    static char bytes[CARRY + (1 << 18)];
    ssize_t count = recv(stream->fd, bytes + CARRY, sizeof bytes - CARRY, 0);
    if (count <= 0) die("the server hung up or refused a transition");
    size_t length = strlen(stream->marker);
    const char *end = bytes + CARRY + count;
    memcpy(bytes, stream->carry, CARRY);
    for (const char *at = bytes + CARRY; (at = memchr(at, stream->marker[length - 1], (size_t)(end - at)));
         at++)
        stream->seen += memcmp(at + 1 - length, stream->marker, length) == 0;
    memcpy(stream->carry, end - CARRY, CARRY);
}

static int64_t stored(const struct peer *peer, int instances) {
    int64_t sum = 0;
    for (int i = 0; peer->dialect->stored && i < instances; i++)
        sum += peer->dialect->stored(&peer->server, i);
    return sum;
}

static void check_stored(const struct peer *peer, int instances, int64_t expected) {
    if (peer->dialect->stored && stored(peer, instances) != expected)
        die("the server did not store exactly the events that it acknowledged");
}

static void close_stream(struct stream *stream) {
    close(stream->fd);
    free(stream->requests);
}

static struct stream open_subscriber(const struct peer *peer) {
    return (struct stream){.fd = load_connect(peer, 0, true), .marker = LOAD_SOURCE};
}

static void receive_until(struct stream *stream, int count) {
    while (stream->seen < count) receive(stream);
    if (stream->seen > count) die("an event was delivered twice");
}

void load_latency(const struct peer *peer, struct trips trips, double *times_us) {
    struct stream writer = open_writer(peer, 0, 1), subscriber;
    struct stream *awaited = &writer;
    if (trips.to_subscriber) {
        subscriber = open_subscriber(peer);
        awaited = &subscriber;
    }
    int64_t before = stored(peer, 1);
    for (int i = 0; i < trips.count; i++) {
        if (trips.rest_us) usleep((useconds_t)trips.rest_us);
        double start = now_us();
        send_requests(&writer, 1);
        receive_until(awaited, writer.sent);
        times_us[i] = now_us() - start;
        receive_until(&writer, writer.sent);
    }
    check_stored(peer, 1, before + trips.count);
    close_stream(&writer);
    if (trips.to_subscriber) close_stream(&subscriber);
}

static void refill(struct stream *stream, const struct load *load) {
    int room = load->in_flight - (stream->sent - stream->seen), left = load->transitions - stream->sent;
    if (stream->requests) send_requests(stream, room < left ? room : left);
}

/* Until each of the streams has seen `load->transitions`. */
static void drive(int poller, int streams, const struct load *load) {
    struct epoll_event ready[128];
    while (streams) {
        int count = epoll_wait(poller, ready, COUNT(ready), 30000);
        if (count <= 0) die("a transition was refused, or an event was not delivered");
        for (int i = 0; i < count; i++) {
            struct stream *stream = ready[i].data.ptr;
            bool was_done = stream->seen == load->transitions;
            receive(stream);
            if (stream->seen > load->transitions) die("an event was delivered twice");
            refill(stream, load);
            streams -= !was_done && stream->seen == load->transitions;
        }
    }
}

static void drive_in_step(int poller, struct stream *writer, int streams, const struct load *load) {
    struct load so_far = *load;
    while (writer->sent < load->transitions) {
        so_far.transitions = writer->sent + load->in_flight;
        if (so_far.transitions > load->transitions) so_far.transitions = load->transitions;
        refill(writer, &so_far);
        drive(poller, streams, &so_far);
    }
}

double load_rate(const struct peer *peer, struct load load) {
    int total = load.writers + load.subscribers, poller = epoll_create1(EPOLL_CLOEXEC);
    struct stream *streams = calloc((size_t)total, sizeof *streams);
    if (!streams) die("out of memory");
    for (int i = 0; i < total; i++) {
        streams[i] = i < load.writers ? open_writer(peer, i, load.in_flight) : open_subscriber(peer);
        epoll_ctl(poller, EPOLL_CTL_ADD, streams[i].fd, &(struct epoll_event){EPOLLIN, {.ptr = &streams[i]}});
    }
    int64_t before = stored(peer, load.writers), events = (int64_t)load.writers * load.transitions;
    double start = now_us();
    if (load.in_step) {
        drive_in_step(poller, streams, total, &load);
    } else {
        for (int i = 0; i < total; i++) refill(&streams[i], &load);
        drive(poller, total, &load);
    }
    double rate = (double)events * 1e6 / (now_us() - start);
    check_stored(peer, load.writers, before + events);
    for (int i = 0; i < total; i++) close_stream(&streams[i]);
    free(streams);
    close(poller);
    return rate;
}
