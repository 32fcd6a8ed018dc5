// What an input device and its node in /dev/input say to each other.
#pragma once

#include <span>

#include "linux/input.h"

namespace drydock {

extern const class_ kInputClass;

// The codes of one type of event that a device has, and which of them are on if they have a state.
struct Codes {
  unsigned long* supported = nullptr;
  unsigned count = 0;
  unsigned long* state = nullptr;
};
Codes codes_of(input_dev& dev, unsigned type);

// The first of each calls the driver's open(), and the last its close().
int add_reader(input_dev& dev);
void remove_reader(input_dev& dev);

int add_node(input_dev& dev);
void remove_node(input_dev& dev);
// Queues an event for every reader. It has interrupts off.
void deliver(input_node& node, unsigned type, unsigned code, int value);

}  // namespace drydock
