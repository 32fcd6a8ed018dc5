// ARP and IPv6 neighbour discovery, as the far end of the wire answers them.
#pragma once

#include "tools/drydock/wire/packet.h"

namespace drydock {

// Whose link address this frame asks for, if it is such a question.
std::optional<IpAddress> address_asked_for(soc::Bytes frame);

// The answer to such a frame, from the host at `mac`.
Frame answer_discovery(soc::Bytes question, const MacAddress& mac);

}  // namespace drydock
