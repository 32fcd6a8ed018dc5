// The images are packed by U-Boot's mkimage.
#include <fmt/core.h>

#include <random>

#include "soc/boot/image.h"
#include "soc/error.h"
#include "tests/support/host.h"

namespace drydock::test {
namespace {

class Images : public Workspace {
 public:
  // The examples' Makefile also builds a program of this folder's, from `extra`.
  void make(const std::string& name, const std::string& medium = "sd",
            const Arguments& extra = {}) const {
    const ProcessResult result = run_process(
        Arguments{"make", "-s", "-B", "OUT=out", "MEDIUM=" + medium, "out/" + name + ".imx"} +
            extra,
        copy_sources());
    ASSERT_TRUE(result.ok()) << result.errors;
    fs::copy_file(*this / ("sources/out/" + name + ".imx"), *this / "image",
                  fs::copy_options::overwrite_existing);
  }

  // `body` is that of main().
  void make_main(const std::string& body) const {
    write("sources/own.c",
          "#include \"board.h\"\nint main(void) { uart_init(); " + body + "; return 0; }");
    make("own");
  }

  ProcessResult boot(const Arguments& options = {}) const {
    return drydock(Arguments{"boot", "image"} + options);
  }

 private:
  fs::path copy_sources() const {
    for (const char* folder : {"examples/boot", "tests/boot/guest"})
      fs::copy(source_path(folder), *this / "sources",
               fs::copy_options::skip_existing | fs::copy_options::recursive);
    return *this / "sources";
  }
};

std::string hello_from(const std::string& address) {
  return "Hello from " + address +
         "\n.data at 0x00908000 holds 0x600dda7a\n.bss at 0x00908004 holds 0x00000000\n";
}

class Media : public testing::TestWithParam<std::string> {};

TEST_P(Media, BootTheExamples) {
  const Images images;
  const bool in_place = GetParam() == "nor";
  images.make("hello", GetParam());
  ProcessResult result = images.boot({"--from", GetParam(), "--explain"});
  EXPECT_EQ(result.output, hello_from(in_place ? "0x50001718" : "0x87800000"));
  EXPECT_TRUE(contains(result.errors, in_place             ? "runs in place"
                                      : GetParam() == "sd" ? "copied 16 sectors to DDR"
                                                           : "copied 4 pages to DDR"));
  EXPECT_EQ(result.status, 0);

  images.make("blink", GetParam());
  result = images.boot({"--from", GetParam(), "-v"});
  EXPECT_EQ(result.output, "on\noff\non\noff\non\noff\n");
  EXPECT_TRUE(contains(result.errors, "[    2.50"));
  EXPECT_TRUE(contains(result.errors, "(led) lit"));

  images.make("loader", GetParam());
  EXPECT_EQ(images.boot({"--from", GetParam()}).output,
            "Loader moved to 0x9fff0000\nPayload: good\n" + hello_from("0x80008000"));
  std::string image = read_file(images / "image");
  image[image.find("hello")] ^= 1;
  images.write("image", image);
  EXPECT_TRUE(contains(images.boot({"--from", GetParam()}).output, "its header is damaged"));
}

INSTANTIATE_TEST_SUITE_P(Boot, Media, testing::Values("sd", "nor", "nand"),
                         [](const auto& each) { return each.param; });

TEST(Boot, TakesAWholeCard) {
  const Images images;
  images.make("hello");
  std::string card = std::string(0x400, '\0') + read_file(images / "image");
  card.resize(1 << 20);
  images.write("image", card);
  EXPECT_EQ(images.boot().output, hello_from("0x87800000"));
}

// The figures are what the ARMv7-A manual gives: each `taken` is the vector, CPSR and SPSR, and
// each store is DFSR, whether DFAR was right, and how far the base register moved.
TEST(Boot, TheProcessorHasModesExceptionsAndAnMmu) {
  for (const std::string set : {"-marm", "-mthumb"}) {
    const Images images;
    images.make("cpu", "sd", {"EXTRA=vectors.S " + set});
    EXPECT_EQ(images.boot().output, R"(MIDR 0x410fc075
twice, in floating point 0x0000002a
svc 0x0008d3d3
svc returns to the next instruction 0x00000001
undefined 0x0004dbd3
store to nothing 0x08080100
abort 0x0010d7d3
r8 across FIQ mode 0x00000021
masked 0x00000000
interrupt 0x001cd113
masked 0x00000000
interrupt 0x00189213
mapped page 0x00000004
seen through another mapping 0x0000005a
read-only page 0x080f0100
privileged page 0x00000004
no page 0x08070100
no section 0x08050100
closed domain 0x08590100
privileged page, from user mode 0x0000080f
back by svc 0x0008d3d0
new code 0x00000012
code after a remap 0x00000003
)") << set;
  }
}

TEST(Boot, AProgramDrivesTheFec) {
  const Images images;
  images.make("ethernet");
  EXPECT_EQ(images.boot().output, "ARP operation 0x00000002 from host 0x00000001");
}

TEST(Boot, AProgramReadsWhatIsTyped) {
  const Images images;
  images.make_main(
      R"(print(">"); while (!(REGISTER(0x02020098) & 1)); print_hex(REGISTER(0x02020000) & 0xff))");
  images.write("keys", "A");
  EXPECT_EQ(images.boot({"--input", "keys"}).output, ">0x00000041");
}

TEST(Boot, AProgramThatCannotGoOnIsExplained) {
  const Images images;
  for (const auto& [body, message] :
       {std::pair{"for (;;) {}",
                  "the time limit of 0.01 s has passed, and the program is running near 0x878"},
        {"__asm__(\"wfi\")", "is waiting for an interrupt"},
        {"REGISTER(0x020c407c) = 0; print(\"x\")",
         "(UTS of serial@2020000) while its clock is off"},
        {"__asm__(\"mcr p15, 0, %0, c12, c0, 0\" :: \"r\"(0)); REGISTER(0x30000000) = 1",
         "aborts writing 0x30000000, since nothing there answers"},
        {"__asm__(\"cps #0x15\")", "asks for mode 0x15"}}) {
    images.make_main(body);
    const ProcessResult result = images.boot({"--time-limit", "0.01"});
    EXPECT_TRUE(contains(result.errors, message));
    EXPECT_EQ(result.status, 1);
  }
}

TEST(Boot, DdrWorksOnlyOnceItIsSetUp) {
  const Images images;
  images.make_main("print(\"on-chip\"); flush(); REGISTER(0x80000000) = 1");
  const std::string settings = read_file(images / "sources/ddr.cfg");
  images.write("sources/ddr.cfg", settings.substr(0, settings.find("# MDREF")));
  images.make("own");
  ProcessResult result = images.boot();
  EXPECT_TRUE(
      contains(result.errors, "before its controller is set up: MDREF has not started refresh"));
  EXPECT_EQ(result.status, 2);

  images.make("own", "sd", {"TEXT=0x00910000"});
  result = images.boot();
  EXPECT_EQ(result.output, "on-chip");
  EXPECT_TRUE(contains(result.errors, "reaches DDR at 0x80000000 before its controller is set up"));
  EXPECT_EQ(result.status, 1);
}

TEST(Boot, ABadHeaderIsNamed) {
  const Images images;
  images.make("hello");
  const std::string good = read_file(images / "image");
  for (const auto& [offset, byte, field] : {std::tuple{2, 0x21, "IVT length"},
                                            {3, 0x50, "version"},
                                            {7, 0x10, "IVT entry"},
                                            {15, 0x10, "IVT dcd"},
                                            {19, 0x10, "IVT boot_data"},
                                            {33, 0x00, "boot data start"},
                                            {39, 0x01, "boot data length"},
                                            {40, 0x01, "boot data plugin"},
                                            {44, 0xd3, "DCD tag"},
                                            {45, 0x7f, "DCD length"},
                                            {48, 0xcd, "DCD command 1: tag"},
                                            {50, 0x45, "DCD command 1: length"},
                                            {51, 0x03, "DCD command 1: width"},
                                            {52, 0x01, "DCD command 1: address 0x010c4068"}}) {
    std::string bad = good;
    bad[offset] = static_cast<char>(byte);
    images.write("image", bad);
    const ProcessResult result = images.boot();
    EXPECT_TRUE(contains(result.errors, field));
    EXPECT_EQ(result.status, 2);
  }
  images.write("image", good);
  EXPECT_TRUE(contains(images.boot({"--from", "nor"}).errors, "this medium has it at 0x1000"));
  images.write("image", "");
  EXPECT_TRUE(contains(images.boot().errors, "IVT at offset 0x400: tag"));

  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector<uint8_t> bytes(0x400);
    bytes.insert(bytes.end(), good.begin(), good.begin() + 100 + round % 300);
    bytes[0x400 + random() % 100] = random();
    try {
      const soc::BootImage image = soc::parse_boot_image(bytes, 0x400);
      ASSERT_TRUE(image.load.contains(image.entry));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_TRUE(refused > 100 && refused < 2900) << refused;
}

TEST(Boot, IsTracedAndDebugged) {
  const Images images;
  images.make("blink");
  images.boot({"--trace-instructions", "code"});
  EXPECT_TRUE(
      contains(read_file(images / "code"), "87800004: ee0c0f10   mcr p15, #0, r0, c12, c0, #0\n"));
  const std::string steps =
      "stepi;print/x $pc;break handle_irq;continue;continue;print toggles;print/x $cpsr & "
      "31;delete;continue";
  const ProcessResult result =
      run_process({"python3", source_path("tests/programs/drive.py"), "gdb",
                   "sources/out/blink.elf", steps, program(), "boot", "--gdb-port", "0", "image"},
                  images.path());
  for (const char* line : {"$1 = 0x87800004", "$2 = 1", "$3 = 0x12", "exited normally"})
    EXPECT_TRUE(contains(result.output, line)) << result.errors;
}

}  // namespace
}  // namespace drydock::test
