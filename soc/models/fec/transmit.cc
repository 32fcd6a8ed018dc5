// The transmit path, in store-and-forward mode: DMA gathers a whole frame into the FIFO, the
// accelerator fills in checksums, and the last descriptor closes when the frame has left.
#include <algorithm>

#include "soc/inet_checksum.h"
#include "soc/models/fec/fec.h"

namespace drydock::soc::fec {
namespace {

// Descriptor::status
constexpr uint16_t kAppendCrc = 0x0400;
// Descriptor::extended_status
constexpr uint32_t kInsertIpChecksum = 1U << 27;
constexpr uint32_t kInsertProtocolChecksum = 1U << 28;
constexpr uint32_t kTimestamp = 1U << 29;
constexpr uint32_t kInterrupt = 1U << 30;

constexpr Time kDoorbellLatency = 300ns;
constexpr size_t kIpv4ChecksumOffset = 10;
// A ring of empty buffers with no last descriptor would otherwise be walked within one instant.
constexpr int kMostDescriptorsAtOnce = 256;

// The sums include their own fields, so a driver that leaves those set gets a wrong one.
[[gnu::noinline]] void insert_checksums(MutableBytes frame, bool ip, bool protocol) {
  const FrameLayout layout(frame);
  if (ip && layout.is_ipv4()) {
    store(&frame[layout.payload.offset + kIpv4ChecksumOffset],
          ipv4_header_checksum(layout.ip_header(frame)));
  }
  if (protocol && layout.checksum_field) {
    const uint16_t sum = layout.transport_checksum(frame);
    store<uint16_t>(&frame[layout.checksum_field],
                    !sum && layout.protocol == IpProtocol::kUdp ? 0xffff : sum);
  }
}

}  // namespace

void Fec::activate_transmitter() {
  if (!r_.etheren) return;
  tx_ring_.ring_doorbell();
  if (r_.tx_active) return;
  r_.tx_active.set();
  if (!tx_on_wire_) tx_fetch_.arm_in(kDoorbellLatency);
}

void Fec::control_transmitter() {
  // A frame on the wire has left the FIFO, so there is nothing to wait for.
  if (r_.gts) return raise(kGracefulStop);
  transmit_next();
}

void Fec::transmit_next() {
  if (r_.tx_active && !tx_on_wire_ && !r_.gts && !r_.rfc_pause && ahb_.running()) send_frame();
}

[[gnu::flatten, gnu::noinline]] void Fec::send_frame() {
  if (!gather_frame()) return;
  const Bytes frame = finish_frame();
  tx_on_wire_ = true;
  tx_owes_descriptor_ = true;
  counters_.count_sent(frame, r_.max_fl.get());
  if (frame.size() + kFcsSize > r_.max_fl.get()) [[unlikely]]
    raise(kBabblingTx);
  if (tx_last_.extended_status & kTimestamp) [[unlikely]]
    tx_last_.timestamp = ptp_.stamp_transmission();

  Refusal refusal = interface_mismatch();
  if (!(tx_last_.status & kAppendCrc) && frame.size() + kFcsSize > tx_size_) {
    refusal = "a frame was sent with no valid FCS; set TC in its last descriptor";
  }
  tx_size_ = 0;
  if (!refusal.empty()) [[unlikely]] {
    driver_did_wrong(refusal);
    internal_lane_.send(frame, phy_->megabits(), *this, nullptr);
  } else if (r_.loop) [[unlikely]] {
    internal_lane_.send(frame, phy_->megabits(), *this, this);
  } else {
    phy_->transmit(frame);
  }
}

// False if the ring ran dry first. What was gathered waits in the FIFO for the next doorbell.
bool Fec::gather_frame() {
  for (int i = 0; i < kMostDescriptorsAtOnce; ++i) {
    Descriptor& descriptor = tx_last_;
    bool reached = tx_ring_.fetch(descriptor);
    if (reached && !(descriptor.status & Descriptor::kOwnedByMac)) {
      r_.tx_active.clear();
      return false;
    }
    const size_t size = std::min<size_t>(descriptor.length, tx_fifo_.size() - tx_size_);
    reached =
        reached && dram().read(descriptor.buffer, MutableBytes(tx_fifo_).subspan(tx_size_, size));
    tx_size_ += size;
    if (reached && descriptor.status & Descriptor::kLast) [[likely]]
      return true;
    if (!reached || !tx_ring_.close(descriptor)) {
      bus_error();
      return false;
    }
    if (!tx_ring_.enhanced() || descriptor.extended_status & kInterrupt) raise(kTxBuffer);
  }
  tx_fetch_.arm_in(kDoorbellLatency);
  return false;
}

MutableBytes Fec::finish_frame() {
  const size_t start = r_.tx_shift16 ? std::min(kShiftBytes, tx_size_) : 0;
  MutableBytes frame(&tx_fifo_[start], tx_size_ - start);
  if (!(tx_last_.status & kAppendCrc) && frame.size() >= kShortestFrame + kFcsSize) [[unlikely]] {
    const MutableBytes body = frame.first(frame.size() - kFcsSize);
    if (load<uint32_t>(frame.last(kFcsSize).data()) == frame_check_sequence(body)) return body;
  }
  if (frame.size() < kShortestFrame) {
    std::fill_n(frame.data() + frame.size(), kShortestFrame - frame.size(), 0);
    frame = {frame.data(), kShortestFrame};
  }
  if (r_.addins) store_be48(&frame[kMacAddressSize], own_address());
  const bool ip = r_.ipchk || tx_last_.extended_status & kInsertIpChecksum;
  const bool protocol = r_.prochk || tx_last_.extended_status & kInsertProtocolChecksum;
  if ((ip || protocol) && r_.strfwd) insert_checksums(frame, ip, protocol);
  return frame;
}

[[gnu::flatten]] void Fec::sent(Refusal /*refusal*/) {
  tx_on_wire_ = false;
  if (std::exchange(tx_owes_descriptor_, false)) {
    tx_last_.update_status = Descriptor::kUpdateDone;
    if (!tx_ring_.close(tx_last_)) return bus_error();
    if (tx_last_.extended_status & kTimestamp) raise(kTimestampAvailable);
    if (!tx_ring_.enhanced() || tx_last_.extended_status & kInterrupt) count_frame(tx_coalescer_);
  }
  transmit_next();
}

}  // namespace drydock::soc::fec
