#include "miniapp/waves/output/snapshot_files.hpp"

#include <fmt/format.h>

#include "miniapp/waves/output/seismograms.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

constexpr const char* next_frame = "next_frame";  ///< the step of the first that is not written

void require_frames(const Path& draft, std::int64_t attempt, std::int64_t steps_done) {
  std::string fault;
  try {
    const Hdf5File file(draft, Hdf5File::Mode::read);
    if (file.find_attribute(next_frame).value_or(steps_done) < steps_done)
      fault = draft.string() + ": is older than the checkpoint";
    if (file.find_attribute("attempt").value_or(0) != attempt)
      fault = draft.string() + ": belongs to another run than the checkpoint";
  } catch (const std::runtime_error& error) {
    fault = error.what();
  }
  if (!fault.empty())
    throw InputError(fault + "; put back this run's snapshots, or start again with --overwrite");
}

void mark(const Path& draft, const char* name, std::int64_t value) {
  Hdf5File file(draft, Hdf5File::Mode::modify);
  file.set_attribute(name, value);
  file.flush();
}

}  // namespace

SnapshotFiles::SnapshotFiles(const OutputFolder& folder, const waves::Domain& domain,
                             const SnapshotSettings& settings, const TimeAxis& axis,
                             std::int64_t attempt, std::int64_t steps_done)
    : domain_(domain), fields_(settings.fields) {
  constexpr std::int64_t most_frames = 10'000;
  for (const Field field : fields_) {
    const std::string name(field_names[static_cast<int>(field)]);
    if (field != Field::strain) columns_.push_back({name, components_in(field)});
    for (int c = 0; c < 6 && field == Field::strain; ++c)
      columns_.push_back({name + std::array{"_xx", "_yy", "_zz", "_yz", "_xz", "_xy"}[c]});
  }
  const auto add = [&](const Path& path, std::int64_t every, PointFile::Extent extent) {
    if (every == 0) return;
    Series& series = series_.emplace_back(Series{path, every, {domain, extent, draft_of(path)}});
    domain.engine.world().on_root([&] {
      const auto refuse = [&](const std::string& reason) {
        throw InputError(domain.region.origin + ": snapshots: " + reason);
      };
      if (series.file.is_empty()) refuse("the mesh has no free face; leave out surface_every");
      if (axis.steps / every > most_frames)
        refuse(fmt::format("the limit is {} frames; take one every {} steps or more", most_frames,
                           1 + axis.steps / most_frames));
      if (steps_done > 0) return require_frames(draft_of(path), attempt, steps_done);
      // An earlier run's checkpoint is of no use without the draft that is about to be replaced.
      if (std::filesystem::exists(draft_of(path))) std::filesystem::remove(folder.checkpoint());
    });
    for (std::int64_t step = 0; step < axis.steps; step += every)
      series.frames.push_back({axis.at(step), fmt::format("_{}", step)});
    if (steps_done > 0) return;
    series.file.create(columns_, series.frames);
    domain.engine.world().on_root([&] {
      mark(draft_of(path), "attempt", attempt);
      mark(draft_of(path), next_frame, 0);
    });
  };
  add(folder.volume(), settings.volume_every, PointFile::Extent::volume);
  add(folder.surface(), settings.surface_every, PointFile::Extent::surface);
}

waves::Movie SnapshotFiles::movie() const {
  return {[this](std::int64_t step) {
            return std::ranges::any_of(
                series_, [&](const Series& series) { return step % series.every == 0; });
          },
          [this](const waves::Frame& frame) { write(frame); }, [this] { sync(); }};
}

void SnapshotFiles::write(const waves::Frame& frame) const {
  const auto values = [&](const ElementSlot& slot) {
    std::vector<double> all;
    for (const codelets::Sample<double>& sample :
         frame.samples(domain_, slot.block, slot.element)) {
      for (const Field field : fields_) {
        for (int c = 0; c < components_in(field); ++c) all.push_back(value_of(sample, field, c));
      }
    }
    return all;
  };
  for (const Series& series : series_) {
    if (frame.step % series.every != 0) continue;
    series.file.write(columns_, values, series.frames[frame.step / series.every].suffix);
    domain_.engine.world().on_root(
        [&] { mark(draft_of(series.path), next_frame, frame.step + series.every); });
  }
}

void SnapshotFiles::sync() const {
  domain_.engine.world().together([&] {
    for (const Series& series : series_) sync_to_disk(draft_of(series.path));
  });
}

void SnapshotFiles::write_indices(const OutputFolder& staged) const {
  domain_.engine.world().on_root([&] {
    for (const Series& series : series_) {
      write_text(staged.root / index_of(series.path.filename()),
                 series.file.index(series.path, columns_, series.frames));
    }
  });
}

}  // namespace starsem::io
