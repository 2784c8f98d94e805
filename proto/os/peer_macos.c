#include "proto/os/peer.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/socket_posix.h"

/* macOS does not say how long a peer has been silent. Its own limit counts only retransmissions, and not the
 * probes that a peer which has merely stopped reading still answers; so that is left to end the connection.
 */
enum peer_health peer_check(os_handle connection) {
    socket_limit_retries(descriptor_of(connection));
    return PEER_WELL;
}
