// Device trees and overlays as users write them, and as they should not.
#include "tools/drydock/board/device_tree.h"

#include <fmt/core.h>
#include <libfdt.h>

#include "soc/board.h"
#include "soc/error.h"
#include "tests/support/host.h"

namespace drydock::test {
namespace {

std::string overlay_of(const std::string& blocks) { return "/dts-v1/;\n/plugin/;\n" + blocks; }

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += fmt::format(fmt::runtime(text), i, i + 1);
  return all;
}

// dtc cannot make one so deep.
std::string nested_blob(int depth) {
  std::string blob(16UL * depth + 256, '\0');
  fdt_create(blob.data(), static_cast<int>(blob.size()));
  fdt_finish_reservemap(blob.data());
  for (int i = 0; i < depth; ++i) fdt_begin_node(blob.data(), i ? "n" : "");
  for (int i = 0; i < depth; ++i) fdt_end_node(blob.data());
  fdt_finish(blob.data());
  return blob;
}

TEST(DeviceTree, ReadsFilesAsEditorsSaveThem) {
  const Workspace here;
  here.write("pièce un.dtsi", "\xef\xbb\xbf&{/} { one { label = \"é\"; }; };\r\n");
  here.write("two.dtsi", "\xef\xbb\xbf// é\r\n&{/} { two { label = \"/include/\", \"x\"; }; };");
  const fs::path overlay = here.write("my overlay.dtso",
                                      "\xef\xbb\xbf/dts-v1/;\r\n/plugin/;\r\n#include \"pièce "
                                      "un.dtsi\"\r\n/include/ \"two.dtsi\"\r\n&{/} { three {}; };");
  soc::Board board(load_device_tree({}, {overlay}, {}));
  for (const char* path : {"/one", "/two", "/three"}) ASSERT_TRUE(board.find_node(path)) << path;
  EXPECT_EQ(board.find_node("/one")->strings("label").at(0), "é");
  EXPECT_EQ(board.find_node("/two")->strings("label").at(1), "x");
}

TEST(DeviceTree, RefusesWhatItCannotTakeAndSaysWhy) {
  const std::pair<std::string, const char*> cases[]{
      {overlay_of("&{/} { one {}; };\n\xc2\xa0&{/} { two {}; };"), "bad.dtso:4"},
      {std::string("\xff\xfe/\0d\0", 6), "UTF-16"},
      {overlay_of("/include/ \"bad.dtso\""), "/include/ is used more than"},
      {overlay_of("&{/} {" + repeated("n{} {{}};", 5000) + "};"), "more than 4096 nodes"},
      {nested_blob(10'000), "more than 4096 nodes"},
      {nested_blob(100'000), "more than 256 KiB"},
      {nested_blob(2).substr(0, 60), "damaged"},
      {overlay_of(repeated("#define M{0} M{1} M{1}\n", 40) + "#define M40 " +
                  std::string(1000, 'x') + "\nM0"),
       "too large"},
      {overlay_of("&{/aliases} { loop = \"loop\"; };"), "'loop' in /aliases"},
      {"/dts-v1/; / { fragment@0 { target-path = \"soc\"; __overlay__ {}; }; };",
       "must start with /"},
      {overlay_of("&{/} { mine: soc {}; };"), "it labels soc"},
      {overlay_of("&{/absent} { a; };"), "no node at its target path"}};
  const Workspace here;
  for (const auto& [contents, why] : cases) {
    try {
      load_device_tree({}, {here.write("bad.dtso", contents)}, {});
      ADD_FAILURE() << "accepted: " << why;
    } catch (const InputError& error) {
      EXPECT_TRUE(contains(error.what(), why));
    }
  }
}

TEST(DeviceTree, ABadStatusIsAnErrorEvenBelowADisabledNode) {
  const Workspace here;
  here.write("bad.dtso",
             overlay_of("&{/} { off { status = \"disabled\"; part { status = <1>; }; }; };"));
  const ProcessResult result = here.drydock({"run", "--overlay", "bad.dtso", "-c", "true"});
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.errors, "/off/part: 'status' is not a list of strings"));
}

TEST(DeviceTree, GrowsByAsMuchAsAnOverlaysLabelsNeed) {
  const Workspace here;
  const std::string name(2000, 'n');
  soc::Board board(load_device_tree(
      {},
      {here.write("first.dtso", overlay_of("&{/} { far: " + name + " {}; };")),
       here.write("second.dtso", overlay_of("&far {" + repeated("l{0}: n{0} {{}};", 50) + "};"))},
      {}));
  EXPECT_TRUE(board.find_node(("/" + name + "/n49").c_str()));
}

TEST(DeviceTree, ExtendedInterruptsOverrideThePlainOnes) {
  const Workspace here;
  soc::Board board(load_device_tree(
      {},
      {here.write(
          "irq.dtso",
          overlay_of(
              "&{/} { part { interrupts = <0 9 4>; interrupts-extended = <&gpio1 7 2>; }; };"))},
      {}));
  EXPECT_EQ(board.find_node("/part")->interrupts().at(0).arguments, (std::vector<uint32_t>{7, 2}));
}

}  // namespace
}  // namespace drydock::test
