#include <set>
#include <span>

#include "kernel/lib/format.h"
#include "kernel/model/model.h"
#include "linux/dma-mapping.h"
#include "linux/of.h"
#include "linux/platform_device.h"
#include "linux/slab.h"

namespace drydock {
namespace {

device bus_root{.init_name = "platform"};
std::set<int> automatic_ids;

int match(device* dev, const device_driver* drv) {
  platform_device* pdev = to_platform_device(dev);
  if (of_match_device(drv->of_match_table, dev)) return 1;
  const platform_device_id* id = to_platform_driver(drv)->id_table;
  if (!id) return std::strcmp(pdev->name, drv->name) == 0;
  while (id->name[0] && std::strcmp(id->name, pdev->name) != 0) ++id;
  if (id->name[0]) pdev->id_entry = id;
  return id->name[0] != 0;
}

int probe(device* dev) {
  const platform_driver* driver = to_platform_driver(dev->driver);
  const int error = driver->probe ? driver->probe(to_platform_device(dev)) : 0;
  return error == -EPROBE_DEFER && driver->prevent_deferred_probe ? -ENXIO : error;
}

void shutdown(device* dev) {
  const platform_driver* driver = to_platform_driver(dev->driver);
  if (driver->shutdown) driver->shutdown(to_platform_device(dev));
}

int suspend(device* dev) {
  if (!dev->driver) return 0;
  if (const dev_pm_ops* ops = dev->driver->pm) return ops->suspend ? ops->suspend(dev) : 0;
  auto* legacy = to_platform_driver(dev->driver)->suspend;
  return legacy ? legacy(to_platform_device(dev), {PM_EVENT_SUSPEND}) : 0;
}

int resume(device* dev) {
  if (!dev->driver) return 0;
  if (const dev_pm_ops* ops = dev->driver->pm) return ops->resume ? ops->resume(dev) : 0;
  auto* legacy = to_platform_driver(dev->driver)->resume;
  return legacy ? legacy(to_platform_device(dev)) : 0;
}

const dev_pm_ops kSleepOps{.suspend = suspend, .resume = resume};

void remove(device* dev) {
  const platform_driver* driver = to_platform_driver(dev->driver);
  if (driver->remove) driver->remove(to_platform_device(dev));
}

void initialize(platform_device& pdev) {
  device_initialize(&pdev.dev);
  if (!pdev.dev.coherent_dma_mask) pdev.dev.coherent_dma_mask = DMA_BIT_MASK(32);
  if (pdev.dev.dma_mask) return;
  pdev.platform_dma_mask = DMA_BIT_MASK(32);
  pdev.dev.dma_mask = &pdev.platform_dma_mask;
}

void release_allocated(device* dev) {
  platform_device* pdev = to_platform_device(dev);
  of_node_put(dev->of_node);
  kfree(dev->platform_data);
  kfree(pdev->mfd_cell);
  kfree(pdev->resource);
  kfree(pdev);
}

int set_name(platform_device& pdev) {
  if (pdev.id == PLATFORM_DEVID_NONE) return dev_set_name(&pdev.dev, "%s", pdev.name);
  if (pdev.id == PLATFORM_DEVID_AUTO) {
    pdev.id_auto = true;
    for (pdev.id = 0; !automatic_ids.insert(pdev.id).second;) ++pdev.id;
  }
  return dev_set_name(&pdev.dev, "%s.%d%s", pdev.name, pdev.id, pdev.id_auto ? ".auto" : "");
}

void give_up_id(platform_device& pdev) {
  if (std::exchange(pdev.id_auto, false))
    automatic_ids.erase(std::exchange(pdev.id, PLATFORM_DEVID_AUTO));
}

template <class T>
int replace_with_copy(T*& held, const void* data, size_t size) {
  void* copy = data ? kmemdup(data, size, GFP_KERNEL) : nullptr;
  if (data && !copy) return -ENOMEM;
  kfree(std::exchange(held, static_cast<T*>(copy)));
  return 0;
}

int irq_from(int from_tree, const resource* res) {
  if (from_tree > 0 || from_tree == -EPROBE_DEFER) return from_tree;
  return res ? static_cast<int>(res->start) : -ENXIO;
}

}  // namespace

const bus_type platform_bus_type{.name = "platform",
                                 .match = match,
                                 .probe = probe,
                                 .remove = remove,
                                 .shutdown = shutdown,
                                 .pm = &kSleepOps};

void init_platform_bus() {
  device_register(&bus_root);
  bus_register(&platform_bus_type);
}

int __platform_driver_register(platform_driver* drv, module* owner) {
  drv->driver.owner = owner;
  drv->driver.bus = &platform_bus_type;
  return driver_register(&drv->driver);
}

void platform_driver_unregister(platform_driver* drv) { driver_unregister(&drv->driver); }

int __platform_driver_probe(platform_driver* drv, int (*probe)(platform_device*), module* owner) {
  drv->probe = probe;
  drv->prevent_deferred_probe = drv->driver.suppress_bind_attrs = true;
  if (const int error = __platform_driver_register(drv, owner)) return error;
  drv->probe = [](platform_device*) { return -ENXIO; };
  if (!list_empty(&drv->driver.devices)) return 0;
  platform_driver_unregister(drv);
  return -ENODEV;
}

int __platform_register_drivers(platform_driver* const* drivers, unsigned count, module* owner) {
  for (unsigned i = 0; i < count; ++i) {
    if (const int error = __platform_driver_register(drivers[i], owner)) {
      platform_unregister_drivers(drivers, i);
      return error;
    }
  }
  return 0;
}

void platform_unregister_drivers(platform_driver* const* drivers, unsigned count) {
  while (count--) platform_driver_unregister(drivers[count]);
}

resource* platform_get_resource(platform_device* pdev, unsigned type, unsigned index) {
  for (resource& res : std::span(pdev->resource, pdev->num_resources)) {
    if (resource_type(&res) == type && index-- == 0) return &res;
  }
  return nullptr;
}

resource* platform_get_resource_byname(platform_device* pdev, unsigned type, const char* name) {
  for (resource& res : std::span(pdev->resource, pdev->num_resources)) {
    if (resource_type(&res) == type && res.name && std::strcmp(res.name, name) == 0) return &res;
  }
  return nullptr;
}

void* devm_platform_get_and_ioremap_resource(platform_device* pdev, unsigned index,
                                             resource** res) {
  resource* found = platform_get_resource(pdev, IORESOURCE_MEM, index);
  if (res) *res = found;
  return devm_ioremap_resource(&pdev->dev, found);
}

void* devm_platform_ioremap_resource(platform_device* pdev, unsigned index) {
  return devm_platform_get_and_ioremap_resource(pdev, index, nullptr);
}

void* devm_platform_ioremap_resource_byname(platform_device* pdev, const char* name) {
  return devm_ioremap_resource(&pdev->dev,
                               platform_get_resource_byname(pdev, IORESOURCE_MEM, name));
}

int platform_get_irq_optional(platform_device* pdev, unsigned index) {
  return irq_from(of_irq_get(pdev->dev.of_node, static_cast<int>(index)),
                  platform_get_resource(pdev, IORESOURCE_IRQ, index));
}

int platform_get_irq_byname_optional(platform_device* pdev, const char* name) {
  return irq_from(of_irq_get_byname(pdev->dev.of_node, name),
                  platform_get_resource_byname(pdev, IORESOURCE_IRQ, name));
}

int platform_get_irq(platform_device* pdev, unsigned index) {
  const int irq = platform_get_irq_optional(pdev, index);
  return irq < 0 ? dev_err_probe(&pdev->dev, irq, "IRQ index %u not found\n", index) : irq;
}

int platform_get_irq_byname(platform_device* pdev, const char* name) {
  const int irq = platform_get_irq_byname_optional(pdev, name);
  return irq < 0 ? dev_err_probe(&pdev->dev, irq, "IRQ %s not found\n", name) : irq;
}

int platform_irq_count(platform_device* pdev) {
  for (int count = 0;; ++count) {
    const int irq = platform_get_irq_optional(pdev, count);
    if (irq < 0) return irq == -EPROBE_DEFER ? irq : count;
  }
}

platform_device* platform_device_alloc(const char* name, int id) {
  auto* pdev = static_cast<platform_device*>(
      kzalloc(sizeof(platform_device) + std::strlen(name) + 1, GFP_KERNEL));
  if (!pdev) return nullptr;
  pdev->name = static_cast<char*>(std::memcpy(pdev + 1, name, std::strlen(name)));
  pdev->id = id;
  initialize(*pdev);
  pdev->dev.release = release_allocated;
  return pdev;
}

int platform_device_add_resources(platform_device* pdev, const resource* res, unsigned count) {
  const int error = replace_with_copy(pdev->resource, res, count * sizeof(resource));
  if (!error) pdev->num_resources = count;
  return error;
}

int platform_device_add_data(platform_device* pdev, const void* data, size_t size) {
  return replace_with_copy(pdev->dev.platform_data, data, size);
}

int platform_device_add(platform_device* pdev) {
  if (!pdev->dev.parent) pdev->dev.parent = &bus_root;
  pdev->dev.bus = &platform_bus_type;
  int error = set_name(*pdev);
  if (!error) error = device_add(&pdev->dev);
  if (error) give_up_id(*pdev);
  return error;
}

void platform_device_del(platform_device* pdev) {
  if (IS_ERR_OR_NULL(pdev)) return;
  device_del(&pdev->dev);
  give_up_id(*pdev);
}

void platform_device_put(platform_device* pdev) {
  if (!IS_ERR_OR_NULL(pdev)) put_device(&pdev->dev);
}

platform_device* platform_device_register_resndata(device* parent, const char* name, int id,
                                                   const resource* res, unsigned count,
                                                   const void* data, size_t size) {
  const platform_device_info info{parent, nullptr, name, id, res, count, data, size};
  return platform_device_register_full(&info);
}

platform_device* platform_device_register_full(const platform_device_info* info) {
  platform_device* pdev = platform_device_alloc(info->name, info->id);
  if (!pdev) return error_pointer(-ENOMEM);
  pdev->dev.parent = info->parent;
  device_set_node(&pdev->dev, fwnode_handle_get(info->fwnode));
  if (info->dma_mask) pdev->platform_dma_mask = pdev->dev.coherent_dma_mask = info->dma_mask;
  int error = platform_device_add_resources(pdev, info->res, info->num_res);
  if (!error) error = platform_device_add_data(pdev, info->data, info->size_data);
  if (!error) error = platform_device_add(pdev);
  if (!error) return pdev;
  platform_device_put(pdev);
  return error_pointer(error);
}

int platform_device_register(platform_device* pdev) {
  initialize(*pdev);
  return platform_device_add(pdev);
}

void platform_device_unregister(platform_device* pdev) {
  platform_device_del(pdev);
  platform_device_put(pdev);
}

}  // namespace drydock
