#include "tools/drydock/build/compiler.h"
#include "tools/drydock/json.h"

namespace drydock {

std::string compile_commands_json(const std::vector<Compilation>& compilations) {
  Json list = Json::array();
  for (const Compilation& each : compilations) {
    // Clang's tools read this, and would refuse or complain of GCC's own flags.
    Arguments arguments =
        each.command() + Arguments{"-Wno-unknown-warning-option", "-c", each.source};
    std::erase(arguments, "-ftrack-macro-expansion=0");
    list.push_back({{"directory", each.folder}, {"file", each.source}, {"arguments", arguments}});
  }
  return to_text(list);
}

}  // namespace drydock
