// The Davicom DM9000A: a MAC, a PHY and 16 KiB of SRAM behind two ports. The CPU writes a
// register's number to INDEX and then uses DATA, and moves every frame through DATA itself.
//
// Not modelled: flow control, wake-on-LAN, the checksum engines' receive side and the GPIO pins.
#include <soc/sdk.h>

namespace
{

using namespace drydock::soc;

// The indexed registers are declared from here on, where the bus cannot reach them.
constexpr uint32_t kIndexed = 0x100;
// The indexes that turn DATA into a window on the SRAM.
enum Command : uint8_t {
	kPeekRx = 0xf0,
	kReadRx = 0xf2,
	kWriteTx = 0xf8
};

constexpr size_t kTxRoom = 3 << 10;
constexpr size_t kRxRoom = 13 << 10;
constexpr size_t kRxHeaderSize = 4;
constexpr size_t kLongestFrame = 1522; // With its FCS.
constexpr uint8_t kFrameIsReady = 0x01;
constexpr uint8_t kWasMulticast = 0x40;
constexpr Time kResetTime = 10us;
constexpr Time kSerialTime = 30us; // For one word of the PHY or the EEPROM.

class Dm9000 : public Device, public EthernetInterface, EthernetPort
{
      public:
	explicit Dm9000(const Node &node) : Device(node)
	{
		for (uint32_t i = 0; i < kMacAddressSize; ++i)
			par_.emplace_back(this, kIndexed + 0x10 + i, "PAR" + std::to_string(i), 0,
					  k8);
		for (uint32_t i = 0; i < 8; ++i)
			mar_.emplace_back(this, kIndexed + 0x16 + i, "MAR" + std::to_string(i), 0,
					  k8);
		eeprom_.fill(0xffff);

		data_.on_read([this] { data_.set(read_data()); });
		data_.on_write([this](uint32_t word) { write_data(word); });
		ncr_.on_write([this](uint32_t) { control(); });
		nsr_.on_read([this] {
			link_.set(wire().link_up());
			speed_10_.set(phy_.megabits() == 10);
		});
		tcr_.on_write([this](uint32_t) { transmit(); });
		epcr_.on_write([this](uint32_t) { start_serial_access(); });
		gpr_.on_write([this](uint32_t) { phy_.set_powered(!phy_down_); });
		isr_.on_write([this](uint32_t) { update_interrupt(); });
		imr_.on_write([this](uint32_t) { update_interrupt(); });

		phy_.attach_mac(*this);
		phy_.set_powered(false);
		phy_.on_link = [this](bool up) {
			full_duplex_.set(up && phy_.is_full_duplex());
			link_changed_.set();
			update_interrupt();
		};
	}

	Wire &wire() override
	{
		return phy_.wire();
	}

      private:
	uint32_t read_data()
	{
		// A real chip prefetches, which is why drivers peek twice.
		if (index_.value() == kPeekRx)
			return rx_.empty() ? 0 : rx_.front();
		if (index_.value() == kReadRx)
			return rx_.pop();
		uint32_t value = 0;
		read(kIndexed + index_.value(), 1, value);
		return value;
	}

	void write_data(uint32_t word)
	{
		if (index_.value() != kWriteTx) {
			write(kIndexed + index_.value(), 1, word);
		} else if (!tx_.push(word)) {
			driver_did_wrong("wrote more than the 3 KiB that the transmit SRAM holds");
		}
	}

	// The PHY, its supply and the station's address outlast a software reset.
	void control()
	{
		if (!reset_ || reset_done_.armed())
			return;
		for (Register *each : { &nsr_, &tcr_, &rcr_, &tccr_, &isr_, &imr_ })
			each->reset();
		rx_.clear();
		tx_.clear();
		update_interrupt();
		reset_done_.arm_in(kResetTime);
	}

	void transmit()
	{
		if (!tx_request_ || is_sending_)
			return;
		const size_t size = tx_length_high_.value() << 8 | tx_length_low_.value();
		if (size > 2 * tx_.size())
			driver_did_wrong("sent more bytes than it had written");
		frame_.resize(std::max(size + 1, kShortestFrame));
		for (size_t at = 0; at < size; at += 2)
			store(&frame_[at], tx_.pop());
		std::fill(frame_.data() + size, frame_.data() + frame_.size(), 0);
		frame_.resize(std::max(size, kShortestFrame));
		insert_checksums();
		is_sending_ = true;
		phy_.transmit(frame_);
	}

	void insert_checksums()
	{
		const FrameLayout layout(frame_);
		if (!layout.is_ipv4())
			return;
		if (ip_checksum_)
			layout.fill_ip_checksum(frame_);
		if ((layout.protocol == IpProtocol::kTcp && tcp_checksum_) ||
		    (layout.protocol == IpProtocol::kUdp && udp_checksum_))
			layout.fill_transport_checksum(frame_);
	}

	// The two frames that the SRAM can hold take turns with these bits.
	void sent(Refusal /*refusal*/) override
	{
		is_sending_ = false;
		if (!tx_request_)
			return;
		tx_request_.clear();
		(is_second_ = !is_second_) ? tx_1_ended_.set() : tx_2_ended_.set();
		transmitted_.set();
		update_interrupt();
	}

	// The low six bits of a group address's CRC pick one bit of MAR.
	bool wants(Bytes address) const
	{
		if (!(address[0] & 1))
			return std::ranges::equal(address, par_, {}, {}, &Register::value);
		const uint32_t bit = ~frame_check_sequence(address) % 64;
		return all_multicast_ || mar_[bit / 8].value() >> bit % 8 & 1;
	}

	Refusal receive(Bytes frame) override
	{
		const size_t size = frame.size() + kFcsSize;
		if (!rx_enable_)
			return "MAC: not enabled";
		if (frame.size() < kShortestFrame)
			return "MAC: frame is too short";
		if (size > kLongestFrame && discard_long_)
			return "MAC: frame is too long";
		if (!promiscuous_ && !wants(frame.first(kMacAddressSize)))
			return "MAC: addressed to another station";
		if (kRxHeaderSize + size + 1 > kRxRoom - 2 * rx_.size()) {
			overflowed_.set();
			update_interrupt();
			return "MAC: receive SRAM is full";
		}
		std::vector<uint8_t> bytes(size + 1);
		store(copy(frame, bytes.data()), frame_check_sequence(frame));
		rx_.push((frame[0] & 1 ? kWasMulticast << 8 : 0) | kFrameIsReady);
		rx_.push(size);
		for (size_t at = 0; at < size; at += 2)
			rx_.push(load<uint16_t>(&bytes[at]));
		received_.set();
		update_interrupt();
		return {};
	}

	void start_serial_access()
	{
		if (!serial_read_ && !serial_write_)
			return;
		serial_busy_.set();
		serial_done_.arm_in(kSerialTime);
	}

	void finish_serial_access()
	{
		serial_busy_.clear();
		uint32_t word = epdr_high_.value() << 8 | epdr_low_.value();
		const uint32_t address = word_address_.get();
		if (serial_write_ && to_phy_)
			phy_.write(2 * (address % 32), 2, word);
		if (serial_write_ && !to_phy_ && eeprom_writable_)
			eeprom_[address] = word;
		if (!serial_read_)
			return;
		word = eeprom_[address];
		if (to_phy_)
			phy_.read(2 * (address % 32), 2, word);
		epdr_low_.set(word & 0xff);
		epdr_high_.set(word >> 8);
	}

	void update_interrupt()
	{
		irq_.set(isr_.value() & enabled_events_.get());
	}

	static constexpr Width k8 = Width::k8;
	Register index_{ this, 0, "INDEX", 0, k8 };
	Register data_{ this, 4, "DATA", 0, Width::k16 };

	Register ncr_{ this, kIndexed + 0x00, "NCR", 0, k8 };
	Field<0> reset_{ ncr_, "RST" };
	Field<2, 1> loopback_{ ncr_, "LBK" };
	Field<3> full_duplex_{ ncr_, "FDX", Access::kReadOnly };
	Field<6> wake_enable_{ ncr_, "WAKEEN" };
	Register nsr_{ this, kIndexed + 0x01, "NSR", 0, k8 };
	Field<2> tx_1_ended_{ nsr_, "TX1END", Access::kClearOnRead };
	Field<3> tx_2_ended_{ nsr_, "TX2END", Access::kClearOnRead };
	Field<5> woken_{ nsr_, "WAKEST", Access::kClearOnRead };
	Field<6> link_{ nsr_, "LINKST", Access::kReadOnly };
	Field<7> speed_10_{ nsr_, "SPEED", Access::kReadOnly };
	Register tcr_{ this, kIndexed + 0x02, "TCR", 0, k8 };
	Field<0> tx_request_{ tcr_, "TXREQ" };
	Register rcr_{ this, kIndexed + 0x05, "RCR", 0, k8 };
	Field<0> rx_enable_{ rcr_, "RXEN" };
	Field<1> promiscuous_{ rcr_, "PRMSC" };
	Field<3> all_multicast_{ rcr_, "ALL" };
	Field<4> discard_bad_crc_{ rcr_, "DIS_CRC" };
	Field<5> discard_long_{ rcr_, "DIS_LONG" };
	Register bptr_{ this, kIndexed + 0x08, "BPTR", 0x37, k8 };
	Register fcr_{ this, kIndexed + 0x0a, "FCR", 0, k8 };
	Register epcr_{ this, kIndexed + 0x0b, "EPCR", 0, k8 };
	Field<0> serial_busy_{ epcr_, "ERRE", Access::kReadOnly };
	Field<1> serial_write_{ epcr_, "ERPRW" };
	Field<2> serial_read_{ epcr_, "ERPRR" };
	Field<3> to_phy_{ epcr_, "EPOS" };
	Field<4> eeprom_writable_{ epcr_, "WEP" };
	Register epar_{ this, kIndexed + 0x0c, "EPAR", 0x40, k8 };
	Field<5, 0> word_address_{ epar_, "EROA" };
	Field<7, 6> phy_address_{ epar_, "PHY_ADR" };
	Register epdr_low_{ this, kIndexed + 0x0d, "EPDRL", 0, k8 };
	Register epdr_high_{ this, kIndexed + 0x0e, "EPDRH", 0, k8 };
	std::deque<Register> par_; // The station's address.
	std::deque<Register> mar_; // The multicast hash.
	Register gpcr_{ this, kIndexed + 0x1e, "GPCR", 0x01, k8 };
	Register gpr_{ this, kIndexed + 0x1f, "GPR", 0x01, k8 };
	Field<0> phy_down_{ gpr_, "PHYPD" };
	Register vendor_low_{ this, kIndexed + 0x28, "VIDL", 0x46, k8 };
	Register vendor_high_{ this, kIndexed + 0x29, "VIDH", 0x0a, k8 };
	Register product_low_{ this, kIndexed + 0x2a, "PIDL", 0x00, k8 };
	Register product_high_{ this, kIndexed + 0x2b, "PIDH", 0x90, k8 };
	Register revision_{ this, kIndexed + 0x2c, "CHIPR", 0x19, k8 };
	Register smcr_{ this, kIndexed + 0x2f, "SMCR", 0, k8 };
	Register tccr_{ this, kIndexed + 0x31, "TCSCR", 0, k8 };
	Field<0> ip_checksum_{ tccr_, "IPCSE" };
	Field<1> tcp_checksum_{ tccr_, "TCPCSE" };
	Field<2> udp_checksum_{ tccr_, "UDPCSE" };
	Register rcsr_{ this, kIndexed + 0x32, "RCSCSR", 0, k8 };
	Register tx_length_low_{ this, kIndexed + 0xfc, "TXPLL", 0, k8 };
	Register tx_length_high_{ this, kIndexed + 0xfd, "TXPLH", 0, k8 };
	Register isr_{ this, kIndexed + 0xfe, "ISR", 0, k8 };
	Field<0> received_{ isr_, "PR", Access::kWriteOneToClear };
	Field<1> transmitted_{ isr_, "PT", Access::kWriteOneToClear };
	Field<2> overflowed_{ isr_, "ROS", Access::kWriteOneToClear };
	Field<3> overflows_wrapped_{ isr_, "ROO", Access::kWriteOneToClear };
	Field<5> link_changed_{ isr_, "LNKCHG", Access::kWriteOneToClear };
	Register imr_{ this, kIndexed + 0xff, "IMR", 0, k8 };
	Field<5, 0> enabled_events_{ imr_, "EVENTS" };
	Field<7> pointers_wrap_{ imr_, "PAR" };

	Phy phy_{ node(), 0x0181'b8a0 };
	Fifo<uint16_t, kTxRoom / 2> tx_;
	Fifo<uint16_t, kRxRoom / 2> rx_;
	std::array<uint16_t, 64> eeprom_{};
	std::vector<uint8_t> frame_;
	bool is_sending_ = false;
	bool is_second_ = false;
	IrqLine irq_ = interrupt(0);
	Timer reset_done_ = timer([this] { reset_.clear(); });
	Timer serial_done_ = timer([this] { finish_serial_access(); });
};

const Model<Dm9000> kModel("davicom,dm9000");

} // namespace
