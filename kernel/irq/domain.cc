#include <map>

#include "kernel/arch/arch.h"
#include "kernel/core/entries.h"
#include "kernel/irq/irq.h"
#include "kernel/irq/line.h"
#include "linux/irqdomain.h"

namespace drydock {
namespace {

LIST_HEAD(domains);

struct Mapping {
  unsigned irq;
  bool owns_number;
};
using Input = std::pair<const irq_domain*, irq_hw_number_t>;
std::map<Input, Mapping> mappings;

bool associate(irq_domain& domain, irq_hw_number_t hwirq, Mapping mapping) {
  irq_data* data = irq_get_irq_data(mapping.irq);
  if (WARN(!data || data->domain, "interrupt %u is not allocated, or is mapped", mapping.irq))
    return false;
  data->domain = &domain;
  data->hwirq = hwirq;
  if (domain.ops->map && domain.ops->map(&domain, mapping.irq, hwirq)) {
    data->domain = nullptr;
    return false;
  }
  irq_clear_status_flags(mapping.irq, IRQ_NOREQUEST);
  mappings[{&domain, hwirq}] = mapping;
  return true;
}

void dissociate(irq_domain& domain, irq_hw_number_t hwirq) {
  const Mapping mapping = mappings.extract({&domain, hwirq}).mapped();
  irq_data* data = irq_get_irq_data(mapping.irq);
  if (!data || data->domain != &domain) return;
  irq_set_chip_and_handler(mapping.irq, nullptr, nullptr);
  if (domain.ops->unmap) domain.ops->unmap(&domain, mapping.irq);
  data->domain = nullptr;
  if (mapping.owns_number) irq_free_desc(mapping.irq);
}

irq_domain* create_mapped(fwnode_handle* fwnode, unsigned size, Mapping first,
                          irq_hw_number_t first_hwirq, const irq_domain_ops* ops, void* host_data) {
  irq_domain* domain = irq_domain_create_linear(fwnode, first_hwirq + size, ops, host_data);
  for (unsigned i = 0; domain && i < size; ++i)
    associate(*domain, first_hwirq + i, {first.irq + i, first.owns_number});
  return domain;
}

}  // namespace

const irq_domain_ops irq_domain_simple_ops{.xlate = irq_domain_xlate_onetwocell};

irq_domain* irq_domain_create_linear(fwnode_handle* fwnode, unsigned size,
                                     const irq_domain_ops* ops, void* host_data) {
  auto* domain = static_cast<irq_domain*>(kmalloc(sizeof(irq_domain), GFP_KERNEL));
  if (!domain) return nullptr;
  *domain = {.name = fwnode ? fwnode_get_name(fwnode) : "unknown",
             .ops = ops,
             .host_data = host_data,
             .fwnode = fwnode,
             .hwirq_max = size};
  list_add(&domain->link, &domains);
  return domain;
}

irq_domain* irq_domain_create_legacy(fwnode_handle* fwnode, unsigned size, unsigned first_irq,
                                     irq_hw_number_t first_hwirq, const irq_domain_ops* ops,
                                     void* host_data) {
  return create_mapped(fwnode, size, {first_irq, false}, first_hwirq, ops, host_data);
}

irq_domain* irq_domain_create_simple(fwnode_handle* fwnode, unsigned size, unsigned first_irq,
                                     const irq_domain_ops* ops, void* host_data) {
  if (!first_irq) return irq_domain_create_linear(fwnode, size, ops, host_data);
  const bool allocated = irq_alloc_descs(static_cast<int>(first_irq), first_irq, size, 0) >= 0;
  irq_domain* domain = create_mapped(fwnode, size, {first_irq, allocated}, 0, ops, host_data);
  if (!domain && allocated) irq_free_descs(first_irq, size);
  return domain;
}

void irq_domain_remove(irq_domain* domain) {
  for (auto next = mappings.begin();
       (next = mappings.lower_bound({domain, 0})) != mappings.end() && next->first.first == domain;)
    dissociate(*domain, next->first.second);
  list_del(&domain->link);
  kfree(domain);
}

irq_domain* irq_find_host(device_node* node) {
  for (irq_domain& domain : entries<&irq_domain::link>(domains)) {
    if (node && to_of_node(domain.fwnode) == node) return &domain;
  }
  return nullptr;
}

unsigned irq_find_mapping(irq_domain* domain, irq_hw_number_t hwirq) {
  const auto found = mappings.find({domain, hwirq});
  return found == mappings.end() ? 0 : found->second.irq;
}

unsigned irq_create_mapping(irq_domain* domain, irq_hw_number_t hwirq) {
  if (const unsigned known = irq_find_mapping(domain, hwirq)) return known;
  if (WARN(!domain || hwirq >= domain->hwirq_max, "maps input %lu, which is outside its domain",
           hwirq))
    return 0;
  const int irq = irq_alloc_desc(0);
  if (irq < 0) return 0;
  if (associate(*domain, hwirq, {static_cast<unsigned>(irq), true})) return irq;
  irq_free_desc(irq);
  return 0;
}

void irq_dispose_mapping(unsigned irq) {
  if (const irq_data* data = irq_get_irq_data(irq); data && data->domain)
    dissociate(*data->domain, data->hwirq);
}

int map_interrupt(const of_phandle_args& specifier) {
  unsigned type = IRQ_TYPE_NONE;
  if (const int irq = gic_translate(specifier, type); irq != -EPROBE_DEFER)
    return irq > 0 && type != irq_get_trigger_type(irq) && irq_set_irq_type(irq, type) ? -EINVAL
                                                                                       : irq;
  irq_domain* domain = irq_find_host(specifier.np);
  if (!domain) return -EPROBE_DEFER;
  unsigned long hwirq = 0;
  auto* translate = domain->ops->xlate ? domain->ops->xlate : irq_domain_xlate_onecell;
  if (translate(domain, specifier.np, specifier.args, specifier.args_count, &hwirq, &type) ||
      hwirq >= domain->hwirq_max)
    return -EINVAL;
  const unsigned irq = irq_create_mapping(domain, hwirq);
  if (!irq) return -EINVAL;
  // The chip may be asleep, so it hears of this only when the line is requested.
  if (type) irq_get_irq_data(irq)->trigger = type & IRQ_TYPE_SENSE_MASK;
  return static_cast<int>(irq);
}

int irq_domain_xlate_onetwocell(irq_domain* /*domain*/, device_node* /*controller*/,
                                const u32* cells, unsigned count, unsigned long* hwirq,
                                unsigned* type) {
  if (!count) return -EINVAL;
  *hwirq = cells[0];
  *type = count > 1 ? cells[1] & IRQ_TYPE_SENSE_MASK : IRQ_TYPE_NONE;
  return 0;
}

int irq_domain_xlate_onecell(irq_domain* domain, device_node* controller, const u32* cells,
                             unsigned count, unsigned long* hwirq, unsigned* type) {
  return irq_domain_xlate_onetwocell(domain, controller, cells, std::min(count, 1U), hwirq, type);
}

int irq_domain_xlate_twocell(irq_domain* domain, device_node* controller, const u32* cells,
                             unsigned count, unsigned long* hwirq, unsigned* type) {
  return count < 2 ? -EINVAL
                   : irq_domain_xlate_onetwocell(domain, controller, cells, count, hwirq, type);
}

}  // namespace drydock
