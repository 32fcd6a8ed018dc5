#include "soc/board.h"

#include <fmt/core.h>
#include <libfdt.h>

#include "soc/error.h"

namespace drydock::soc {
namespace {

constexpr int kDeepestNesting = 64;
constexpr uint32_t kMemoryGranule = 4 << 20;
constexpr uint32_t kLeastMemory = 16 << 20;

std::unique_ptr<Device> build(const Node& node, DeviceFactory make) {
  try {
    return make(node);
  } catch (const InputError&) {
    throw;
  } catch (...) {
    node.reject("its model threw: " + text_of_exception());
  }
}

}  // namespace

Board::Board(std::vector<uint8_t> blob) : blob_(std::move(blob)) {
  if (const int error = fdt_check_full(blob_.data(), blob_.size())) {
    throw InputError(fmt::format("device tree: the blob is damaged ({})", fdt_strerror(error)));
  }
  index_nodes(root(), 0);
  dram_.emplace(find_memory());
  build_devices(root());
  for (const auto& each : devices_) each->connect();
}

// Users go before their suppliers, which they may still refer to.
Board::~Board() {
  while (!devices_.empty()) devices_.pop_back();
}

void Board::index_nodes(const Node& node, int depth) {
  if (depth > kDeepestNesting) {
    throw InputError(fmt::format("device tree: nodes nest more than {} deep", kDeepestNesting));
  }
  if (const uint32_t phandle = fdt_get_phandle(tree(), node.offset())) {
    phandles_[phandle] = node.offset();
  }
  for (const Node& child : node.children()) {
    parents_[child.offset()] = node.offset();
    index_nodes(child, depth + 1);
  }
}

std::optional<Node> Board::find_node(const char* path) {
  const int offset = fdt_path_offset(tree(), path);
  return offset < 0 ? std::nullopt : std::optional(Node(*this, offset));
}

std::optional<Node> Board::node_with_phandle(uint32_t phandle) {
  const auto found = phandles_.find(phandle);
  return found == phandles_.end() ? std::nullopt : std::optional(Node(*this, found->second));
}

std::optional<Node> Board::parent_of(const Node& node) {
  const auto found = parents_.find(node.offset());
  return found == parents_.end() ? std::nullopt : std::optional(Node(*this, found->second));
}

AddressRange Board::find_memory() {
  const std::optional<Node> memory = find_node("/memory");
  if (!memory) root().reject("has no memory node");
  const std::vector<AddressRange> banks = memory->address_ranges();
  if (banks.size() != 1 || banks[0].size < kLeastMemory || banks[0].size % kMemoryGranule ||
      raw(banks[0].start) % kMemoryGranule) {
    memory->reject("'reg' must be one bank of 16 MiB or more, aligned to 4 MiB");
  }
  return banks[0];
}

void Board::build_devices(const Node& node) {
  if (!node.enabled()) return;
  device(node);
  for (const Node& child : node.children()) build_devices(child);
}

Device* Board::device(const Node& node) {
  if (const auto known = device_of_node_.find(node.offset()); known != device_of_node_.end()) {
    if (!known->second) node.reject("depends on itself");
    return known->second;
  }
  if (!node.enabled()) return nullptr;
  for (const std::string_view compatible : node.strings("compatible")) {
    const DeviceFactory make = find_model(compatible);
    if (!make) continue;
    device_of_node_[node.offset()] = nullptr;
    std::unique_ptr<Device> made = build(node, make);
    Device* added = devices_.emplace_back(std::move(made)).get();
    device_of_node_[node.offset()] = added;
    map(*added);
    return added;
  }
  return nullptr;
}

void Board::map(Device& device) {
  const std::vector<AddressRange> ranges = device.node().address_ranges();
  for (const AddressRange& range : ranges) {
    if (range.overlaps(dram_->range())) device.node().reject("'reg' overlaps DRAM");
    for (const Window& other : windows_) {
      if (range.overlaps(other.range)) {
        device.node().reject("'reg' overlaps that of " + other.device->node().path());
      }
    }
    windows_.push_back({range, &device, raw(range.start) - raw(ranges[0].start)});
  }
}

const Board::Window* Board::window_at(PhysAddr address) const {
  for (const Window& window : windows_) {
    if (window.range.contains(address)) return &window;
  }
  return nullptr;
}

}  // namespace drydock::soc
