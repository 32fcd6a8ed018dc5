// The default board with no kernel on it. A test plays the driver.
#pragma once

#include <gtest/gtest.h>

#include "soc/board.h"
#include "tools/drydock/board/device_tree.h"

namespace drydock::test {

using namespace std::chrono_literals;
using soc::Time;

class Bench : public testing::Test {
 protected:
  Bench() {
    board.cpu_irq() = soc::IrqLine([this](bool asserted) { irq = asserted; });
  }

  soc::BusFault try_read(uint32_t address, uint32_t& value, uint32_t size = 4) {
    const soc::Board::Window& window = *board.window_at(soc::PhysAddr(address));
    return window.device->read(window.offset + address - raw(window.range.start), size, value);
  }
  uint32_t read(uint32_t address) {
    uint32_t value = 0;
    EXPECT_EQ(try_read(address, value), soc::BusFault::kNone);
    return value;
  }
  void write(uint32_t address, uint32_t value) {
    const soc::Board::Window& window = *board.window_at(soc::PhysAddr(address));
    EXPECT_EQ(window.device->write(window.offset + address - raw(window.range.start), 4, value),
              soc::BusFault::kNone);
  }
  void wait(Time span) { board.clock().advance(span); }

  void enable_interrupt(uint32_t id) {
    write(kGic, 1);
    write(kGic + 0x100 + id / 32 * 4, 1U << id % 32);
    write(kGicCpu, 1);
    write(kGicCpu + 4, 0xf0);
  }

  template <class T>
  T& model(const char* path) {
    return dynamic_cast<T&>(*board.device(*board.find_node(path)));
  }

  static constexpr uint32_t kGic = 0x00a0'1000;
  static constexpr uint32_t kGicCpu = 0x00a0'2000;
  static constexpr uint32_t kCcm = 0x020c'4000;

  soc::Board board{load_device_tree({}, {}, {})};
  bool irq = false;
};

}  // namespace drydock::test
