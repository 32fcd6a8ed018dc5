/*
 * The kernel's configuration. Every option that is not defined here is off. Those that are named
 * below as "not set" have functions in these headers, which do what Linux's do without them.
 */
#pragma once

#define CONFIG_ARM		     1
#define CONFIG_ARCH_MXC		     1
#define CONFIG_SOC_IMX6UL	     1
#define CONFIG_MMU		     1
#define CONFIG_COMPAT		     1
#define CONFIG_HZ		     250
#define CONFIG_MODULES		     1
#define CONFIG_MODULE_UNLOAD	     1
#define CONFIG_PRINTK		     1
#define CONFIG_HAS_IOMEM	     1
#define CONFIG_HAS_DMA		     1
#define CONFIG_OF		     1
#define CONFIG_PM		     1
#define CONFIG_PM_SLEEP		     1
#define CONFIG_COMMON_CLK	     1
#define CONFIG_REGULATOR	     1
#define CONFIG_PINCTRL		     1
#define CONFIG_REGMAP		     1
#define CONFIG_MFD_SYSCON	     1
#define CONFIG_PTP_1588_CLOCK	     1
#define CONFIG_NET		     1
#define CONFIG_INET		     1
#define CONFIG_PAGE_POOL	     1
#define CONFIG_PHYLIB		     1
#define CONFIG_PHYLINK		     1
#define CONFIG_OF_MDIO		     1
#define CONFIG_FIXED_PHY	     1
#define CONFIG_I2C		     1
#define CONFIG_GPIOLIB		     1
#define CONFIG_GPIOLIB_IRQCHIP	     1
#define CONFIG_GPIO_GENERIC	     1
#define CONFIG_OF_GPIO		     1
#define CONFIG_IRQ_DOMAIN	     1
#define CONFIG_LEDS_CLASS	     1
#define CONFIG_LEDS_CLASS_FLASH	     1
#define CONFIG_LEDS_CLASS_MULTICOLOR 1
#define CONFIG_LEDS_TRIGGERS	     1
#define CONFIG_INPUT		     1
#define CONFIG_DMA_ENGINE	     1
#define CONFIG_DMA_OF		     1
#define CONFIG_I2C_SLAVE	     1
#define CONFIG_SPI		     1
#define CONFIG_SPI_MASTER	     1
#define CONFIG_SPI_MEM		     1
#define CONFIG_NVMEM		     1
#define CONFIG_HWMON		     1
#define CONFIG_RTC_CLASS	     1
#define CONFIG_RTC_INTF_DEV	     1
#define CONFIG_WATCHDOG_CORE	     1
#define CONFIG_PWM		     1
#define CONFIG_HW_RANDOM	     1
#define CONFIG_RESET_CONTROLLER	     1
#define CONFIG_KUNIT		     1

/* CONFIG_ACPI is not set: no device has a companion, and ACPI tables match nothing. */
/* CONFIG_ASYNC_TX_ENABLE_CHANNEL_SWITCH is not set: no DMA descriptor depends on another. */
/* CONFIG_BPF_SYSCALL is not set: no XDP program can be attached. */
/* CONFIG_BQL is not set: transmit queues have no byte limit. */
/* CONFIG_CPU_IDLE is not set: CPU latency requests are accepted and have nothing to limit. */
/* CONFIG_DMI is not set: no system matches a DMI table. */
/* CONFIG_DYNAMIC_DEBUG is not set: pr_debug() and dev_dbg() print where DEBUG is defined. */
/* CONFIG_ETHTOOL_NETLINK is not set: cable tests have nowhere to report. */
/* CONFIG_FREEZER is not set: a system suspend does not stop tasks. */
/* CONFIG_HIGHMEM is not set: every page has a kernel address. */
/* CONFIG_INTERCONNECT is not set: every path is NULL, and requests on it succeed. */
/* CONFIG_MULTIUSER is not set: capable() is always true. */
/* CONFIG_NETWORK_PHY_TIMESTAMPING is not set: PHYs are not asked to stamp frames. */
/* CONFIG_NET_NCSI is not set: ncsi_register_dev() fails. */
/* CONFIG_NET_SELFTESTS is not set: net_selftest() has no tests. */
/* CONFIG_NUMA is not set: node arguments are ignored. */
/* CONFIG_PAGE_POOL_STATS is not set: page pools add no ethtool statistics. */
/* CONFIG_PCI is not set: linux/pci.h declares no bus. */
/* CONFIG_PM_GENERIC_DOMAINS is not set: no device has a power domain to attach. */
/* CONFIG_PM_OPP is not set: calls on operating points give -EOPNOTSUPP. */
/* CONFIG_PHYLIB_LEDS is not set: PHYs' LED operations are not called. */
/* CONFIG_PLAT_ORION is not set: mv_mbus_dram_info() has no windows to give. */
/* CONFIG_RTC_INTF_PROC is not set: there is no /proc/driver/rtc. */
/* CONFIG_SFP is not set: no PHY has a cage for a module. */
/* CONFIG_SOC_BUS is not set: soc_device_match() matches nothing. */
/* CONFIG_THERMAL is not set: thermal zones and cooling devices cannot be registered. */
/* CONFIG_TRACEPOINTS is not set: trace_*() calls do nothing. */
/* CONFIG_V4L2_FLASH_LED_CLASS is not set: a flash LED is not offered to cameras. */
