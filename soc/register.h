// Register declarations. A model lists its registers and fields as members, in data-sheet order:
//
//   Register status_{this, 0x08, "SR"};
//   Field<0> done_{status_, "DONE", Access::kWriteOneToClear};
//   Field<7, 4> level_{status_, "LEVEL", Access::kReadOnly};
//
// A register without fields is plain storage. In one with fields, the other bits are reserved.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace drydock::soc {

class Device;

enum class Access : uint8_t {
  kReadWrite,
  kReadOnly,
  kWriteOneToClear,
  kClearOnRead,
  kSelfClearing,  // Holds what was written only while the write handler runs.
};

enum class Width : uint8_t { k8 = 1, k16 = 2, k32 = 4 };

class Register {
 public:
  Register(Device* device, uint32_t offset, std::string name, uint32_t reset_value = 0,
           Width width = Width::k32);
  Register(const Register&) = delete;
  Register& operator=(const Register&) = delete;
  ~Register() = default;

  // The model's own view, which ignores access modes and runs no handler.
  uint32_t value() const { return value_; }
  void set(uint32_t value) { value_ = value; }
  void reset() { value_ = reset_value_; }

  // Runs after a bus write has taken effect, and is given the bits as they were written.
  void on_write(std::function<void(uint32_t)> handler) { on_write_ = std::move(handler); }
  // Runs before a bus read, so that the model can bring the value up to date.
  void on_read(std::function<void()> handler) { on_read_ = std::move(handler); }

  // The bus's view. `lanes` covers the bytes that take part in the access.
  uint32_t read(uint32_t lanes) {
    if (on_read_) on_read_();
    const uint32_t seen = value_ & lanes;
    value_ &= ~(clear_on_read_ & lanes);
    return seen;
  }
  void write(uint32_t bits, uint32_t lanes) {
    bits &= lanes;
    value_ = (value_ & ~(writable_ & lanes)) | (bits & writable_);
    value_ &= ~(bits & write_one_to_clear_);
    if (on_write_) on_write_(bits);
    value_ &= ~self_clearing_;
  }

  const std::string& name() const { return name_; }
  uint32_t offset() const { return offset_; }
  uint32_t size() const { return static_cast<uint32_t>(width_); }

  // Spells out the fields that are set in `bits`, as in "EN SPEED=0x2".
  std::string decode(uint32_t bits) const;

 private:
  template <unsigned, unsigned>
  friend class Field;
  struct FieldInfo {
    std::string_view name;
    uint32_t mask;
  };
  void declare_field(std::string_view name, uint32_t mask, Access access);

  uint32_t value_;
  uint32_t writable_ = ~0U;
  uint32_t write_one_to_clear_ = 0;
  uint32_t clear_on_read_ = 0;
  uint32_t self_clearing_ = 0;
  uint32_t offset_;
  uint32_t reset_value_;
  Width width_;
  std::function<void(uint32_t)> on_write_;
  std::function<void()> on_read_;
  Device* device_;
  std::string name_;
  std::vector<FieldInfo> fields_;
};

// Bits kHigh down to kLow of a register.
template <unsigned kHigh, unsigned kLow = kHigh>
class Field {
  static_assert(kLow <= kHigh && kHigh < 32, "a field is bits high..low of at most 32");

 public:
  static constexpr uint32_t kMask = (~0U >> (31 - kHigh)) & (~0U << kLow);

  // `name` must outlive the field; pass a literal.
  Field(Register& owner, std::string_view name, Access access = Access::kReadWrite)
      : register_(owner) {
    owner.declare_field(name, kMask, access);
  }

  // The field's part of some other value of its register.
  static constexpr uint32_t in(uint32_t bits) { return (bits & kMask) >> kLow; }

  uint32_t get() const { return in(register_.value()); }
  explicit operator bool() const { return get() != 0; }
  void set(uint32_t value = 1) {
    register_.set((register_.value() & ~kMask) | (value << kLow & kMask));
  }
  void clear() { set(0); }

 private:
  Register& register_;
};

}  // namespace drydock::soc
