// The receive path: address filter, protocol accelerator, then DMA into the ring.
#include <algorithm>

#include "soc/inet_checksum.h"
#include "soc/models/fec/fec.h"

namespace drydock::soc::fec {
namespace {

// Descriptor::status
constexpr uint16_t kTruncated = 0x0001;
constexpr uint16_t kTooLong = 0x0020;
constexpr uint16_t kMulticast = 0x0040;
constexpr uint16_t kBroadcast = 0x0080;
constexpr uint16_t kMiss = 0x0100;
constexpr uint16_t kDriversBits = 0x7000;  // RO1, W and RO2
// Descriptor::extended_status
constexpr uint32_t kFragment = 1U << 0;
constexpr uint32_t kIpv6 = 1U << 1;
constexpr uint32_t kVlan = 1U << 2;
constexpr uint32_t kProtocolChecksumError = 1U << 4;
constexpr uint32_t kIpChecksumError = 1U << 5;
constexpr uint32_t kInterrupt = 1U << 23;
constexpr uint32_t kUnicast = 1U << 24;

constexpr uint64_t kBroadcastAddress = 0xffff'ffff'ffff;
constexpr uint16_t kPauseOpcode = 1;

bool addressed_to(Bytes frame, uint64_t address) { return load_be48(frame.data()) == address; }

// The top six bits of the address's CRC pick one bit of a 64-bit table.
bool hash_matches(Bytes frame, const Register& upper, const Register& lower) {
  const uint32_t bit = ~frame_check_sequence(frame.first(kMacAddressSize)) >> 26;
  return (bit & 32 ? upper : lower).value() >> bit % 32 & 1;
}

}  // namespace

void Fec::activate_receiver() {
  if (!r_.etheren) return;
  rx_ring_.ring_doorbell();
  if (r_.rx_active) return;
  r_.rx_active.set();
  poll_rx_ring();
}

// The DMA engine looks one descriptor ahead, and rests until the next doorbell if it is in use.
void Fec::poll_rx_ring() {
  Descriptor next{};
  if (!rx_ring_.fetch(next)) return bus_error();
  if (!(next.status & Descriptor::kOwnedByMac)) r_.rx_active.clear();
}

[[gnu::flatten]] Refusal Fec::receive(Bytes frame) {
  if (!r_.etheren) [[unlikely]]
    return "MAC: not enabled";
  if (r_.sleep) [[unlikely]]
    return watch_for_magic_packet(frame);
  if (!ahb_.running()) [[unlikely]]
    return "MAC: clock is gated";
  if (const Refusal refusal = interface_mismatch(); !refusal.empty()) return refusal;
  counters_.count_received(frame, r_.max_fl.get());
  if (frame.size() < kShortestFrame) [[unlikely]]
    return "MAC: frame is too short";
  if (EtherType{load_be16(&frame[12])} == EtherType::kMacControl) [[unlikely]] {
    if (const Refusal refusal = obey_pause(frame); !refusal.empty()) return refusal;
  }
  RxStatus status;
  if (const Refusal refusal = filter_address(frame, status); !refusal.empty()) return refusal;
  if (const Refusal refusal = check_protocols(frame, status); !refusal.empty()) return refusal;
  return store(frame, status);
}

[[gnu::noinline]] Refusal Fec::watch_for_magic_packet(Bytes frame) {
  std::array<uint8_t, (1 + 16) * kMacAddressSize> magic{};
  for (size_t at = 0; at < magic.size(); at += kMacAddressSize)
    store_be48(&magic[at], at ? own_address() : kBroadcastAddress);
  if (!r_.magicen || std::ranges::search(frame, magic).empty()) return "MAC: asleep";
  raise(kWakeUp);
  return "MAC: woken by this magic packet";
}

[[gnu::noinline]] Refusal Fec::obey_pause(Bytes frame) {
  if (load_be16(&frame[14]) != kPauseOpcode) return r_.cfen ? "MAC: control frame" : Refusal();
  counters_.count_pause_received();
  if (r_.fce) {
    const uint64_t bit_times = uint64_t{512} * load_be16(&frame[16]);
    r_.rfc_pause.set();
    tx_pause_.arm_in(time_of(bit_times, phy_->megabits() * 1'000'000));
  }
  return r_.paufwd ? Refusal() : "MAC: pause frame";
}

Refusal Fec::filter_address(Bytes frame, RxStatus& status) const {
  bool wanted = false;
  if (!(frame[0] & 1)) [[likely]] {
    status.extended |= kUnicast;
    if (addressed_to(frame, own_address())) [[likely]]
      return {};
    wanted = hash_matches(frame, r_.iaur, r_.ialr);
  } else if (addressed_to(frame, kBroadcastAddress)) {
    status.flags |= kBroadcast;
    wanted = !r_.bc_rej;
  } else {
    status.flags |= kMulticast;
    wanted = hash_matches(frame, r_.gaur, r_.galr);
  }
  if (wanted) return {};
  status.flags |= kMiss;
  if (r_.prom) return {};
  return frame[0] & 1 ? "MAC: multicast group not joined" : "MAC: addressed to another station";
}

// An error bit also stands for "could not be checked", so only a wrong sum discards a frame.
Refusal Fec::check_protocols(Bytes& frame, RxStatus& status) const {
  if (!rx_ring_.enhanced() && !r_.ipdis && !r_.prodis && !r_.padrem) return {};
  const FrameLayout layout(frame);
  status.extended |= kIpChecksumError | kProtocolChecksumError;
  if (EtherType{load_be16(&frame[12])} == EtherType::kVlan) status.extended |= kVlan;
  if (!layout.is_ip()) return {};

  if (layout.is_ipv4() && ipv4_header_checksum(layout.ip_header(frame))) [[unlikely]]
    return r_.ipdis ? "MAC: bad IP header checksum" : Refusal();
  status.extended &= ~kIpChecksumError;
  if (!layout.is_ipv4()) status.extended |= kIpv6;
  if (layout.is_fragment) status.extended |= kFragment;
  status.protocol_info = static_cast<uint32_t>(layout.protocol);
  if (layout.checksum_field) {
    const bool omitted = layout.is_ipv4() && layout.protocol == IpProtocol::kUdp &&
                         !load<uint16_t>(&frame[layout.checksum_field]);
    if (omitted || !layout.transport_checksum(frame)) {
      status.extended &= ~kProtocolChecksumError;
    } else if (r_.prodis) {
      return "MAC: bad TCP, UDP or ICMP checksum";
    }
  }
  if (r_.padrem) frame = frame.first(layout.end);
  return {};
}

Refusal Fec::store(Bytes frame, RxStatus status) {
  if (frame.size() + kFcsSize > r_.max_fl.get()) [[unlikely]] {
    status.flags |= kTooLong;
    raise(kBabblingRx);
  }
  if (frame.size() + kFcsSize > r_.trunc_fl.get()) [[unlikely]] {
    status.flags |= kTruncated;
    frame = frame.first(std::min<size_t>(frame.size(), r_.trunc_fl.get()));
  } else if (!r_.rx_crcfwd && !r_.paden) {
    // RCR.CRCFWD means the opposite of its name: set, it strips the FCS.
    soc::store(copy(frame, rx_fifo_.data()), frame_check_sequence(frame));
    frame = Bytes(rx_fifo_).first(frame.size() + kFcsSize);
  }
  size_t padding = r_.rx_shift16 ? kShiftBytes : 0;
  status.length = padding + frame.size();
  const size_t room = r_.mrbr.value();
  if (status.length > room) [[unlikely]] {
    if (const Refusal refusal = store_all_but_last(frame, padding); !refusal.empty())
      return refusal;
  }
  return fill_buffer(padding, frame, &status);
}

[[gnu::noinline]] Refusal Fec::store_all_but_last(Bytes& frame, size_t& padding) {
  const size_t room = r_.mrbr.value();
  if (room < kShiftBytes) return "MAC: MRBR is 0";
  for (; padding + frame.size() > room; padding = 0) {
    const Refusal refusal = fill_buffer(padding, frame.first(room - padding), nullptr);
    if (!refusal.empty()) return refusal;
    frame = frame.subspan(room - padding);
  }
  return {};
}

// Only a frame's last buffer has a `status`.
Refusal Fec::fill_buffer(size_t padding, Bytes bytes, const RxStatus* status) {
  Descriptor descriptor{};
  if (r_.rx_active && !rx_ring_.fetch(descriptor)) [[unlikely]]
    return lose_to_bus_error();
  if (!(descriptor.status & Descriptor::kOwnedByMac)) [[unlikely]] {
    r_.rx_active.clear();
    counters_.count_overflow();
    return "MAC: no empty receive descriptor";
  }
  // The DMA engine ignores the low bits of a receive buffer's address.
  if (raw(descriptor.buffer) % 16) [[unlikely]]
    driver_did_wrong("a receive buffer is not aligned to 16 bytes");
  uint8_t* to = dram().begin_write(PhysAddr(raw(descriptor.buffer) & ~15U), padding + bytes.size());
  if (!to) [[unlikely]]
    return lose_to_bus_error();
  if (padding) soc::store<uint16_t>(to, 0);
  copy(bytes, to + padding);

  const bool interrupts = !rx_ring_.enhanced() || descriptor.extended_status & kInterrupt;
  descriptor.length = padding + bytes.size();
  descriptor.status &= kDriversBits;
  descriptor.extended_status &= kInterrupt;
  if (status) {
    descriptor.length = status->length;
    descriptor.status |= Descriptor::kLast | status->flags;
    descriptor.extended_status |= status->extended;
    descriptor.protocol_info = status->protocol_info << 16;
    descriptor.update_status = Descriptor::kUpdateDone;
    descriptor.timestamp = ptp_.now();
  }
  if (!rx_ring_.close(descriptor)) [[unlikely]]
    return lose_to_bus_error();
  if (interrupts) status ? count_frame(rx_coalescer_) : raise(kRxBuffer);
  poll_rx_ring();
  return {};
}

[[gnu::cold, gnu::noinline]] Refusal Fec::lose_to_bus_error() {
  bus_error();
  return "MAC: bus error";
}

}  // namespace drydock::soc::fec
