// Each module in this folder must print here what it printed on real Linux. `record` asks Linux.
#include "tools/testing/board.h"
#include "tests/support/host.h"
#include "tools/drydock/host/text.h"

namespace drydock::test
{
namespace
{

class Conformance : public testing::TestWithParam<std::string>
{
};

TEST_P(Conformance, PrintsWhatLinuxDoes)
{
	fs::path path = source_path("tests/conformance") / (GetParam() + ".c");
	on_board({ .options = { .modules = { path } } }, [&path] {
		std::string shown;
		for (const std::string &line : split(kernel_log(), "\n")) {
			if (const size_t mark = line.find("] = "); mark != std::string::npos)
				shown += line.substr(mark + 4) + "\n";
		}
		EXPECT_EQ(shown, read_file(path.replace_extension(".expected")));
	});
}

INSTANTIATE_TEST_SUITE_P(Modules, Conformance,
			 testing::Values("library", "model", "timing", "packets"),
			 [](const auto &each) { return each.param; });

} // namespace
} // namespace drydock::test
