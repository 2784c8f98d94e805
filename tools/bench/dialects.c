/* The same job in each server's own words. */
#include "tools/bench/load.h"
#include <msgpack.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const char *state_of(bool pause) {
    return pause ? "InGame.Paused" : "InGame.Playing";
}

struct label {
    char text[32];
};

static struct label label(const char *prefix, int instance) {
    struct label made;
    snprintf(made.text, sizeof made.text, "%s%d", prefix, instance);
    return made;
}

/* Sends a small request, and reads until `wanted` shows in the answer, which it returns. */
static const char *exchange(int fd, const void *request, size_t size, const char *wanted) {
    static char answer[4096];
    size_t got = 0;
    if (send(fd, request, size, 0) != (ssize_t)size) die("the server hung up");
    while (!memmem(answer, got, wanted, strlen(wanted))) {
        ssize_t count = recv(fd, answer + got, sizeof answer - 1 - got, 0);
        if (count <= 0) die("the server answered '%.*s', not '%s'", (int)got, answer, wanted);
        got += (size_t)count;
    }
    answer[got] = '\0';
    return answer;
}

/* ---- GameFlow */

static int add_bytes(void *to, const char *bytes, size_t size) {
    struct message *message = to;
    memcpy(message->bytes + message->size, bytes, size);
    message->size += size;
    return 0;
}

static void pack_words(msgpack_packer *packer, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        msgpack_pack_str(packer, strlen(words[i]));
        msgpack_pack_str_body(packer, words[i], strlen(words[i]));
    }
}

/* `words` are the method, its arguments, and then the options' keys and values in turn. */
static struct message rpc(size_t arguments, size_t options, const char *const *words) {
    struct message message = {0};
    msgpack_packer packer = {&message, add_bytes};
    msgpack_pack_array(&packer, 4);
    msgpack_pack_int(&packer, 0);
    msgpack_pack_int(&packer, 1);
    pack_words(&packer, words, 1);
    msgpack_pack_array(&packer, arguments + (options > 0));
    pack_words(&packer, words + 1, arguments);
    if (options) msgpack_pack_map(&packer, options);
    pack_words(&packer, words + 1 + arguments, 2 * options);
    return message;
}

static struct message gameflow_transition(int instance, bool pause) {
    (void)instance;
    return rpc(2, 0, WORDS("set", "Global", state_of(pause)));
}

static void gameflow_greet(int fd, int instance, bool subscribe) {
    struct message hello = rpc(0, 2,
                               WORDS("hello", "name", LOAD_SOURCE, "instance", label("game", instance).text)),
                   follow = rpc(0, 0, WORDS("subscribe"));
    exchange(fd, hello.bytes, hello.size, "read_only");
    if (subscribe) exchange(fd, follow.bytes, follow.size, "Actors");
}

static int64_t gameflow_stored(const struct server *server, int instance) {
    gf_client *client = open_client(server, label("game", instance).text);
    gf_value *page;
    must(client, gf_history(client, &(gf_history_options){.newest = true, .limit = 1}, &page));
    int64_t seq = gf_value_int(gf_value_get(gf_value_at(gf_value_get(page, "events"), 0), "seq"));
    gf_value_free(page);
    gf_close(client);
    return seq;
}

const struct dialect gameflow_dialect = {gameflow_transition, gameflow_greet, gameflow_stored,
                                         "\xa7success\xa3"};

/* ---- Redis */

/* The least that does the job. The rules are tables built once, at load, so a check costs no Redis call; the
 * stream entry's id stands for both seq and time; and the published event is one short string. */
static const char redis_function[] =
    "#!lua name=flow\n"
    "local rules = {Global = {\n"
    "  MainMenu = {Loading = true, Options = true, Credits = true},\n"
    "  Loading = {InGame = true, MainMenu = true},\n"
    "  ['InGame.Playing'] = {['InGame.Paused'] = true, GameOver = true},\n"
    "  ['InGame.Paused'] = {['InGame.Playing'] = true, MainMenu = true},\n"
    "  GameOver = {MainMenu = true, Credits = true}}}\n"
    "redis.register_function('set', function(keys, args)\n"
    "  local call, channel, to, source = redis.call, args[1], args[2], args[3]\n"
    "  local from = call('HGET', keys[1], channel) or 'InGame.Playing'\n"
    "  if from == to then return redis.error_reply('redundant') end\n"
    "  local allowed, branch = rules[channel] and rules[channel][from], to\n"
    "  while allowed and not allowed[branch] do\n"
    "    branch = string.match(branch, '^(.*)%.')\n"
    "    if not branch then return redis.error_reply('not_allowed') end\n"
    "  end\n"
    "  call('HSET', keys[1], channel, to)\n"
    "  local event = channel .. ',' .. from .. ',' .. to .. ',' .. source\n"
    "  local id = call('XADD', keys[2], '*', 'e', event)\n"
    "  call('PUBLISH', keys[2], id .. ',' .. event)\n"
    "  return id\n"
    "end)\n";

static size_t write_command(char *out, size_t room, const char *const *words) {
    size_t count = 0;
    while (words[count]) count++;
    size_t size = (size_t)snprintf(out, room, "*%zu\r\n", count);
    for (; *words && size < room; words++)
        size += (size_t)snprintf(out + size, room - size, "$%zu\r\n%s\r\n", strlen(*words), *words);
    return size;
}

static struct message command(const char *const *words) {
    struct message message;
    message.size = write_command(message.bytes, sizeof message.bytes, words);
    return message;
}

static struct message redis_transition(int instance, bool pause) {
    return command(WORDS("FCALL", "set", "2", label("state", instance).text, label("log", instance).text,
                         "Global", state_of(pause), LOAD_SOURCE));
}

static struct message xadd_transition(int instance, bool pause) {
    return command(WORDS("XADD", label("log", instance).text, "*", "e", state_of(pause)));
}

static void redis_greet(int fd, int instance, bool subscribe) {
    struct message greeting =
        command(subscribe ? WORDS("SUBSCRIBE", label("log", instance).text) : WORDS("PING"));
    exchange(fd, greeting.bytes, greeting.size, subscribe ? ":1\r\n" : "PONG\r\n");
}

static int64_t redis_stored(const struct server *server, int instance) {
    int fd = connect_to(server->socket.text);
    struct message length = command(WORDS("XLEN", label("log", instance).text));
    int64_t count = strtoll(exchange(fd, length.bytes, length.size, "\r\n") + 1, NULL, 10);
    close(fd);
    return count;
}

const struct dialect redis_dialect = {redis_transition, redis_greet, redis_stored, "$"};
const struct dialect xadd_dialect = {xadd_transition, redis_greet, redis_stored, "$"};

/* No snapshots and no rewriting of its log, as both would only slow it. */
struct server start_redis(const char *name, const char *fsync) {
    struct server server = {.socket = scratch("%s.sock", name)};
    server.process = spawn(WORDS("redis-server", "--port", "0", "--unixsocket", server.socket.text, "--dir",
                                 scratch(".").text, "--appenddirname", name, "--appendonly", "yes",
                                 "--appendfsync", fsync, "--save", "", "--auto-aof-rewrite-percentage", "0"));
    char load[2048];
    int fd = connect_to(server.socket.text);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 10}, sizeof(struct timeval));
    exchange(fd, load, write_command(load, sizeof load, WORDS("FUNCTION", "LOAD", redis_function)),
             "$4\r\nflow");
    close(fd);
    return server;
}

/* ---- The floor: a server that only answers */

const struct dialect echo_dialect = {gameflow_transition, NULL, NULL, "Global"};

struct server start_echo(void) {
    struct server server = {.socket = scratch("echo.sock")};
    server.process = fork_helper();
    if (server.process) return server;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%.107s", server.socket.text);
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 4)) _exit(1);
    static char bytes[1 << 16];
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0; close(fd))
        for (ssize_t count; (count = recv(fd, bytes, sizeof bytes, 0)) > 0;)
            send(fd, bytes, (size_t)count, 0);
    _exit(1);
}
