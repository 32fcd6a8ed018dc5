// An interrupt controller that is a few registers of a map.
#include <vector>

#include "drivers/frameworks/class_files.h"
#include "linux/irqdomain.h"
#include "linux/regmap.h"

namespace drydock {

struct regmap_irq_chip_data {
  struct Bank {
    unsigned lines = 0;  // The bits that are interrupts.
    unsigned enabled = 0;
  };

  regmap* map;
  const regmap_irq_chip& layout;
  int parent;
  std::vector<Bank> banks;
  irq_domain* domain = nullptr;

  unsigned reg(unsigned base, size_t bank) const {
    return base + bank * regmap_get_reg_stride(map) * std::max(layout.irq_reg_stride, 1U);
  }
  size_t bank_of(const regmap_irq& line) const {
    return line.reg_offset / regmap_get_reg_stride(map);
  }

  int read_status(size_t bank, unsigned& status) const {
    const int error = regmap_read(map, reg(layout.status_base, bank), &status);
    if (layout.status_invert) status = ~status;
    return error;
  }

  int acknowledge(size_t bank, unsigned bits) const {
    if (!bits || !(layout.ack_base || layout.use_ack)) return 0;
    return regmap_write(map, reg(layout.ack_base, bank), layout.ack_invert ? ~bits : bits);
  }

  int send_masks() const {
    int error = 0;
    for (size_t i = 0; i < banks.size() && !error; ++i) {
      const auto [lines, enabled] = banks[i];
      if (layout.mask_base)
        error = regmap_update_bits(map, reg(layout.mask_base, i), lines, ~enabled);
      if (layout.unmask_base && !error)
        error = regmap_update_bits(map, reg(layout.unmask_base, i), lines, enabled);
    }
    return error;
  }
};

namespace {

using Controller = regmap_irq_chip_data;

Controller& controller_of(const irq_data* data) {
  return *static_cast<Controller*>(data->chip_data);
}

template <bool kOn>
void set_enabled(irq_data* data) {
  Controller& self = controller_of(data);
  const regmap_irq& line = self.layout.irqs[data->hwirq];
  unsigned& enabled = self.banks[self.bank_of(line)].enabled;
  enabled = kOn ? enabled | line.mask : enabled & ~line.mask;
}

// On some chips a line that is masked still holds the parent's interrupt until it is acknowledged.
void send_changes(irq_data* data) {
  const Controller& self = controller_of(data);
  self.send_masks();
  for (size_t i = 0; self.layout.init_ack_masked && i < self.banks.size(); ++i)
    self.acknowledge(i, self.banks[i].lines & ~self.banks[i].enabled);
}

const irq_chip kChip{
    .name = "regmap",
    .irq_enable = set_enabled<true>,
    .irq_disable = set_enabled<false>,
    .irq_set_wake = [](irq_data* data,
                       unsigned on) { return irq_set_irq_wake(controller_of(data).parent, on); },
    .irq_bus_sync_unlock = send_changes};

const irq_domain_ops kDomainOps{.map =
                                    [](irq_domain* domain, unsigned irq, irq_hw_number_t) {
                                      irq_set_chip_data(irq, domain->host_data);
                                      irq_set_nested_thread(irq, true);
                                      return irq_set_chip(irq, &kChip);
                                    },
                                .xlate = irq_domain_xlate_onetwocell};

irqreturn_t serve(int /*irq*/, void* data) {
  const Controller& self = *static_cast<Controller*>(data);
  const regmap_irq_chip& layout = self.layout;
  if (layout.handle_pre_irq) layout.handle_pre_irq(layout.irq_drv_data);
  std::vector<unsigned> pending(self.banks.size());
  for (size_t i = 0; i < pending.size(); ++i) {
    pending[i] = self.read_status(i, pending[i]) ? 0 : pending[i] & self.banks[i].enabled;
    self.acknowledge(i, pending[i]);
  }
  bool handled = false;
  for (int i = 0; i < layout.num_irqs; ++i) {
    if (!(pending[self.bank_of(layout.irqs[i])] & layout.irqs[i].mask)) continue;
    handle_nested_irq(irq_find_mapping(self.domain, i));
    handled = true;
  }
  if (layout.handle_post_irq) layout.handle_post_irq(layout.irq_drv_data);
  return IRQ_RETVAL(handled);
}

int start(Controller& self, int flags, int irq_base) {
  for (const regmap_irq& line : std::span(self.layout.irqs, self.layout.num_irqs)) {
    if (self.bank_of(line) >= self.banks.size()) return -EINVAL;
    self.banks[self.bank_of(line)].lines |= line.mask;
  }
  if (const int error = self.send_masks()) return error;
  for (size_t i = 0; self.layout.init_ack_masked && i < self.banks.size(); ++i) {
    unsigned status = 0;
    if (const int error = self.read_status(i, status)) return error;
    if (const int error = self.acknowledge(i, status & self.banks[i].lines)) return error;
  }
  self.domain =
      irq_domain_create_simple(dev_fwnode(regmap_get_device(self.map)), self.layout.num_irqs,
                               std::max(irq_base, 0), &kDomainOps, &self);
  if (!self.domain) return -ENOMEM;
  const int error = request_threaded_irq(self.parent, nullptr, serve, flags | IRQF_ONESHOT,
                                         self.layout.name, &self);
  if (error) irq_domain_remove(self.domain);
  return error;
}

void remove(Controller* self) { regmap_del_irq_chip(self->parent, self); }

}  // namespace

int regmap_add_irq_chip(regmap* map, int irq, int flags, int irq_base, const regmap_irq_chip* chip,
                        Controller** added) {
  if (chip->num_regs <= 0) return -EINVAL;
  auto* self = new Controller{map, *chip, irq, std::vector<Controller::Bank>(chip->num_regs)};
  const int error = start(*self, flags, irq_base);
  if (error) delete self;
  if (!error) *added = self;
  return error;
}

int devm_regmap_add_irq_chip(device* dev, regmap* map, int irq, int flags, int irq_base,
                             const regmap_irq_chip* chip, Controller** added) {
  const int error = regmap_add_irq_chip(map, irq, flags, irq_base, chip, added);
  return manage_registration<remove>(dev, *added, error);
}

void regmap_del_irq_chip(int irq, Controller* added) {
  if (!added) return;
  free_irq(irq, added);
  irq_domain_remove(added->domain);
  delete added;
}

int regmap_irq_get_virq(Controller* added, int index) {
  return added->layout.irqs[index].mask ? static_cast<int>(irq_create_mapping(added->domain, index))
                                        : -EINVAL;
}

irq_domain* regmap_irq_get_domain(Controller* added) { return added ? added->domain : nullptr; }

}  // namespace drydock
