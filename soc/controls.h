// What a model lets the outside world change. It declares both kinds as members.
#pragma once

#include "soc/device.h"

namespace drydock::soc {

// A quantity, such as a temperature, that a script can read and set.
class Value {
 public:
  Value(Device* device, std::string name, int64_t initial = 0,
        std::function<void()> on_change = {});
  // One that the model works out when it is asked, and that cannot be set.
  Value(Device* device, std::string name, std::function<int64_t()> measure);
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;
  ~Value();

  int64_t get() const { return measure_ ? measure_() : value_; }
  bool is_read_only() const { return static_cast<bool>(measure_); }
  void set(int64_t value);

  const Device& device() const { return *device_; }
  const std::string& name() const { return name_; }
  static const std::vector<Value*>& all();

 private:
  Device* device_;
  std::string name_;
  int64_t value_;
  std::function<void()> on_change_;
  std::function<int64_t()> measure_;
};

// Something that can go wrong in the hardware. A sweep makes it go wrong at each place where the
// model asks, and a script sets the value of the same name to N to have it happen N times.
class Fault {
 public:
  Fault(Device* device, const std::string& name);

  bool happens();

  // Lets a sweep choose.
  static inline bool (*decide)(const char* description) = nullptr;

 private:
  Value ordered_;
  std::string description_;
};

}  // namespace drydock::soc
