#include "tools/drydock/replay/far_end.h"

#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "kernel/time/time.h"
#include "net/ipv4/arp_message.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/wire/discovery.h"

namespace drydock {
namespace {

constexpr size_t kHostsInGeneration = 32'768;
constexpr size_t kMostOwnFramesWaiting = 4096;
constexpr Time kLongestWaitForDriver = 5ms;
constexpr Time kPollInterval = 250us;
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
      conversations_(board,
                     {feed, outputs.comparison, [this](Frame frame) { send_own(std::move(frame)); },
                      [this] { settle(); }}) {
  if (annotates_) ledger.on_fate = std::bind_front(&Transcript::set_fate, outputs.transcript);
}

void FarEnd::plug_into(soc::Clock& clock, soc::Wire& wire) {
  clock_ = &clock;
  wire_ = &wire;
  due_.emplace(clock, [this] { send_next(); });
  wire.plug(soc::Wire::kFar, this);
}

void FarEnd::impair(const Impairments& impairments, uint64_t seed) {
  if (impairments == Impairments()) return;
  longest_plain_frame_ = 0;
  to_board_.emplace(*clock_, impairments, seed,
                    [this](NumberedFrame frame) { enqueue(std::move(frame)); });
  from_board_.emplace(*clock_, impairments, ~seed, [this](const NumberedFrame& frame) {
    const Packet packet(frame.bytes);
    if (!packet.checksum_field || packet.checksums_are_right()) answer(frame.bytes);
  });
}

void FarEnd::play(Stage::Settings settings) {
  settings.wire_is_faulty = to_board_.has_value();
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
  if (!interrupted) conversations_.complete();
  while (frames_on_their_way_) sleep_for(kPollInterval);
}

void FarEnd::settle() {
  while (frames_on_their_way_) sleep_for(kPollInterval);
  for (const Time deadline = now() + kLongestWaitForDriver;
       !ledger_.is_driver_done() && now() < deadline;) {
    sleep_for(kPollInterval);
  }
}

void FarEnd::converse() {
  Frame& datagram = whole_.empty() ? copy_ : whole_;
  std::string_view fate;
  if (duty_ == Duty::kImitate) {
    conversations_.imitate(Packet(datagram));
    if (outputs_.comparison) outputs_.comparison->add(Comparison::kRecorded, Packet(datagram));
    fate = kOwnFrame;
  } else if (duty_ == Duty::kPrepare) {
    fate = conversations_.prepare(datagram);
  }
  if (fate.empty() && to_board_) return send_through_faults();
  if (!fate.empty()) skip(fate);
  step_ = fate.empty() ? Step::kSend : Step::kLoad;
}

void FarEnd::send_through_faults() {
  while (to_board_->is_full()) sleep_for(kPollInterval);
  if (to_board_->pass({copy_, frame_.number})) {
    ++frames_on_their_way_;
  } else {
    skip("wire: lost");
  }
  step_ = Step::kLoad;
}

void FarEnd::abandon(bool to_the_end) {
  constexpr std::string_view kFate = "not played: the run ended first";
  const auto give_up_on = [&](const NumberedFrame& frame) {
    if (frame.number) ledger_.lost(frame.number, kFate);
  };
  std::ranges::for_each(queued_, give_up_on);
  if (to_board_) std::ranges::for_each(to_board_->delayed() | std::views::values, give_up_on);
  if (step_ != Step::kLoad) ledger_.lost(frame_.number, kFate);
  while ((frame_.piece + 1 < frame_.pieces || (to_the_end && !interrupted)) && feed_.next(frame_)) {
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
  if (!frame_.fate.empty() || bytes.size() > longest_plain_frame_) [[unlikely]]
    return examine_closely();
  const auto from = soc::load<MacAddress>(&bytes[soc::kMacAddressSize]);
  if (from == board_.mac || frame_.made_up_addresses || !is_untagged_ipv4_icmp(bytes))
    return examine_closely();
  learn(soc::load<uint32_t>(&bytes[26]), from);
  return Step::kSend;
}

[[gnu::noinline]] FarEnd::Step FarEnd::examine_closely() {
  if (!frame_.fate.empty() || frame_.bytes.size() > kLongestFrame) {
    skip(frame_.fate.empty() ? "not played: too long for Ethernet" : frame_.fate);
    return Step::kLoad;
  }
  copy_.assign(frame_.bytes.begin(), frame_.bytes.end());
  // A capture that was taken on the sender has its frames before the MAC padded them.
  pad(copy_);
  frame_.bytes = copy_;
  const Packet packet(copy_);
  whole_.clear();
  if (packet.is_fragment) whole_ = reassembler_.add(packet);
  const Packet datagram = whole_.empty() ? packet : Packet(whole_);

  const std::optional<IpAddress> sender = sender_of(packet);
  const bool has_own_ip = sender && board_.has(*sender);
  if (frame_.made_up_addresses ? has_own_ip : packet.source_mac() == board_.mac) {
    // A host that has no address yet may ask for one.
    const bool is_nameless = packet.is(soc::IpProtocol::kUdp) && sender->is_any();
    if ((has_own_ip || is_nameless) && examine_recorded(datagram)) return Step::kForTask;
    skip(kOwnFrame);
    return Step::kLoad;
  }
  if (sender) learn(*sender, packet.source_mac());
  duty_ = packet.is_ip() && examine_incoming(datagram) ? Duty::kPrepare : Duty::kNothing;
  return duty_ == Duty::kPrepare || to_board_ ? Step::kForTask : Step::kSend;
}

bool FarEnd::examine_recorded(const Packet& datagram) {
  if (!datagram.has_ports() && !datagram.is_echo_request()) {
    if (outputs_.comparison) outputs_.comparison->add(Comparison::kRecorded, datagram);
    return false;
  }
  learn(datagram.destination(), datagram.destination_mac());
  duty_ = Duty::kImitate;
  return true;
}

bool FarEnd::examine_incoming(const Packet& datagram) {
  const bool is_udp = datagram.is(soc::IpProtocol::kUdp);
  if (!board_.has(datagram.destination()))
    return is_udp && datagram.destination_mac()[0] & 1 && conversations_.must_prepare(datagram);
  if (frame_.made_up_addresses) soc::store(copy_.data(), board_.mac);
  if (outputs_.comparison) outputs_.comparison->add_far(datagram);
  // A segment that is in fragments cannot be rewritten.
  return (is_udp || (datagram.has_ports() && whole_.empty())) &&
         conversations_.must_prepare(datagram);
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
  if (!queued_.empty()) [[unlikely]] {
    sending_ = Sending::kQueued;
    return wire_->send(soc::Wire::kFar, queued_.front().bytes);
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
  if (queued_.size() >= kMostOwnFramesWaiting) return;
  to_board_ ? void(to_board_->pass({std::move(frame)})) : enqueue({std::move(frame)});
}

void FarEnd::enqueue(NumberedFrame frame) {
  queued_.push_back(std::move(frame));
  send_next();
}

void FarEnd::sent(soc::Refusal refusal) {
  const bool was_queued = std::exchange(sending_, Sending::kNothing) == Sending::kQueued;
  const soc::Bytes bytes = was_queued ? queued_.front().bytes : frame_.bytes;
  const uint64_t number = was_queued ? queued_.front().number : frame_.number;
  record_input(bytes, number);
  if (outputs_.wire) outputs_.wire->write(timeline_.capture_time(now()), bytes, Direction::kIn);
  if (refusal.empty()) [[likely]] {
    ledger_.taken(number, bytes);
  } else if (number) {
    ledger_.lost(number, refusal);
  }
  if (was_queued) {
    frames_on_their_way_ -= number != 0;
    queued_.pop_front();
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
  if (!is_untagged_ipv4_icmp(frame)) hear(frame);
  return {};
}

[[gnu::noinline]] void FarEnd::hear(soc::Bytes frame) {
  from_board_ ? void(from_board_->pass({{frame.begin(), frame.end()}})) : answer(frame);
}

void FarEnd::answer(soc::Bytes frame) {
  if (const std::optional<IpAddress> wanted = address_asked_for(frame)) {
    const Hosts& hosts = newer_hosts_.contains(*wanted) ? newer_hosts_ : older_hosts_;
    if (hosts.contains(*wanted) && !board_.has(*wanted))
      send_own(answer_discovery(frame, hosts.at(*wanted)));
  } else if (const Packet packet(frame); packet.is(soc::IpProtocol::kTcp)) {
    conversations_.observe(packet);
  }
}

}  // namespace drydock
