// The MDIO master. The PHYs on its bus are the children of the node's `mdio` child.
#pragma once

#include "soc/phy.h"

namespace drydock::soc::fec {

class MdioMaster {
 public:
  // `on_done` runs at the end of each management frame.
  MdioMaster(Device& device, uint32_t hertz, std::function<void()> on_done);

  void find_phys() { bus_.find_devices(device_.node()); }
  // Follows a reset of the registers.
  void reset() { frame_end_.cancel(); }

 private:
  void start_frame();
  void finish_frame();

  Device& device_;
  Register mmfr_{&device_, 0x040, "MMFR"};
  Field<15, 0> data_{mmfr_, "DATA"};
  Field<17, 16> ta_{mmfr_, "TA"};
  Field<22, 18> ra_{mmfr_, "RA"};
  Field<27, 23> pa_{mmfr_, "PA"};
  Field<29, 28> op_{mmfr_, "OP"};
  Field<31, 30> st_{mmfr_, "ST"};
  Register mscr_{&device_, 0x044, "MSCR"};
  Field<6, 1> mii_speed_{mscr_, "MII_SPEED"};
  Field<7> dis_pre_{mscr_, "DIS_PRE"};
  Field<10, 8> holdtime_{mscr_, "HOLDTIME"};

  uint32_t hertz_;
  std::function<void()> on_done_;
  Timer frame_end_{device_.clock(), [this] { finish_frame(); }};
  MdioBus bus_;
  bool clock_was_on_ = false;
};

}  // namespace drydock::soc::fec
