// What the parts of the SPI core share.
#pragma once

#include "linux/spi/spi.h"

namespace drydock {

// Sets up what runs messages, in a controller that has been zeroed.
void init_queue(spi_controller& host);
// The caller holds the controller's io_mutex.
void select(spi_device& spi, bool active);

// Keeps the controller to itself and awake.
class ControllerInUse {
 public:
  explicit ControllerInUse(spi_controller& host);
  ControllerInUse(const ControllerInUse&) = delete;
  ControllerInUse& operator=(const ControllerInUse&) = delete;
  ~ControllerInUse();

  // From waking it.
  int error() const { return error_; }

 private:
  spi_controller& host_;
  int error_;
};

}  // namespace drydock
