// Keeps one recorded TCP connection in step with the live stack.
//
// The recorded host's segments become calls on a socket. The far end's wait until the board has
// sent what they acknowledge, and are then moved to the board's own sequence numbers and
// timestamps. Where the capture or the wire has lost a segment, the far end sends one of its own.
#pragma once

#include "net/socket/tcp.h"
#include "tools/drydock/capture/feed.h"
#include "tools/drydock/replay/comparison.h"
#include "tools/drydock/replay/speech.h"

namespace drydock {

// What all conversations share.
struct Stage {
  struct Settings {
    bool has_stand_in = false;
    bool is_verbatim = false;
    bool wire_is_faulty = false;
  };

  Feed& feed;
  Comparison* comparison;           // May be null.
  std::function<void(Frame)> send;  // A frame of the far end's own.
  std::function<void()> settle;     // Sleeps until what has been played has reached the stack.
  Settings settings;
  task_struct* waiter = nullptr;
};

class Talk {
 public:
  using Sequence = tcp::Sequence;

  // `flow` is as the board sees it, and `link_header` is for frames to the board.
  Talk(Stage& stage, const Flow& ends, Frame link_header)
      : flow(ends), stage_(stage), link_header_(std::move(link_header)) {}

  // Whether a SYN of the far end's, or of the recorded host's, only repeats the one that began
  // this.
  bool began_with(const tcp::Segment& syn, bool is_far) const;
  // Moves a far end that starts at `syn` beyond the TIME-WAIT of an earlier talk with these ports.
  uint32_t shift_for_successor(Sequence syn) const;

  // These three may sleep. `frame` holds the segment, and is changed.
  void prepare(Frame& frame, const tcp::Segment& segment);
  void imitate(const tcp::Segment& segment);
  // Has both ends get across what the capture has shown so far.
  void complete();

  // Is shown each segment from the board that reaches the far end.
  void observe(const tcp::Segment& segment);

  const Flow flow;
  std::unique_ptr<TcpSocket> socket;
  uint32_t shift = 0;  // From the far end's recorded sequence numbers to those that are played.

 private:
  // What the board has really sent.
  struct Live {
    std::optional<Sequence> first;
    Sequence next;
    tcp::RangeSet ahead;
    Sequence ack;  // These two are in the far end's recorded numbers.
    Sequence edge;
    uint8_t scale = 0;
    std::optional<uint32_t> stamp;
  };

  bool board_has_syn() const { return far_.first && live_.ack > *far_.first; }
  bool is_its_own(const tcp::Segment& segment) const;
  template <class Condition>
  void wait(Condition done);
  void wait_for_board(Sequence recorded);
  void wait_for_room(const tcp::Segment& segment);
  void derail();
  void write_unsent();
  template <class Visit>
  void look_ahead(Visit visit);
  void make_up_for_host(Sequence ack);
  void make_up_for_far_end(Sequence ack);
  void take_far_syn(const tcp::Segment& syn);
  void follow_board(const tcp::Segment& segment);
  void rewrite(Frame& frame, Sequence sequence) const;
  void send_own(tcp::Segment segment);
  void acknowledge() { send_own({.sequence = far_.next}); }
  void send_again();

  Stage& stage_;
  Frame link_header_;
  Speech host_;  // It holds what the socket has not yet taken.
  Speech far_;   // It holds what the board has not yet acknowledged.
  Live live_;
  tcp::Segment far_syn_;  // Without any payload or SACK blocks.
  Sequence far_ack_;
  std::optional<uint32_t> far_stamp_;
  bool host_is_recorded_ = false;
  bool syn_had_data_ = false;
  bool is_derailed_ = false;  // There is no point in waiting for the board any more.
};

}  // namespace drydock
