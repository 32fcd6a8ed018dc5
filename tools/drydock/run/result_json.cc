#include "tools/drydock/json.h"
#include "tools/drydock/run/run.h"

namespace drydock {

std::string run_json(std::optional<int> status) {
  return to_text(
      {{"status", status ? Json(*status) : Json()}, {"findings", findings_json(findings())}});
}

}  // namespace drydock
