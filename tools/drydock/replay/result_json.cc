#include "tools/drydock/json.h"
#include "tools/drydock/replay/replay.h"

namespace drydock {

std::string replay_json(const ReplayResult& result) {
  Json json({{"frames_in", result.frames_in},
             {"frames_out", result.frames_out},
             {"fates", result.fates},
             {"adaptations", result.adaptations},
             {"ip", result.identity.addresses[0].text()},
             {"mac", result.identity.mac_text()},
             {"findings", findings_json(findings())}});
  if (result.differences) json["differences"] = *result.differences;
  return to_text(json);
}

}  // namespace drydock
