#include "soc/gpio.h"

#include <stdexcept>

#include "dt-bindings/gpio/gpio.h"
#include "soc/board.h"

namespace drydock::soc {

void Pin::drive(Source source, std::optional<bool> level) {
  drives_[source] = level;
  const bool now =
      drives_[kController].value_or(drives_[kPart].value_or(drives_[kResistor].value_or(false)));
  if (std::exchange(level_, now) == now) return;
  for (const auto& listener : listeners_) listener();
}

bool Pin::is_contended() const {
  return drives_[kController] && drives_[kPart] && drives_[kController] != drives_[kPart];
}

std::optional<GpioLine> GpioLine::find(const Node& node, const char* property, size_t index) {
  // The list is split here, since a phandle of 0 may stand for an entry that is left out.
  const std::vector<uint32_t> cells = node.cells(property);
  for (size_t at = 0; at < cells.size(); --index) {
    const std::optional<Node> provider = node.board().node_with_phandle(cells[at++]);
    const size_t count = provider ? provider->u32("#gpio-cells").value_or(0) : 0;
    if (index) {
      at += count;
      continue;
    }
    auto* controller =
        provider ? dynamic_cast<GpioController*>(node.board().device(*provider)) : nullptr;
    if (!controller) break;
    try {
      return GpioLine(controller->pin(cells.at(at)),
                      count > 1 && cells.at(at + 1) & GPIO_ACTIVE_LOW);
    } catch (const std::out_of_range&) {
      node.reject(std::string("'") + property + "' names a pin that its controller does not have");
    }
  }
  return std::nullopt;
}

}  // namespace drydock::soc
