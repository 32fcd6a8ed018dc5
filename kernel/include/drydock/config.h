/*
 * The kernel's configuration. Every option that is not defined here is off. Those that are named
 * below as "not set" have functions in these headers, which do what Linux's do without them.
 */
#pragma once

#define CONFIG_ARM	      1
#define CONFIG_ARCH_MXC	      1
#define CONFIG_SOC_IMX6UL     1
#define CONFIG_MMU	      1
#define CONFIG_COMPAT	      1
#define CONFIG_HZ	      250
#define CONFIG_MODULES	      1
#define CONFIG_MODULE_UNLOAD  1
#define CONFIG_PRINTK	      1
#define CONFIG_HAS_IOMEM      1
#define CONFIG_HAS_DMA	      1
#define CONFIG_OF	      1
#define CONFIG_PM	      1
#define CONFIG_PM_SLEEP	      1
#define CONFIG_COMMON_CLK     1
#define CONFIG_REGULATOR      1
#define CONFIG_PINCTRL	      1
#define CONFIG_REGMAP	      1
#define CONFIG_MFD_SYSCON     1
#define CONFIG_PTP_1588_CLOCK 1
#define CONFIG_NET	      1
#define CONFIG_INET	      1
#define CONFIG_PAGE_POOL      1
#define CONFIG_PHYLIB	      1
#define CONFIG_OF_MDIO	      1
#define CONFIG_FIXED_PHY      1
#define CONFIG_I2C	      1
#define CONFIG_KUNIT	      1

/* CONFIG_BPF_SYSCALL is not set: no XDP program can be attached. */
/* CONFIG_BQL is not set: transmit queues have no byte limit. */
/* CONFIG_CPU_IDLE is not set: CPU latency requests are accepted and have nothing to limit. */
/* CONFIG_DYNAMIC_DEBUG is not set: pr_debug() and dev_dbg() print where DEBUG is defined. */
/* CONFIG_ETHTOOL_NETLINK is not set: cable tests have nowhere to report. */
/* CONFIG_GPIOLIB is not set: optional GPIOs are absent and required ones fail. */
/* CONFIG_HIGHMEM is not set: every page has a kernel address. */
/* CONFIG_NET_SELFTESTS is not set: net_selftest() has no tests. */
/* CONFIG_NETWORK_PHY_TIMESTAMPING is not set: PHYs are not asked to stamp frames. */
/* CONFIG_NUMA is not set: node arguments are ignored. */
/* CONFIG_PAGE_POOL_STATS is not set: page pools add no ethtool statistics. */
/* CONFIG_PCI is not set: linux/pci.h declares no bus. */
/* CONFIG_TRACEPOINTS is not set: trace_*() calls do nothing. */
