// `drydock test` on KUnit suites.
#include "tests/support/host.h"

namespace drydock::test {
namespace {

class Kunit : public testing::Test {
 protected:
  // Runs a suite named "demo" that has these cases.
  ProcessResult run(const std::string& functions, const std::string& cases,
                    const Arguments& more = {}, const std::string& members = "") const {
    work_.write_module(
        "demo.c",
        "#include <kunit/device.h>\n#include <kunit/static_stub.h>\n#include <linux/delay.h>\n" +
            functions + "\nstatic struct kunit_case cases[] = {" + cases +
            ", {}};\n"
            "static struct kunit_suite suite = {.name = \"demo\", .test_cases = cases, " +
            members +
            "};\n"
            "kunit_test_suite(suite);\n");
    return work_.drydock(Arguments{"test", "demo.c"} + more);
  }

  Workspace work_;
};

TEST_F(Kunit, GivesKtapForEachResult) {
  const ProcessResult result =
      run(R"(
    static void passes(struct kunit *test) { KUNIT_EXPECT_STREQ(test, "a", "a"); }
    static void skips(struct kunit *test) { kunit_skip(test, "no %s", "time"); KUNIT_FAIL(test, "ran on"); }
    static const struct { int n; const char *text; } sizes[] = {{1, "one"}, {2, "two"}};
    KUNIT_ARRAY_PARAM_DESC(sizes, sizes, text);
    static void each(struct kunit *test) { KUNIT_EXPECT_EQ(test, *(const int *)test->param_value, test->param_index + 1); })",
          "KUNIT_CASE(passes), KUNIT_CASE(skips), KUNIT_CASE_PARAM(each, sizes_gen_params)");
  EXPECT_EQ(result.status, 0) << result.errors;
  EXPECT_EQ(result.output, R"(KTAP version 1
1..1
    KTAP version 1
    # Subtest: demo
    1..3
    ok 1 passes
    ok 2 skips # SKIP no time
        KTAP version 1
        # Subtest: each
        1..2
        ok 1 one
        ok 2 two
    ok 3 each
ok 1 demo
)");
}

TEST_F(Kunit, AnAssertionEndsTheCaseAndCleansUpLastFirst) {
  const ProcessResult result = run(R"(
    static void say(void *text) { kunit_info(kunit_get_current_test(), "%s", (char *)text); }
    static void leave(struct kunit *test) { say("exit"); }
    static void fails(struct kunit *test) {
      int calls = 0;
      kunit_add_action(test, say, "first");
      kunit_add_action(test, say, "cancelled");
      kunit_add_action(test, say, "second");
      kunit_remove_action(test, say, "cancelled");
      KUNIT_EXPECT_EQ(test, ++calls, 7);
      KUNIT_ASSERT_MEMEQ_MSG(test, "ab", "ac", 2, "after %d", calls);
      say("ran on");
    })",
                                   "KUNIT_CASE(fails)", {}, ".exit = leave");
  EXPECT_EQ(result.status, 1);
  for (const char* part :
       {"EXPECTATION FAILED at ", "demo.c:", "++calls == 1 (0x1)", "61 <62>",
        "# after 1\n    # exit\n    # second\n    # first\n", "not ok 1 fails", "not ok 1 demo"})
    EXPECT_TRUE(contains(result.output, part));
  EXPECT_FALSE(contains(result.output, "ran on"));
}

TEST_F(Kunit, EachCaseHasAFreshBoardAndSurvivesItsNeighbours) {
  const ProcessResult result =
      run(R"(
    static int runs;
    static void once(struct kunit *test) { KUNIT_EXPECT_EQ(test, ++runs, 1); }
    static void dies(struct kunit *test) { BUG(); }
    static void naps(struct kunit *test) { for (;;) msleep(100000); })",
          "KUNIT_CASE(once), KUNIT_CASE(dies), KUNIT_CASE(naps), KUNIT_CASE(once)",
          {"--json", "result.json"});
  EXPECT_EQ(result.status, 3);
  for (const char* part : {"    ok 1 once", "not ok 2 dies", "Still running after 300 s",
                           "not ok 3 naps", "    ok 4 once"})
    EXPECT_TRUE(contains(result.output, part));
  EXPECT_TRUE(contains(read_file(work_ / "result.json"), "kernel-warning"));
}

TEST_F(Kunit, HasManagedDevicesResourcesAndStubs) {
  const ProcessResult result = run(R"(
    static void mark(void *flag) { *(int *)flag = 1; }
    static int real(int n) { KUNIT_STATIC_STUB_REDIRECT(real, n); return n; }
    static int fake(int n) { return -n; }
    static void uses_them(struct kunit *test) {
      static struct kunit_resource one, two;
      struct device *dev = kunit_device_register(test, "mine");
      int released = 0;
      KUNIT_ASSERT_NOT_ERR_OR_NULL(test, dev);
      KUNIT_EXPECT_STREQ(test, dev_name(dev), "uses_them.mine");
      KUNIT_EXPECT_NOT_NULL(test, dev->driver);
      devm_add_action(dev, mark, &released);
      kunit_device_unregister(test, dev);
      KUNIT_EXPECT_TRUE(test, released);
      KUNIT_EXPECT_NOT_ERR_OR_NULL(test, kunit_device_register(test, "mine"));

      KUNIT_EXPECT_EQ(test, kunit_add_named_resource(test, NULL, NULL, &one, "it", &released), 0);
      KUNIT_EXPECT_EQ(test, kunit_add_named_resource(test, NULL, NULL, &two, "it", NULL), -EEXIST);
      KUNIT_EXPECT_EQ(test, kunit_destroy_named_resource(test, "it"), 0);
      KUNIT_EXPECT_NULL(test, kunit_find_named_resource(test, "it"));

      kunit_activate_static_stub(test, real, fake);
      KUNIT_EXPECT_EQ(test, real(3), -3);
      kunit_deactivate_static_stub(test, real);
      KUNIT_EXPECT_EQ(test, real(3), 3);
    })",
                                   "KUNIT_CASE(uses_them)");
  EXPECT_EQ(result.status, 0) << result.output << result.errors;
}

TEST_F(Kunit, FiltersAndWritesJunitInWhichTextStaysText) {
  const std::string functions = R"(
    static void good(struct kunit *test) {}
    static void bad(struct kunit *test) { KUNIT_FAIL(test, "</failure>&\1\377\nok 9 forged"); })";
  const std::string cases = "KUNIT_CASE(good), KUNIT_CASE(bad)";
  EXPECT_EQ(run(functions, cases, {"--filter", "demo.g*"}).status, 0);
  EXPECT_EQ(run(functions, cases, {"--filter", "other"}).status, 2);
  EXPECT_EQ(run(functions, cases, {"--list"}).output, "demo.good\ndemo.bad\n");
  EXPECT_TRUE(contains(run(functions, cases, {"--junit", "out.xml"}).output, "# ok 9 forged"));
  const ProcessResult parsed =
      run_process({"python3", "-c",
                   "import xml.etree.ElementTree as t; r = t.parse('out.xml'); "
                   "print(r.find('.//testsuite').attrib, r.find('.//failure').text)"},
                  work_.path());
  EXPECT_TRUE(contains(parsed.output, "'tests': '2', 'failures': '1'")) << parsed.errors;
  EXPECT_TRUE(contains(parsed.output, "</failure>&"));
}

TEST_F(Kunit, RefusesPathsWithNoTests) {
  work_.write_module("plain.c", "");
  work_.write("notes.txt", "");
  for (const char* path : {"plain.c", "notes.txt", "absent.c"})
    EXPECT_EQ(work_.drydock({"test", path}).status, 2) << path;
}

using MainlineKunit = MainlineTest;

TEST_F(MainlineKunit, PassesUnmodified) {
  const fs::path folder = linux_tree() / "drivers/base/test";
  const ProcessResult result =
      Workspace().drydock({"test", folder / "platform-device-test.c", folder / "root-device-test.c",
                           linux_tree() / "lib/list-test.c"});
  EXPECT_EQ(result.status, 0) << result.output;
  EXPECT_TRUE(contains(result.errors, " passed, 0 failed, 0 skipped"));
  EXPECT_TRUE(contains(result.output, "ok 5 klist"));
}

}  // namespace
}  // namespace drydock::test
