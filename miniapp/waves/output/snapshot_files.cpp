#include "miniapp/waves/output/snapshot_files.hpp"

#include <fmt/format.h>

#include <bit>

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
    for (int c = 0; c < components_in(field); ++c)
      channels_.push_back(std::countr_zero(channels_of({field})) + c);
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
    series.next_step = (steps_done + every - 1) / every * every;
    const bool is_surface = extent == PointFile::Extent::surface;
    if (steps_done > 0 && is_surface) series.file.follow_noted_faces();
    if (steps_done > 0) return;
    series.file.create(columns_, series.frames);
    if (is_surface) series.file.note_faces();
    domain.engine.world().on_root([&] {
      mark(draft_of(path), "attempt", attempt);
      mark(draft_of(path), next_frame, 0);
    });
  };
  add(folder.volume(), settings.volume_every, PointFile::Extent::volume);
  add(folder.surface(), settings.surface_every, PointFile::Extent::surface);
}

std::vector<waves::Movie> SnapshotFiles::movies() {
  std::vector<waves::Movie> all;
  for (Series& series : series_) {
    all.push_back({series.every,
                   [this, &series](const waves::Frame& frame) { write(series, frame); },
                   [this, &series] { secure(series); }, channels_of(fields_)});
    if (series.path.filename() == OutputFolder{}.surface()) choose_nodes(series, all.back());
  }
  return all;
}

void SnapshotFiles::choose_nodes(Series& series, waves::Movie& movie) const {
  const std::vector<ElementSlot>& slots = series.file.slots();
  movie.nodes.resize(domain_.blocks.size());
  const auto chosen_for = [&](const ElementSlot& slot) -> std::vector<LocalId>& {
    return movie.nodes[slot.block][domain_.matter_of(slot.block, slot.element)];
  };
  for (const ElementSlot& slot : slots) {
    const auto& nodes = series.places.emplace_back(domain_.nodes_of(slot.block, slot.element));
    const bool needs_all =
        waves::needs_whole_elements(domain_.matter_of(slot.block, slot.element), movie.channels);
    for (const int point :
         series.file.points_of({slot.id, slot.block, slot.element, needs_all ? -1 : slot.face}))
      chosen_for(slot).push_back(nodes[point]);
  }
  for (waves::PerMatter<std::vector<LocalId>>& block : movie.nodes) {
    for (std::vector<LocalId>* nodes : {&block.solid, &block.fluid}) {
      std::ranges::sort(*nodes);
      nodes->erase(std::unique(nodes->begin(), nodes->end()), nodes->end());
    }
  }
  mesh::for_each_in_parallel(slots.size(), [&](std::size_t patch) {
    const std::vector<LocalId>& chosen = chosen_for(slots[patch]);
    for (LocalId& place : series.places[patch])
      place = static_cast<LocalId>(std::ranges::lower_bound(chosen, place) - chosen.begin());
  });
}

void SnapshotFiles::write(Series& series, const waves::Frame& frame) const {
  const auto rows = [&](std::size_t patch) {
    const ElementSlot& slot = series.file.slots()[patch];
    const std::vector<codelets::Sample<double>> samples = frame.samples(
        domain_, slot.block, slot.element,
        series.places.empty() ? domain_.nodes_of(slot.block, slot.element) : series.places[patch],
        series.file.points_of(slot));
    const View<const double> numbers = view_of(samples).as<const double>();
    std::vector<double> chosen(samples.size() * channels_.size());
    for (std::size_t p = 0, next = 0; p < samples.size(); ++p) {
      for (const int channel : channels_)
        chosen[next++] = numbers[p * codelets::sample_channels + channel];
    }
    return chosen;
  };
  series.file.write_rows(columns_, rows, series.frames[frame.step / series.every].suffix);
  series.next_step = frame.step + series.every;
}

void SnapshotFiles::secure(const Series& series) const {
  const runtime::World& world = domain_.engine.world();
  world.on_root([&] { mark(draft_of(series.path), next_frame, series.next_step); });
  world.together([&] { sync_to_disk(draft_of(series.path)); });
}

void SnapshotFiles::write_indices(const OutputFolder& staged) const {
  domain_.engine.world().on_root([&] {
    for (const Series& series : series_) {
      mark(draft_of(series.path), next_frame, series.next_step);
      write_text(staged.root / index_of(series.path.filename()),
                 series.file.index(series.path, columns_, series.frames));
    }
  });
}

}  // namespace starsem::io
