#pragma once

#include "linux/skbuff.h"

namespace drydock {

// Takes a TCP packet that was meant for a device with TSO, and gives its segments to
// dev_queue_xmit().
int transmit_in_segments(sk_buff* skb);

}  // namespace drydock
