#include "tools/drydock/json.h"
#include "tools/drydock/sweep/sweep.h"

namespace drydock {

std::string encode(const RunResult& result) {
  Json list = Json::array();
  for (const Finding& each : result.findings)
    list.push_back({each.kind, each.file, each.line, each.message, each.text});
  return Json::array({result.trial.name(), result.trouble, list})
             .dump(-1, ' ', false, Json::error_handler_t::replace) +
         "\n";
}

RunResult decode_run_result(const std::string& line) {
  const Json json = Json::parse(line);
  RunResult result{Trial::parse(json[0]), {}, json[1]};
  for (const Json& each : json[2])
    result.findings.push_back({each[0], each[1], each[2], each[3], each[4]});
  return result;
}

std::string sweep_json(const SweepResult& result) {
  Json list = Json::array();
  for (const SweepResult::Group& group : result.groups) {
    list.push_back(findings_json({group.finding}).front());
    list.back()["reproduce"] = group.reproduce;
    list.back()["runs"] = group.runs;
  }
  size_t lines = 0;
  size_t lines_run = 0;
  for (const auto& [file, hits] : result.coverage) {
    lines += hits.size();
    for (const auto& [line, hit] : hits) lines_run += hit;
  }
  return to_text({{"runs", result.runs.size()},
                  {"complete", !result.cut_short},
                  {"lines", lines},
                  {"lines_run", lines_run},
                  {"findings", list}});
}

}  // namespace drydock
