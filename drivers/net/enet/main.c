// SPDX-License-Identifier: GPL-2.0-only
/* The driver's life, and its entry points. enet.h is the map. */

#include <linux/clk.h>
#include <linux/dma-mapping.h>
#include <linux/ethtool.h>
#include <linux/interrupt.h>
#include <linux/module.h>
#include <linux/of_mdio.h>
#include <linux/of_net.h>
#include <linux/phy.h>
#include <linux/platform_device.h>
#include <linux/regulator/consumer.h>
#include <linux/rtnetlink.h>

#include "enet.h"

static irqreturn_t enet_interrupt(int irq, void *dev_id)
{
	struct enet *enet = dev_id;

	if (!(enet_read(enet, ENET_EIR) & ENET_FRAME_EVENTS))
		return IRQ_NONE;

	enet_write(enet, ENET_EIMR, 0);
	napi_schedule(&enet->napi);
	return IRQ_HANDLED;
}

static int enet_poll(struct napi_struct *napi, int budget)
{
	struct enet *enet = container_of(napi, struct enet, napi);
	int done;

	/* Clear before looking, so that a frame which comes after the look leaves its event set. */
	enet_write(enet, ENET_EIR, ENET_FRAME_EVENTS);

	enet_tx_poll(enet, budget);
	done = enet_rx_poll(enet, budget);

	if (done < budget && napi_complete_done(napi, done))
		enet_write(enet, ENET_EIMR, ENET_FRAME_EVENTS);
	return done;
}

static int enet_open(struct net_device *ndev)
{
	struct enet *enet = netdev_priv(ndev);
	int err;

	err = enet_rx_alloc(enet);
	if (err)
		return err;

	err = request_irq(enet->irq, enet_interrupt, 0, ndev->name, enet);
	if (err)
		goto free_buffers;

	if (!of_phy_get_and_connect(ndev, enet->dev->of_node, enet_adjust_link)) {
		netdev_err(ndev, "cannot connect to the PHY\n");
		err = -ENODEV;
		goto free_irq;
	}

	/* The MAC and the queue start in enet_adjust_link(), once there is a link. */
	netif_stop_queue(ndev);
	phy_set_max_speed(ndev->phydev, SPEED_100);
	phy_start(ndev->phydev);
	return 0;

free_irq:
	free_irq(enet->irq, enet);
free_buffers:
	enet_rx_free(enet);
	return err;
}

static int enet_close(struct net_device *ndev)
{
	struct enet *enet = netdev_priv(ndev);

	phy_stop(ndev->phydev);
	phy_disconnect(ndev->phydev);
	free_irq(enet->irq, enet);
	enet_rx_free(enet);
	return 0;
}

/* Taking the link down and up again restarts the MAC with empty rings. */
static void enet_restart(struct work_struct *work)
{
	struct enet *enet = container_of(work, struct enet, restart_work);

	rtnl_lock();
	if (netif_running(enet->ndev)) {
		phy_stop(enet->ndev->phydev);
		phy_start(enet->ndev->phydev);
	}
	rtnl_unlock();
}

static void enet_tx_timeout(struct net_device *ndev, unsigned int queue)
{
	struct enet *enet = netdev_priv(ndev);

	/* This runs from a timer, and restarting sleeps. */
	ndev->stats.tx_errors++;
	schedule_work(&enet->restart_work);
}

static void enet_get_stats64(struct net_device *ndev, struct rtnl_link_stats64 *stats)
{
	netdev_stats_to_stats64(stats, &ndev->stats);
	stats->rx_missed_errors = enet_read(netdev_priv(ndev), ENET_IEEE_R_MACERR);
}

static const struct net_device_ops enet_netdev_ops = {
	.ndo_open = enet_open,
	.ndo_stop = enet_close,
	.ndo_start_xmit = enet_start_xmit,
	.ndo_tx_timeout = enet_tx_timeout,
	.ndo_set_rx_mode = enet_set_rx_mode,
	.ndo_get_stats64 = enet_get_stats64,
	.ndo_set_mac_address = eth_mac_addr,
	.ndo_validate_addr = eth_validate_addr,
	.ndo_eth_ioctl = phy_do_ioctl_running,
};

static const struct ethtool_ops enet_ethtool_ops = {
	.get_link = ethtool_op_get_link,
	.get_link_ksettings = phy_ethtool_get_link_ksettings,
	.set_link_ksettings = phy_ethtool_set_link_ksettings,
	.nway_reset = phy_ethtool_nway_reset,
};

/* Starts the named clock until the driver goes. @rate may be NULL. */
static int enet_start_clock(struct device *dev, const char *name, unsigned long *rate)
{
	struct clk *clk = devm_clk_get_enabled(dev, name);

	if (IS_ERR(clk))
		return dev_err_probe(dev, PTR_ERR(clk), "cannot start the %s clock\n", name);
	if (rate)
		*rate = clk_get_rate(clk);
	return 0;
}

static int enet_power_up(struct enet *enet)
{
	int err;

	err = devm_regulator_get_enable(enet->dev, "phy");
	if (err)
		return dev_err_probe(enet->dev, err, "cannot power the PHY\n");

	return enet_start_clock(enet->dev, "ipg", &enet->ipg_rate)	   ?:
		       enet_start_clock(enet->dev, "ahb", &enet->ahb_rate) ?:
		       enet_start_clock(enet->dev, "enet_clk_ref", NULL);
}

static int enet_alloc_ring(struct enet *enet, struct enet_ring *ring)
{
	ring->descs = dmam_alloc_coherent(enet->dev, ENET_RING_SIZE * sizeof(*ring->descs),
					  &ring->descs_dma, GFP_KERNEL);
	return ring->descs ? 0 : -ENOMEM;
}

/* Everything but the last step is managed, so it is undone in reverse on failure and on removal. */
static int enet_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct net_device *ndev;
	struct enet *enet;
	int err;

	ndev = devm_alloc_etherdev(dev, sizeof(*enet));
	if (!ndev)
		return -ENOMEM;

	enet = netdev_priv(ndev);
	enet->dev = dev;
	enet->ndev = ndev;
	spin_lock_init(&enet->rcr_lock);
	INIT_WORK(&enet->restart_work, enet_restart);
	platform_set_drvdata(pdev, enet);

	enet->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(enet->regs))
		return PTR_ERR(enet->regs);

	enet->irq = platform_get_irq(pdev, 0);
	if (enet->irq < 0)
		return enet->irq;

	err = enet_power_up(enet);
	if (err)
		return err;

	err = enet_alloc_ring(enet, &enet->rx) ?: enet_alloc_ring(enet, &enet->tx);
	if (err)
		return err;

	enet_mac_init(enet);
	err = devm_add_action_or_reset(dev, enet_mac_shut_down, enet);
	if (err)
		return err;

	err = enet_mdio_init(enet);
	if (err)
		return dev_err_probe(dev, err, "cannot register the MDIO bus\n");

	SET_NETDEV_DEV(ndev, dev);
	ndev->netdev_ops = &enet_netdev_ops;
	ndev->ethtool_ops = &enet_ethtool_ops;
	ndev->hw_features = NETIF_F_RXCSUM;
	ndev->features = ndev->hw_features;
	netif_napi_add(ndev, &enet->napi, enet_poll);
	netif_carrier_off(ndev);
	if (of_get_ethdev_address(dev->of_node, ndev))
		eth_hw_addr_random(ndev);

	/* Last, because the device can be opened before this returns. */
	return register_netdev(ndev);
}

static void enet_remove(struct platform_device *pdev)
{
	struct enet *enet = platform_get_drvdata(pdev);

	/* In this order: until the device is closed, a timeout could queue the work again. */
	unregister_netdev(enet->ndev);
	cancel_work_sync(&enet->restart_work);
}

/* Stopping the PHY stops the MAC. The registers keep their values through a suspend. */
static int enet_suspend(struct device *dev)
{
	struct enet *enet = dev_get_drvdata(dev);

	rtnl_lock();
	if (netif_running(enet->ndev))
		phy_stop(enet->ndev->phydev);
	netif_device_detach(enet->ndev);
	rtnl_unlock();
	return 0;
}

static int enet_resume(struct device *dev)
{
	struct enet *enet = dev_get_drvdata(dev);

	rtnl_lock();
	netif_device_attach(enet->ndev);
	if (netif_running(enet->ndev))
		phy_start(enet->ndev->phydev);
	rtnl_unlock();
	return 0;
}

static DEFINE_SIMPLE_DEV_PM_OPS(enet_pm_ops, enet_suspend, enet_resume);

static const struct of_device_id enet_of_match[] = {
	{ .compatible = "fsl,imx6ul-fec" },
	{},
};
MODULE_DEVICE_TABLE(of, enet_of_match);

static struct platform_driver enet_driver = {
	.driver = {
		.name = "enet",
		.of_match_table = enet_of_match,
		.pm = pm_sleep_ptr(&enet_pm_ops),
	},
	.probe = enet_probe,
	.remove = enet_remove,
};
module_platform_driver(enet_driver);

MODULE_DESCRIPTION("i.MX6UL Ethernet MAC");
MODULE_LICENSE("GPL");
