// Gives frames of other link types an Ethernet header.
#pragma once

#include <string>
#include <vector>

#include "tools/drydock/capture/format.h"

namespace drydock {

bool is_convertible(LinkType link);
std::string link_name(LinkType link);

// Puts the payload behind an Ethernet header whose addresses are zero. False if the frame carries
// nothing that Ethernet could.
bool convert_to_ethernet(LinkType link, soc::Bytes frame, std::vector<uint8_t>& converted);

}  // namespace drydock
