/* Credentials and TLS, against servers that ask for them. Every key is made by the test. */
#include "tests/fleet/hub.h"
#include "tests/fleet/playing.h"
#include <openssl/evp.h>

#define SECRET "hunter2"

static void play(void) {
    daemon_start("");
    playing_plainly(playing_join("default"), 3);
}

static void assert_passes(const char *options) {
    const char *said =
        run(0, text(PUBLISH "--once %s && " COLLECT "--once %s $(mktemp -d -p .)", options, options));
    assert_contains(said, "Collected 3 events");
    assert_lacks(said, SECRET);
}

static const char *refusal(int status, const char *options) {
    const char *said = run(status, text(PUBLISH "--once --timeout 1 %s", options));
    assert_lacks(said, SECRET);
    return said;
}

TEST(a_password_comes_from_a_file_or_the_url_and_is_never_printed) {
    struct hub *hub = hub_start(1, "authorization {user: ann, password: 'a:" SECRET "'}");
    int port = hub->servers[0].port;
    play();
    write_file("right", "ann:a:" SECRET "\n");
    write_file("wrong", "ann:" SECRET "\n");
    assert_passes("--nats-login right");
    assert_passes(text("--nats nats://ann:a:" SECRET "@127.0.0.1:%d", port));
    assert_contains(refusal(5, ""), "Check --nats-creds or --nats-login.");
    refusal(5, "--nats-login wrong");
    refusal(5, text("--nats nats://ann:" SECRET "@127.0.0.1:%d", port));
    refusal(2, "--nats nats://ann:" SECRET "@127.0.0.1:port");
    assert_contains(refusal(2, "--nats-login missing"), "missing");
    hub_kill(hub, 0);
    refusal(3, text("--nats nats://ann:" SECRET "@127.0.0.1:%d,nats://" SECRET "@127.0.0.1:%d", port, port));
}

TEST(a_token_comes_from_a_file) {
    hub_start(1, "authorization {token: " SECRET "}");
    play();
    write_file("token", SECRET);
    assert_passes("--nats-login token");
    refusal(5, "");
}

static void make_certificate(const char *name, const char *more) {
    run(0, text("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=%s "
                "-keyout %s.key -out %s.pem %s",
                name, name, name, more));
}

TEST(tls_checks_the_server_and_shows_it_a_certificate) {
    make_certificate("ca", "");
    make_certificate("stranger", "");
    make_certificate("server", "-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost");
    make_certificate("client", "-CA ca.pem -CAkey ca.key");
    struct hub *hub = hub_start(
        1, "tls {cert_file: server.pem, key_file: server.key, ca_file: ca.pem, verify: true, timeout: 30}");
    const char *by_name = text("--nats tls://localhost:%d", hub->servers[0].port);
    const char *client = "--nats-cert client.pem --nats-key client.key";
    play();
    assert_passes(text("%s --nats-ca ca.pem %s", by_name, client));
    assert_contains(refusal(5, text("%s --nats-ca stranger.pem %s", by_name, client)), "TLS");
    assert_contains(refusal(5, text("--nats-ca ca.pem %s", client)), "TLS"); /* not the name that it has */
    assert_lacks(run(0, text("! " PUBLISH "--once --timeout 0.5 %s --nats-ca ca.pem", by_name)), "Published");
    assert_contains(refusal(2, "--nats-cert client.pem"), "go together");
}

TEST(one_who_asks_for_tls_does_not_go_without) {
    struct hub *hub = hub_start(1, "");
    play();
    assert_contains(refusal(5, text("--nats tls://127.0.0.1:%d", hub->servers[0].port)), "TLS");
}

/* ---- NATS's own keys and JWTs */

#define KEY_BYTES 32

struct nkey {
    EVP_PKEY *pair;
    const char *public, *seed;
};

static const char *encode(const char *digits, unsigned width, const unsigned char *bytes, size_t size) {
    char *out = scratch_memory(2 * size + 1);
    for (size_t bit = 0; bit < 8 * size; bit += width) {
        unsigned digit = 0;
        for (size_t at = bit; at < bit + width; at++) {
            digit <<= 1;
            if (at / 8 < size) digit |= bytes[at / 8] >> (7 - at % 8) & 1;
        }
        out[bit / width] = digits[digit];
    }
    return out;
}

static const char *base64_url(const void *bytes, size_t size) {
    return encode("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_", 6, bytes, size);
}

/* Base32, after a CRC-16 for which there must be room. */
static const char *with_checksum(unsigned char *bytes, size_t size) {
    unsigned crc = 0;
    for (size_t i = 0; i < size; i++) {
        crc ^= (unsigned)bytes[i] << 8;
        for (int bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
    }
    bytes[size] = (unsigned char)crc;
    bytes[size + 1] = (unsigned char)(crc >> 8);
    return encode("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 5, bytes, size + 2);
}

static void free_pair(void *pair) {
    EVP_PKEY_free(pair);
}

/* Its kind is the letter that its public half begins with. */
static struct nkey make_nkey(char kind) {
    unsigned letter = (unsigned)(kind - 'A');
    unsigned char public[KEY_BYTES + 3] = {(unsigned char)(letter << 3)};
    unsigned char seed[KEY_BYTES + 4] = {('S' - 'A') << 3 | (unsigned char)(letter >> 2),
                                         (unsigned char)(letter << 6)};
    for (size_t i = 0; i < KEY_BYTES; i++) seed[2 + i] = (unsigned char)pick(256);
    EVP_PKEY *pair = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed + 2, KEY_BYTES);
    defer(free_pair, pair);
    assert_int_equal(EVP_PKEY_get_raw_public_key(pair, public + 1, &(size_t){KEY_BYTES}), 1);
    return (struct nkey){pair, with_checksum(public, KEY_BYTES + 1), with_checksum(seed, KEY_BYTES + 2)};
}

static const char *make_jwt(struct nkey issuer, struct nkey subject, const char *claims) {
    const char *header = "{\"typ\":\"JWT\",\"alg\":\"ed25519-nkey\"}";
    const char *body = text("{\"iss\":\"%s\",\"sub\":\"%s\",\"nats\":{\"version\":2,%s}}", issuer.public,
                            subject.public, claims);
    const char *both = text("%s.%s", base64_url(header, strlen(header)), base64_url(body, strlen(body)));
    unsigned char signature[2 * KEY_BYTES];
    EVP_MD_CTX *signing = EVP_MD_CTX_new();
    assert_int_equal(EVP_DigestSignInit(signing, NULL, NULL, NULL, issuer.pair), 1);
    assert_int_equal(EVP_DigestSign(signing, signature, &(size_t){sizeof signature},
                                    (const unsigned char *)both, strlen(both)),
                     1);
    EVP_MD_CTX_free(signing);
    return text("%s.%s", both, base64_url(signature, sizeof signature));
}

#define NO_LIMITS "\"subs\":-1,\"data\":-1,\"payload\":-1"

static void write_creds(const char *path, struct nkey account) {
    struct nkey user = make_nkey('U');
    write_file(path, text("-----BEGIN NATS USER JWT-----\n%s\n------END NATS USER JWT------\n\n"
                          "-----BEGIN USER NKEY SEED-----\n%s\n------END USER NKEY SEED------\n",
                          make_jwt(account, user, "\"type\":\"user\"," NO_LIMITS), user.seed));
}

TEST(a_creds_file_lets_its_user_in) {
    struct nkey root = make_nkey('O'), system = make_nkey('A'), studio = make_nkey('A');
    const char *with_jetstream =
        "\"type\":\"account\",\"limits\":{" NO_LIMITS
        ",\"conn\":-1,\"disk_storage\":-1,\"mem_storage\":-1,\"streams\":-1,\"consumer\":-1}";
    write_file("operator.jwt", make_jwt(root, root, "\"type\":\"operator\""));
    hub_start(1, text("operator: operator.jwt\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {%s: "
                      "'%s', %s: '%s'}",
                      system.public, system.public, make_jwt(root, system, "\"type\":\"account\""),
                      studio.public, make_jwt(root, studio, with_jetstream)));
    play();
    write_creds("user.creds", studio);
    write_creds("stranger.creds", make_nkey('A'));
    assert_passes("--nats-creds user.creds");
    refusal(5, "--nats-creds stranger.creds");
    refusal(2, "--nats-creds missing.creds");
}

RUN_TESTS(CASE(a_password_comes_from_a_file_or_the_url_and_is_never_printed), CASE(a_token_comes_from_a_file),
          CASE(tls_checks_the_server_and_shows_it_a_certificate),
          CASE(one_who_asks_for_tls_does_not_go_without), CASE(a_creds_file_lets_its_user_in))
