// `drydock build`, and what -m accepts.
#include <set>

#include "kernel/module/module_file.h"
#include "tests/support/host.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

class Build : public testing::Test {
 protected:
  // What the modules log when they are loaded.
  ProcessResult load(const Arguments& modules) const {
    work.write("in.pcap", pcap_file({}));
    Arguments arguments{"replay", "in.pcap"};
    for (const std::string& module : modules) arguments = arguments + Arguments{"-m", module};
    return work.drydock(arguments);
  }
  void write_greeter(const fs::path& name, const std::string& before,
                     const std::string& arguments) const {
    work.write_module(name, before + "\nstatic int start(void) { pr_info(" + arguments +
                                "); return 0; }\nmodule_init(start);");
  }
  Workspace work;
};

TEST_F(Build, ReadsAnOrdinaryMakefileAsWindowsSavesItAndLeavesNoLitter) {
  work.write(
      "src/Makefile",
      "\xef\xbb\xbf# A comment\r\nifneq ($(KERNELRELEASE),)\r\nobj-m := two-part.o lone.o\r\n"
      "two-part-y := a.o \\\r\n\tsub/b.o\r\ntwo-part-$(CONFIG_PCI) += absent.o\r\n"
      "ccflags-y += -I$(src)/include -DWORDS='\"x y\"'\r\nCFLAGS_a.o := -DOWN=4\r\n"
      "else\r\nall:\r\n\t$(MAKE) -C /lib/modules/x/build M=$(PWD)\r\nendif");
  work.write("src/include/b.h", "int b(void);");
  work.write("src/sub/b.c", "\xef\xbb\xbf#include <b.h>\r\nint b(void) { return 5; }");
  write_greeter("src/a.c", "#include <b.h>", R"("%s %s %d %d\n", KBUILD_MODNAME, WORDS, OWN, b())");
  write_greeter("src/lone.c", "", R"("alone\n")");
  const auto listing = [this] {
    return std::set<fs::path>(fs::recursive_directory_iterator(work / "src"), {});
  };
  const std::set<fs::path> before = listing();

  const ProcessResult built = work.drydock({"build", "src", "--compile-commands", "commands.json"});
  EXPECT_EQ(built.status, 0) << built.errors;
  EXPECT_EQ(listing(), before);
  EXPECT_TRUE(contains(read_file(work / "commands.json"), (work / "src/sub/b.c").string()));
  EXPECT_TRUE(contains(load({"two-part.ko"}).errors, "two_part x y 4 5\n"));
  EXPECT_TRUE(contains(load({"src"}).errors, "alone\n"));
  EXPECT_EQ(work.drydock({"build", "src", "-o", "one.ko"}).status, 2);
}

TEST_F(Build, LetsOnlyARunWithNoChecksLoadAModuleThatHasNone) {
  write_greeter("bare.c", "", R"("hello\n")");
  ASSERT_EQ(work.drydock({"build", "bare.c", "--checks", "off"}).status, 0);
  const ProcessResult refused = load({"bare.ko"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_TRUE(contains(refused.errors, "built with --checks off"));
  EXPECT_EQ(work.drydock({"run", "-c", "insmod bare.ko", "bare.ko"}).status, 1);
  EXPECT_TRUE(contains(
      work.drydock({"run", "--checks", "off", "-m", "bare.ko", "-c", "true"}).errors, "hello\n"));
}

TEST_F(Build, GivesTheSameTrafficWithTheChecksOff) {
  for (const std::string checks : {"on", "off"}) {
    ASSERT_EQ(work.drydock({"run", "--checks", checks, "--pcap", checks, "-c",
                            "head -c 300000 /dev/urandom | nc 192.0.2.1 7 >/dev/null"})
                  .status,
              0);
  }
  EXPECT_GT(fs::file_size(work / "on"), 600'000);
  EXPECT_TRUE(read_file(work / "on") == read_file(work / "off"));
}

TEST_F(Build, FindsFoldersAsAKbuildFileNamesThemAndRunsNoRule) {
  work.write("$(x) #'/Kbuild", R"(obj-m := sub/
subdir-ccflags-y := -I$(src)/a -I$(PWD)/b -I$(dir $(lastword $(MAKEFILE_LIST)))c
Kbuild: always ; touch ran
always: ;)");
  work.write("$(x) #'/sub/Kbuild", "obj-m := m.o\nccflags-y := -I$(src)/d -I$(M)/e");
  std::string includes;
  for (const fs::path header : {"a/a.h", "b/b.h", "c/c.h", "sub/d/d.h", "e/e.h"}) {
    work.write("$(x) #'" / header, "");
    includes += "#include <" + header.filename().string() + ">\n";
  }
  work.write_module("$(x) #'/sub/m.c", includes);
  const ProcessResult built = work.drydock({"build", "$(x) #'"});
  EXPECT_EQ(built.status, 0) << built.errors;
  EXPECT_FALSE(fs::exists(work / "$(x) #'/ran"));
}

TEST_F(Build, GivesTheSameBytesFromAnyFolder) {
  work.write_module("src/m.c", "int number;");
  ASSERT_TRUE(work.drydock({"build", "src/m.c"}).ok());
  ASSERT_TRUE(run_process({program(), "build", "m.c"}, work / "src").ok());
  EXPECT_TRUE(read_file(work / "m.ko") == read_file(work / "src/m.ko"));
}

TEST_F(Build, AHeaderThatIsSavedDuringABuildDoesNotSpoilTheCache) {
  write_greeter("m.c", "#include \"value.h\"", R"("value %d\n", VALUE)");
  work.write("value.h", "#define VALUE 1\n");
  fs::permissions(work.write("bin/gcc", R"(#!/bin/sh
case " $* " in *" -c "*) echo '#define VALUE 2' >value.h; esac
PATH=${PATH#*:} exec gcc "$@")"),
                  fs::perms::owner_all);
  ASSERT_TRUE(
      run_process({"sh", "-c", R"(PATH=$PWD/bin:$PATH "$0" build m.c)", program()}, work.path())
          .ok());
  EXPECT_TRUE(contains(load({"m.ko"}).errors, "value 2"));
  work.write("value.h", "#define VALUE 1\n");
  EXPECT_TRUE(contains(load({"m.c"}).errors, "value 1"));
}

TEST_F(Build, ClearsAwayWhatIsOldInTheCacheAndIsItsOwn) {
  for (const char* name : {"scratch-abcdef", "build/unused.o", "busybox"}) {
    fs::last_write_time(work.write(fs::path("drydock") / name, ""),
                        fs::file_time_type::clock::now() - std::chrono::days(31));
  }
  work.write_module("m.c", "");
  ASSERT_TRUE(
      run_process({"env", "XDG_CACHE_HOME=.", program(), "build", "m.c"}, work.path()).ok());
  EXPECT_FALSE(fs::exists(work / "drydock/scratch-abcdef"));
  EXPECT_FALSE(fs::exists(work / "drydock/build/unused.o"));
  EXPECT_TRUE(fs::exists(work / "drydock/busybox"));
}

TEST_F(Build, SeesChangesToHeadersAndFlags) {
  write_greeter("m.c", "#include \"value.h\"", R"("value %d\n", VALUE)");
  for (const auto& [header, define, expected] :
       std::vector<std::array<std::string, 3>>{{"1", "X", "1"},
                                               {"2", "X", "2"},
                                               {"X", "X=3", "3"},
                                               {"X", "X=4", "4"},
                                               {"1", "X", "1"}}) {
    work.write("value.h", "#define VALUE " + header);
    ASSERT_EQ(work.drydock({"build", "-D", define, "m.c"}).status, 0);
    EXPECT_TRUE(contains(load({"m.ko"}).errors, "value " + expected));
  }
}

TEST_F(Build, ShowsWarningsAgainFromTheCache) {
  work.write_module("$(m); 'x.c", "static int unused;");
  for (int round = 0; round < 2; ++round) {
    const ProcessResult built = work.drydock({"build", "$(m); 'x.c", "-o", "m.ko"});
    EXPECT_EQ(built.status, 0);
    EXPECT_TRUE(contains(built.errors, "x.c:3:12: warning: 'unused' defined but not used"));
  }
}

TEST_F(Build, ListsWhatLinuxHasAndWeLackApartFromTheUsersMistakes) {
  work.write_module("m.c", R"(#include <linux/usb.h>
#include <linux/bsg.h>
static struct usb_class_driver class = { .name = "x" };
int f(struct usb_interface *interface)
{
  int result = usb_register_dev(interface, &class);
  result += USB_DIR_IN;
  udelay(1);
  kmaloc(1);
  return reslt;
})");
  work.write("m.ko", "earlier");
  const ProcessResult built = work.drydock({"build", "m.c"});
  EXPECT_EQ(built.status, 1);
  EXPECT_EQ(read_file(work / "m.ko"), "earlier");
  const size_t list = built.errors.find("not provided by drydock");
  ASSERT_NE(list, std::string::npos) << built.errors;
  const std::string mistakes = built.errors.substr(0, list);
  const std::string missing = built.errors.substr(list);
  for (const char* name : {"<linux/usb.h>", "<linux/bsg.h>", "usb_register_dev", "USB_DIR_IN",
                           "struct usb_class_driver"}) {
    EXPECT_TRUE(contains(missing, name));
    EXPECT_FALSE(contains(mistakes, name));
  }
  for (const char* text :
       {"m.c:11:3: error: implicit declaration of function 'kmaloc'",
        "m.c:12:10: error: 'reslt' undeclared", "'udelay' is in <linux/delay.h>"}) {
    EXPECT_TRUE(contains(mistakes, text));
  }
  for (const char* name : {"kmaloc", "reslt", "udelay"}) EXPECT_FALSE(contains(missing, name));
}

TEST_F(Build, AMistypedHeaderOrMacroArgumentIsTheUsersOwn) {
  work.write_module("a.c", "#include <linux/slabb.h>");
  work.write_module("b.c", "int f(void) { while (min(1, nothing)); return 0; }");
  const ProcessResult built = work.drydock({"build", "a.c", "b.c"});
  EXPECT_TRUE(contains(built.errors, "a.c:3:10: fatal error: linux/slabb.h: No such file"));
  EXPECT_TRUE(contains(built.errors, "b.c:3:"));
  EXPECT_FALSE(contains(built.errors, "not provided"));
  EXPECT_FALSE(contains(built.errors, "kernel/include"));
}

TEST_F(Build, AModuleCannotReachTheHostsLibraries) {
  work.write_module("m.c", "int puts(const char *); int f(void) { return puts(\"x\"); }");
  const ProcessResult loaded = load({"m.c"});
  EXPECT_EQ(loaded.status, 1);
  EXPECT_TRUE(contains(loaded.errors, "Unknown symbol puts"));
}

TEST_F(Build, TargetCheckFindsWhatA64BitHostHides) {
  work.write_module("divide.c", "u64 f(u64 a, u32 b)\n{\n  return a / b;\n}");
  work.write_module("cast.c", "void *f(u64 a) { return (void *)a; }");
  work.write_module("good.c",
                    "#include <linux/ktime.h>\nu64 f(u64 a, u32 b) { return div_u64(a, b) + "
                    "do_div(a, b) + ktime_to_ms(a); }");
  for (const auto& [file, expected] :
       {std::pair("divide.c", "a földer/divide.c:5: error: a 32-bit kernel cannot divide"),
        std::pair("cast.c", "cast.c:3:25: error: cast to pointer")}) {
    EXPECT_EQ(work.drydock({"build", file}).status, 0);
    const ProcessResult checked = work.drydock({"build", file, "--target-check"});
    EXPECT_EQ(checked.status, 1);
    EXPECT_TRUE(contains(checked.errors, expected));
  }
  for (const fs::path& source : {work / "good.c", source_path("drivers/net/enet")}) {
    const ProcessResult checked = work.drydock({"build", source, "--target-check"});
    EXPECT_EQ(checked.status, 0);
    EXPECT_EQ(checked.errors, "");
  }
}

TEST_F(Build, ATreeSuppliesDeviceHeadersButNeverTheApi) {
  work.write("linux/include/linux/module.h", "#error the tree's own");
  work.write("linux/include/linux/usb.h", "");
  work.write("linux/include/linux/platform_data/widget.h", "");
  work.write("linux/include/linux/acme_phy.h", "");
  work.write_module("a.c", "#include <linux/platform_data/widget.h>\n#include <linux/acme_phy.h>");
  work.write_module("b.c", "#include <linux/usb.h>");
  EXPECT_EQ(work.drydock({"build", "a.c", "--linux", "linux"}).status, 0);
  EXPECT_TRUE(contains(work.drydock({"build", "b.c", "--linux", "linux"}).errors,
                       "not provided by drydock:\n  <linux/usb.h>"));
  EXPECT_EQ(work.drydock({"build", "a.c", "--linux", "."}).status, 2);
}

TEST_F(Build, RefusesModulesThatAreNotForThisProgram) {
  work.write_module("m.c", "");
  work.drydock({"build", "m.c"});
  std::string module = read_file(work / "m.ko");
  work.write("short.ko", module.substr(0, module.size() / 2));
  module[module.find(kHeadersVersion) + 10] = '-';
  work.write("old.ko", module);
  work.write(
      "real.c",
      R"(const char v[] __attribute__((section(".modinfo"))) = "vermagic=6.12.0 SMP mod_unload ARMv7";)");
  run_process({"arm-linux-gnueabihf-gcc", "-c", "real.c", "-o", "real.ko"}, work.path());
  work.write("text.ko", "hello");
  for (const auto& [file, why] :
       {std::pair("old.ko", "another version of drydock's headers. Build it"),
        std::pair("real.ko", "built for real Linux. Build it"), std::pair("short.ko", "damaged"),
        std::pair("text.ko", "is not a module"), std::pair("absent.ko", "No such file")}) {
    const ProcessResult loaded = load({file});
    EXPECT_EQ(loaded.status, 2);
    EXPECT_TRUE(contains(loaded.errors, why));
  }
}

TEST_F(Build, NamesTheCauseOfBadInput) {
  work.write("none/notes.txt", "");
  work.write("empty/Kbuild", "obj-y := a.o");
  work.write("lost/Kbuild", "obj-m := lost.o");
  work.write("broken/Kbuild", "ifeq (a,a)\n");
  work.write("loop/Kbuild", "obj-m := ./");
  work.write("twin/Kbuild", "obj-m := m.o");
  work.write_module("twin/m.c", "");
  work.write_module("m.c", "");
  for (const auto& [arguments, why] : std::vector<std::pair<Arguments, const char*>>{
           {{"none"}, "no Kbuild file"},
           {{"empty"}, "names no module"},
           {{"lost"}, "there is no"},
           {{"broken"}, "/broken/Kbuild:2: *** missing 'endif'"},
           {{"twin", "m.c"}, "both be named m"},
           {{"model.cc", "-DX"}, "the only option"},
           {{"loop"}, "this folder twice"},
           {{"absent.c"}, "No such file"},
           {{"none/notes.txt"}, "neither a C file"},
           {{"m.c", "-o", "m.c"}, "m.c"},
           {{"m.c", "-o", "/dev/full"}, "No space left"}}) {
    const ProcessResult built = work.drydock(Arguments{"build"} + arguments);
    EXPECT_EQ(built.status, 2) << why;
    EXPECT_TRUE(contains(built.errors, why));
  }
}

// Each header must bring in what it needs, since a driver may include it first.
TEST_F(Build, EveryHeaderCompilesOnItsOwn) {
  const fs::path include = source_path("kernel/include");
  Arguments command{"gcc",           "-std=gnu11",
                    "-nostdinc",     "-ffreestanding",
                    "-fsyntax-only", "-Wall",
                    "-Werror",       "-I" + include.string(),
                    "-include",      "drydock/prelude.h"};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(include)) {
    if (entry.path().extension() != ".h") continue;
    command.push_back(
        work.write(std::to_string(command.size()) + ".c",
                   "#include <" + entry.path().lexically_relative(include).string() + ">\n"));
  }
  EXPECT_EQ(run_process(command).errors, "");
}

}  // namespace
}  // namespace drydock::test
