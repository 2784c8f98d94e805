#include "proto/os/address.h"

#include "proto/base/utf8.h"
#include <stdio.h>

#define TCP_SCHEME "tcp://"

static bool has_scheme(const char *text) {
    return strncmp(text, TCP_SCHEME, strlen(TCP_SCHEME)) == 0;
}

int address_parse_tcp(const char *text, struct address *address, struct fault *fault) {
    *address = (struct address){.tcp = true};
    const char *start = has_scheme(text) ? text + strlen(TCP_SCHEME) : text, *colon = strrchr(start, ':');
    slice host = {start, colon ? (size_t)(colon - start) : 0};
    bool bracketed = host.len > 2 && host.ptr[0] == '[' && host.ptr[host.len - 1] == ']';
    if (bracketed) host = (slice){host.ptr + 1, host.len - 2};
    int64_t port;
    if (!colon || !host.len || host.len >= sizeof address->host ||
        (!bracketed && memchr(host.ptr, ':', host.len)) || !slice_to_int(slice_of(colon + 1), &port) ||
        port < 0 || port > UINT16_MAX)
        return FAULT(
            fault, "'%s' is not a TCP address. Write HOST:PORT, such as 127.0.0.1:7777 or [::1]:7777.", text);
    utf8_copy(address->host, sizeof address->host, host);
    snprintf(address->port, sizeof address->port, "%u", (unsigned)(uint16_t)port);
    return 0;
}

int address_parse(const char *text, struct address *address, struct fault *fault) {
    if (text && has_scheme(text)) return address_parse_tcp(text, address, fault);
    *address = (struct address){.is_default = !text || !*text};
    int length = address->is_default ? address_format_default(address->path)
                                     : snprintf(address->path, sizeof address->path, "%s", text);
    if (length <= address_longest_path) return 0;
    return FAULT(
        fault,
        "The socket path is %d bytes long, and the limit is %d bytes. Choose a shorter one than '%s...'.",
        length, address_longest_path, address->path);
}
