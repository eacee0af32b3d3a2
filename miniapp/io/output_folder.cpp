#include "miniapp/io/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "miniapp/io/seismograms.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

namespace fs = std::filesystem;

std::vector<Path> results_in(const OutputFolder& folder) {
  std::vector<Path> results{folder.summary(), folder.resolved_case(), folder.asdf(),
                            folder.timeline(), folder.task_graph()};
  for (const Path& file :
       {folder.kernels(), folder.noise(), folder.volume(), folder.surface(), folder.fields()})
    results.insert(results.end(), {file, index_of(file)});
  std::erase_if(results, [](const Path& path) { return !fs::exists(path); });
  if (fs::exists(folder.seismograms())) {
    for (const Path& path : fs::directory_iterator(folder.seismograms())) {
      if (is_seismogram_file(path)) results.push_back(path);
    }
  }
  return results;
}

void require_writable(const Path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) {
    throw InputError(fmt::format("{}: results cannot be written there: {}; choose another --output",
                                 folder.string(), error.message()));
  }
}

}  // namespace

void OutputFolder::claim(bool may_overwrite) const {
  require_writable(root);
  if (fs::exists(seismograms())) require_writable(seismograms());
  if (!may_overwrite && fs::exists(checkpoint())) {
    throw InputError(
        root.string() +
        ": holds a checkpoint; add --resume or --overwrite, or choose another --output");
  }
  if (!may_overwrite && !results_in(*this).empty()) {
    throw InputError(root.string() +
                     ": holds results already; add --overwrite, or choose another --output");
  }
}

void OutputFolder::drop_checkpoint() const {
  fs::remove(draft_of(checkpoint()));
  fs::remove(checkpoint());
}

void OutputFolder::clear() const {
  for (const Path& path : results_in(*this)) fs::remove(path);
}

}  // namespace starsem::io
