// What the network commands have in common.
#pragma once

#include "net/inet/route.h"
#include "tools/drydock/shell/command.h"

namespace drydock::shell {

// There is no resolver, so the only name is localhost.
inline IpAddress parse_host(const std::string& text) {
  const std::optional<IpAddress> address =
      IpAddress::parse(text == "localhost" ? "127.0.0.1" : text);
  if (!address) throw Error(fmt::format("bad address '{}'", text));
  return *address;
}

// Needs the RTNL lock.
inline net_device& find_device(const std::string& name) {
  net_device* dev = __dev_get_by_name(&init_net, name.c_str());
  if (!dev) throw Error(fmt::format("can't find device '{}'", name));
  return *dev;
}

// Takes the words one at a time.
class Cursor {
 public:
  explicit Cursor(const Words& words) : rest_(words) {}

  bool done() const { return rest_.empty(); }
  const std::string& next() {
    if (done()) throw UsageError("an argument is missing");
    return std::exchange(rest_, rest_.subspan(1)).front();
  }
  // Takes the next word if it is this one, or its first `shortest` letters or more.
  bool take(std::string_view word, size_t shortest = SIZE_MAX) {
    if (done() || !word.starts_with(rest_[0]) || rest_[0].size() < std::min(shortest, word.size()))
      return false;
    return next(), true;
  }
  uint32_t number(uint32_t most = UINT32_MAX) {
    const std::string& text = next();
    if (parse_number(text) > most) throw Error(fmt::format("{} is more than {}", text, most));
    return parse_number(text);
  }
  bool on_or_off() {
    if (take("on")) return true;
    if (!take("off")) reject();
    return false;
  }
  [[noreturn]] void reject() {
    throw UsageError(fmt::format("'{}' is not supported here", next()));
  }

 private:
  std::span<const std::string> rest_;
};

}  // namespace drydock::shell
