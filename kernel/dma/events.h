// The events of the DMA API.
#pragma once

#include "kernel/core/events.h"
#include "linux/dma-mapping.h"

namespace drydock::event {

struct DmaRange {
  enum Shape : uint8_t { kSingle, kPage, kCoherent };

  const device* dev;
  dma_addr_t handle;
  uint32_t size;
  dma_data_direction direction;
  Shape shape = kSingle;
};

struct DmaMapped : DmaRange {
  bool synced;
};
struct CoherentAllocated {
  dma_addr_t handle;
  uint32_t size;
};
struct CoherentFreed {};
struct DmaChecked {
  dma_addr_t handle;
};
// An observer that has found no such mapping refuses.
struct DmaUnmapping : DmaRange {
  bool refused = false;
};
struct DmaSyncing : DmaRange {
  bool for_device;
};

}  // namespace drydock::event
