#include "tools/drydock/wire/network.h"

#include <fmt/core.h>

#include <charconv>

#include "net/core/core.h"
#include "soc/error.h"
#include "tools/drydock/board/boot.h"
#include "tools/drydock/command_line.h"

namespace drydock {
namespace {

constexpr double kLongestDelayInMilliseconds = 10'000;

double parse_amount(const char* option, std::string_view given, std::string_view unit,
                    double most) {
  const std::string_view digits =
      given.substr(0, given.size() - (given.ends_with(unit) ? unit.size() : 0));
  double value = -1;
  if (std::from_chars(digits.begin(), digits.end(), value).ptr != digits.end() ||
      !(value >= 0 && value <= most)) {
    throw InputError(fmt::format("{} {}: expected from 0 to {}{}", option, given, most, unit));
  }
  return value;
}

}  // namespace

void declare_network_options(Command& command, NetworkOptions& options) {
  command.text("--ip", "ADDRESS/PREFIX", options.ip, "eth0's address; by default, 192.0.2.2/24");
  command.text("--mac", "ADDRESS", options.mac,
               "eth0's MAC address; by default, 02:00:00:00:00:02");
  command.text("--tap", "NAME", options.tap,
               "Wire eth0 to this TAP device instead of the built-in station, in real time");
  command.output("--pcap", options.pcap, "Record both directions of the wire");
  declare_impairments(command, options.impairments);
}

void declare_impairments(Command& command, Impairments& wire) {
  const auto chance = [&](const char* name, double& target, const char* help) {
    command.option(
        name, "PERCENT",
        [name, &target](const std::string& given) {
          target = parse_amount(name, given, "%", 100) / 100;
        },
        help);
  };
  chance("--loss", wire.loss, "Lose this share of the frames in each direction");
  chance("--reorder", wire.reorder, "Hold this share back, so that others overtake them");
  chance("--duplicate", wire.duplicate, "Send this share twice");
  chance("--corrupt", wire.corrupt, "Flip a bit in this share");
  command.option(
      "--delay", "MS",
      [&wire](const std::string& given) {
        wire.delay = duration_cast<Time>(
            parse_amount("--delay", given, "ms", kLongestDelayInMilliseconds) * 1ms);
      },
      "Delay each direction by this many milliseconds");
}

Network::Network(const NetworkOptions& options, uint64_t seed)
    : identity_(parse_identity(options.ip, options.mac)),
      impairments_(options.impairments),
      seed_(seed) {
  if (identity_.addresses.empty()) identity_.addresses = {usual_subnet(kDefaultIp)};
  if (!can_be_station(identity_.mac)) identity_.mac = kDefaultMac;
  if (!options.tap.empty()) tap_.emplace(options.tap);
  if (!options.pcap.empty()) recording_.emplace(options.pcap);
}

std::string Network::start() {
  net_device* dev = __dev_get_by_name(&init_net, "eth0");
  // The script may yet load the port's driver.
  if (dev && !dev->dev.parent) dev = nullptr;
  if (!dev && !has_ethernet_port()) return "";
  link_.emplace(*cpu.clock, wire_of(dev), impairments_, seed_, recording_ ? &*recording_ : nullptr);
  if (!tap_) {
    station_.emplace(*link_);
    return dev ? bring_up(dev, identity_, false) : "";
  }
  // Negotiating the link need not take real seconds.
  link_->on_frame = [](soc::Bytes) {};
  std::string trouble = dev ? bring_up(dev, identity_, false) : "";
  tap_->attach(*link_);
  return trouble;
}

void Network::finish() {
  if (recording_) recording_->commit();
}

}  // namespace drydock
