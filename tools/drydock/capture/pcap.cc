// Classic captures, which libpcap reads.
#include <pcap/pcap.h>

#include <array>

#include "soc/error.h"
#include "tools/drydock/capture/format.h"

namespace drydock {
namespace {

class Pcap : public CaptureFormat {
 public:
  explicit Pcap(pcap_t* pcap) : pcap_(pcap, pcap_close) {
    const int link = pcap_datalink(pcap);
    link_ = link == DLT_RAW ? LinkType::kRawIp : static_cast<LinkType>(link);
    const int extension = pcap_datalink_ext(pcap);
    if (LT_FCS_LENGTH_PRESENT(extension)) fcs_size_ = 2 * LT_FCS_LENGTH(extension);
  }

  bool next(CapturedFrame& frame) override {
    pcap_pkthdr* header = nullptr;
    const uint8_t* bytes = nullptr;
    const int result = pcap_next_ex(pcap_.get(), &header, &bytes);
    if (result == PCAP_ERROR) throw InputError(pcap_geterr(pcap_.get()));
    if (result != 1) return false;
    // libpcap gives times after 2038 as negative. The field is unsigned.
    frame = {std::chrono::seconds(static_cast<uint32_t>(header->ts.tv_sec)) +
                 soc::Time(static_cast<uint32_t>(header->ts.tv_usec)),
             {bytes, header->caplen},
             header->len,
             link_,
             fcs_size_};
    return true;
  }

 private:
  std::unique_ptr<pcap_t, void (*)(pcap_t*)> pcap_;
  LinkType link_;
  uint8_t fcs_size_ = 0;
};

}  // namespace

std::unique_ptr<CaptureFormat> open_pcap(Stream stream) {
  std::array<char, PCAP_ERRBUF_SIZE> why{};
  pcap_t* pcap = pcap_fopen_offline_with_tstamp_precision(stream.get(), PCAP_TSTAMP_PRECISION_NANO,
                                                          why.data());
  if (!pcap) throw InputError(why.data());
  std::ignore = stream.release();  // libpcap closes it.
  return std::make_unique<Pcap>(pcap);
}

}  // namespace drydock
