// The clock, registers, DRAM and the small blocks.
#include <algorithm>
#include <random>

#include "soc/error.h"
#include "soc/inet_checksum.h"
#include "soc/serial.h"
#include "tests/soc/bench.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

using namespace soc;

TEST(Clock, FiresTimersInOrderOfDeadlineAndThenOfArming) {
  Clock clock;
  std::string fired;
  Timer a(clock, [&] { fired += "a" + std::to_string(clock.now().count()); });
  Timer b(clock, [&] { fired += "b"; });
  Timer c(clock, [&] { fired += "c"; });
  Timer cancelled(clock, [&] { fired += "!"; });
  b.arm_in(20ns);
  c.arm_in(20ns);
  a.arm_in(50ns);
  a.arm_in(10ns);
  cancelled.arm_in(5ns);
  cancelled.cancel();
  clock.advance(19ns);
  EXPECT_EQ(fired, "a10");
  clock.advance(1ns);
  EXPECT_EQ(fired, "a10bc");
  EXPECT_FALSE(clock.fire_next());
}

TEST(InternetChecksum, AgreesWithThePlainDefinitionAtEveryLength) {
  std::mt19937 random(1);
  for (size_t size = 1; size < 300; ++size) {
    for (Frame bytes : {Frame(size, 0xff), Frame(size)}) {
      if (!bytes[0]) std::ranges::generate(bytes, std::ref(random));
      EXPECT_EQ(__builtin_bswap16(checksum(bytes)), internet_checksum(bytes)) << size;
    }
  }
}

struct Widget : Device {
  using Device::Device;
  Register control{this, 0, "CTRL", 0x100};
  Field<0> go{control, "GO", Access::kSelfClearing};
  Field<7, 4> mode{control, "MODE"};
  Field<8> ready{control, "READY", Access::kReadOnly};
  Field<16> done{control, "DONE", Access::kWriteOneToClear};
  Field<17> seen{control, "SEEN", Access::kClearOnRead};
};

TEST_F(Bench, FieldsBehaveAsDeclared) {
  Widget widget(board.root());
  bool went = false;
  widget.control.on_write([&](uint32_t) { went = widget.go.get(); });
  widget.done.set();
  widget.seen.set();
  widget.write(0, 4, 0xfffe'fe51);
  EXPECT_TRUE(went);
  EXPECT_EQ(widget.control.decode(widget.control.value()), "MODE=0x5 READY DONE SEEN");
  uint32_t value = 0;
  widget.read(0, 4, value);
  EXPECT_EQ(value, 0x3'0150);
  widget.write(2, 1, 1);
  widget.read(0, 4, value);
  EXPECT_EQ(value, 0x150);
  EXPECT_EQ(widget.read(1, 2, value), BusFault::kMisaligned);
}

TEST_F(Bench, OverlappingDeclarationsAreRefused) {
  Widget widget(board.root());
  EXPECT_THROW(Register(&widget, 2, "INSIDE", 0, Width::k16), InputError);
  EXPECT_THROW((Field<5>(widget.control, "AGAIN")), InputError);
}

TEST_F(Bench, BytesCrossTheCacheOnlyWhenAskedTo) {
  const PhysAddr at{0x8000'0ff0};
  std::array<uint8_t, 32> seen{};
  std::memset(Dram::cached(at), 1, 64);
  ASSERT_TRUE(board.dram().read(at, seen));
  EXPECT_EQ(seen[31], 0);
  Dram::clean({at, 32});
  ASSERT_TRUE(board.dram().read(at, seen));
  EXPECT_EQ(seen[31], 1);

  ASSERT_TRUE(board.dram().write(at + 1, Frame(20, 2)));
  EXPECT_EQ(Dram::cached(at)[1], 1);
  board.dram().invalidate({at, 64});
  EXPECT_EQ(Frame(Dram::cached(at), Dram::cached(at) + 64),
            Frame(1, 1) + Frame(20, 2) + Frame(43, 1));
  EXPECT_FALSE(board.dram().write(PhysAddr{0x9fff'fffe}, seen));
  EXPECT_FALSE(board.dram().read(PhysAddr{0}, seen));
}

TEST_F(Bench, TimerInterruptsThroughTheGicAtItsCompareValue) {
  constexpr uint32_t kGpt = 0x0209'8000;
  enable_interrupt(32 + 55);
  write(kGpt + 0x04, 23);  // 24 MHz to 1 MHz
  write(kGpt + 0x10, 1000);
  write(kGpt + 0x0c, 1);
  write(kGpt, 1 << 6 | 1);
  for (int period = 0; period < 2; ++period) {
    wait(999us);
    EXPECT_FALSE(irq);
    EXPECT_EQ(read(kGpt + 0x24), 999);
    wait(1us);
    EXPECT_TRUE(irq);
    EXPECT_EQ(read(kGicCpu + 0x0c), 32 + 55);
    EXPECT_FALSE(irq);
    write(kGicCpu + 0x10, 32 + 55);
    EXPECT_TRUE(irq) << "a level that is still high comes again";
    write(kGpt + 0x08, 1);
    EXPECT_EQ(read(kGicCpu + 0x0c), 1023);
  }
}

TEST_F(Bench, GicServesTheMoreUrgentInterruptFirst) {
  enable_interrupt(40);
  enable_interrupt(44);
  write(kGic + 0x400 + 40, 0x80);
  write(kGic + 0x400 + 44, 0x40);
  write(kGic + 0x204, 1 << 8 | 1 << 12);
  EXPECT_EQ(read(kGicCpu + 0x0c), 44);
  EXPECT_FALSE(irq);
  write(kGicCpu + 0x10, 44);
  EXPECT_EQ(read(kGicCpu + 0x0c), 40);
}

TEST_F(Bench, UartSendsAtItsBaudRateAndReceives) {
  constexpr uint32_t kUart = 0x0202'0000;
  std::string shown;
  auto& port = model<SerialPort>("serial0");
  port.attach_terminal([&](uint8_t character) { shown += static_cast<char>(character); });
  write(kUart + 0x90, 5 << 7 | 1);
  write(kUart + 0xa4, 0);
  write(kUart + 0xa8, 49);  // 100,000 baud from 80 MHz
  write(kUart + 0x84, 0x27);
  write(kUart + 0x80, 1 << 9 | 1);
  for (const char character : {'h', 'i'}) write(kUart + 0x40, character);
  wait(199us);
  EXPECT_EQ(shown, "h");
  wait(1us);
  EXPECT_EQ(shown, "hi");

  enable_interrupt(32 + 26);
  port.type('x');
  EXPECT_TRUE(irq);
  EXPECT_EQ(read(kUart), 0x8000 | 'x');
  EXPECT_FALSE(irq);
}

TEST_F(Bench, ABlockFaultsWhileItsClockIsGated) {
  uint32_t value = 0;
  write(kCcm + 0x74, ~(3U << 4));
  EXPECT_EQ(try_read(0x020b'4024, value), BusFault::kClockGated);
  write(kCcm + 0x74, ~0U);
  EXPECT_EQ(try_read(0x020b'4024, value, 2), BusFault::kBadWidth);
  EXPECT_EQ(read(0x020b'4024), 0xf000'0000);
}

}  // namespace
}  // namespace drydock::test
