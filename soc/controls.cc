#include "soc/controls.h"

namespace drydock::soc {
namespace {

std::vector<Value*> values;

}  // namespace

Value::Value(Device* device, std::string name, int64_t initial, std::function<void()> on_change)
    : device_(device), name_(std::move(name)), value_(initial), on_change_(std::move(on_change)) {
  for (const Value* other : values) {
    if (other->device_ == device && other->name_ == name_)
      device->node().reject("has two values named " + name_);
  }
  values.push_back(this);
}

Value::Value(Device* device, std::string name, std::function<int64_t()> measure)
    : Value(device, std::move(name)) {
  measure_ = std::move(measure);
}

Value::~Value() { std::erase(values, this); }

void Value::set(int64_t value) {
  value_ = value;
  if (on_change_) device_->guarded(name_, on_change_);
}

const std::vector<Value*>& Value::all() { return values; }

Fault::Fault(Device* device, const std::string& name)
    : ordered_(device, name), description_(name + " in " + device->node().path()) {}

bool Fault::happens() {
  if (ordered_.get() <= 0) return decide && decide(description_.c_str());
  ordered_.set(ordered_.get() - 1);
  return true;
}

}  // namespace drydock::soc
