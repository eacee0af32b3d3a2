#include "miniapp/waves/output/shot_files.hpp"

#include <fmt/format.h>

#include "starsem/error.hpp"

namespace starsem::io {

ShotFiles::ShotFiles(const OutputFolder& folder, const Case& input, const runtime::World& world,
                     std::int64_t attempt, std::size_t finished)
    : input_(input), world_(world), kept_{folder.finished_shots() / std::to_string(attempt)} {
  world.on_root([&] {
    for (std::size_t s = 0; s < finished; ++s) {
      const std::string& name = input.shots[s].name;
      if (std::filesystem::exists(kept_.seismograms(name)) ||
          std::filesystem::exists(kept_.asdf(name)))
        continue;
      throw InputError(
          fmt::format("{}: the seismograms of shot {} are gone; put back the whole folder {}, or "
                      "start again with --overwrite",
                      folder.checkpoint().string(), name, folder.bookkeeping().string()));
    }
    std::filesystem::create_directories(kept_.seismograms());
  });
}

void ShotFiles::write(std::size_t shot, const waves::Survey& survey, const TimeAxis& axis,
                      const std::vector<waves::Seismogram>& seismograms,
                      Precision precision) const {
  SeismogramFiles(kept_, input_, survey, axis, &input_.shots[shot])
      .write(kept_, seismograms, precision);
}

/// They stay where they are too, for a run that is killed before its results are in place.
void ShotFiles::stage(const OutputFolder& staged) const {
  using enum std::filesystem::copy_options;
  world_.on_root([&] {
    std::error_code no_links;
    std::filesystem::copy(kept_.seismograms(), staged.seismograms(), recursive | create_hard_links,
                          no_links);
    if (no_links)
      std::filesystem::copy(kept_.seismograms(), staged.seismograms(), recursive | skip_existing);
  });
}

}  // namespace starsem::io
