// The control registers of the i.MX6UL's Ethernet MAC, which NXP calls both ENET and FEC.
// The MDIO master, the counters and the 1588 timer declare their own.
#pragma once

#include "soc/device.h"

namespace drydock::soc::fec {

// The bits of EIR and EIMR.
enum Event : uint32_t {
  kTimerWrapped = 1U << 15,
  kTimestampAvailable = 1U << 16,
  kWakeUp = 1U << 17,
  kBusError = 1U << 22,
  kMdioDone = 1U << 23,
  kRxBuffer = 1U << 24,
  kRxFrame = 1U << 25,
  kTxBuffer = 1U << 26,
  kTxFrame = 1U << 27,
  kGracefulStop = 1U << 28,
  kBabblingTx = 1U << 29,
  kBabblingRx = 1U << 30,
};

// The layout that TXIC and RXIC share.
struct CoalescingRegister {
  Register control;
  Field<15, 0> ictt{control, "ICTT"};
  Field<27, 20> icft{control, "ICFT"};
  Field<30> iccs{control, "ICCS"};
  Field<31> icen{control, "ICEN"};
};

struct Registers {
  static constexpr Access kW1c = Access::kWriteOneToClear;
  Device* device;

  Register eir{device, 0x004, "EIR"};
  Field<15> ts_timer{eir, "TS_TIMER", kW1c};
  Field<16> ts_avail{eir, "TS_AVAIL", kW1c};
  Field<17> wakeup{eir, "WAKEUP", kW1c};
  Field<22> eberr{eir, "EBERR", kW1c};
  Field<23> mii{eir, "MII", kW1c};
  Field<24> rxb{eir, "RXB", kW1c};
  Field<25> rxf{eir, "RXF", kW1c};
  Field<26> txb{eir, "TXB", kW1c};
  Field<27> txf{eir, "TXF", kW1c};
  Field<28> gra{eir, "GRA", kW1c};
  Field<29> babt{eir, "BABT", kW1c};
  Field<30> babr{eir, "BABR", kW1c};
  Register eimr{device, 0x008, "EIMR"};
  Register rdar{device, 0x010, "RDAR"};
  Field<24> rx_active{rdar, "RDAR", Access::kReadOnly};
  Register tdar{device, 0x014, "TDAR"};
  Field<24> tx_active{tdar, "TDAR", Access::kReadOnly};

  Register ecr{device, 0x024, "ECR", 0xf000'0000};
  Field<0> reset{ecr, "RESET", Access::kSelfClearing};
  Field<1> etheren{ecr, "ETHEREN"};
  Field<2> magicen{ecr, "MAGICEN"};
  Field<3> sleep{ecr, "SLEEP"};
  Field<4> en1588{ecr, "EN1588"};
  Field<6> dbgen{ecr, "DBGEN"};
  Field<8> dbswp{ecr, "DBSWP"};

  Register rcr{device, 0x084, "RCR", 0x05ee'0001};
  Field<0> loop{rcr, "LOOP"};
  Field<1> drt{rcr, "DRT"};
  Field<2> mii_mode{rcr, "MII_MODE"};
  Field<3> prom{rcr, "PROM"};
  Field<4> bc_rej{rcr, "BC_REJ"};
  Field<5> fce{rcr, "FCE"};
  Field<8> rmii_mode{rcr, "RMII_MODE"};
  Field<9> rmii_10t{rcr, "RMII_10T"};
  Field<12> paden{rcr, "PADEN"};
  Field<13> paufwd{rcr, "PAUFWD"};
  Field<14> rx_crcfwd{rcr, "CRCFWD"};
  Field<15> cfen{rcr, "CFEN"};
  Field<29, 16> max_fl{rcr, "MAX_FL"};
  Field<30> nlc{rcr, "NLC"};

  Register tcr{device, 0x0c4, "TCR"};
  Field<0> gts{tcr, "GTS"};
  Field<2> fden{tcr, "FDEN"};
  Field<4> rfc_pause{tcr, "RFC_PAUSE", Access::kReadOnly};
  Field<8> addins{tcr, "ADDINS"};
  Field<9> tx_crcfwd{tcr, "CRCFWD"};

  Register palr{device, 0x0e4, "PALR"};
  Register paur{device, 0x0e8, "PAUR", 0x0000'8808};
  Field<31, 16> paddr2{paur, "PADDR2"};
  Register opd{device, 0x0ec, "OPD", 0x0001'0000};
  Field<15, 0> pause_dur{opd, "PAUSE_DUR"};
  CoalescingRegister txic{{device, 0x0f0, "TXIC"}};
  CoalescingRegister rxic{{device, 0x100, "RXIC"}};
  Register iaur{device, 0x118, "IAUR"};
  Register ialr{device, 0x11c, "IALR"};
  Register gaur{device, 0x120, "GAUR"};
  Register galr{device, 0x124, "GALR"};
  Register tfwr{device, 0x144, "TFWR"};
  Field<5, 0> watermark{tfwr, "TFWR"};
  Field<8> strfwd{tfwr, "STRFWD"};

  Register rdsr{device, 0x180, "RDSR"};
  Field<31, 3> r_des_start{rdsr, "R_DES_START"};
  Register tdsr{device, 0x184, "TDSR"};
  Field<31, 3> x_des_start{tdsr, "X_DES_START"};
  Register mrbr{device, 0x188, "MRBR"};
  Field<13, 4> r_buf_size{mrbr, "R_BUF_SIZE"};

  // FIFO thresholds. The model moves whole frames, so they have no effect.
  Register rsfl{device, 0x190, "RSFL"};
  Register rsem{device, 0x194, "RSEM"};
  Register raem{device, 0x198, "RAEM", 4};
  Register rafl{device, 0x19c, "RAFL", 4};
  Register tsem{device, 0x1a0, "TSEM"};
  Register taem{device, 0x1a4, "TAEM", 4};
  Register tafl{device, 0x1a8, "TAFL", 8};
  Register tipg{device, 0x1ac, "TIPG", 12};

  Register ftrl{device, 0x1b0, "FTRL", 0x7ff};
  Field<13, 0> trunc_fl{ftrl, "TRUNC_FL"};
  Register tacc{device, 0x1c0, "TACC"};
  Field<0> tx_shift16{tacc, "SHIFT16"};
  Field<3> ipchk{tacc, "IPCHK"};
  Field<4> prochk{tacc, "PROCHK"};
  Register racc{device, 0x1c4, "RACC"};
  Field<0> padrem{racc, "PADREM"};
  Field<1> ipdis{racc, "IPDIS"};
  Field<2> prodis{racc, "PRODIS"};
  Field<6> linedis{racc, "LINEDIS"};
  Field<7> rx_shift16{racc, "SHIFT16"};
};

}  // namespace drydock::soc::fec
