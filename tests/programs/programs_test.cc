#include <elf.h>
#include <fmt/core.h>

#include <random>

#include "fs/exec/elf.h"
#include "soc/error.h"
#include "tests/programs/toolchain.h"

namespace drydock::test {
namespace {

fs::path in_folder(const std::string& name) { return source_path("tests/programs") / name; }

ProcessResult run_program(const Workspace& work, const std::string& commands = "./program",
                          const Arguments& more = {}) {
  return work.drydock(Arguments{"run", "-c", commands, "program"} + more);
}

// The expected outputs are real Linux's, from `record`.
class Programs : public testing::TestWithParam<Architecture> {
 protected:
  void expect_as_on_linux(const std::string& name, const Arguments& flags,
                          const Arguments& options = {}) {
    GetParam().compile(work_, in_folder("guest/" + name + ".c"), flags);
    const ProcessResult result = run_program(work_, "./program", options);
    EXPECT_EQ(result.output, read_file(in_folder("guest/" + name + ".expected"))) << result.errors;
    EXPECT_EQ(result.status, 0) << result.errors;
  }

  // From what tools/fetch-busybox has unpacked.
  void install_busybox() {
    const ProcessResult fetched = run_process({source_path("tools/fetch-busybox")});
    ASSERT_TRUE(fetched.ok()) << fetched.errors;
    fs::create_directories(work_ / "root/bin");
    fs::copy_file(
        fs::path(fetched.output.substr(0, fetched.output.find('\n'))) / GetParam().name / "busybox",
        work_ / "root/bin/busybox");
    fs::create_symlink("busybox", work_ / "root/bin/sh");
  }

  const Workspace work_;
};

TEST_P(Programs, UseMemory) { expect_as_on_linux("memory", {"-static"}); }
TEST_P(Programs, UseSignals) { expect_as_on_linux("signals", {"-static"}); }
TEST_P(Programs, UseFiles) { expect_as_on_linux("files", {"-static"}); }
TEST_P(Programs, UseLocks) { expect_as_on_linux("locks", {"-static"}); }
TEST_P(Programs, UseTimers) { expect_as_on_linux("timers", {"-static"}); }
TEST_P(Programs, UseTerminals) { expect_as_on_linux("terminals", {"-static"}); }
TEST_P(Programs, ChangeTheirSettings) { expect_as_on_linux("settings", {"-static"}); }
TEST_P(Programs, UseSockets) { expect_as_on_linux("sockets", {"-static"}); }
TEST_P(Programs, UseADriver) {
  expect_as_on_linux("device", {"-static"}, {"-m", in_folder("gadget/gadget.c")});
}

TEST_P(Programs, UseLibrariesAndThreads) {
  fs::create_directories(work_ / "root/lib");
  for (const fs::directory_entry& each : fs::directory_iterator(GetParam().libraries())) {
    const std::string name = each.path().filename();
    if (name.starts_with("ld-") || name == "libc.so.6" || name == "libm.so.6" ||
        name == "libgcc_s.so.1")
      fs::copy_file(each, work_ / "root/lib" / name);
  }
  expect_as_on_linux("threads", {}, {"--rootfs", "root"});
}

TEST_P(Programs, BusyboxRunsAScript) {
  install_busybox();
  const fs::path script =
      work_.write("script", "#!/bin/sh\n" + read_file(in_folder("busybox.script")));
  fs::permissions(script, fs::perms::owner_all);
  const ProcessResult result = work_.drydock(
      {"run", "--rootfs", "root", "-c", "./script", "script", in_folder("gadget/gadget.c")});
  EXPECT_EQ(result.output, read_file(in_folder("busybox.expected"))) << result.errors;
  EXPECT_EQ(result.status, 0) << result.errors;
}

TEST_P(Programs, StopInGdb) {
  GetParam().compile_main(work_, "volatile int answer = 6;\nanswer *= 7;\nreturn answer;",
                          {"-g", "-O0", "-static"});
  const ProcessResult result =
      run_process({"python3", in_folder("drive.py"), "gdb", "program",
                   "break main.c:4;continue;next;print answer;set var answer = 8;stepi;continue",
                   program(), "run", "--gdb-port", "0", "-c", "./program", "program"},
                  work_.path());
  EXPECT_TRUE(contains(result.output, "$1 = 42")) << result.errors;
  EXPECT_TRUE(contains(result.output, "exited with code 010"));
}

INSTANTIATE_TEST_SUITE_P(Arm, Programs, testing::Values(kArmhf, kArm64),
                         [](const auto& each) { return each.param.name; });

class ArmhfPrograms : public Programs {};
INSTANTIATE_TEST_SUITE_P(Arm, ArmhfPrograms, testing::Values(kArmhf),
                         [](const auto& each) { return each.param.name; });

TEST_P(ArmhfPrograms, UseMemoryInArmState) { expect_as_on_linux("memory", {"-static", "-marm"}); }

TEST_P(ArmhfPrograms, TheConsoleIsATerminalWithJobControl) {
  install_busybox();
  // Each pair is what to wait for, and what to type then.
  const std::string dialogue =
      "/job # |sh\r|built-in shell|echo $((6 * 7)); cat\r|\n42|ab\177c\r|\nac|\032|Stopped|fg\r|"
      "\ncat|\003|# |echo $?\r|\n130|exit\r|exit\r\n/job # |exit 0\r";
  const ProcessResult result = run_process({"python3", in_folder("drive.py"), "terminal", dialogue,
                                            program(), "run", "--rootfs", "root"},
                                           work_.path());
  EXPECT_EQ(result.status, 0) << result.output << result.errors;
}

TEST_P(ArmhfPrograms, RunTheNewCodeOfAFileThatKeepsItsTime) {
  install_busybox();
  kArmhf.compile_main(work_, "return 1;");
  fs::rename(work_ / "program", work_ / "first");
  kArmhf.compile_main(work_, "return 2;");
  const std::string commands =
      "cat first > p; chmod +x p; busybox touch -d @5 p; ./p; echo $?\n"
      "cat program > p; busybox touch -d @5 p; ./p; echo $?";
  EXPECT_EQ(run_program(work_, commands, {"first", "--rootfs", "root"}).output, "1\n2\n");
}

TEST_P(ArmhfPrograms, DateFilesOnTheCardByTheClock) {
  install_busybox();
  ASSERT_TRUE(run_process({"/sbin/mkfs.vfat", "-C", "card.img", "1440"}, work_.path()).ok());
  work_.drydock({"run", "--rootfs", "root", "--sd", "card.img", "-c",
                 "busybox date -s '2024-03-09 17:45'; mount /dev/mmcblk0 /mnt; echo > /mnt/f"});
  EXPECT_TRUE(
      contains(run_process({"mdir", "-i", "card.img"}, work_.path()).output, "2024-03-09  17:45"));
}

TEST_P(ArmhfPrograms, ThatWaitLongForATimerHaveNotHung) {
  kArmhf.compile_main(work_, R"(
    int fd = syscall(SYS_timerfd_create, CLOCK_MONOTONIC, 0);
    long setting[] = {0, 0, 200, 0};
    syscall(SYS_timerfd_settime, fd, 0, setting, 0);
    return read(fd, setting, 8) != 8;)",
                      {"-static", "-include", "sys/syscall.h"});
  EXPECT_EQ(run_program(work_).status, 0);
}

TEST(Arm64Programs, ReadTheVirtualCounter) {
  const Workspace work;
  kArm64.compile_main(work, R"c(
#define READ(name) ({ unsigned long value; __asm__ volatile("mrs %0, " #name : "=r"(value)); value; })
    unsigned long start = READ(cntvct_el0);
    sleep(3);
    show("seconds", (READ(cntvct_el0) - start) / READ(cntfrq_el0));
    show("physical", IN_CHILD(READ(cntpct_el0)) == SIGILL);
    return 0;)c");
  EXPECT_EQ(run_program(work).output, "seconds = 3\nphysical = 1\n");
}

TEST_P(ArmhfPrograms, NeedCompatIoctl) {
  ASSERT_TRUE(
      work_.drydock({"build", "-D", "NO_COMPAT", in_folder("gadget/gadget.c"), "-o", "gadget.ko"})
          .ok());
  const std::string body = "SHOW(ioctl(open(\"/dev/gadget\", O_RDWR), 0x6703));";
  kArmhf.compile_main(work_, body);
  const ProcessResult result = run_program(work_, "./program", {"-m", "gadget.ko"});
  EXPECT_TRUE(contains(result.output, "= -1 ENOTTY"));
  EXPECT_TRUE(contains(result.errors, "gadget has no compat_ioctl"));
  kArm64.compile_main(work_, body);
  EXPECT_TRUE(contains(run_program(work_, "./program", {"-m", "gadget.ko"}).output, "= 0"));
}

TEST_P(ArmhfPrograms, ReachRegistersThroughAMapping) {
  kArmhf.compile_main(work_, R"(
    int fd = open("/dev/mem", O_RDWR);
    volatile unsigned *ccm = mmap(0, 4096, 3, MAP_SHARED, fd, 0x20c4000), *none = mmap(0, 4096, 3, MAP_SHARED, fd, 0x30000000);
    ccm[0x68 / 4] = 0x12345678;
    SHOW(IN_CHILD(*none));
    SHOW(mmap(0, 4096, 3, MAP_SHARED, fd, 0x80000000) == MAP_FAILED);)");
  const std::string output = run_program(work_, "./program; devmem 0x20c4068").output;
  EXPECT_TRUE(contains(output, "(*none) = 7\n"));
  EXPECT_TRUE(contains(output, "= 1\n0x12345678\n"));
}

TEST_P(ArmhfPrograms, RepeatForOneSeedAndMoveForAnother) {
  kArmhf.compile_main(work_, R"(
    char maps[4096];
    long turns = 0;
    fork();
    for (clock_t end = clock() + 6000; clock() < end;) turns++;
    SHOW(turns);
    wait(0);
    return write(1, maps, read(open("/proc/self/maps", 0), maps, sizeof maps)) < 0;)");
  const std::string first = run_program(work_).output;
  EXPECT_TRUE(contains(first, "[stack]"));
  EXPECT_TRUE(contains(first, " /job/program\n"));
  EXPECT_EQ(run_program(work_).output, first);
  EXPECT_NE(run_program(work_, "./program", {"--seed", "2"}).output, first);
}

TEST_P(Programs, ThatHaveComputedForLongStillDieOfBadStores) {
  GetParam().compile_main(work_, R"(
    static const int table[8] = {1};
    volatile int *at = (int *)table, *after = mmap(0, 4096, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int round = 0; round < 2; round++) {
      SHOW(IN_CHILD(while (clock() < 120000) for (int i = 0; i < 100000; i++) __asm__("nop; nop; nop; nop");
                    for (int i = 0; i < 1000; i++) *after += at[i % 8];
                    (round ? at : (volatile int *)0)[1] = 2; *after = round ? *after : 0; _exit(0)) * 1000);
      SHOW(*after);
    }
    return 0;)");
  const ProcessResult result = run_program(work_);
  EXPECT_TRUE(contains(result.output, "= 11000\n*after = 125\n"));
  EXPECT_TRUE(contains(result.output, "= 11000\n*after = 250\n"));
  EXPECT_TRUE(contains(result.errors, "segfault before pc"));
  EXPECT_TRUE(contains(result.errors, "writes 0x4, which is not mapped"));
  EXPECT_TRUE(contains(result.errors, "which its mapping does not allow"));
}

// dynarmic aborts the host on some encodings, which must never reach it.
TEST_P(Programs, OfRandomInstructionsHarmOnlyThemselves) {
  GetParam().compile_main(work_, R"(
    unsigned *code = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 600; i++) {
      code[0] = random() ^ random() << 16;
      code[1] = sizeof(long) == 8 ? 0 : i % 2 ? 0xde00de00 : 0xe7f000f0;
      IN_CHILD(ualarm(500, 0); ((void (*)(void))((char *)code + (sizeof(long) == 4 && i % 2)))());
    }
    return 0;)");
  EXPECT_EQ(run_program(work_, "dmesg -n 1; ./program").status, 0);
}

TEST_P(ArmhfPrograms, RunFromTheCard) {
  kArmhf.compile_main(
      work_, R"(struct rusage used; getrusage(0, &used); SHOW(used.ru_majflt > 0); return 0;)");
  ASSERT_TRUE(run_process({"sh", "-c", "/sbin/mkfs.vfat -C card 1440 && mcopy -i card program ::p"},
                          work_.path())
                  .ok());
  const std::string output =
      run_program(work_, "mount /dev/mmcblk0 /mnt; /mnt/p & /mnt/p; wait; /mnt/p", {"--sd", "card"})
          .output;
  EXPECT_EQ(output, "used.ru_majflt > 0 = 1\nused.ru_majflt > 0 = 1\nused.ru_majflt > 0 = 0\n");
}

TEST_P(ArmhfPrograms, AreTraced) {
  kArmhf.compile_main(
      work_,
      R"(open("/no", O_WRONLY | O_TRUNC); syscall(999); syscall(999); return write(1, "a\n\1", 3);)");
  const ProcessResult result =
      run_program(work_, "./program", {"--strace", "calls", "--trace-instructions", "code"});
  for (const char* line :
       {"openat(AT_FDCWD, \"/no\", O_WRONLY|O_TRUNC|O_LARGEFILE, 0) = -1 ENOENT (No such file or "
        "directory)\n",
        "syscall_999() = -1 ENOSYS", "write(1, \"a\\n\\x01\", 3) = 3\n", "exit_group(3) = ?\n"})
    EXPECT_TRUE(contains(read_file(work_ / "calls"), line));
  EXPECT_TRUE(read_file(work_ / "code").ends_with(": df00       svc #0\n"));
  EXPECT_TRUE(contains(result.errors, "arm system call 999 is not provided"));
  EXPECT_EQ(result.errors.find("999"), result.errors.rfind("999 is"));
}

TEST_P(ArmhfPrograms, ThatAreGreedyGetErrorsFromTheBoard) {
  kArmhf.compile_main(work_, R"(
    int children = 0;
    SHOW(IN_CHILD(for (char *at;; *at = 1) at = sbrk(4096)));
    for (pid_t child; (child = fork()) >= 0; children++)
      if (!child) pause();
    return show(children > 1000 ? "fork" : "early", -1), *(volatile int *)8;)");
  work_.write("small.dtso",
              "/dts-v1/; /plugin/; &{/memory@80000000} { reg = <0x80000000 0x4000000>; };");
  const ProcessResult result =
      run_program(work_, "./program; echo $?", {"--overlay", "small.dtso"});
  EXPECT_TRUE(contains(result.output, " = 9\nfork = -1 EAGAIN\n139\n"));
  EXPECT_TRUE(contains(result.errors, "Out of memory: killed process"));
  EXPECT_TRUE(contains(result.errors, "reads 0x8, which is not mapped"));
  EXPECT_EQ(result.status, 0);
}

TEST_P(ArmhfPrograms, ThatCannotRunSayWhy) {
  kArmhf.compile_main(work_, "return 0;", {});
  const std::string whole = read_file(work_ / "program");
  const std::vector<std::pair<std::string, std::string>> cases{
      {whole, "not found: its interpreter /lib/ld-linux-armhf.so.3 is missing"},
      {whole.substr(0, 60), "Exec format error: it is truncated within its program headers"},
      {whole.substr(0, 1000), "runs past the end of the file"},
      {read_file("/bin/true"), "Exec format error: it is for x86-64"},
      {"echo", "neither an ELF file nor a script"},
      {"#!/bin/absent -x\n", "its interpreter /bin/absent is missing"},
      {"#!/bin/sh\r\n", "its lines end in CRLF"},
      {"\xef\xbb\xbf#!/bin/sh\n", "a byte-order mark before its #!"},
      {"#!./program\n", "Too many levels"}};
  for (const auto& [contents, message] : cases) {
    work_.write("program", contents);
    EXPECT_TRUE(contains(run_program(work_, "chmod +x program; ./program").errors, message));
  }
  EXPECT_TRUE(
      contains(run_program(work_, "chmod 644 program; ./program").errors, "Permission denied"));
}

TEST_P(ArmhfPrograms, WithDamagedHeadersAreRefusedOrFit) {
  constexpr uint64_t kLimit = 1 << 30;
  kArmhf.compile_main(work_, "return 0;", {});
  const std::string whole = read_file(work_ / "program");
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector<uint8_t> bytes(whole.begin(), whole.end());
    for (int i = 0; i < 3; ++i) bytes[random() % 400] = random();
    bytes.resize(round % 4 ? bytes.size() : random() % 500);
    try {
      for (const ElfProgram::Segment& each : parse_elf(bytes, bytes.size(), kLimit).segments)
        ASSERT_TRUE(each.address + each.memory_size <= kLimit &&
                    (!each.file_size || each.offset + each.file_size <= bytes.size()));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_TRUE(refused > 100 && refused < 2900) << refused;
}

}  // namespace
}  // namespace drydock::test
