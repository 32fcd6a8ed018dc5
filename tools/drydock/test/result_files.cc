#include <fmt/core.h>

#include "tools/drydock/json.h"
#include "tools/drydock/test/outcome.h"

namespace drydock {
namespace {

std::string xml(const std::string& bytes) {
  std::string text;
  // The way through JSON replaces what is not UTF-8. XML cannot hold control characters at all.
  for (const char each : Json::parse(to_text(bytes)).get<std::string>()) {
    if (std::string_view("<>&\"'").find(each) != std::string_view::npos) {
      text += fmt::format("&#{};", int{each});
    } else {
      text += each >= 0 && each < ' ' && each != '\n' && each != '\t' ? '?' : each;
    }
  }
  return text;
}

// A case, and then each of its parameters as a case of its own.
std::vector<Outcome> cases_of(const Outcome& suite) {
  std::vector<Outcome> cases;
  for (const Outcome& each : suite.parts) {
    cases.push_back(each);
    for (const Outcome& parameter : each.parts)
      cases.emplace_back(parameter).name.insert(0, each.name + "/");
  }
  return cases;
}

}  // namespace

std::string to_junit(const Outcome& all) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const Outcome& suite : all.parts) {
    const std::vector<Outcome> cases = cases_of(suite);
    text += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" skipped=\"{}\">\n",
                        xml(suite.name), cases.size(),
                        std::ranges::count(cases, Outcome::kFailed, &Outcome::status),
                        std::ranges::count(cases, Outcome::kSkipped, &Outcome::status));
    for (const Outcome& each : cases) {
      text += fmt::format(R"(    <testcase classname="{}" name="{}">)", xml(suite.name),
                          xml(each.name));
      if (each.status == Outcome::kFailed)
        text += fmt::format("<failure message=\"{}\">{}</failure>",
                            xml(each.log.substr(0, each.log.find('\n'))), xml(each.log));
      if (each.status == Outcome::kSkipped)
        text += fmt::format("<skipped message=\"{}\"/>", xml(each.why_skipped));
      text += "</testcase>\n";
    }
    text += "  </testsuite>\n";
  }
  return text + "</testsuites>\n";
}

std::string to_json(const Outcome& all) {
  constexpr std::array kStatusNames{"skipped", "passed", "failed"};
  Json tests = Json::array();
  for (const Outcome& suite : all.parts) {
    for (const Outcome& each : cases_of(suite))
      tests.push_back(
          {{"suite", suite.name}, {"name", each.name}, {"status", kStatusNames.at(each.status)}});
  }
  return to_text({{"tests", tests}, {"findings", findings_json(all.findings)}});
}

}  // namespace drydock
