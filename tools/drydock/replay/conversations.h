// Keeps the capture's conversations in step with the live stack.
//
// The recorded host's frames become the stand-in's calls on its sockets. The far end's frames wait
// until the board has sent what they acknowledge, and are then moved to the board's own sequence
// numbers and timestamps. So everything happens in its recorded order.
#pragma once

#include <unordered_map>

#include "net/tcp/stream.h"
#include "tools/drydock/replay/stand_in.h"

namespace drydock {

class Conversations {
 public:
  struct Settings {
    bool has_stand_in = false;
    bool plays_strays = false;  // Segments of flows that have no handshake.
  };

  // `send` puts a frame of the far end's own on the wire.
  Conversations(const Identity& board, Feed& feed, std::function<void(Frame)> send);
  void configure(Settings settings) { settings_ = settings; }

  // Whether a TCP or UDP frame for the board has to go through prepare().
  bool must_prepare(const Packet& packet);
  // Whether such a frame is a SYN that uses the ports of an earlier conversation.
  bool reopens(const Packet& packet) const;
  // These may sleep. The first gives a fate if the frame is not to be played.
  std::string_view prepare(Frame& frame);
  void imitate(const Packet& recorded);

  // Is shown each TCP segment that the board really sends.
  void observe(const Packet& packet);

 private:
  using Sequence = tcp::Sequence;

  struct Talk {
    Flow flow;  // As the board sees it.
    Frame link_header;
    std::unique_ptr<TcpSocket> socket;
    bool is_derailed = false;  // There is no point in waiting for the board any more.

    struct {
      std::optional<Sequence> first;
      tcp::Stream unsent;
      std::optional<Sequence> fin;
    } recorded;
    struct {
      std::optional<Sequence> first;
      Sequence next;
      Sequence edge;
      uint8_t scale = 0;
      std::optional<uint32_t> stamp;
    } live;
    struct {
      std::optional<Sequence> first;
      uint32_t shift = 0;  // Takes a repeated connection beyond its earlier self's TIME-WAIT.
      Sequence next;
      Sequence ack;
      bool scales = false;
      bool has_finished = false;
      std::optional<uint32_t> stamp;
    } far;
  };
  using Talks = std::list<Talk>;

  Talk* find(const Flow& flow);
  Talk& start(const Flow& flow, Frame link_header);
  Talk& start_as_server(const Packet& packet, const tcp::Segment& syn);
  void start_as_client(const Packet& packet, const tcp::Segment& syn);
  void follow_board(Talk& talk, const tcp::Segment& segment);
  static void set_recorded_first(Talk& talk, Sequence first);
  static void make_up_unrecorded(Talk& talk, Sequence ack);
  static void rewrite(Frame& frame, const Talk& talk, Sequence sequence);
  static void write_unsent(Talk& talk);
  void acknowledge(Talk& talk);
  template <class Condition>
  void wait(Talk& talk, Condition done);

  Settings settings_;
  std::function<void(Frame)> send_;
  StandIn stand_in_;
  Talks talks_;  // The most recently active first.
  std::unordered_map<Flow, Talks::iterator, AddressHash> index_;
  task_struct* waiter_ = nullptr;
};

}  // namespace drydock
