#pragma once

#include "linux/of_platform.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"

namespace drydock::test {

inline device* device_at(const char* path) {
  return &of_find_device_by_node(of_find_node_by_path(path))->dev;
}

// Boots with an overlay that adds /provider and /consumer, which have no driver.
inline void with_devices(const char* overlay,
                         const std::function<void(device* provider, device* consumer)>& body) {
  const Workspace here;
  on_board({.options = {.overlays = {here.write("test.dtso", overlay)}}},
           [&body] { body(device_at("/provider"), device_at("/consumer")); });
}

}  // namespace drydock::test
