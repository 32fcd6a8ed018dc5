#pragma once

#include "tools/drydock/capture/feed.h"
#include "tools/drydock/wire/identity.h"

namespace drydock {

// Fills in what the user has not given from the start of the capture: the host that is asked most,
// and the MAC address and VLAN that its frames go to. Failing that, the board has its defaults.
void complete_identity(Identity& identity, Feed& feed);

}  // namespace drydock
