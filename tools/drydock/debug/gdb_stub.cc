// The commands are those of the GDB manual's appendix "GDB Remote Serial Protocol".
#include "tools/drydock/debug/gdb_stub.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <charconv>
#include <set>

#include "soc/bytes.h"
#include "tools/drydock/debug/gdb_connection.h"

namespace drydock {
namespace {

namespace arm = soc::arm;

struct RegisterView {
  const char* feature;
  std::string name;
  soc::MutableBytes bytes;
  const char* type = "int";
};

// In the order in which GDB is told of them.
std::vector<RegisterView> registers_of(arm::Target& target) {
  arm::Registers& all = target.registers();
  const bool wide = target.isa() == arm::Isa::kA64;
  const char* core = wide ? "aarch64.core" : "arm.core";
  const char* floating = wide ? "aarch64.fpu" : "arm.vfp";
  const auto view = [](auto& value, size_t size) {
    return soc::MutableBytes(reinterpret_cast<uint8_t*>(&value), size);
  };
  const size_t word = wide ? 8 : 4;
  const unsigned sp = wide ? arm::kA64Sp : arm::kSp;
  std::vector<RegisterView> views;
  for (unsigned i = 0; i < sp; ++i)
    views.push_back({core, fmt::format("{}{}", wide ? 'x' : 'r', i), view(all.r[i], word)});
  views.push_back({core, "sp", view(all.r[sp], word), "data_ptr"});
  if (!wide) views.push_back({core, "lr", view(all.r[arm::kLr], word)});
  views.push_back({core, "pc", view(all.pc, word), "code_ptr"});
  views.push_back({core, "cpsr", view(all.status, 4)});
  for (unsigned i = 0; i < 32; ++i)
    views.push_back({floating, fmt::format("{}{}", wide ? 'v' : 'd', i),
                     view(all.vectors[wide ? 2 * i : i], 2 * word),
                     wide ? "uint128" : "ieee_double"});
  views.push_back({floating, wide ? "fpsr" : "fpscr", view(all.fp_status, 4)});
  if (wide) views.push_back({floating, "fpcr", view(all.fp_control, 4)});
  return views;
}

std::string describe(arm::Target& target) {
  std::string text = fmt::format("<target><architecture>{}</architecture>",
                                 target.isa() == arm::Isa::kA64 ? "aarch64" : "arm");
  std::string_view feature;
  for (const RegisterView& each : registers_of(target)) {
    if (feature != each.feature)
      text += fmt::format("{}<feature name='org.gnu.gdb.{}'>", feature.empty() ? "" : "</feature>",
                          each.feature);
    feature = each.feature;
    text += fmt::format("<reg name='{}' bitsize='{}' type='{}'/>", each.name, 8 * each.bytes.size(),
                        each.type);
  }
  return text + "</feature></target>";
}

std::string to_hex(soc::Bytes bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

// Takes a hexadecimal number and the character after it.
uint64_t take_number(std::string_view& text) {
  uint64_t value = 0;
  const char* end = std::from_chars(text.begin(), text.end(), value, 16).ptr;
  text = {std::min(end + 1, text.end()), text.end()};
  return value;
}

void take_bytes(std::string_view& text, soc::MutableBytes bytes) {
  for (size_t i = 0; i < bytes.size() && text.size() >= 2; ++i, text.remove_prefix(2))
    std::from_chars(text.begin(), text.begin() + 2, bytes[i], 16);
}

std::string part_of(std::string_view whole, std::string_view request) {
  request.remove_prefix(request.rfind(':') + 1);
  whole.remove_prefix(std::min<uint64_t>(take_number(request), whole.size()));
  const size_t most = std::min<uint64_t>(take_number(request), GdbConnection::kLongestPacket / 2);
  return (whole.size() > most ? "m" : "l") + std::string(whole.substr(0, most));
}

// GDB numbers a few signals otherwise than Linux does.
int gdb_signal(int signal) {
  switch (signal) {
    case SIGBUS: return 10;
    case SIGSYS: return 12;
    case SIGIO: return 23;
    case SIGUSR1: return 30;
    case SIGUSR2: return 31;
    default: return signal;
  }
}

class GdbStub : public arm::Inspector {
 public:
  explicit GdbStub(uint16_t port) : connection_(std::in_place, port) {}

  void before_instruction(arm::Target& target) override {
    constexpr unsigned kLookEvery = 4096;
    if (!process_) {
      process_ = target.process();
      return converse(target, "S05");
    }
    if (!follows(target.process())) return;
    if (stepping_ == target.thread() || breakpoints_.contains(target.registers().pc))
      return faulted(target, SIGTRAP);
    if (++executed_ % kLookEvery == 0 && connection_->has_interrupt()) faulted(target, SIGINT);
  }

  void faulted(arm::Target& target, int signal) override {
    if (!follows(target.process())) return;
    const std::string reason = fmt::format("S{:02x}", gdb_signal(signal));
    connection_->send(reason);
    converse(target, reason);
  }

  void exited(int process, int status) override {
    if (!follows(process)) return;
    connection_->send(WIFEXITED(status) ? fmt::format("W{:02x}", WEXITSTATUS(status))
                                        : fmt::format("X{:02x}", gdb_signal(WTERMSIG(status))));
    connection_.reset();
  }

 private:
  bool follows(int process) const { return connection_ && process_ == process; }

  void converse(arm::Target& target, const std::string& reason) {
    stepping_.reset();
    for (;;) {
      const std::string packet = connection_->receive().value_or("k");
      const char command = packet.starts_with("vCont;") ? packet[6] : packet[0];
      if (std::tolower(command) == 's') stepping_ = target.thread();
      if (std::tolower(command) == 's' || std::tolower(command) == 'c') return;
      if (command != 'k') connection_->send(command == '?' ? reason : answer(target, packet));
      if (command != 'k' && command != 'D') continue;
      connection_.reset();
      return command == 'k' ? target.kill() : void();
    }
  }

  static std::string query(arm::Target& target, std::string_view packet) {
    if (packet.starts_with("qSupported"))
      return fmt::format("PacketSize={:x};qXfer:features:read+;vContSupported+{}",
                         GdbConnection::kLongestPacket,
                         target.process() ? ";qXfer:auxv:read+" : "");
    if (packet.starts_with("qXfer:features:read:")) return part_of(describe(target), packet);
    if (packet.starts_with("qXfer:auxv:read:")) return part_of(target.auxiliary_vector(), packet);
    return packet == "vCont?" ? "vCont;c;C;s;S" : "";
  }

  std::string answer(arm::Target& target, std::string_view packet) {
    if (packet.empty()) return "";
    std::string_view rest = packet.substr(1);
    std::string text;
    switch (packet[0]) {
      case 'g':
        for (const RegisterView& each : registers_of(target)) text += to_hex(each.bytes);
        return text;
      case 'G':
        for (const RegisterView& each : registers_of(target)) take_bytes(rest, each.bytes);
        return "OK";
      case 'm':
      case 'M': {
        const uint64_t address = take_number(rest);
        std::vector<uint8_t> bytes(
            std::min<uint64_t>(take_number(rest), GdbConnection::kLongestPacket));
        take_bytes(rest, bytes);
        if (packet[0] == 'M') return target.poke(address, bytes) ? "OK" : "E0e";
        return target.peek(address, bytes) ? to_hex(bytes) : "E0e";
      }
      case 'Z':
      case 'z': {
        if (take_number(rest) > 1) return "";  // Watchpoints, which GDB can do by stepping.
        const uint64_t address = take_number(rest);
        packet[0] == 'Z' ? void(breakpoints_.insert(address)) : void(breakpoints_.erase(address));
        return "OK";
      }
      case 'D':
      case 'H': return "OK";
      default: return query(target, packet);
    }
  }

  std::optional<GdbConnection> connection_;
  std::optional<int> process_;
  std::optional<int> stepping_;  // The thread.
  std::set<uint64_t> breakpoints_;
  unsigned executed_ = 0;
};

}  // namespace

std::unique_ptr<soc::arm::Inspector> make_gdb_stub(uint16_t port) {
  return std::make_unique<GdbStub>(port);
}

}  // namespace drydock
