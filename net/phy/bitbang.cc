// MDIO's frames (IEEE 802.3 clauses 22.2.4.5 and 45.3), a bit at a time.
#include "linux/delay.h"
#include "linux/mdio-bitbang.h"

namespace drydock {
namespace {

constexpr unsigned kHalfPeriodNs = 250;
// A device has this long after the rising edge to present its bit.
constexpr unsigned kOutputDelayNs = 350;

// A frame's start and operation, which are two bits each.
constexpr u32 kClause22 = 0b0100;
constexpr u32 kWrite22 = 0b01;
constexpr u32 kRead22 = 0b10;
constexpr u32 kAddress45 = 0b0000;
constexpr u32 kWrite45 = 0b0001;
constexpr u32 kRead45 = 0b0011;
constexpr u32 kTurnaround = 0b10;

class Pins {
 public:
  explicit Pins(const mii_bus* bus)
      : bus_(bus), pins_(static_cast<mdiobb_ctrl*>(bus->priv)), ops_(*pins_->ops) {}

  int read(u32 operation, int address, int second) {
    send_header(operation, address, second);
    ops_.set_mdio_dir(pins_, 0);
    const bool answered = !receive(1) || bus_->phy_ignore_ta_mask & BIT(address);
    // If nobody did, enough clocks for a device that lost count to finish.
    const u32 value = receive(answered ? 16 : 32);
    receive(1);
    return answered ? static_cast<int>(value) : 0xffff;
  }

  int write(u32 operation, int address, int second, u16 value) {
    send_header(operation, address, second);
    send(kTurnaround << 16 | value, 18);
    ops_.set_mdio_dir(pins_, 0);
    receive(1);
    return 0;
  }

  const mdiobb_ctrl& control() const { return *pins_; }

 private:
  void pulse(unsigned high_ns) {
    ndelay(kHalfPeriodNs);
    ops_.set_mdc(pins_, 1);
    ndelay(high_ns);
    ops_.set_mdc(pins_, 0);
  }

  void send(u32 bits, int count) {
    while (count--) {
      ops_.set_mdio_data(pins_, bits >> count & 1);
      pulse(kHalfPeriodNs);
    }
  }

  u32 receive(int count) {
    u32 bits = 0;
    while (count--) {
      pulse(kOutputDelayNs);
      bits = bits << 1 | (ops_.get_mdio_data(pins_) != 0);
    }
    return bits;
  }

  // `second` is clause 22's register, or clause 45's MMD.
  void send_header(u32 operation, int address, int second) {
    ops_.set_mdio_dir(pins_, 1);
    send(U32_MAX, 32);
    send(operation << 10 | (address & 0x1f) << 5 | (second & 0x1f), 14);
  }

  const mii_bus* bus_;
  mdiobb_ctrl* pins_;
  const mdiobb_ops& ops_;
};

}  // namespace

int mdiobb_read_c22(mii_bus* bus, int address, int reg) {
  Pins pins(bus);
  return pins.read(kClause22 | pins.control().op_c22_read, address, reg);
}

int mdiobb_write_c22(mii_bus* bus, int address, int reg, u16 value) {
  Pins pins(bus);
  return pins.write(kClause22 | pins.control().op_c22_write, address, reg, value);
}

int mdiobb_read_c45(mii_bus* bus, int address, int mmd, int reg) {
  Pins pins(bus);
  pins.write(kAddress45, address, mmd, reg);
  return pins.read(kRead45, address, mmd);
}

int mdiobb_write_c45(mii_bus* bus, int address, int mmd, int reg, u16 value) {
  Pins pins(bus);
  pins.write(kAddress45, address, mmd, reg);
  return pins.write(kWrite45, address, mmd, value);
}

mii_bus* alloc_mdio_bitbang(mdiobb_ctrl* pins) {
  mii_bus* bus = mdiobus_alloc();
  if (!bus) return nullptr;
  __module_get(pins->ops->owner);
  bus->priv = pins;
  bus->read = mdiobb_read_c22;
  bus->write = mdiobb_write_c22;
  bus->read_c45 = mdiobb_read_c45;
  bus->write_c45 = mdiobb_write_c45;
  if (!pins->override_op_c22) {
    pins->op_c22_read = kRead22;
    pins->op_c22_write = kWrite22;
  }
  return bus;
}

void free_mdio_bitbang(mii_bus* bus) {
  module_put(static_cast<mdiobb_ctrl*>(bus->priv)->ops->owner);
  mdiobus_free(bus);
}

}  // namespace drydock
