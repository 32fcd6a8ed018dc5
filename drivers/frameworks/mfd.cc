#include <span>

#include "kernel/model/managed.h"
#include "linux/irqdomain.h"
#include "linux/mfd/core.h"

namespace drydock {
namespace {

int fill_in(platform_device& pdev, const mfd_cell& cell, const resource* memory, int irq_base,
            irq_domain* domain) {
  if (!(pdev.mfd_cell = static_cast<mfd_cell*>(kmemdup(&cell, sizeof(cell), GFP_KERNEL))))
    return -ENOMEM;
  if (cell.of_compatible)
    device_set_node(&pdev.dev, of_fwnode_handle(of_get_compatible_child(pdev.dev.parent->of_node,
                                                                        cell.of_compatible)));
  if (const int error = platform_device_add_resources(&pdev, cell.resources, cell.num_resources))
    return error;
  for (resource& each : std::span(pdev.resource, pdev.num_resources)) {
    const bool is_irq = resource_type(&each) == IORESOURCE_IRQ;
    const resource_size_t shift =
        is_irq ? (domain ? irq_create_mapping(domain, each.start) - each.start : irq_base)
        : resource_type(&each) == IORESOURCE_MEM && memory ? memory->start
                                                           : 0;
    each.start += shift;
    each.end += shift;
  }
  return cell.pdata_size ? platform_device_add_data(&pdev, cell.platform_data, cell.pdata_size) : 0;
}

}  // namespace

int mfd_add_devices(device* parent, int id, const mfd_cell* cells, int count, resource* memory,
                    int irq_base, irq_domain* domain) {
  for (const mfd_cell& cell : std::span(cells, count)) {
    platform_device* pdev =
        platform_device_alloc(cell.name, id == PLATFORM_DEVID_AUTO ? id : id + cell.id);
    if (pdev) pdev->dev.parent = parent;
    int error = pdev ? fill_in(*pdev, cell, memory, irq_base, domain) : -ENOMEM;
    if (!error) error = platform_device_add(pdev);
    if (!error) continue;
    platform_device_put(pdev);
    mfd_remove_devices(parent);
    return error;
  }
  return 0;
}

int devm_mfd_add_devices(device* parent, int id, const mfd_cell* cells, int count, resource* memory,
                         int irq_base, irq_domain* domain) {
  const int error = mfd_add_devices(parent, id, cells, count, memory, irq_base, domain);
  return error ? error : PTR_ERR_OR_ZERO(manage_pointer<mfd_remove_devices>(parent, parent));
}

void mfd_remove_devices(device* parent) {
  device_for_each_child(parent, nullptr, [](device* child, void*) {
    if (dev_is_platform(child) && to_platform_device(child)->mfd_cell)
      platform_device_unregister(to_platform_device(child));
    return 0;
  });
}

}  // namespace drydock
