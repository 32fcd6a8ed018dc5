// `sysctl`, for the one switch that the stack has.
#include "tools/drydock/shell/network/arguments.h"

namespace drydock::shell {
namespace {

int sysctl(const Words& words) {
  const std::string key = "net.ipv4.ip_forward";
  const std::string given = Options(words, "w", 1, 1).operands[0];
  if (given != key && given != key + "=0" && given != key + "=1")
    throw UsageError(fmt::format("'{}' is not supported", given));
  if (given != key) forwarding = given.back() == '1';
  print(fmt::format("{} = {:d}\n", key, forwarding));
  return 0;
}

const Program kSysctl("sysctl", "[-w] net.ipv4.ip_forward[=0|1]", sysctl);

}  // namespace
}  // namespace drydock::shell
