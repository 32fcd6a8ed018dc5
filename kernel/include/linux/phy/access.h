/*
 * A PHY's registers, which linux/phy.h includes. A failure is a negative errno. The forms with
 * underscores need the bus locked. Modifying clears @mask and then sets @set, and the _changed
 * forms return 1 if that made a difference.
 */
#pragma once

#include "linux/phy.h"

API_BEGIN
static inline void phy_lock_mdio_bus(struct phy_device *phydev)
{
	mutex_lock(&phydev->mdio.bus->mdio_lock);
}
static inline void phy_unlock_mdio_bus(struct phy_device *phydev)
{
	mutex_unlock(&phydev->mdio.bus->mdio_lock);
}

static inline int phy_read(struct phy_device *phydev, u32 reg)
{
	return mdiodev_read(&phydev->mdio, reg);
}
static inline int __phy_read(struct phy_device *phydev, u32 reg)
{
	return __mdiodev_read(&phydev->mdio, reg);
}
static inline int phy_write(struct phy_device *phydev, u32 reg, u16 value)
{
	return mdiodev_write(&phydev->mdio, reg, value);
}
static inline int __phy_write(struct phy_device *phydev, u32 reg, u16 value)
{
	return __mdiodev_write(&phydev->mdio, reg, value);
}

#define __phy_modify_changed(phydev, ...)   __mdiodev_modify_changed(&(phydev)->mdio, __VA_ARGS__)
#define phy_modify_changed(phydev, ...)	    mdiodev_modify_changed(&(phydev)->mdio, __VA_ARGS__)
#define __phy_modify(...)		    __mdio_error(__phy_modify_changed(__VA_ARGS__))
#define phy_modify(...)			    __mdio_error(phy_modify_changed(__VA_ARGS__))
#define __phy_set_bits(phydev, reg, bits)   __phy_modify(phydev, reg, 0, bits)
#define __phy_clear_bits(phydev, reg, bits) __phy_modify(phydev, reg, bits, 0)
#define phy_set_bits(phydev, reg, bits)	    phy_modify(phydev, reg, 0, bits)
#define phy_clear_bits(phydev, reg, bits)   phy_modify(phydev, reg, bits, 0)

/* Clause 45's, by whichever way this PHY has to them. */
int __phy_read_mmd(struct phy_device *phydev, int mmd, u32 reg);
int phy_read_mmd(struct phy_device *phydev, int mmd, u32 reg);
int __phy_write_mmd(struct phy_device *phydev, int mmd, u32 reg, u16 value);
int phy_write_mmd(struct phy_device *phydev, int mmd, u32 reg, u16 value);
int __phy_modify_mmd_changed(struct phy_device *phydev, int mmd, u32 reg, u16 mask, u16 set);
int phy_modify_mmd_changed(struct phy_device *phydev, int mmd, u32 reg, u16 mask, u16 set);
#define __phy_modify_mmd(...) __mdio_error(__phy_modify_mmd_changed(__VA_ARGS__))
#define phy_modify_mmd(...)   __mdio_error(phy_modify_mmd_changed(__VA_ARGS__))
#define __phy_set_bits_mmd(phydev, mmd, reg, bits)   __phy_modify_mmd(phydev, mmd, reg, 0, bits)
#define __phy_clear_bits_mmd(phydev, mmd, reg, bits) __phy_modify_mmd(phydev, mmd, reg, bits, 0)
#define phy_set_bits_mmd(phydev, mmd, reg, bits)     phy_modify_mmd(phydev, mmd, reg, 0, bits)
#define phy_clear_bits_mmd(phydev, mmd, reg, bits)   phy_modify_mmd(phydev, mmd, reg, bits, 0)

/*
 * Pages, by the driver's read_page() and write_page(). The first two lock the bus and give the old
 * page or an error. Either way phy_restore_page() must follow; it gives the first error, or
 * @result.
 */
int phy_save_page(struct phy_device *phydev);
int phy_select_page(struct phy_device *phydev, int page);
int phy_restore_page(struct phy_device *phydev, int old_page, int result);
int phy_read_paged(struct phy_device *phydev, int page, u32 reg);
int phy_write_paged(struct phy_device *phydev, int page, u32 reg, u16 value);
int phy_modify_paged_changed(struct phy_device *phydev, int page, u32 reg, u16 mask, u16 set);
#define phy_modify_paged(...) __mdio_error(phy_modify_paged_changed(__VA_ARGS__))

/* Those of the PHY at this offset in the package. */
static inline int phy_package_address(struct phy_device *phydev, unsigned int offset)
{
	return phydev->shared && offset < (unsigned int)PHY_MAX_ADDR - phydev->shared->base_addr ?
		       phydev->shared->base_addr + (int)offset :
		       -EIO;
}
#define __phy_package_access(access, phydev, offset, ...) \
	access((phydev)->mdio.bus, phy_package_address(phydev, offset), __VA_ARGS__)
#define phy_package_read(...)	 __phy_package_access(mdiobus_read, __VA_ARGS__)
#define __phy_package_read(...)	 __phy_package_access(__mdiobus_read, __VA_ARGS__)
#define phy_package_write(...)	 __phy_package_access(mdiobus_write, __VA_ARGS__)
#define __phy_package_write(...) __phy_package_access(__mdiobus_write, __VA_ARGS__)
API_END

/* As read_poll_timeout(), but a read that fails ends it with that error. */
#define __phy_poll(read, value, condition, sleep_us, timeout_us, sleep_first, ...)                \
	({                                                                                        \
		int __read;                                                                       \
		int __waited = read_poll_timeout(read, __read,                                    \
						 ((value) = __read, __read < 0 || (condition)),   \
						 sleep_us, timeout_us, sleep_first, __VA_ARGS__); \
		__read < 0 ? __read : __waited;                                                   \
	})
#define phy_read_poll_timeout(phydev, reg, ...) __phy_poll(phy_read, __VA_ARGS__, phydev, reg)
#define phy_read_mmd_poll_timeout(phydev, mmd, reg, ...) \
	__phy_poll(phy_read_mmd, __VA_ARGS__, phydev, mmd, reg)
