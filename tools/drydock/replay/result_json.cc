#include "tools/drydock/json.h"
#include "tools/drydock/replay/replay.h"

namespace drydock {

std::string replay_json(const ReplayResult& result) {
  return to_text({{"frames_in", result.frames_in},
                  {"frames_out", result.frames_out},
                  {"fates", result.fates},
                  {"ip", result.identity.ip_text()},
                  {"mac", result.identity.mac_text()},
                  {"findings", findings_json(findings())}});
}

}  // namespace drydock
