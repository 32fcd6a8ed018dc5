// Frames, the ports that exchange them and the cable between two ports.
#pragma once

#include <array>
#include <string_view>

#include "soc/bytes.h"
#include "soc/clock.h"

namespace drydock::soc {

inline constexpr size_t kShortestFrame = 60;  // Without the FCS.
inline constexpr size_t kFcsSize = 4;

// Where and why a frame was lost, such as "MAC: receive ring is full". Empty if it was taken.
using Refusal = std::string_view;

// The frame check sequence of these bytes, which follows them in little-endian order.
uint32_t frame_check_sequence(Bytes frame);

// Frames carry no preamble or FCS: nothing on the way can damage them unnoticed.
class EthernetPort {
 public:
  virtual ~EthernetPort() = default;
  // The last bit of a frame has arrived.
  virtual Refusal receive(Bytes frame) = 0;
  // The last bit of this port's frame has left, and this is what became of it.
  virtual void sent(Refusal refusal) = 0;
  virtual void cable_changed() {}
};

class Lane;

// Sees every frame on every lane, for a recording of the run.
class LaneObserver {
 public:
  virtual ~LaneObserver() = default;
  // The receiver has dealt with the frame. The sender is told next, and then comes settled().
  virtual void arrived(const Lane& lane, Bytes frame, Refusal refusal) = 0;
  virtual void settled() = 0;
};

// One direction of a link. It carries one frame at a time, for as long as a real one would.
class Lane {
 public:
  explicit Lane(Clock& clock, bool is_inbound = false)
      : clock_(clock), arrival_(clock, [this] { arrive(); }), is_inbound_(is_inbound) {}

  // `frame` must stay valid until from.sent(). A null `to` loses it.
  void send(Bytes frame, unsigned megabits, EthernetPort& from, EthernetPort* to);
  // Loses the frame that is on its way, if any.
  void cut() { to_ = nullptr; }
  bool busy() const { return arrival_.armed(); }
  // When the gap after the last frame ends.
  Time free_at() const { return free_at_; }

  static inline LaneObserver* observer = nullptr;

 private:
  void arrive();
  template <bool kIsInbound>
  void deliver();

  Clock& clock_;
  Timer arrival_;
  bool is_inbound_;
  Time free_at_{};
  Bytes frame_;
  EthernetPort* from_ = nullptr;
  EthernetPort* to_ = nullptr;
};

// A full-duplex cable. The far end stands for a switch port: it offers every 10 and 100 Mbit/s
// mode.
class Wire {
 public:
  enum End : uint8_t { kBoard, kFar };

  explicit Wire(Clock& clock) : lanes_{Lane(clock), Lane(clock, true)} {}

  // Null unplugs that end.
  void plug(End end, EthernetPort* port);
  // Breaks or mends the cable, with both ends left plugged in.
  void set_broken(bool broken) {
    broken_ = broken;
    plug(kFar, ports_[kFar]);
  }
  bool connected() const { return ports_[kBoard] && ports_[kFar] && !broken_; }

  // The board's PHY sets the speed once it has negotiated; 0 is no link.
  void set_megabits(unsigned megabits) { megabits_ = megabits; }
  bool link_up() const { return megabits_ != 0; }

  // Sends from a plugged end whose lane is not busy. Without a link the frame is lost.
  void send(End from, Bytes frame) {
    EthernetPort* to = link_up() ? ports_[from == kBoard ? kFar : kBoard] : nullptr;
    lanes_[from].send(frame, link_up() ? megabits_ : 100, *ports_[from], to);
  }
  const Lane& lane(End from) const { return lanes_[from]; }

 private:
  std::array<Lane, 2> lanes_;
  std::array<EthernetPort*, 2> ports_{};
  unsigned megabits_ = 0;
  bool broken_ = false;
};

// What the model of a NIC implements, so that its cable can be found from its node.
class EthernetInterface {
 public:
  virtual ~EthernetInterface() = default;
  virtual Wire& wire() = 0;
};

// What the model of a PHY implements, for the MAC that names it in `phy-handle`.
class EthernetPhy : public EthernetInterface {
 public:
  virtual void attach_mac(EthernetPort& mac) = 0;
  // One frame at a time: the MAC waits for its sent().
  virtual void transmit(Bytes frame) = 0;
  unsigned megabits() const { return megabits_; }

 protected:
  unsigned megabits_ = 100;
};

}  // namespace drydock::soc
