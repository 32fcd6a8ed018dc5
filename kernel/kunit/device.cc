#include "kunit/device.h"

#include "kernel/lib/format.h"
#include "kunit/platform_device.h"
#include "linux/dma-mapping.h"

namespace drydock {
namespace {

struct TestDevice : device {
  const device_driver* wanted;
  device_driver* own_driver;
};

int match(device* dev, const device_driver* drv) {
  return static_cast<TestDevice*>(dev)->wanted == drv;
}

const bus_type kBus{.name = "kunit", .match = match};

template <auto kUndo, class T>
void undo(void* object) {
  kUndo(static_cast<T*>(object));
}

constexpr auto* kUnregisterBus = undo<bus_unregister, bus_type>;
constexpr auto* kUnregisterDriver = undo<driver_unregister, device_driver>;
constexpr auto* kUnregisterDevice = undo<device_unregister, device>;
constexpr auto* kPutPlatformDevice = undo<platform_device_put, platform_device>;

// The bus is there only while a case has drivers on it, so that other runs never see it.
int need_bus(kunit* test) {
  static kunit_resource registration;
  if (registration.data) return 0;
  if (const int error = bus_register(&kBus)) return error;
  return kunit_add_resource(
      test, nullptr,
      [](kunit_resource* self) { kUnregisterBus(std::exchange(self->data, nullptr)); },
      &registration, const_cast<bus_type*>(&kBus));
}

}  // namespace

device_driver* kunit_driver_create(kunit* test, const char* name) {
  if (const int error = need_bus(test)) return error_pointer(error);
  auto* drv = static_cast<device_driver*>(kunit_kzalloc(test, sizeof(device_driver), GFP_KERNEL));
  if (!drv || !(drv->name = kunit_kstrdup(test, name, GFP_KERNEL))) return error_pointer(-ENOMEM);
  drv->bus = &kBus;
  int error = driver_register(drv);
  if (!error) error = kunit_add_action_or_reset(test, kUnregisterDriver, drv);
  return error ? error_pointer(error) : drv;
}

device* kunit_device_register_with_driver(kunit* test, const char* name, const device_driver* drv) {
  auto* dev = static_cast<TestDevice*>(kzalloc(sizeof(TestDevice), GFP_KERNEL));
  if (!dev) return error_pointer(-ENOMEM);
  device_initialize(dev);
  dev->wanted = drv;
  dev->bus = &kBus;
  dev->release = [](device* gone) { kfree(gone); };
  dev->coherent_dma_mask = DMA_BIT_MASK(32);
  dev->dma_mask = &dev->coherent_dma_mask;
  int error = dev_set_name(dev, "%s.%s", test->name, name);
  if (!error) error = device_add(dev);
  if (error) put_device(dev);
  if (!error) error = kunit_add_action_or_reset(test, kUnregisterDevice, dev);
  return error ? error_pointer(error) : static_cast<device*>(dev);
}

device* kunit_device_register(kunit* test, const char* name) {
  device_driver* drv = kunit_driver_create(test, name);
  if (IS_ERR(drv)) return error_pointer(PTR_ERR(drv));
  device* dev = kunit_device_register_with_driver(test, name, drv);
  if (!IS_ERR(dev)) static_cast<TestDevice*>(dev)->own_driver = drv;
  return dev;
}

void kunit_device_unregister(kunit* test, device* dev) {
  device_driver* drv = static_cast<TestDevice*>(dev)->own_driver;
  kunit_release_action(test, kUnregisterDevice, dev);
  kunit_release_action(test, kUnregisterDriver, drv);
}

platform_device* kunit_platform_device_alloc(kunit* test, const char* name, int id) {
  platform_device* pdev = platform_device_alloc(name, id);
  return pdev && !kunit_add_action_or_reset(test, kPutPlatformDevice, pdev) ? pdev : nullptr;
}

int kunit_platform_device_add(kunit* test, platform_device* pdev) {
  if (const int error = platform_device_add(pdev)) return error;
  kunit_remove_action(test, kPutPlatformDevice, pdev);  // Unregistering puts it.
  return kunit_add_action_or_reset(test, undo<platform_device_unregister, platform_device>, pdev);
}

int kunit_platform_driver_register(kunit* test, platform_driver* drv) {
  if (const int error = platform_driver_register(drv)) return error;
  return kunit_add_action_or_reset(test, undo<platform_driver_unregister, platform_driver>, drv);
}

}  // namespace drydock
