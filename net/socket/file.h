#pragma once

#include <memory>

#include "net/socket/socket.h"

namespace drydock {

// Gives the running process a descriptor for the socket, with read(), write() and poll(). The last
// close() destroys it. `flags` may have O_NONBLOCK.
int install_socket(std::unique_ptr<Socket> socket, int flags);

}  // namespace drydock
