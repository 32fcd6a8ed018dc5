// SPDX-License-Identifier: GPL-2.0-only
#include <linux/etherdevice.h>
#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#define REG_CONTROL   0x00
#define REG_TX_DATA   0x04
#define REG_TX_LENGTH 0x08
#define REG_RX_LENGTH 0x0c
#define REG_RX_DATA   0x10

#define CONTROL_ENABLE BIT(0)
#define CONTROL_RX_IRQ BIT(1)

bool use_napi = true;
module_param(use_napi, bool, 0644);
EXPORT_SYMBOL_GPL(use_napi);

struct nic {
	void __iomem *regs;
	struct net_device *dev;
	struct napi_struct napi;
};

static __maybe_unused void nic_write_bytes(struct nic *nic, const u8 *bytes, unsigned int size)
{
	unsigned int at;

	for (at = 0; at < size; at += 4) {
		__le32 word = 0;

		memcpy(&word, bytes + at, min(size - at, 4U));
		writel(le32_to_cpu(word), nic->regs + REG_TX_DATA);
	}
}

static __maybe_unused void nic_read_bytes(struct nic *nic, u8 *bytes, unsigned int size)
{
	unsigned int at;

	for (at = 0; at < size; at += 4) {
		__le32 word = cpu_to_le32(readl(nic->regs + REG_RX_DATA));

		memcpy(bytes + at, &word, min(size - at, 4U));
	}
}

static netdev_tx_t nic_start_xmit(struct sk_buff *skb, struct net_device *dev)
{
#ifdef STARTING_POINT
	dev_kfree_skb_any(skb); /* TASK 1 */
#else
	struct nic *nic = netdev_priv(dev);

	nic_write_bytes(nic, skb->data, skb->len);
	writel(skb->len, nic->regs + REG_TX_LENGTH);
	dev_consume_skb_any(skb);
#endif
	return NETDEV_TX_OK;
}

/* NULL if no frame is waiting. One for which there is no memory is lost. */
static struct sk_buff *nic_next_packet(struct nic *nic)
{
	unsigned int length = readl(nic->regs + REG_RX_LENGTH);
	struct sk_buff *skb = length ? netdev_alloc_skb_ip_align(nic->dev, length) : NULL;

	if (!skb)
		return NULL;
#ifdef STARTING_POINT
	dev_kfree_skb_any(skb); /* TASK 2 */
	return NULL;
#else
	nic_read_bytes(nic, skb_put(skb, length), length);
	skb->protocol = eth_type_trans(skb, nic->dev);
	return skb;
#endif
}

static int nic_poll(struct napi_struct *napi, int budget)
{
#ifdef STARTING_POINT
	return 0; /* TASK 3 */
#else
	struct nic *nic = container_of(napi, struct nic, napi);
	struct sk_buff *skb;
	int done;

	for (done = 0; done < budget && (skb = nic_next_packet(nic)); done++)
		napi_gro_receive(napi, skb);
	if (done < budget && napi_complete_done(napi, done))
		writel(CONTROL_ENABLE | CONTROL_RX_IRQ, nic->regs + REG_CONTROL);
	return done;
#endif
}

static irqreturn_t nic_interrupt(int irq, void *data)
{
	struct nic *nic = data;
	struct sk_buff *skb;

#ifdef STARTING_POINT
	/* TASK 3 */
#else
	if (use_napi) {
		writel(CONTROL_ENABLE, nic->regs + REG_CONTROL);
		napi_schedule(&nic->napi);
		return IRQ_HANDLED;
	}
#endif
	skb = nic_next_packet(nic);
	if (skb)
		netif_rx(skb);
	return IRQ_HANDLED;
}

static int nic_open(struct net_device *dev)
{
	struct nic *nic = netdev_priv(dev);

	napi_enable(&nic->napi);
	writel(CONTROL_ENABLE | CONTROL_RX_IRQ, nic->regs + REG_CONTROL);
	return 0;
}

static int nic_stop(struct net_device *dev)
{
	struct nic *nic = netdev_priv(dev);

	napi_disable(&nic->napi);
	writel(0, nic->regs + REG_CONTROL);
	return 0;
}

static const struct net_device_ops nic_ops = {
	.ndo_open = nic_open,
	.ndo_stop = nic_stop,
	.ndo_start_xmit = nic_start_xmit,
	.ndo_set_mac_address = eth_mac_addr,
};

static int nic_probe(struct platform_device *pdev)
{
	struct net_device *dev = devm_alloc_etherdev(&pdev->dev, sizeof(struct nic));
	int irq = platform_get_irq(pdev, 0);
	struct nic *nic;
	int err;

	if (!dev)
		return -ENOMEM;
	if (irq < 0)
		return irq;
	nic = netdev_priv(dev);
	nic->dev = dev;
	nic->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(nic->regs))
		return PTR_ERR(nic->regs);
	SET_NETDEV_DEV(dev, &pdev->dev);
	dev->netdev_ops = &nic_ops;
	eth_hw_addr_random(dev);
	netif_napi_add(dev, &nic->napi, nic_poll);
	err = devm_request_irq(&pdev->dev, irq, nic_interrupt, 0, "nic", nic);
	if (err)
		return err;
	return devm_register_netdev(&pdev->dev, dev);
}

static const struct of_device_id nic_matches[] = { { .compatible = "drydock,nic" }, {} };

static struct platform_driver nic_driver = {
	.probe = nic_probe,
	.driver = { .name = "nic", .of_match_table = nic_matches },
};
module_platform_driver(nic_driver);

MODULE_DESCRIPTION("Lesson 11: a NIC");
MODULE_LICENSE("GPL");
