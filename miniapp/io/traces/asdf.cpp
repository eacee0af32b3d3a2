#include "miniapp/io/traces/asdf.hpp"

#include <fmt/format.h>

#include <cmath>

#include "miniapp/io/parallel/shared_tables.hpp"
#include "miniapp/io/traces/dates.hpp"

namespace starsem::io {

AsdfFile::AsdfFile(const runtime::World& world, Path path, AsdfLayout layout)
    : world_(world),
      path_(std::move(path)),
      layout_(std::move(layout)),
      dates_(date_text(layout_.date + layout_.axis.start) + "__" +
             date_text(layout_.date + layout_.axis.at(layout_.axis.steps - 1))) {
  if (!world.is_root()) return;
  std::packaged_task<std::vector<std::size_t>(std::stop_token)> task(
      std::bind_front(&AsdfFile::create, this));
  offsets_ = task.get_future();
  maker_ = std::jthread(std::move(task));
}

std::string AsdfFile::table_of(std::size_t station, std::size_t trace) const {
  const auto& [channel, tag] = layout_.traces[trace];
  return fmt::format("{}..{}__{}__{}", layout_.stations[station], channel, dates_, tag);
}

std::vector<std::size_t> AsdfFile::create(const std::stop_token& stop) const {
  const auto& [date, axis, stations, traces, inventories, event] = layout_;
  const Hdf5File::Attributes attributes{
      {"starttime", std::int64_t{std::llround(1e6 * date) * 1000 + std::llround(1e9 * axis.start)}},
      {"sampling_rate", 1 / axis.dt}};
  std::filesystem::create_directories(path_.parent_path());
  Hdf5File file(path_, Hdf5File::Mode::create);
  file.set_text_attribute("file_format", "ASDF");
  file.set_text_attribute("file_format_version", "1.0.3");
  for (const char* group : {"Waveforms", "AuxiliaryData", "Provenance"}) file.create_group(group);
  const auto add_document = [&](const std::string& name, std::string_view text) {
    file.create_table<char>(name, text.size(), 1);
    file.write_rows<char>(name, 0, text);
  };
  if (!event.empty()) add_document("QuakeML", event);
  std::vector<std::size_t> offsets;
  std::vector<std::string> names(traces.size());
  for (std::size_t s = 0; s < stations.size() && !names.empty() && !stop.stop_requested(); ++s) {
    for (std::size_t t = 0; t < names.size(); ++t) names[t] = table_of(s, t);
    std::ranges::copy(
        file.create_group_of_series("Waveforms/" + stations[s], names, axis.steps, attributes),
        std::back_inserter(offsets));
    if (!inventories.empty())
      add_document("Waveforms/" + stations[s] + "/StationXML", inventories[s]);
  }
  file.flush();
  return offsets;
}

/// A rank that is alone needs neither MPI-IO nor HDF5, which would open every table again.
void AsdfFile::finish(const std::function<void(const Sink&)>& produce, const Path& destination) {
  std::vector<std::size_t> offsets;
  world_.on_root([&] { offsets = offsets_.get(); });
  if (world_.size() == 1) {
    world_.together([&] {
      PatchedFile file(path_);
      produce([&](std::size_t station, std::size_t trace, std::span<const double> values) {
        file.write(offsets[station * layout_.traces.size() + trace], std::as_bytes(values));
      });
      file.close();
    });
  } else {
    write_own_tables(world_, path_, [&](Hdf5File& file) {
      produce([&](std::size_t station, std::size_t trace, std::span<const double> values) {
        file.write_rows(
            fmt::format("Waveforms/{}/{}", layout_.stations[station], table_of(station, trace)), 0,
            values);
      });
    });
  }
  world_.on_root([&] { std::filesystem::rename(path_, destination); });
}

}  // namespace starsem::io
