#include "miniapp/io/snapshot_files.hpp"

#include <fmt/format.h>

#include "miniapp/io/seismograms.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

SnapshotFiles::SnapshotFiles(const OutputFolder& folder, const waves::Subdomain& subdomain,
                             const SnapshotSettings& settings, const waves::TimeAxis& axis,
                             bool resumes)
    : subdomain_(subdomain), fields_(settings.fields) {
  constexpr std::int64_t most_frames = 10'000;
  for (const Field field : fields_) {
    const std::string name(field_names[static_cast<int>(field)]);
    if (field != Field::strain) columns_.push_back({name, components_in(field)});
    for (int c = 0; c < 6 && field == Field::strain; ++c)
      columns_.push_back({name + std::array{"_xx", "_yy", "_zz", "_yz", "_xz", "_xy"}[c]});
  }
  const auto add = [&](const Path& path, std::int64_t every, PointFile::Extent extent) {
    if (every == 0) return;
    Series& series = series_.emplace_back(Series{path, every, {subdomain, extent, draft_of(path)}});
    subdomain.engine.world().on_root([&] {
      const auto refuse = [&](const std::string& reason) {
        throw InputError(subdomain.problem.origin + ": snapshots: " + reason);
      };
      if (series.file.is_empty()) refuse("the mesh has no free face; leave out surface_every");
      if (axis.steps / every > most_frames)
        refuse(fmt::format("the limit is {} frames; take one every {} steps or more", most_frames,
                           1 + axis.steps / most_frames));
      if (resumes && !std::filesystem::exists(draft_of(path)))
        refuse(draft_of(path).string() + " is gone; put it back, or start again with --overwrite");
    });
    for (std::int64_t step = 0; step < axis.steps; step += every)
      series.frames.push_back({axis.at(step), fmt::format("_{}", step)});
    if (!resumes) series.file.create(columns_, series.frames);
  };
  add(folder.volume(), settings.volume_every, PointFile::Extent::volume);
  add(folder.surface(), settings.surface_every, PointFile::Extent::surface);
}

waves::Movie SnapshotFiles::movie() const {
  if (series_.empty()) return {};
  return {[this](std::int64_t step) {
            return std::ranges::any_of(
                series_, [&](const Series& series) { return step % series.every == 0; });
          },
          [this](const waves::Frame& frame) { write(frame); }};
}

void SnapshotFiles::write(const waves::Frame& frame) const {
  const auto values = [&](const ElementSlot& slot) {
    std::vector<double> all;
    for (const codelets::Sample<double>& sample :
         frame.samples(subdomain_, slot.block, slot.element)) {
      for (const Field field : fields_) {
        for (int c = 0; c < components_in(field); ++c) all.push_back(value_of(sample, field, c));
      }
    }
    return all;
  };
  for (const Series& series : series_) {
    if (frame.step % series.every == 0)
      series.file.write(columns_, values, series.frames[frame.step / series.every].suffix);
  }
}

void SnapshotFiles::publish() const {
  subdomain_.engine.world().on_root([&] {
    for (const Series& series : series_) {
      write_text(index_of(series.path), series.file.index(series.path, columns_, series.frames));
      publish_draft(series.path);
    }
  });
}

}  // namespace starsem::io
