// Cuts a packet that no Ethernet wire carried whole: TCP into segments, the rest into fragments.
#pragma once

#include "tools/drydock/wire/packet.h"

namespace drydock {

// Whether it is TCP or UDP, is longer than the MTU and can be cut. With `or_icmp`, ICMP counts too.
bool is_super_frame(const Packet& packet, bool or_icmp = false);

// These need such a frame.
size_t count_pieces(const Packet& whole);
void cut_piece(const Packet& whole, size_t index, Frame& piece);

}  // namespace drydock
