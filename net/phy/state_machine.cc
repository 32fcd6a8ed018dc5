// Follows a started PHY's link, once a second or when it interrupts, and tells the MAC of changes.
#include "net/phy/phylib.h"

namespace drydock {
namespace {

constexpr unsigned long kPollInterval = HZ;

void tell_mac(phy_device& phy) {
  if (phy.phylink) return tell_phylink(phy);
  phy.link ? netif_carrier_on(phy.attached_dev) : netif_carrier_off(phy.attached_dev);
  if (phy.adjust_link) phy.adjust_link(phy.attached_dev);
}

void enter(phy_device& phy, phy_state state) {
  if (std::exchange(phy.state, state) != state && phy.drv && phy.drv->link_change_notify)
    phy.drv->link_change_notify(&phy);
}

int check_link(phy_device& phy) {
  if (phy.loopback_enabled) return 0;
  if (const int error = phy_read_status(&phy)) return error;
  const phy_state state = phy.link ? PHY_RUNNING : PHY_NOLINK;
  if (state == phy.state) return 0;
  const bool may_idle = phy.link && phy.eee_cfg.eee_enabled && phy.eee_cfg.tx_lpi_enabled;
  const int partner = may_idle ? phy_read_mmd(&phy, MDIO_MMD_AN, MDIO_AN_EEE_LPABLE) : 0;
  phy.enable_tx_lpi = partner > 0 && partner & to_register(phy.advertising_eee, kEeeLayout);
  enter(phy, state);
  tell_mac(phy);
  return 0;
}

void take_link_down(phy_device& phy, phy_state state) {
  enter(phy, state);
  if (!phy.link) return;
  phy.link = phy.enable_tx_lpi = false;
  if (phy.autoneg) {
    phy.speed = SPEED_UNKNOWN;
    phy.duplex = DUPLEX_UNKNOWN;
  }
  tell_mac(phy);
}

}  // namespace

int phy_read_status(phy_device* phydev) {
  if (!phydev->drv) return -EIO;
  if (phydev->drv->read_status) return phydev->drv->read_status(phydev);
  return phydev->is_c45 && has_generic_driver(*phydev) ? genphy_c45_read_status(phydev)
                                                       : genphy_read_status(phydev);
}

int phy_config_aneg(phy_device* phydev) {
  if (phydev->drv->config_aneg) return phydev->drv->config_aneg(phydev);
  return has_only_clause_45(*phydev) ? genphy_c45_config_aneg(phydev) : genphy_config_aneg(phydev);
}

int phy_restart_aneg(phy_device* phydev) {
  return has_only_clause_45(*phydev) ? genphy_c45_restart_aneg(phydev)
                                     : genphy_restart_aneg(phydev);
}

int phy_aneg_done(phy_device* phydev) {
  if (phydev->drv && phydev->drv->aneg_done) return phydev->drv->aneg_done(phydev);
  return phydev->is_c45 ? genphy_c45_aneg_done(phydev) : genphy_aneg_done(phydev);
}

int _phy_start_aneg(phy_device* phydev) {
  if (!phydev->drv) return -EIO;
  if (const int error = phy_config_aneg(phydev); error < 0) return error;
  return phy_is_started(phydev) ? check_link(*phydev) : 0;
}

void run_state_machine(work_struct* work) {
  phy_device& phy = *container_of(work, phy_device, state_queue.work);
  const MutexLock lock(phy.lock);
  if (phy.state == PHY_ERROR) take_link_down(phy, PHY_ERROR);
  if (!phy_is_started(&phy)) return;
  if (const int error = phy.state == PHY_UP ? _phy_start_aneg(&phy) : check_link(phy); error < 0) {
    phydev_err(&phy, "giving up on the link: %pe\n", ERR_PTR(error));
    return take_link_down(phy, PHY_ERROR);
  }
  if (phy.irq == PHY_POLL) schedule_delayed_work(&phy.state_queue, kPollInterval);
}

void phy_trigger_machine(phy_device* phydev) {
  mod_delayed_work(system_wq, &phydev->state_queue, 0);
}

void phy_error(phy_device* phydev) {
  phydev_err(phydev, "the PHY's driver has reported an error\n");
  phydev->state = PHY_ERROR;
  phy_trigger_machine(phydev);
}

int phy_start_aneg(phy_device* phydev) {
  const MutexLock lock(phydev->lock);
  return _phy_start_aneg(phydev);
}

void phy_start(phy_device* phydev) {
  const MutexLock lock(phydev->lock);
  if (WARN(phydev->state != PHY_READY && phydev->state != PHY_HALTED,
           "phy_start() of a PHY that is started or is not connected"))
    return;
  resume_locked(*phydev);
  phydev->state = PHY_UP;
  phy_trigger_machine(phydev);
}

void phy_stop(phy_device* phydev) {
  const bool can_stop =
      phy_is_started(phydev) || phydev->state == PHY_DOWN || phydev->state == PHY_ERROR;
  if (WARN(!can_stop, "phy_stop() of a PHY that is not started")) return;
  {
    const MutexLock lock(phydev->lock);
    take_link_down(*phydev, PHY_HALTED);
  }
  cancel_delayed_work_sync(&phydev->state_queue);
  phy_suspend(phydev);
}

const char* flow_control_text(bool tx, bool rx) {
  return tx && rx ? "rx/tx" : tx ? "tx" : rx ? "rx" : "off";
}

void phy_print_status(phy_device* phydev) {
  if (!phydev->link) return netdev_info(phydev->attached_dev, "Link is Down\n");
  bool tx = false;
  bool rx = false;
  phy_get_pause(phydev, &tx, &rx);
  netdev_info(phydev->attached_dev, "Link is Up - %s/%s - flow control %s\n",
              phy_speed_to_str(phydev->speed), phy_duplex_to_str(phydev->duplex),
              flow_control_text(tx, rx));
}

}  // namespace drydock
