// The whole machine, built from a device tree: DRAM, a model for each enabled node that has one,
// and the address map. DRAM sits at fixed host addresses, so a process holds one board at a time.
#pragma once

#include <map>

#include "soc/device.h"

namespace drydock::soc {

class Board {
 public:
  // A block of registers in the address map.
  struct Window {
    AddressRange range;
    Device* device;
    uint32_t offset;  // Of range.start, among the device's registers.
  };

  // `blob` is a flattened device tree. Throws InputError if it describes no usable board.
  explicit Board(std::vector<uint8_t> blob);
  Board(const Board&) = delete;
  Board& operator=(const Board&) = delete;
  ~Board();

  Clock& clock() { return clock_; }
  Dram& dram() { return *dram_; }
  // The CPU's interrupt inputs, which the interrupt controller drives.
  IrqLine& cpu_irq() { return cpu_irq_; }
  IrqLine& cpu_fiq() { return cpu_fiq_; }

  // A model has pulled the reset line. Whoever runs the board says what becomes of it.
  void reset(const std::string& why) const { on_reset(why); }
  std::function<void(const std::string& why)> on_reset = [](const std::string&) {};
  // The same for the power.
  std::function<void()> on_power_off = [] {};

  const void* tree() const { return blob_.data(); }
  Node root() { return {*this, 0}; }
  // Takes a full path or an alias.
  std::optional<Node> find_node(const char* path);
  std::optional<Node> node_with_phandle(uint32_t phandle);
  std::optional<Node> parent_of(const Node& node);

  // The node's model, built on first use. Null if the node is disabled or has none.
  Device* device(const Node& node);
  // All models, suppliers before their users.
  const std::vector<std::unique_ptr<Device>>& devices() const { return devices_; }

  // The model of `node`, which `user` needs to be a T.
  template <class T>
  T& peer(const Node& user, const Node& node, std::string_view role) {
    T* found = dynamic_cast<T*>(device(node));
    if (!found) user.reject(node.path() + " is not " + std::string(role) + " that is modelled");
    return *found;
  }

  // Null where nothing answers.
  const Window* window_at(PhysAddr address) const;

 private:
  void index_nodes(const Node& node, int depth);
  AddressRange find_memory();
  void build_devices(const Node& node);
  void map(Device& device);

  std::vector<uint8_t> blob_;
  // libfdt answers these two by scanning the whole tree.
  std::map<int, int> parents_;
  std::map<uint32_t, int> phandles_;
  Clock clock_;
  IrqLine cpu_irq_, cpu_fiq_;
  std::optional<Dram> dram_;
  std::vector<std::unique_ptr<Device>> devices_;
  std::map<int, Device*> device_of_node_;  // Null while the device is being built.
  std::vector<Window> windows_;
};

}  // namespace drydock::soc
