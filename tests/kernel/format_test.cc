// Formatting, parsing and logging.
#include "kernel/lib/format.h"
#include "linux/bitmap.h"
#include "linux/crc32.h"
#include "linux/kernel.h"
#include "linux/timecounter.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

// With no format attribute, so that the tests can try what the compiler would warn of.
std::string format(const char* pattern, ...) { return FORMAT_ARGUMENTS(pattern); }

TEST(Format, Numbers) {
  EXPECT_EQ(format("%d|%5d|%-5d|%05d|%+d|% d", -1, 2, 3, -4, 5, 6), "-1|    2|3    |-0004|+5| 6");
  EXPECT_EQ(format("%#x|%#010x|%X|%#o|%.3u", 0, 255, 255, 8, 7), "0x0|0x000000ff|FF|010|007");
  EXPECT_EQ(format("%hhd|%hu|%lld|%zu", 0x1ff, 0x1'0001, LLONG_MIN, SIZE_MAX),
            "-1|1|-9223372036854775808|18446744073709551615");
  EXPECT_EQ(format("%*d|%*d|%c|%%|%.2s|%s", 3, 1, -3, 2, 'x', "abc", nullptr),
            "  1|2  |x|%|ab|(null)");
  EXPECT_EQ(format("a%fb", 1.0), "a");
}

TEST(Format, PointerExtensions) {
  const std::array<u8, 16> bytes{0x20, 0x01, 0x0d, 0xb8, 0, 0xa, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
  const u8* at = bytes.data();
  EXPECT_EQ(format("%pM %pm %pMR %pMF", at, at, at, at),
            "20:01:0d:b8:00:0a 20010db8000a 0a:00:b8:0d:01:20 20-01-0d-b8-00-0a");
  EXPECT_EQ(format("%pI4 %pi4 %pI4h %pI6c", at, at, at, at),
            "32.1.13.184 032.001.013.184 184.13.1.32 2001:db8:a::1");
  EXPECT_EQ(format("%pI6", at), "2001:0db8:000a:0000:0000:0000:0000:0001");
  EXPECT_EQ(format("%*ph|%3phC|%2phN|%pUl", 2, at, at, at, at),
            "20 01|20:01:0d|2001|b80d0120-0a00-0000-0000-000000000001");
  const dma_addr_t address = 0x1234;
  const unsigned long bits = 0x1'0000'00ed;
  EXPECT_EQ(format("%pad %*pbl %*pb", &address, 40, &bits, 40, &bits),
            "0x00001234 0,2-3,5-7,32 01,000000ed");
  EXPECT_EQ(format("%pe %pe %pM", ERR_PTR(-ENOMEM), ERR_PTR(-EPROBE_DEFER), nullptr),
            "-ENOMEM -EPROBE_DEFER (null)");
  EXPECT_NE(format("%p", at), format("%px", at));
  EXPECT_NE(format("%p", at), format("%p", at + 1));
}

TEST(Format, ShortBuffers) {
  std::array<char, 4> buffer{};
  EXPECT_EQ(linux_snprintf(buffer.data(), buffer.size(), "%d", 123456), 6);
  EXPECT_STREQ(buffer.data(), "123");
  EXPECT_EQ(scnprintf(buffer.data(), buffer.size(), "%d", 123456), 3);
  EXPECT_EQ(scnprintf(buffer.data(), 0, "x"), 0);
  EXPECT_EQ(sized_strscpy(buffer.data(), "abcd", buffer.size()), -E2BIG);
  EXPECT_EQ(sized_strscpy(buffer.data(), "abc", buffer.size()), 3);
}

TEST(Parse, TakesOnlyAWholeNumberThatFits) {
  s8 value = 0;
  for (const auto& [text, expected] : std::vector<std::pair<const char*, int>>{
           {"127\n", 127}, {"-128", -128}, {"+0x1f", 31}, {"010", 8}}) {
    EXPECT_EQ(kstrtos8(text, 0, &value), 0) << text;
    EXPECT_EQ(value, expected);
  }
  for (const char* text : {"", "-", " 1", "1 ", "1\n\n", "0x", "08", "+-1"})
    EXPECT_EQ(kstrtos8(text, 0, &value), -EINVAL) << text;
  for (const char* text : {"128", "-129", "99999999999999999999"})
    EXPECT_EQ(kstrtos8(text, 0, &value), -ERANGE) << text;
  unsigned positive = 0;
  EXPECT_EQ(kstrtouint("-0", 10, &positive), -EINVAL);
  bool flag = false;
  EXPECT_TRUE(!kstrtobool("On", &flag) && flag);
  EXPECT_TRUE(!kstrtobool("off", &flag) && !flag);
  EXPECT_EQ(kstrtobool("o", &flag), -EINVAL);
}

TEST(Log, JoinsContinuationsHidesDebugAndLimitsRates) {
  on_board([] {
    pr_info("one");
    pr_cont(" line\n");
    printk(KERN_DEBUG "hidden\n");
    for (int i = 0; i < 20; ++i) pr_info_ratelimited("burst %d\n", i);
    print_hex_dump(KERN_INFO, "> ", DUMP_PREFIX_OFFSET, 16, 2, "AB\1\2", 4, true);
    EXPECT_TRUE(contains(kernel_log(), "] one line\n"));
    EXPECT_FALSE(contains(kernel_log(), "hidden"));
    EXPECT_TRUE(contains(kernel_log(), "burst 9"));
    EXPECT_FALSE(contains(kernel_log(), "burst 10"));
    EXPECT_TRUE(contains(kernel_log(), "> 00000000: 4241 0201" + std::string(32, ' ') + "AB..\n"));
  });
}

TEST(Arithmetic, CrcBitmapsAndCounters) {
  EXPECT_EQ(~crc32_le(~0U, reinterpret_cast<const u8*>("123456789"), 9), 0xcbf4'3926);
  EXPECT_EQ(bitrev32(0x8000'0003), 0xc000'0001);
  EXPECT_EQ(mul_u64_u64_div_u64(U64_MAX, 6, 12), U64_MAX / 2);

  DECLARE_BITMAP(map, 70) = {};
  set_bit(69, map);
  set_bit(71, map);
  EXPECT_EQ(find_next_bit(map, 70, 3), 69);
  clear_bit(69, map);
  EXPECT_TRUE(bitmap_empty(map, 70));

  static u64 reading = 250;
  const cyclecounter counter{[](const cyclecounter*) { return reading; }, CYCLECOUNTER_MASK(8), 3,
                             1};
  timecounter time{};
  timecounter_init(&time, &counter, 1000);
  reading = 5;
  EXPECT_EQ(timecounter_read(&time), 1016);
  reading = 6;
  EXPECT_EQ(timecounter_read(&time), 1018) << "halves are not lost";
  EXPECT_EQ(timecounter_cyc2time(&time, 250), 1000);
}

}  // namespace
}  // namespace drydock::test
