#pragma once

namespace drydock {

// Starts the checker that finds a transmit queue which a driver has stopped and never wakes.
void watch_tx_queues();

}  // namespace drydock
