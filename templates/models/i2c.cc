// A thermometer. Its reading is in sixteenths of a degree, and is fresh only while it is enabled.
#include <soc/sdk.h>

namespace {

using namespace drydock::soc;

class Hardware : public I2cChip {
 public:
  explicit Hardware(const Node& node) : I2cChip(node) {
    temperature_.on_read([this] {
      if (enable_) sixteenths_.set(millicelsius_.get() * 16 / 1000);
    });
  }

 private:
  Register id_{this, 0x00, "ID", 0x5a, Width::k8};
  Field<7, 0> part_{id_, "PART", Access::kReadOnly};
  Register control_{this, 0x01, "CONTROL", 0, Width::k8};
  Field<0> enable_{control_, "ENABLE"};
  Register temperature_{this, 0x02, "TEMPERATURE", 0, Width::k16};
  Field<15, 0> sixteenths_{temperature_, "SIXTEENTHS", Access::kReadOnly};

  Value millicelsius_{this, "millicelsius", 25'000};
};

const Model<Hardware> kModel("acme,widget");

}  // namespace
