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

Tap::Tap(const std::string& name) {
  const auto refuse = [&](const std::string& why) {
    if (fd_ >= 0) close(fd_);
    throw InputError(fmt::format("--tap {}: {}", name, why));
  };
  ifreq request{};
  request.ifr_flags = IFF_TAP | IFF_NO_PI;
  if (name.copy(request.ifr_name, IFNAMSIZ - 1) < name.size()) refuse("the name is too long");
  // Linux would put a number in its place, and the user would not know the device.
  if (name.find('%') != std::string::npos) refuse("the name must not have a %");
  fd_ = open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (fd_ < 0) refuse(fmt::format("/dev/net/tun: {}", std::strerror(errno)));
  // Offloads stay on from the device's last user, and would bring frames with no checksums.
  if (ioctl(fd_, TUNSETIFF, &request) || ioctl(fd_, TUNSETOFFLOAD, 0UL)) {
    refuse(errno == EINVAL ? "not a valid name, or a device that is no TAP with one queue"
                           : std::strerror(errno));
  }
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
    if (size < 0 && errno == EBADFD && !std::exchange(is_gone_, true))
      fmt::print(stderr, "drydock: the TAP device has gone, so nothing more will arrive\n");
    if (size <= 0) break;
    link_->send({buffer.data(), buffer.data() + size});
  }
  poll_->arm_in(kPollInterval);
}

}  // namespace drydock
