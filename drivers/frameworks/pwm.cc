#include "linux/pwm.h"

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"

namespace drydock {
namespace {

bool is_valid(const pwm_state& state) {
  return !state.enabled || (state.period && state.duty_cycle <= state.period);
}

const class_ kPwmClass{.name = "pwm"};

pwm_device* request(pwm_chip& chip, unsigned long long index, const char* label) {
  if (index >= chip.npwm) return error_pointer(-EINVAL);
  pwm_device& pwm = chip.pwms[index];
  if (test_bit(PWMF_REQUESTED, &pwm.flags) || should_fail("a request for a PWM"))
    return error_pointer(-EBUSY);
  if (const int error = chip.ops->request ? chip.ops->request(&chip, &pwm) : 0)
    return error_pointer(error);
  if (pwm_state found{}; chip.ops->get_state && !chip.ops->get_state(&chip, &pwm, &found))
    pwm.state = found;
  __module_get(chip.owner);
  get_device(&chip.dev);
  set_bit(PWMF_REQUESTED, &pwm.flags);
  pwm.label = label;
  notify(event::Acquired{event::Acquired::kSupply, &pwm, "a PWM"});
  return &pwm;
}

// The cells are the period and flags, and either may be left out.
pwm_device* request_as(pwm_chip& chip, u32 index, std::span<const u32> cells) {
  pwm_device* pwm = request(chip, index, nullptr);
  if (!IS_ERR(pwm))
    pwm->args = {cells.empty() ? 0 : cells[0],
                 cells.size() > 1 && cells[1] & 1 ? PWM_POLARITY_INVERSED : PWM_POLARITY_NORMAL};
  return pwm;
}

pwm_device* get(const device* dev, const device_node* node, const char* name) {
  might_sleep();
  const int index = name ? of_property_match_string(node, "pwm-names", name) : 0;
  of_phandle_args specifier{};
  if (const int error =
          index < 0 ? index
                    : of_parse_phandle_with_args(node, "pwms", "#pwm-cells", index, &specifier))
    return error_pointer(error);
  of_node_put(specifier.np);
  device* found = class_find_device_by_of_node(&kPwmClass, specifier.np);
  put_device(found);
  if (!found) return error_pointer(-EPROBE_DEFER);
  pwm_chip* chip = container_of(found, pwm_chip, dev);
  pwm_device* pwm = chip->of_xlate(chip, &specifier);
  if (!IS_ERR(pwm)) pwm->label = name ? name : dev_name(dev);
  return pwm;
}

template <auto kField>
int change(pwm_device& pwm, long long value) {
  pwm_state state = pwm.state;
  state.*kField = static_cast<std::remove_reference_t<decltype(state.*kField)>>(value);
  return value < 0 || static_cast<long long>(state.*kField) != value
             ? -EINVAL
             : pwm_apply_might_sleep(&pwm, &state);
}

const ClassFile<pwm_device> kPwmFiles[] = {
    {"period", [](pwm_device& pwm) -> Shown { return pwm.state.period; },
     change<&pwm_state::period>},
    {"duty_cycle", [](pwm_device& pwm) -> Shown { return pwm.state.duty_cycle; },
     change<&pwm_state::duty_cycle>},
    {"enable", [](pwm_device& pwm) -> Shown { return pwm.state.enabled; },
     change<&pwm_state::enabled>},
    {"polarity",
     [](pwm_device& pwm) -> Shown { return pwm.state.polarity ? "inversed" : "normal"; }, nullptr,
     [](pwm_device& pwm, const std::string& text) {
       return text == "normal" || text == "inversed"
                  ? change<&pwm_state::polarity>(pwm, text != "normal")
                  : -EINVAL;
     }},
    {"capture",
     [](pwm_device& pwm) -> Shown {
       pwm_capture seen{};
       const int error = pwm.chip->ops->capture
                             ? pwm.chip->ops->capture(pwm.chip, &pwm, &seen, MSEC_PER_SEC)
                             : -ENOSYS;
       return {error, std::to_string(seen.period) + " " + std::to_string(seen.duty_cycle)};
     }},
};

int export_pwm(pwm_chip& chip, long long index) {
  pwm_device* pwm = request(chip, index, "sysfs");
  if (IS_ERR(pwm)) return PTR_ERR_OR_ZERO(pwm);
  auto* dev = allocate<device>(0, GFP_KERNEL | __GFP_NOFAIL);
  device_initialize(dev);
  dev->parent = &chip.dev;
  dev->release = [](device* gone) { kfree(gone); };
  int error = dev_set_name(dev, "pwm%u", pwm->hwpwm);
  if (!error) error = device_add(dev);
  if (error) {
    put_device(dev);
    pwm_put(pwm);
    return error;
  }
  pwm->exported = dev;
  add_files(dev->kobj, *pwm, kPwmFiles);
  return 0;
}

int unexport(pwm_chip& chip, long long index) {
  if (index < 0 || index >= chip.npwm || !chip.pwms[index].exported) return -ENODEV;
  device_unregister(std::exchange(chip.pwms[index].exported, nullptr));
  pwm_put(&chip.pwms[index]);
  return 0;
}

const ClassFile<pwm_chip> kChipFiles[] = {
    {"npwm", [](pwm_chip& chip) -> Shown { return chip.npwm; }},
    {"export", nullptr, export_pwm},
    {"unexport", nullptr, unexport},
};

}  // namespace

void init_pwm() { class_register(&kPwmClass); }

pwm_chip* pwmchip_alloc(device* parent, unsigned count, size_t private_size) {
  const size_t private_start =
      ALIGN(sizeof(pwm_chip) + count * sizeof(pwm_device), ARCH_KMALLOC_MINALIGN);
  auto* chip = allocate<pwm_chip>(size_add(private_start - sizeof(pwm_chip), private_size));
  if (!chip) return error_pointer(-ENOMEM);
  device_initialize(&chip->dev);
  chip->dev.class_ = &kPwmClass;
  chip->dev.parent = parent;
  chip->dev.release = [](device* gone) { kfree(container_of(gone, pwm_chip, dev)); };
  pwmchip_set_drvdata(chip, reinterpret_cast<char*>(chip) + private_start);
  chip->npwm = count;
  for (unsigned i = 0; i < count; ++i) chip->pwms[i] = {.hwpwm = i, .chip = chip};
  return chip;
}

pwm_chip* devm_pwmchip_alloc(device* parent, unsigned count, size_t private_size) {
  return manage_pointer<pwmchip_put>(parent, pwmchip_alloc(parent, count, private_size));
}

void pwmchip_put(pwm_chip* chip) { put_device(&chip->dev); }

int __pwmchip_add(pwm_chip* chip, module* owner) {
  if (!chip || !chip->dev.parent || !chip->npwm || !chip->ops || !chip->ops->apply) return -EINVAL;
  chip->owner = owner;
  chip->id = free_number(kPwmClass, "pwmchip");
  chip->dev.of_node = chip->dev.parent->of_node;
  if (!chip->of_xlate) chip->of_xlate = of_pwm_xlate_with_flags;
  if (const int error = dev_set_name(&chip->dev, "pwmchip%u", chip->id)) return error;
  if (const int error = device_add(&chip->dev)) return error;
  add_files(chip->dev.kobj, *chip, kChipFiles);
  note_registered(chip, "a PWM chip", chip->dev.parent);
  return 0;
}

int __devm_pwmchip_add(device* dev, pwm_chip* chip, module* owner) {
  return manage_registration<pwmchip_remove>(dev, chip, __pwmchip_add(chip, owner));
}

void pwmchip_remove(pwm_chip* chip) {
  for (unsigned i = 0; i < chip->npwm; ++i) unexport(*chip, i);
  device_del(&chip->dev);
  notify(event::Released{chip});
}

pwm_device* of_pwm_xlate_with_flags(pwm_chip* chip, const of_phandle_args* specifier) {
  if (specifier->args_count < 1) return error_pointer(-EINVAL);
  return request_as(*chip, specifier->args[0],
                    std::span(specifier->args + 1, specifier->args_count - 1));
}

pwm_device* of_pwm_single_xlate(pwm_chip* chip, const of_phandle_args* specifier) {
  return request_as(*chip, 0, std::span(specifier->args, specifier->args_count));
}

pwm_device* pwm_get(device* dev, const char* name) { return get(dev, dev->of_node, name); }

pwm_device* devm_fwnode_pwm_get(device* dev, fwnode_handle* fwnode, const char* name) {
  return manage_pointer<pwm_put>(dev, get(dev, to_of_node(fwnode), name));
}

void pwm_put(pwm_device* pwm) {
  if (!pwm ||
      WARN(!test_and_clear_bit(PWMF_REQUESTED, &pwm->flags), "puts a PWM that nobody holds"))
    return;
  pwm_chip& chip = *pwm->chip;
  if (device_is_registered(&chip.dev) && chip.ops->free) chip.ops->free(&chip, pwm);
  pwm->label = nullptr;
  notify(event::Released{pwm});
  module_put(chip.owner);
  put_device(&chip.dev);
}

int pwm_apply_might_sleep(pwm_device* pwm, const pwm_state* state) {
  might_sleep();
  return pwm_apply_atomic(pwm, state);
}

int pwm_apply_atomic(pwm_device* pwm, const pwm_state* state) {
  if (!pwm || !state) return -EINVAL;
  if (!is_valid(*state)) {
    // The hardware may start in such a state, and its user must be able to leave it by steps.
    if (is_valid(pwm->state)) return -EINVAL;
    pwm->state = *state;
    return 0;
  }
  might_sleep_if(!pwm->chip->atomic);
  if (!device_is_registered(&pwm->chip->dev)) return -ENODEV;
  const pwm_state& was = pwm->state;
  if (state->period == was.period && state->duty_cycle == was.duty_cycle &&
      state->polarity == was.polarity && state->enabled == was.enabled &&
      state->usage_power == was.usage_power)
    return 0;
  const int error = pwm->chip->ops->apply(pwm->chip, pwm, state);
  if (!error) pwm->state = *state;
  return error;
}

int pwm_config(pwm_device* pwm, int duty_cycle, int period) {
  if (!pwm || duty_cycle < 0 || period < 0) return -EINVAL;
  pwm_state state = pwm->state;
  state.duty_cycle = duty_cycle;
  state.period = period;
  return pwm_apply_might_sleep(pwm, &state);
}

int pwm_enable(pwm_device* pwm) { return pwm ? change<&pwm_state::enabled>(*pwm, 1) : -EINVAL; }

void pwm_disable(pwm_device* pwm) {
  if (pwm) change<&pwm_state::enabled>(*pwm, 0);
}

void pwm_init_state(const pwm_device* pwm, pwm_state* state) {
  *state = {
      .period = pwm->args.period, .polarity = pwm->args.polarity, .enabled = pwm->state.enabled};
}

int pwm_set_relative_duty_cycle(pwm_state* state, unsigned part, unsigned scale) {
  if (!scale || part > scale) return -EINVAL;
  state->duty_cycle = (state->period * part + scale / 2) / scale;
  return 0;
}

unsigned pwm_get_relative_duty_cycle(const pwm_state* state, unsigned scale) {
  return state->period ? (state->duty_cycle * scale + state->period / 2) / state->period : 0;
}

}  // namespace drydock
