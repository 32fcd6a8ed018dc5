#include "tools/drydock/wire/tap.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <thread>

#include "soc/error.h"

namespace drydock {
namespace {

using namespace std::chrono_literals;

constexpr soc::Time kPollInterval = 250us;
// The rest wait in the host's queue, where its own stack can feel them.
constexpr size_t kMostFramesTaken = 64;
// A board that has fallen further behind than this does not race to catch up.
constexpr soc::Time kLongestLag = 10ms;

}  // namespace

Tap::Tap(const std::string& name) : fd_(open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC)) {
  ifreq request{};
  request.ifr_flags = IFF_TAP | IFF_NO_PI;
  const bool fits = name.copy(request.ifr_name, IFNAMSIZ - 1) == name.size();
  if (fd_ >= 0 && fits && !ioctl(fd_, TUNSETIFF, &request)) return;
  const std::string why = fits ? std::strerror(errno) : "the name is too long";
  close(fd_);
  throw InputError(fmt::format("--tap {}: {}", name, why));
}

Tap::~Tap() { close(fd_); }

void Tap::attach(Link& link) {
  link_ = &link;
  // A device that is down loses the frame, as a cable would.
  link.on_frame = [this](soc::Bytes frame) {
    std::ignore = write(fd_, frame.data(), frame.size());
  };
  power_on_ = WallClock::now() - link.clock().now();
  poll_.emplace(link.clock(), [this] { poll(); }).arm_in(kPollInterval);
}

void Tap::poll() {
  const soc::Time now = link_->clock().now();
  power_on_ = std::max(power_on_, WallClock::now() - now - kLongestLag);
  std::this_thread::sleep_until(power_on_ + now);
  static std::array<uint8_t, 64 << 10> buffer;
  for (size_t taken = link_->backlog(); taken < kMostFramesTaken; ++taken) {
    const ssize_t size = read(fd_, buffer.data(), buffer.size());
    if (size <= 0) break;
    link_->send({buffer.data(), buffer.data() + size});
  }
  poll_->arm_in(kPollInterval);
}

}  // namespace drydock
