#include "miniapp/io/traces/asdf.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <utility>

namespace starsem::io {
namespace {

std::string date_text(double date) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}",
                     fmt::gmtime(static_cast<std::time_t>(std::floor(date))));
}

}  // namespace

AsdfFile::AsdfFile(const Path& path, Hdf5File::Mode mode) : file_(path, mode) {
  if (mode != Hdf5File::Mode::create) return;
  file_.set_text_attribute("file_format", "ASDF");
  file_.set_text_attribute("file_format_version", "1.0.3");
  for (const char* group : {"Waveforms", "AuxiliaryData", "Provenance"}) file_.create_group(group);
}

void AsdfFile::add(const std::string& station, std::string_view channel, std::string_view tag,
                   double date, const TimeAxis& axis, std::span<const double> values) {
  if (std::exchange(last_station_, station) != station) file_.create_group("Waveforms/" + station);
  const std::string name =
      fmt::format("Waveforms/{0}/{0}..{1}__{2}__{3}__{4}", station, channel,
                  date_text(date + axis.start), date_text(date + axis.at(axis.steps - 1)), tag);
  file_.create_table<double>(name, values.size(), 1);
  file_.write_rows(name, 0, values);
  file_.set_attribute("starttime",
                      std::llround(1000 * date) * 1'000'000 + std::llround(1e9 * axis.start), name);
  file_.set_real_attribute("sampling_rate", 1 / axis.dt, name);
}

}  // namespace starsem::io
