// The Smart DMA controller. Its RISC core is not emulated: a channel does what the ROM script at
// its context's program counter is documented to do.
#include <array>
#include <deque>

#include "soc/board.h"
#include "soc/bytes.h"
#include "soc/controls.h"

namespace drydock::soc {
namespace {

constexpr uint32_t kChannels = 32;
constexpr uint32_t kEvents = 48;
constexpr uint32_t kContextRam = 0x800;  // In words.
constexpr uint32_t kLargestContext = 32;

// The scheduler chooses a channel afresh after each step.
constexpr uint32_t kLargestStep = 1024;
constexpr Time kStepTime = 1us;
constexpr Time kByteTime = 10ns;

enum Script : uint16_t {
  kApToAp = 642,
  kAppToMcu = 683,
  kMcuToApp = 747,
  kShpToMcu = 891,
  kMcuToShp = 960,
};
// Words of a context. The peripheral scripts take their arguments in r6 and r7.
enum ContextWord : uint8_t { kProgramCounter = 0, kFifoAddress = 8, kWatermark = 9 };
enum BootCommand : uint8_t { kSetData = 1, kGetData = 2, kSetProgram = 4 };

struct ControlBlock {
  uint32_t current;
  uint32_t base;
  uint32_t unused[2];
};

struct Descriptor {
  enum Status : uint8_t {
    kOwned = 0x01,
    kWrap = 0x02,
    kContinue = 0x04,
    kInterrupt = 0x08,
    kError = 0x10,
    kExtended = 0x80,
  };
  uint16_t count;
  uint8_t status;
  uint8_t command;
  uint32_t buffer;
  uint32_t second_buffer;  // Only with kExtended.
};
constexpr size_t kShortDescriptor = offsetof(Descriptor, second_buffer);

template <class T>
MutableBytes bytes_of(T& object) {
  return {reinterpret_cast<uint8_t*>(&object), sizeof(T)};
}

class Sdma : public Device, public DmaController {
 public:
  explicit Sdma(const Node& node) : Device(node) {
    set_bus_clock(clock_signal_);
    set_narrowest_access(Width::k32);
    const auto reschedule = [this](uint32_t) { schedule(); };
    for (uint32_t i = 0; i < kChannels; ++i)
      chnpri_.emplace_back(this, 0x100 + 4 * i, "CHNPRI" + std::to_string(i)).on_write(reschedule);
    for (uint32_t i = 0; i < kEvents; ++i)
      chnenbl_.emplace_back(this, 0x200 + 4 * i, "CHNENBL" + std::to_string(i))
          .on_write(reschedule);
    for (Register* each : {&evtovr_, &dspovr_, &hostovr_}) each->on_write(reschedule);
    intr_.on_write([this](uint32_t) { update_interrupt(); });
    stop_stat_.on_write([this](uint32_t bits) { forget_progress(bits); });
    hstart_.on_write([this](uint32_t bits) {
      enabled_.set(enabled_.get() | bits);
      schedule();
    });
    evtpend_.on_read([this] { evtpend_.set(requested()); });
    reset_.on_write([this](uint32_t) {
      if (!reset_all_) return;
      reset_registers();
      forget_progress(~0U);
      update_interrupt();
    });
    clock_signal_.on_change([this] { schedule(); });
  }

  IrqLine request_input(std::span<const uint32_t> specifier) override {
    if (specifier.empty() || specifier[0] >= kEvents) throw std::out_of_range("SDMA event");
    return IrqLine([this, bit = uint64_t{1} << specifier[0]](bool asserted) {
      requests_ = asserted ? requests_ | bit : requests_ & ~bit;
      schedule();
    });
  }

 private:
  // How far a channel has come with the descriptor that it has open.
  struct Progress {
    ControlBlock control;
    Descriptor descriptor;
    uint32_t moved = 0;
    bool failed = false;

    bool finished() const { return failed || moved == descriptor.count; }
  };

  uint32_t requested() const {
    uint32_t channels = 0;
    for (uint64_t rest = requests_; rest; rest &= rest - 1)
      channels |= chnenbl_[std::countr_zero(rest)].value();
    return channels;
  }

  // The most urgent channel that can run. Equals take turns.
  std::optional<uint32_t> choose() const {
    if (!clock_signal_.running() || !mc0ptr_.value()) return std::nullopt;
    const uint32_t allowed = (enabled_.get() | hostovr_.value()) & dspovr_.value();
    const uint32_t with_event = evtovr_.value() | requested();
    std::optional<uint32_t> best;
    uint32_t best_priority = 0;
    for (uint32_t turn = 1; turn <= kChannels; ++turn) {
      const uint32_t channel = (latest_ + turn) % kChannels;
      const bool closing = progress_[channel] && progress_[channel]->finished();
      const uint32_t priority = chnpri_[channel].value() & 7;
      if (allowed >> channel & 1 && (closing || with_event >> channel & 1) &&
          priority > best_priority) {
        best = channel;
        best_priority = priority;
      }
    }
    return best;
  }

  void schedule(Time delay = kStepTime) {
    if (!next_step_.armed() && choose()) next_step_.arm_in(delay);
  }

  void step() {
    const std::optional<uint32_t> channel = choose();
    if (!channel) return;
    latest_ = *channel;
    std::optional<Progress>& progress = progress_[*channel];
    uint32_t moved = 0;
    if (!progress && !(progress = open(*channel))) {
      stop(*channel);
    } else if (progress->finished()) {
      close(*channel, *std::exchange(progress, std::nullopt));
    } else {
      moved = run_script(*channel, *progress);
      progress->moved += moved;
      progress->failed = !moved;
    }
    next_step_.cancel();
    schedule(kStepTime + moved * kByteTime);
  }

  PhysAddr control_block_of(uint32_t channel) const {
    return PhysAddr(mc0ptr_.value() + channel * sizeof(ControlBlock));
  }

  std::optional<Progress> open(uint32_t channel) {
    Progress opened{};
    const MutableBytes descriptor = bytes_of(opened.descriptor);
    if (!dram().read(control_block_of(channel), bytes_of(opened.control)) ||
        !dram().read(PhysAddr(opened.control.current), descriptor.first(kShortDescriptor)) ||
        (opened.descriptor.status & Descriptor::kExtended &&
         !dram().read(PhysAddr(opened.control.current), descriptor))) {
      driver_did_wrong("started channel " + std::to_string(channel) +
                       ", whose control block or descriptor cannot be read");
      return std::nullopt;
    }
    return opened.descriptor.status & Descriptor::kOwned ? std::optional(opened) : std::nullopt;
  }

  void close(uint32_t channel, Progress done) {
    const uint8_t status = done.descriptor.status;
    done.descriptor.status =
        (status & ~Descriptor::kOwned) | (done.failed ? Descriptor::kError : 0);
    uint32_t next = status & Descriptor::kWrap       ? done.control.base
                    : status & Descriptor::kExtended ? done.control.current + sizeof(Descriptor)
                                                     : done.control.current + kShortDescriptor;
    const bool written =
        dram().write(PhysAddr(done.control.current), bytes_of(done.descriptor).first(4)) &&
        dram().write(control_block_of(channel), bytes_of(next));
    if (!written || done.failed || !(status & Descriptor::kContinue)) stop(channel);
    if (done.failed || status & Descriptor::kInterrupt)
      pending_.set(pending_.get() | 1U << channel);
    update_interrupt();
  }

  void stop(uint32_t channel) {
    enabled_.set(enabled_.get() & ~(1U << channel));
    if (hostovr_.value() >> channel & 1) {
      model_lacks("channels that run without HSTART; HOSTOVR is cleared");
      hostovr_.set(hostovr_.value() & ~(1U << channel));
    }
  }

  void forget_progress(uint32_t channels) {
    for (uint32_t channel = 0; channel < kChannels; ++channel) {
      if (channels >> channel & 1) progress_[channel].reset();
    }
  }

  // These give how much of the descriptor's count they have dealt with, or 0 for an error.
  uint32_t run_script(uint32_t channel, const Progress& progress) {
    if (channel == 0) return run_boot_command(progress.descriptor);
    if (bus_error_.happens()) return 0;
    const uint32_t* context = &contexts_.at(channel * (large_contexts_ ? kLargestContext : 24));
    switch (const uint32_t script = context[kProgramCounter] & 0x3fff) {
      case kApToAp: return copy_memory(progress);
      case kAppToMcu:
      case kShpToMcu: return serve_fifo(progress, context, false);
      case kMcuToApp:
      case kMcuToShp: return serve_fifo(progress, context, true);
      default: model_lacks("a script at address " + std::to_string(script)); return 0;
    }
  }

  uint32_t run_boot_command(const Descriptor& descriptor) {
    // Scripts in RAM are taken in, and found wanting only if a channel is sent to one.
    if (descriptor.command == kSetProgram) return descriptor.count;
    const uint32_t first = descriptor.second_buffer - kContextRam;
    if ((descriptor.command != kSetData && descriptor.command != kGetData) ||
        first > contexts_.size() || descriptor.count > contexts_.size() - first) {
      model_lacks("commands for channel 0 other than those that move contexts and load scripts");
      return 0;
    }
    const MutableBytes ram = bytes_of(contexts_).subspan(4 * first, 4 * descriptor.count);
    const PhysAddr buffer{descriptor.buffer};
    const bool moved =
        descriptor.command == kSetData ? dram().read(buffer, ram) : dram().write(buffer, ram);
    return moved ? descriptor.count : 0;
  }

  uint32_t copy_memory(const Progress& progress) {
    const Descriptor& descriptor = progress.descriptor;
    const MutableBytes chunk =
        std::span(buffer_).first(std::min(kLargestStep, descriptor.count - progress.moved));
    return dram().read(PhysAddr(descriptor.buffer + progress.moved), chunk) &&
                   dram().write(PhysAddr(descriptor.second_buffer + progress.moved), chunk)
               ? chunk.size()
               : 0;
  }

  // Each request from the peripheral moves one watermark's worth.
  uint32_t serve_fifo(const Progress& progress, const uint32_t* context, bool to_device) {
    const Descriptor& descriptor = progress.descriptor;
    const uint32_t width = descriptor.command & 3 ? descriptor.command & 3 : 4;
    const uint32_t size =
        std::min({context[kWatermark], descriptor.count - progress.moved, kLargestStep});
    const Board::Window* window = node().board().window_at(PhysAddr(context[kFifoAddress]));
    if (!window || !size || size % width) {
      driver_did_wrong("gave a channel no FIFO, or a watermark or count that is not whole words");
      return 0;
    }
    const uint32_t fifo = window->offset + context[kFifoAddress] - raw(window->range.start);
    const MutableBytes chunk = std::span(buffer_).first(size);
    const PhysAddr memory{descriptor.buffer + progress.moved};
    if (to_device && !dram().read(memory, chunk)) return 0;
    for (uint32_t at = 0; at < size; at += width) {
      uint32_t word = 0;
      if (to_device) std::memcpy(&word, &chunk[at], width);
      if ((to_device ? window->device->write(fifo, std::bit_ceil(width), word)
                     : window->device->read(fifo, std::bit_ceil(width), word)) != BusFault::kNone)
        return 0;
      std::memcpy(&chunk[at], &word, width);
    }
    return to_device || dram().write(memory, chunk) ? size : 0;
  }

  void update_interrupt() { irq_.set(pending_.get()); }

  Register mc0ptr_{this, 0x00, "MC0PTR"};
  Register intr_{this, 0x04, "INTR"};
  Field<31, 0> pending_{intr_, "HI", Access::kWriteOneToClear};
  Register stop_stat_{this, 0x08, "STOP_STAT"};
  Field<31, 0> enabled_{stop_stat_, "HE", Access::kWriteOneToClear};
  Register hstart_{this, 0x0c, "HSTART"};
  Field<31, 0> start_{hstart_, "HSTART", Access::kSelfClearing};
  Register evtovr_{this, 0x10, "EVTOVR"};
  Register dspovr_{this, 0x14, "DSPOVR", ~0U};
  Register hostovr_{this, 0x18, "HOSTOVR"};
  Register evtpend_{this, 0x1c, "EVTPEND"};
  Register reset_{this, 0x24, "RESET"};
  Field<0> reset_all_{reset_, "RESET", Access::kSelfClearing};
  Register intrmask_{this, 0x2c, "INTRMASK"};
  Register config_{this, 0x38, "CONFIG", 3};
  Field<1, 0> csm_{config_, "CSM"};
  Field<4> acr_{config_, "ACR"};
  Register chn0addr_{this, 0x5c, "CHN0ADDR", 0x50};
  Field<13, 0> boot_address_{chn0addr_, "CHN0ADDR"};
  Field<14> large_contexts_{chn0addr_, "SMSZ"};
  std::deque<Register> chnpri_;
  std::deque<Register> chnenbl_;

  ClockSignal& clock_signal_ = clock_input("ahb");
  IrqLine irq_ = interrupt(0);
  Timer next_step_ = timer([this] { step(); });
  Fault bus_error_{this, "bus_error"};
  uint64_t requests_ = 0;
  uint32_t latest_ = 0;
  std::array<std::optional<Progress>, kChannels> progress_;
  std::array<uint32_t, kChannels * kLargestContext> contexts_{};
  std::array<uint8_t, kLargestStep> buffer_{};
};

const Model<Sdma> kModel("fsl,imx6q-sdma");

}  // namespace
}  // namespace drydock::soc
