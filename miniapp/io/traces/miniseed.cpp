#include "miniapp/io/traces/miniseed.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <mutex>

#include "miniapp/io/files/text_file.hpp"
#include "starsem/error.hpp"

// It comes last, because it defines a macro named `bit`.
#include <libmseed.h>

namespace starsem::io {
namespace {

/// Whether the library has found a compressed record's checksum wrong, which it only logs.
bool is_damaged = false;

/// The library has global settings, so whoever calls it holds this.
[[nodiscard]] std::unique_lock<std::mutex> take_library() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  const auto note = [](char* message) {  // NOLINT(readability-non-const-parameter): its type
    is_damaged |= std::string_view(message).find("integrity") != std::string_view::npos;
  };
  ms_loginit(note, nullptr, note, nullptr);
  is_damaged = false;
  return lock;
}

struct SeedRecord {
  SeedRecord() = default;
  ~SeedRecord() { msr_free(&own); }
  SeedRecord(const SeedRecord&) = delete;
  SeedRecord& operator=(const SeedRecord&) = delete;

  MSRecord* own = msr_init(nullptr);
};

template <class T>
std::vector<double> samples_as(const MSTraceSeg& piece) {
  const auto* first = static_cast<const T*>(piece.datasamples);
  return {first, first + piece.numsamples};
}

}  // namespace

bool is_miniseed(std::string_view head) {
  return head.starts_with("MS\3") || (head.size() >= MINRECLEN && MS_ISVALIDHEADER(head.data()));
}

std::vector<Recording> read_miniseed(const Path& path) {
  std::string bytes = read_text(path, max_data_bytes);
  const auto refuse = [&](std::string_view reason) {
    return InputError(fmt::format("{}: {}", path.string(), reason));
  };
  if (bytes.starts_with("MS\3")) throw refuse("is miniSEED 3; convert it to miniSEED 2");
  const std::size_t size = bytes.size();
  bytes.resize(size + (1 << 17));  // The library follows a header's offsets before it checks them.
  const auto lock = take_library();
  const auto release = [](MSTraceList* list) { mstl_free(&list, 0); };
  const std::unique_ptr<MSTraceList, decltype(release)> list(mstl_init(nullptr));
  SeedRecord record;
  for (std::size_t offset = 0; offset + MINRECLEN <= size;) {
    const auto left = static_cast<int>(std::min<std::size_t>(size - offset, MAXRECLEN));
    const int status = msr_parse(&bytes[offset], left, &record.own, /*reclen=*/-1, 1, 0);
    if (status == MS_NOTSEED) {  // such as the padding and the volume headers of full SEED
      offset += MINRECLEN;
      continue;
    }
    if (status != MS_NOERROR || is_damaged) {
      throw refuse(fmt::format(
          "the record at byte {} is {}; fetch or write the file again", offset,
          status > 0 ? "cut short, or lacks the blockette 1000 with its length" : "damaged"));
    }
    offset += record.own->reclen;
    if (record.own->numsamples == 0 || record.own->sampletype == 'a') continue;
    if (mstl_addmsr(list.get(), record.own, 0, /*autoheal=*/1, -1, -1) == nullptr)
      throw refuse("a channel's records hold different types of number; write it again in one");
  }
  std::vector<Recording> all;
  for (const MSTraceID* id = list->traces; id != nullptr; id = id->next) {
    for (const MSTraceSeg* piece = id->first; piece != nullptr; piece = piece->next) {
      all.push_back({.station = fmt::format("{}.{}", id->network, id->station),
                     .channel = id->channel,
                     .dt = 1 / piece->samprate,
                     .samples = piece->sampletype == 'i'   ? samples_as<std::int32_t>(*piece)
                                : piece->sampletype == 'f' ? samples_as<float>(*piece)
                                                           : samples_as<double>(*piece),
                     .date = static_cast<double>(piece->starttime) / HPTMODULUS,
                     .location = id->location});
    }
  }
  if (all.empty() && !is_miniseed(bytes)) throw refuse("is not miniSEED");
  return all;
}

/// Blockette 100 holds a rate that is no simple fraction, and 1001 the microseconds.
void write_miniseed(const Path& path, const std::string& station, const std::string& channel,
                    double date, const TimeAxis& axis, std::span<const double> values) {
  std::vector<double> samples(values.begin(), values.end());
  std::string bytes;
  auto lock = take_library();
  const SeedRecord record;
  MSRecord& own = *record.own;
  station.substr(0, station.find('.')).copy(own.network, max_seed_network);
  station.substr(station.find('.') + 1).copy(own.station, max_seed_station);
  channel.copy(own.channel, 3);
  own.dataquality = 'D';
  own.starttime = std::llround(HPTMODULUS * date) + std::llround(HPTMODULUS * axis.start);
  own.samprate = 1 / axis.dt;
  own.reclen = 4096;
  own.encoding = DE_FLOAT64;
  own.byteorder = 1;
  own.sampletype = 'd';
  own.numsamples = std::ssize(samples);
  const auto add = [&](int type, auto blockette) {
    msr_addblockette(&own, reinterpret_cast<char*>(&blockette), sizeof blockette, type, 0);
  };
  add(1000, blkt_1000_s{});
  add(1001, blkt_1001_s{});
  add(100, blkt_100_s{static_cast<float>(own.samprate), 0, {}});
  const auto append = [](char* packed, int length, void* all) {
    static_cast<std::string*>(all)->append(packed, length);
  };
  own.datasamples = samples.data();
  const int records = msr_pack(&own, append, &bytes, nullptr, /*flush=*/1, 0);
  own.datasamples = nullptr;
  lock.unlock();
  if (records < 0) throw std::runtime_error(path.string() + ": cannot be packed as miniSEED");
  write_text(path, bytes, std::ios::binary);
}

}  // namespace starsem::io
