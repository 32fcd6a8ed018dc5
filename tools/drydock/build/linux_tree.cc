// The part of a Linux tree that drivers may include: headers that describe one device or board.
// docs/drivers.md lists the patterns.
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "soc/error.h"
#include "tools/drydock/build/cache.h"
#include "tools/drydock/build/plan.h"

namespace drydock {
namespace {

constexpr std::array kDeviceHeaders{"dt-bindings",
                                    "soc",
                                    "linux/soc",
                                    "linux/firmware",
                                    "linux/platform_data",
                                    "linux/dma",
                                    "linux/mfd/*",
                                    "linux/rtc",
                                    "linux/fsl",
                                    "linux/fpga/adi-axi-common.h",
                                    "linux/spi/eeprom.h",
                                    "linux/spi/flash.h",
                                    "linux/spi/spi_gpio.h",
                                    "linux/spi/xilinx_spi.h",
                                    "linux/spi/altera.h",
                                    "linux/spi/*_spi.h",
                                    "linux/spi/max7301.h",
                                    "linux/spi/rspi.h",
                                    "linux/spi/sh_*.h",
                                    "linux/input/ad*.h",
                                    "linux/input/lm8333.h",
                                    "linux/input/samsung-keypad.h",
                                    "linux/input/sh_keysc.h",
                                    "linux/regulator/arizona-*.h",
                                    "linux/leds-*.h",
                                    "linux/led-lm3530.h",
                                    "linux/eeprom_93xx46.h",
                                    "linux/*_wdt.h",
                                    "linux/fsl_devices.h",
                                    "linux/timeriomem-rng.h",
                                    "linux/f75375s.h",
                                    "linux/goldfish.h",
                                    "clocksource",
                                    "linux/*_phy.h",
                                    "linux/brcmphy.h",
                                    "linux/smscphy.h",
                                    "linux/microchipphy.h",
                                    "linux/mdio/mdio-mscc-miim.h",
                                    "linux/mdio-gpio.h",
                                    "linux/litex.h",
                                    "linux/fec.h",
                                    "linux/dm9000.h",
                                    "linux/smc91x.h",
                                    "linux/smsc911x.h",
                                    "linux/ks8842.h",
                                    "linux/ks8851_mll.h",
                                    "linux/sh_eth.h",
                                    "linux/pxa168_eth.h",
                                    "linux/mv643xx_eth.h",
                                    "linux/mbus.h",
                                    "net/ethoc.h",
                                    "net/ax88796.h"};

// These fit a pattern above, but are kernel API.
constexpr std::array kApiHeaders{"linux/mfd/core.h", "linux/mfd/syscon.h"};

}  // namespace

fs::path device_headers_of(const fs::path& tree) {
  const fs::path include = fs::absolute(tree / "include").lexically_normal();
  if (!fs::exists(include / "linux/module.h"))
    throw InputError(tree.string() + " is not a Linux tree: it has no include/linux/module.h");
  std::vector<fs::path> offered;
  Hash key;
  key.add(include.string());
  for (const char* folder : {"", "linux", "linux/fpga", "linux/input", "linux/mdio", "linux/mfd",
                             "linux/regulator", "linux/spi", "net"}) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(include / folder, absent)) {
      const fs::path name = fs::path(folder) / entry.path().filename();
      const auto matches = [&name](const char* pattern) {
        return fnmatch(pattern, name.c_str(), FNM_PATHNAME) == 0;
      };
      if (std::ranges::none_of(kDeviceHeaders, matches) ||
          std::ranges::any_of(kApiHeaders, matches))
        continue;
      offered.push_back(name);
      key.add(name.string());
    }
  }
  fs::path links = cache_entry(key, "-include");
  if (use_cached(links)) return links;
  const ScratchFolder scratch;
  for (const fs::path& name : offered) {
    fs::create_directories((scratch.path() / name).parent_path());
    fs::create_symlink(include / name, scratch.path() / name);
  }
  std::error_code another_run_was_first;
  fs::rename(scratch.path(), links, another_run_was_first);
  return links;
}

}  // namespace drydock
