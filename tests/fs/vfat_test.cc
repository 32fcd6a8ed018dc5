// The host's own tools make the cards and judge them.
#include <fmt/core.h>

#include <map>
#include <random>

#include "tests/support/host.h"

namespace drydock::test {
namespace {

class Card : public Workspace {
 public:
  explicit Card(int bits, int kib) {
    host(fmt::format("mkfs.vfat -C -F {} card.img {}", bits, kib));
  }

  std::string host(const std::string& commands) const {
    const ProcessResult result =
        run_process({"sh", "-ec", "export PATH=$PATH:/sbin LC_ALL=C.UTF-8; " + commands}, path());
    EXPECT_TRUE(result.ok()) << commands << "\n" << result.output << result.errors;
    return result.output;
  }

  ProcessResult run(const std::string& commands, const Arguments& more = {}) const {
    write("script", "mount /dev/mmcblk0 /mnt || exit; cd /mnt\n" + commands);
    return drydock(Arguments{"run", "--sd", "card.img", "script"} + more);
  }

  void expect_clean() const { host("fsck.vfat -n card.img"); }
};

class Fat : public testing::TestWithParam<int> {
 protected:
  const Card card_{GetParam(), GetParam() == 12 ? 1440 : 40000};
};

TEST_P(Fat, ReadsWhatMtoolsWrote) {
  card_.host(
      "seq 9000 > n; mmd -i card.img ::Dir; mcopy -i card.img n '::Dir/Größe einer 文件.txt'; "
      "mcopy -i card.img n ::short.c");
  EXPECT_EQ(card_.run("ls . DIR; cmp SHORT.C 'dir/Größe einer 文件.TXT' && cat short.c").output,
            ".:\nDir\nshort.c\n\nDIR:\nGröße einer 文件.txt\n" + read_file(card_ / "n"));
}

TEST_P(Fat, ARandomWorkloadAgreesWithAModelAndWithMtools) {
  std::mt19937 random(GetParam());
  std::map<std::string, std::string> model;
  const auto any_name = [&] {
    return fmt::format("{}{}{}", std::array{"", "a/", "a/b/"}[random() % 3],
                       std::array{"F", "mixed.Case", "a_long_name_with_é_number_"}[random() % 3],
                       random() % 12);
  };
  std::string script = "set -e; mkdir -p x/y a; mv x/y a/b; rmdir x\n";
  for (int step = 0; step < 500; ++step) {
    const std::string name = any_name(), other = any_name(), text(random() % 6000, 'a' + step % 26);
    const size_t offset = 1 + random() % 9000;
    const auto choice = model.contains(name) && name != other ? random() % 6 : 0;
    if (choice == 0) {
      script += fmt::format("echo -n {} >> {}\n", text, name);
      model[name] += text;
    } else if (choice == 1) {
      script += fmt::format("rm {}\n", name);
      model.erase(name);
    } else if (choice <= 3) {
      script += fmt::format("{} {} {}\n", choice == 2 ? "cp" : "mv", name, other);
      model[other] = model[name];
      if (choice == 3) model.erase(name);
    } else {
      script += fmt::format("echo -n Z | dd of={} bs={} seek=1 {}\n", name, offset,
                            choice == 4 ? "conv=notrunc" : "");
      model[name].resize(choice == 4 ? std::max(model[name].size(), offset + 1) : offset + 1);
      model[name][offset] = 'Z';
    }
    if (step % 100 == 50) script += "cd /; umount /mnt; mount /dev/mmcblk0 /mnt; cd /mnt\n";
  }
  const ProcessResult result = card_.run(script);
  ASSERT_EQ(result.status, 0) << result.errors;
  card_.expect_clean();
  EXPECT_EQ(card_.host("mkdir out; mcopy -s -i card.img '::*' out; find out -type f | wc -l"),
            fmt::format("{}\n", model.size()));
  for (const auto& [name, contents] : model)
    EXPECT_TRUE(read_file(card_ / "out" / name) == contents) << name;
}

INSTANTIATE_TEST_SUITE_P(Widths, Fat, testing::Values(12, 16, 32));

TEST(Vfat, AFullCardSaysSoAndStaysConsistent) {
  const Card card(12, 1440);
  const ProcessResult result = card.run("cat /dev/zero > big; mkdir d; wc -c big");
  EXPECT_TRUE(contains(result.errors, "write error: No space left on device"));
  EXPECT_TRUE(contains(result.errors, "'d': No space left on device"));
  EXPECT_EQ(result.output, "1457664 big\n");
  card.expect_clean();
}

TEST(Vfat, JobsThatShareAnOutputFileLoseNothing) {
  const Card card(16, 40000);
  card.run("exec > log; head -c 300000 /dev/zero & head -c 300000 /dev/zero & wait");
  EXPECT_EQ(card.host("mtype -i card.img ::log | wc -c"), "600000\n");
}

TEST(Vfat, ACyclicChainIsAnErrorAndStopsAllWriting) {
  const Card card(12, 1440);
  card.host(
      R"(seq 900 > n; mcopy -i card.img n ::n; printf '\003\040\000' | dd of=card.img bs=1 seek=515 conv=notrunc)");
  const std::string before = read_file(card / "card.img");
  const ProcessResult result = card.run("cat n; echo x > new");
  EXPECT_TRUE(contains(result.errors, "Input/output error"));
  EXPECT_TRUE(contains(result.errors, "Read-only file system"));
  EXPECT_TRUE(read_file(card / "card.img") == before);
}

TEST(Vfat, DeletingAFileWhoseChainJoinsAnothersHarmsNeither) {
  const Card card(16, 16384);
  // Clusters 2-3 and 4-5, of 2 KiB. Then 4 is made to lead to 3.
  card.host(R"(seq 900 > n; mcopy -i card.img n ::a; mcopy -i card.img n ::b
               fat=$((512 * $(od -An -tu2 -j14 -N2 card.img)))
               printf '\003\000' | dd of=card.img bs=1 seek=$((fat + 8)) conv=notrunc)");
  const std::string before = read_file(card / "card.img");
  EXPECT_TRUE(contains(card.run("rm b").errors, "two chains of clusters run into one"));
  EXPECT_TRUE(read_file(card / "card.img") == before);
}

TEST(Vfat, DeletingAFileThatStartsWhereAnotherDoesHarmsNeither) {
  const Card card(12, 1440);
  card.host(
      "echo one > n; mcopy -i card.img n ::first; mmd -i card.img ::d; mcopy -i card.img n "
      "::d/second");
  std::string image = read_file(card / "card.img");
  image.replace(image.find("SECOND") + 26, 2, image, image.find("FIRST") + 26, 2);
  card.write("card.img", image);
  EXPECT_TRUE(contains(card.run("rm first").errors, "two chains of clusters run into one"));
  EXPECT_TRUE(read_file(card / "card.img") == image);
}

TEST(Vfat, CtrlCLeavesTheCardConsistent) {
  const Card card(16, 40000);
  card.write("script",
             "mount /dev/mmcblk0 /mnt; cd /mnt; mkdir d; echo kept > d/f; cat /dev/zero > big "
             "&\nsleep 0.1; echo ready; sleep 10000000");
  const ProcessResult result =
      run_process({"python3", source_path("tests/programs/drive.py"), "terminal",
                   "ready|\003|interrupted|", program(), "run", "--sd", "card.img", "script"},
                  card.path());
  EXPECT_EQ(result.status, 1) << result.errors;
  card.expect_clean();
  EXPECT_EQ(card.host("mtype -i card.img ::d/f"), "kept\n");
  EXPECT_NE(card.host("mtype -i card.img ::big | wc -c"), "0\n");
}

TEST(Vfat, ASnapshotLeavesTheImageAlone) {
  const Card card(12, 1440);
  const std::string before = read_file(card / "card.img");
  EXPECT_EQ(
      card.run("echo x > f; cd /; umount /mnt; mount /dev/mmcblk0 /mnt; cat /mnt/f", {"--snapshot"})
          .output,
      "x\n");
  EXPECT_TRUE(read_file(card / "card.img") == before);
}

TEST(Vfat, ACardMayBeLargerThanTheAddressSpace) {
  const Card card(12, 1440);
  fs::resize_file(card / "card.img", 1ULL << 40);
  // A sanitizer's own mappings would not fit.
  const std::string cap =
      card.host(fmt::format("ldd '{}'", program().string())).find("asan") == std::string::npos
          ? "ulimit -v 4000000; "
          : "";
  for (const char* mode : {"--snapshot", ""}) {
    EXPECT_EQ(card.host(fmt::format("{}'{}' run --sd card.img {} -c 'mount /dev/mmcblk0 /mnt; echo "
                                    "x >> /mnt/f; cat /mnt/f'",
                                    cap, program().string(), mode)),
              "x\n");
  }
}

TEST(Vfat, AFatalFindingLosesNothing) {
  const Card card(16, 40000);
  card.write_module("crash.c",
                    "static int start(void) { BUG(); return 0; }\nmodule_init(start);\n");
  EXPECT_EQ(card.run("mkdir d; echo kept > d/f; insmod /job/crash.ko", {"crash.c"}).status, 3);
  card.expect_clean();
  EXPECT_EQ(card.host("mtype -i card.img ::d/f"), "kept\n");
}

TEST(Vfat, APartitionIsADeviceOfItsOwn) {
  const Card card(12, 1440);
  std::string start(2048 * 512, '\0');
  start.replace(446 + 4, 10, "\x01\0\0\0\0\x08\0\0\x40\x0b", 10).replace(510, 2, "\x55\xaa");
  card.write("disk.img", start + read_file(card / "card.img"));
  EXPECT_EQ(card.drydock({"run", "--sd", "disk.img", "-c",
                          "mount /dev/mmcblk0p1 /mnt && echo x > /mnt/f"})
                .status,
            0);
  EXPECT_EQ(card.host("mtype -i disk.img@@1M ::f"), "x\n");
}

class RamDisk : public MainlineTest {};

TEST_F(RamDisk, HoldsAFileSystem) {
  const Card card(12, 1440);
  card.host(
      fmt::format("'{}' build '{}/drivers/block/brd.c' -DCONFIG_BLK_DEV_RAM_COUNT=2 "
                  "-DCONFIG_BLK_DEV_RAM_SIZE=4096",
                  program().string(), linux_tree().string()));
  card.write("script",
             "set -e; insmod brd.ko; cat card.img > /dev/ram1\n"
             "mount /dev/ram1 /mnt; echo x > /mnt/f; umount /mnt\n"
             "mount /dev/ram1 /mnt; cat /mnt/f; umount /mnt; rmmod brd");
  const ProcessResult result = card.drydock({"run", "script", "brd.ko", "card.img"});
  EXPECT_EQ(result.output, "x\n");
  EXPECT_EQ(result.status, 0) << result.errors;
}

}  // namespace
}  // namespace drydock::test
