#pragma once

namespace drydock {

// The action of NET_RX_SOFTIRQ.
void poll_scheduled_devices();

}  // namespace drydock
