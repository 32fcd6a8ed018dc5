// The OpenCores 10/100 Ethernet MAC. Its 128 descriptors are registers, the transmit ones first,
// and it moves the frames that they point to by DMA.
//
// Not modelled: half duplex, flow control, loopback and scanning the PHY's status.
#include <soc/sdk.h>

namespace
{

using namespace drydock::soc;

constexpr uint32_t kDescriptors = 128;
constexpr uint32_t kFirstDescriptor = 0x400;
constexpr Time kMdioFrameTime = 26us;

struct Descriptor {
	Descriptor(Device *mac, uint32_t number)
	    : control(mac, kFirstDescriptor + 8 * number, "BD" + std::to_string(number)),
	      pointer(mac, kFirstDescriptor + 8 * number + 4, "PNT" + std::to_string(number))
	{
	}

	Register control;
	Field<10, 0> status{ control, "STATUS" };
	Field<11> add_crc{ control, "CRC" };
	Field<12> pad{ control, "PAD" };
	Field<13> wrap{ control, "WR" };
	Field<14> interrupts{ control, "IRQ" };
	Field<15> owned{ control, "RD/E" };
	Field<31, 16> length{ control, "LEN" };
	Register pointer;
};

// Descriptor::status
constexpr uint32_t kOverrun = 1 << 6;
constexpr uint32_t kMiss = 1 << 7;
constexpr uint32_t kUnderrun = 1 << 8;

class Ethoc : public Device, public EthernetInterface, EthernetPort
{
      public:
	explicit Ethoc(const Node &node) : Device(node)
	{
		set_narrowest_access(Width::k32);
		for (uint32_t number = 0; number < kDescriptors; ++number)
			descriptors_.emplace_back(this, number).control.on_write([this](uint32_t) {
				transmit();
			});
		moder_.on_write([this](uint32_t) { control(); });
		int_source_.on_write([this](uint32_t) { update_interrupt(); });
		int_mask_.on_write([this](uint32_t) { update_interrupt(); });
		mii_command_.on_write([this](uint32_t) { start_mdio_frame(); });
	}

	void connect() override
	{
		mdio_.find_devices(node());
		const std::optional<Node> phy = node().phandle("phy-handle");
		if (!phy)
			node().reject("needs a 'phy-handle'");
		phy_ = &node().board().peer<EthernetPhy>(node(), *phy, "an Ethernet PHY");
		phy_->attach_mac(*this);
	}

	Wire &wire() override
	{
		return phy_->wire();
	}

      private:
	uint32_t tx_count() const
	{
		return std::min(tx_bd_num_.value(), kDescriptors);
	}

	// Each direction starts from its first descriptor when it is enabled.
	void control()
	{
		if (!rx_enable_)
			rx_next_ = 0;
		if (!tx_enable_)
			tx_next_ = 0;
		if (!tx_enable_)
			sending_ = nullptr;
		transmit();
	}

	void transmit()
	{
		if (!tx_enable_ || is_on_wire_ || tx_next_ >= tx_count())
			return;
		Descriptor &next = descriptors_[tx_next_];
		if (!next.owned)
			return;
		sending_ = &next;
		frame_.resize(next.length.get());
		if (!dram().read(PhysAddr{ next.pointer.value() }, frame_))
			return finish_sending(kUnderrun);
		if (pad_ || next.pad)
			frame_.resize(std::max(frame_.size(), kShortestFrame));
		if (!add_crc_ && !next.add_crc)
			model_lacks("sending a frame whose FCS the driver supplies");
		is_on_wire_ = true;
		phy_->transmit(frame_);
	}

	void sent(Refusal /*refusal*/) override
	{
		is_on_wire_ = false;
		sending_ ? finish_sending(0) : transmit();
	}

	void finish_sending(uint32_t status)
	{
		Descriptor &done = *std::exchange(sending_, nullptr);
		done.status.set(status);
		done.owned.clear();
		tx_next_ = done.wrap ? 0 : (tx_next_ + 1) % std::max(tx_count(), 1U);
		if (done.interrupts)
			status ? tx_error_.set() : tx_done_.set();
		update_interrupt();
		transmit();
	}

	// The hash takes the top six bits of the CRC as it is sent, which are its low six here,
	// reversed.
	bool wants(Bytes frame) const
	{
		const uint64_t address = load_be48(frame.data());
		if (address == 0xffff'ffff'ffff)
			return !reject_broadcast_;
		if (!(frame[0] & 1))
			return address == (uint64_t{ mac_high_.value() } << 32 | mac_low_.value());
		const uint32_t crc = ~frame_check_sequence(frame.first(kMacAddressSize));
		uint32_t bit = 0;
		for (int i = 0; i < 6; ++i)
			bit = bit << 1 | (crc >> i & 1);
		return (bit < 32 ? hash_low_ : hash_high_).value() >> bit % 32 & 1;
	}

	Refusal receive(Bytes frame) override
	{
		const size_t size = frame.size() + kFcsSize;
		if (!rx_enable_ || tx_count() + rx_next_ >= kDescriptors)
			return "MAC: not enabled";
		if (size < shortest_.get())
			return "MAC: frame is too short";
		if (size > longest_.get())
			return "MAC: frame is too long";
		if (!promiscuous_ && !wants(frame))
			return "MAC: addressed to another station";
		Descriptor &next = descriptors_[tx_count() + rx_next_];
		if (!next.owned) {
			busy_.set();
			update_interrupt();
			return "MAC: no empty receive descriptor";
		}
		uint8_t *to = dram().begin_write(PhysAddr{ next.pointer.value() }, size);
		if (to)
			store(copy(frame, to), frame_check_sequence(frame));
		next.length.set(size);
		next.status.set((to ? 0 : kOverrun) | (wants(frame) ? 0 : kMiss));
		next.owned.clear();
		rx_next_ = next.wrap ? 0 : (rx_next_ + 1) % (kDescriptors - tx_count());
		if (next.interrupts)
			to ? rx_done_.set() : rx_error_.set();
		update_interrupt();
		return to ? Refusal() : "MAC: bus error";
	}

	void start_mdio_frame()
	{
		if (!mii_read_ && !mii_write_)
			return;
		mii_busy_.set();
		mdio_done_.arm_in(kMdioFrameTime);
	}

	void finish_mdio_frame()
	{
		if (mii_write_)
			mdio_.write(mii_phy_.get(), mii_register_.get(), mii_tx_data_.value());
		if (mii_read_)
			mii_rx_data_.set(mdio_.read(mii_phy_.get(), mii_register_.get()));
		mii_busy_.clear();
	}

	void update_interrupt()
	{
		irq_.set(int_source_.value() & int_mask_.value());
	}

	Register moder_{ this, 0x00, "MODER", 0xa000 };
	Field<0> rx_enable_{ moder_, "RXEN" };
	Field<1> tx_enable_{ moder_, "TXEN" };
	Field<3> reject_broadcast_{ moder_, "BRO" };
	Field<5> promiscuous_{ moder_, "PRO" };
	Field<10> full_duplex_{ moder_, "FULLD" };
	Field<13> add_crc_{ moder_, "CRCEN" };
	Field<15> pad_{ moder_, "PAD" };
	Register int_source_{ this, 0x04, "INT_SOURCE" };
	Field<0> tx_done_{ int_source_, "TXB", Access::kWriteOneToClear };
	Field<1> tx_error_{ int_source_, "TXE", Access::kWriteOneToClear };
	Field<2> rx_done_{ int_source_, "RXB", Access::kWriteOneToClear };
	Field<3> rx_error_{ int_source_, "RXE", Access::kWriteOneToClear };
	Field<4> busy_{ int_source_, "BUSY", Access::kWriteOneToClear };
	Field<6, 5> control_frames_{ int_source_, "RXC/TXC", Access::kWriteOneToClear };
	Register int_mask_{ this, 0x08, "INT_MASK" };
	Register ipgt_{ this, 0x0c, "IPGT", 0x12 };
	Register ipgr1_{ this, 0x10, "IPGR1", 0x0c };
	Register ipgr2_{ this, 0x14, "IPGR2", 0x12 };
	Register packetlen_{ this, 0x18, "PACKETLEN", 0x0040'0600 };
	Field<15, 0> longest_{ packetlen_, "MAXFL" };
	Field<31, 16> shortest_{ packetlen_, "MINFL" };
	Register collconf_{ this, 0x1c, "COLLCONF", 0x000f'003f };
	Register tx_bd_num_{ this, 0x20, "TX_BD_NUM", 0x40 };
	Register ctrlmoder_{ this, 0x24, "CTRLMODER" };
	Register miimoder_{ this, 0x28, "MIIMODER", 0x64 };
	Register mii_command_{ this, 0x2c, "MIICOMMAND" };
	Field<1> mii_read_{ mii_command_, "RSTAT" };
	Field<2> mii_write_{ mii_command_, "WCTRLDATA" };
	Register mii_address_{ this, 0x30, "MIIADDRESS" };
	Field<4, 0> mii_phy_{ mii_address_, "FIAD" };
	Field<12, 8> mii_register_{ mii_address_, "RGAD" };
	Register mii_tx_data_{ this, 0x34, "MIITX_DATA" };
	Register mii_rx_data_{ this, 0x38, "MIIRX_DATA" };
	Register mii_status_{ this, 0x3c, "MIISTATUS" };
	Field<1> mii_busy_{ mii_status_, "BUSY", Access::kReadOnly };
	Register mac_low_{ this, 0x40, "MAC_ADDR0" };
	Register mac_high_{ this, 0x44, "MAC_ADDR1" };
	Register hash_low_{ this, 0x48, "ETH_HASH0_ADR" };
	Register hash_high_{ this, 0x4c, "ETH_HASH1_ADR" };
	Register txctrl_{ this, 0x50, "ETH_TXCTRL" };
	std::deque<Descriptor> descriptors_;

	MdioBus mdio_;
	EthernetPhy *phy_ = nullptr;
	uint32_t tx_next_ = 0;
	uint32_t rx_next_ = 0; // Counts from the first receive descriptor.
	Descriptor *sending_ = nullptr;
	bool is_on_wire_ = false;
	std::vector<uint8_t> frame_;
	IrqLine irq_ = interrupt(0);
	Timer mdio_done_ = timer([this] { finish_mdio_frame(); });
};

const Model<Ethoc> kModel("opencores,ethoc");

} // namespace
