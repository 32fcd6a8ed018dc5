// One TCP connection (RFC 9293). It knows nothing of packets, tasks or timers, so the kernel and
// the station at the far end of the wire both use it. Its owner calls on_deadline() when that is
// due, and looks at state() after every call.
#pragma once

#include "net/tcp/receiver.h"
#include "net/tcp/sender.h"

namespace drydock::tcp {

// The open states are told apart by which of the halves have finished.
enum class State : uint8_t { kClosed, kSynSent, kSynReceived, kOpen, kTimeWait };

class Connection {
 public:
  // `mss` is the most that this end's link can carry.
  Connection(const soc::Clock& clock, Sequence initial, size_t mss);
  virtual ~Connection() = default;

  void connect();
  void accept(const Segment& syn);
  // Gives the segment's fate.
  skb_drop_reason receive(const Segment& segment);
  // ICMP has reported this errno about the segment at `sequence`. EMSGSIZE comes with `mss`.
  void on_path_error(Sequence sequence, int error, size_t mss);

  // Gives how much it has taken.
  size_t write(soc::Bytes bytes);
  size_t room() const { return sender_.room(); }
  soc::Bytes readable() const { return receiver_.bytes(); }
  void consume(size_t count);
  // Sends a FIN after what has been written.
  void finish();
  // The application has gone: finishes, or resets if there is or will be data that nobody reads.
  void close();
  void abort();
  void set_no_delay(bool on);
  void set_keep_alive(bool on) { keeps_alive_ = on; }

  Time deadline() const;
  void on_deadline();

  State state() const { return state_; }
  bool is_opening() const { return state_ == State::kSynSent || state_ == State::kSynReceived; }
  bool is_finishing() const { return sender_.is_finishing(); }
  bool peer_has_finished() const { return receiver_.is_finished(); }
  // Whether this SYN may start a new connection in place of one in TIME-WAIT (RFC 6191).
  bool yields_to(const Segment& syn) const;

  int error = 0;  // The errno that closed it.

 protected:
  // Segments that come in order within this time get one acknowledgement, as they do from a host
  // that coalesces interrupts and merges what it receives.
  Time batching_{};
  // The ports are the owner's to fill in. A payload of more than `size` is for the device to cut.
  virtual void transmit(Segment& segment, size_t size, bool is_repeat) = 0;
  // How many segments transmit() may be given as one.
  virtual size_t burst(size_t /*size*/) { return 1; }

 private:
  static constexpr Time kNever = Time::max();

  // handshake.cc
  void send_syn();
  void adopt_options(const Segment& syn);
  void establish(const Segment& segment);
  skb_drop_reason receive_in_syn_sent(const Segment& segment);
  // input.cc
  skb_drop_reason check_sequence(const Segment& segment);
  skb_drop_reason receive_reset(const Segment& segment);
  skb_drop_reason receive_ack(const Segment& segment);
  skb_drop_reason receive_data(const Segment& segment);
  void challenge();
  void follow_close();
  // connection.cc
  void send(Segment segment, size_t size = 0, bool is_repeat = false);
  void send_ack() { send({.sequence = sender_.next()}); }
  void send_probe() { send({.sequence = sender_.unacknowledged().previous()}); }
  void refuse(const Segment& segment);
  void output();
  void send_data();
  void on_timeout();
  Time keep_alive_at() const;
  void end(int why);
  Time now() const { return clock_.now(); }

  const soc::Clock& clock_;
  State state_ = State::kClosed;
  Sequence initial_;
  size_t own_mss_;
  Sender sender_;
  Receiver receiver_;
  std::optional<uint8_t> peer_scale_ = 0;     // Nothing once the peer has declined scaling.
  std::optional<uint32_t> recent_stamp_ = 0;  // TS.Recent; likewise.
  bool is_orphan_ = false;
  bool finished_first_ = false;
  bool keeps_alive_ = false;

  Sequence acknowledged_;  // What the peer was last told.
  Time ack_at_ = kNever;
  Time timeout_at_ = kNever;  // To send again, to probe a closed window, or to stop waiting.
  unsigned backoffs_ = 0;
  unsigned unanswered_ = 0;
  Time heard_at_{};
  Time syn_sent_at_{};
  Time next_challenge_at_{};
};

}  // namespace drydock::tcp
