#include "tools/drydock/replay/far_end.h"

#include <unistd.h>

#include "kernel/time/time.h"
#include "net/ipv4/arp_message.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/wire/discovery.h"

namespace drydock {
namespace {

constexpr size_t kLongestFrame = 16'383;
constexpr size_t kHostsInGeneration = 32'768;
constexpr size_t kMostOwnFramesWaiting = 4096;
constexpr Time kLongestWaitForDriver = 5ms;
constexpr std::string_view kOwnFrame = "not played: sent by the board's own address";

constexpr uint64_t kFramesInProgressStep = 1 << 18;

// The cursor stays at the start of the line, so whatever is printed next replaces this.
void show_progress(uint64_t frames) {
  if (isatty(STDERR_FILENO)) std::fprintf(stderr, "%ju frames\r", uintmax_t{frames});
}

bool is_untagged_ipv4_icmp(soc::Bytes frame) {
  return frame.size() >= soc::kShortestFrame &&
         soc::EtherType{soc::load_be16(&frame[12])} == soc::EtherType::kIpv4 &&
         soc::IpProtocol{frame[23]} == soc::IpProtocol::kIcmp;
}

std::optional<IpAddress> sender_of(const Packet& packet) {
  if (packet.is_ip()) return packet.source();
  const soc::Bytes payload = packet.frame.subspan(packet.payload.offset);
  if (packet.payload.type != soc::EtherType::kArp || payload.size() < sizeof(ArpMessage))
    return std::nullopt;
  return IpAddress(soc::load<ArpMessage>(payload.data()).sender_ip);
}

}  // namespace

FarEnd::FarEnd(Feed& feed, const Identity& board, Ledger& ledger, Timeline timeline,
               Outputs outputs)
    : feed_(feed),
      board_(board),
      ledger_(ledger),
      timeline_(timeline),
      outputs_(outputs),
      annotates_(outputs.transcript && outputs.transcript->has_both_directions()),
      conversations_(board, feed, [this](Frame frame) { send_own(std::move(frame)); }) {
  if (annotates_) ledger.on_fate = std::bind_front(&Transcript::set_fate, outputs.transcript);
}

void FarEnd::plug_into(soc::Clock& clock, soc::Wire& wire) {
  clock_ = &clock;
  wire_ = &wire;
  due_.emplace(clock, [this] { send_next(); });
  wire.plug(soc::Wire::kFar, this);
}

void FarEnd::play(Conversations::Settings settings) {
  conversations_.configure(settings);
  player_ = cpu.current;
  playing_ = true;
  for (send_next(); playing_ || step_ != Step::kLoad;) {
    if (step_ == Step::kWithTask) {
      converse();
      send_next();
    } else {
      set_current_state(TASK_IDLE);
      schedule();
    }
  }
  player_ = nullptr;
}

void FarEnd::converse() {
  std::string_view fate = kOwnFrame;
  // The application acts only when what came before has reached it.
  if (is_recorded_hosts_ || conversations_.reopens(Packet(copy_))) {
    for (const Time deadline = now() + kLongestWaitForDriver;
         !ledger_.is_driver_done() && now() < deadline;) {
      sleep_for(250us);
    }
  }
  if (is_recorded_hosts_) {
    conversations_.imitate(Packet(copy_));
  } else {
    fate = conversations_.prepare(copy_);
  }
  if (!fate.empty()) skip(fate);
  step_ = fate.empty() ? Step::kSend : Step::kLoad;
}

void FarEnd::abandon() {
  constexpr std::string_view kFate = "not played: the run ended first";
  if (step_ != Step::kLoad) ledger_.lost(frame_.number, kFate);
  while (!interrupted && feed_.next(frame_)) {
    if (!frame_.piece && frame_.pieces > 1) ledger_.split(frame_.number, frame_.pieces);
    ledger_.lost(frame_.number, kFate);
  }
}

void FarEnd::record_input(soc::Bytes frame, uint64_t number) {
  if (annotates_) outputs_.transcript->add_input(timeline_.capture_time(now()), frame, number);
}

[[gnu::noinline]] void FarEnd::skip(std::string_view fate) {
  // The recorded host's frames would pass for the board's, and spoil the picture of each flow.
  if (fate != kOwnFrame) record_input(frame_.bytes, frame_.number);
  ledger_.lost(frame_.number, fate);
}

FarEnd::Step FarEnd::examine() {
  const soc::Bytes bytes = frame_.bytes;
  if (!frame_.fate.empty() || bytes.size() > kLongestFrame) [[unlikely]] {
    skip(frame_.fate.empty() ? "not played: too long for Ethernet" : frame_.fate);
    return Step::kLoad;
  }
  const auto from = soc::load<MacAddress>(&bytes[soc::kMacAddressSize]);
  if (from == board_.mac || frame_.made_up_addresses || !is_untagged_ipv4_icmp(bytes))
    return examine_closely();
  learn(soc::load<uint32_t>(&bytes[26]), from);
  return Step::kSend;
}

[[gnu::noinline]] FarEnd::Step FarEnd::examine_closely() {
  copy_.assign(frame_.bytes.begin(), frame_.bytes.end());
  // A capture that was taken on the sender has its frames before the MAC padded them.
  pad(copy_);
  frame_.bytes = copy_;
  const Packet packet(copy_);

  const std::optional<IpAddress> sender = sender_of(packet);
  const bool has_own_ip = sender && board_.has(*sender);
  is_recorded_hosts_ = frame_.made_up_addresses ? has_own_ip : packet.source_mac() == board_.mac;
  if (is_recorded_hosts_) {
    if (has_own_ip && outputs_.comparison) outputs_.comparison->add(Comparison::kRecorded, packet);
    if (has_own_ip && packet.has_ports()) {
      learn(packet.destination(), packet.destination_mac());
      return Step::kImitate;
    }
    skip(kOwnFrame);
    return Step::kLoad;
  }
  if (sender) learn(*sender, packet.source_mac());
  if (!packet.is_ip() || !board_.has(packet.destination())) return Step::kSend;
  if (frame_.made_up_addresses) soc::store(copy_.data(), board_.mac);
  return packet.has_ports() && conversations_.must_prepare(packet) ? Step::kPrepare : Step::kSend;
}

bool FarEnd::load_next() {
  while (!interrupted && feed_.next(frame_)) {
    if (!frame_.piece && frame_.pieces > 1) ledger_.split(frame_.number, frame_.pieces);
    timeline_.follow(frame_.time, clock_->now());
    if (frame_.number % kFramesInProgressStep == 0) show_progress(frame_.number);
    if ((step_ = examine()) != Step::kLoad) return true;
  }
  return false;
}

[[gnu::flatten]] void FarEnd::send_next() {
  if (sending_ != Sending::kNothing) return;
  if (!own_frames_.empty()) [[unlikely]] {
    sending_ = Sending::kOwn;
    return wire_->send(soc::Wire::kFar, own_frames_.front());
  }
  if (step_ == Step::kWithTask) return;
  if (step_ == Step::kLoad && !(playing_ && load_next())) {
    playing_ = false;
    if (player_) wake_up_process(player_);
    return;
  }
  if (timeline_.due() > std::max(clock_->now(), wire_->lane(soc::Wire::kFar).free_at()))
    return due_->arm_at(timeline_.due());
  if (step_ != Step::kSend) {
    step_ = Step::kWithTask;
    wake_up_process(player_);
    return;
  }
  sending_ = Sending::kCapture;
  wire_->send(soc::Wire::kFar, frame_.bytes);
}

void FarEnd::send_own(Frame frame) {
  if (own_frames_.size() < kMostOwnFramesWaiting) own_frames_.push_back(std::move(frame));
  send_next();
}

void FarEnd::sent(soc::Refusal refusal) {
  const bool is_own = std::exchange(sending_, Sending::kNothing) == Sending::kOwn;
  const soc::Bytes bytes = is_own ? own_frames_.front() : frame_.bytes;
  const uint64_t number = is_own ? 0 : frame_.number;
  record_input(bytes, number);
  if (outputs_.wire) outputs_.wire->write(timeline_.capture_time(now()), bytes, Direction::kIn);
  if (refusal.empty()) [[likely]] {
    ledger_.taken(number, bytes);
  } else if (!is_own) {
    ledger_.lost(number, refusal);
  }
  if (is_own) {
    own_frames_.pop_front();
  } else {
    step_ = Step::kLoad;
  }
  send_next();
}

[[gnu::noinline]] void FarEnd::turn_to_host(const IpAddress& address) {
  if (newer_hosts_.size() == kHostsInGeneration) older_hosts_ = std::exchange(newer_hosts_, {});
  last_host_ = &*newer_hosts_.try_emplace(address).first;
}

void FarEnd::learn(const IpAddress& address, const MacAddress& mac) {
  if (mac[0] & 1) return;
  if (!last_host_ || last_host_->first != address) turn_to_host(address);
  last_host_->second = mac;
}

soc::Refusal FarEnd::receive(soc::Bytes frame) {
  ++frames_out_;
  const Time time = timeline_.capture_time(clock_->now());
  if (outputs_.transcript && !outputs_.transcript->add_output(time, frame)) playing_ = false;
  if (outputs_.wire && !outputs_.wire->write(time, frame, Direction::kOut)) playing_ = false;
  if (frame.size() < soc::kEthernetHeaderSize) return {};
  if (outputs_.comparison) outputs_.comparison->add(Comparison::kBoard, Packet(frame));
  if (!is_untagged_ipv4_icmp(frame)) answer(frame);
  return {};
}

[[gnu::noinline]] void FarEnd::answer(soc::Bytes frame) {
  if (const std::optional<IpAddress> wanted = address_asked_for(frame)) {
    const Hosts& hosts = newer_hosts_.contains(*wanted) ? newer_hosts_ : older_hosts_;
    if (hosts.contains(*wanted) && !board_.has(*wanted))
      send_own(answer_discovery(frame, hosts.at(*wanted)));
  } else if (const Packet packet(frame); packet.is(soc::IpProtocol::kTcp)) {
    conversations_.observe(packet);
  }
}

}  // namespace drydock
