#include "miniapp/io/folder/output_owner.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "miniapp/io/folder/replacement.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_folder(const Path& folder, const std::error_code& cause) {
  throw InputError(fmt::format("{}: results cannot be written there: {}; choose another --output",
                               folder.string(), cause.message()));
}

void require_writable(const Path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse_folder(folder, error);
  if (access(folder.c_str(), W_OK) != 0) refuse_folder(folder, {errno, std::generic_category()});
}

}  // namespace

OutputOwner::OutputOwner(OutputFolder folder)
    : folder_(std::move(folder)), lock_(nullptr, std::fclose) {
  require_writable(folder_.root);
  require_writable(folder_.bookkeeping());
  lock_.reset(std::fopen((folder_.bookkeeping() / "lock").c_str(), "ae"));
  if (!lock_) refuse_folder(folder_.bookkeeping(), {errno, std::generic_category()});
  // Where the file system has no locks, publish() still keeps what another run has put there.
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(folder_.root.string() +
                     ": another run is writing there; wait for it, or choose another --output");
  }
  complete_replacement(folder_);
  if (const Path traces = folder_.seismograms(); fs::exists(fs::symlink_status(traces))) {
    require_writable(traces);
    // Results get there by being renamed, which cannot cross file systems.
    struct stat here{}, there{};
    stat(folder_.bookkeeping().c_str(), &here);
    stat(traces.c_str(), &there);
    if (here.st_dev != there.st_dev)
      refuse_folder(traces, std::make_error_code(std::errc::cross_device_link));
  }
  listed_ = read_result_list(folder_.result_list());
  if (own_results().empty()) listed_ = recognised_results(folder_);
}

OutputOwner::~OutputOwner() {
  try {
    complete_replacement(folder_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next owner tries again
  }
}

ResultList OutputOwner::own_results() const {
  ResultList present = named_as_results(folder_);
  std::erase_if(present, [&](const auto& file) { return !listed_.contains(file.first); });
  return present;
}

void OutputOwner::require_no_results() const {
  if (fs::exists(folder_.checkpoint())) {
    throw InputError(
        folder_.root.string() +
        ": holds a checkpoint; add --resume or --overwrite, or choose another --output");
  }
  if (own_results().empty()) return;
  throw InputError(folder_.root.string() +
                   ": holds results already; add --overwrite, or choose another --output");
}

void OutputOwner::require_no_namesakes() const {
  for (const auto& [name, size] : named_as_results(folder_)) {
    if (listed_.contains(name)) continue;
    throw InputError(fmt::format(
        "{}: has the name of a result, but is not one of this folder's. Move it, choose another "
        "--output, or use --overwrite, which keeps it",
        (folder_.root / name).string()));
  }
}

void OutputOwner::require_whole_results() const {
  const ResultList present = own_results();
  for (const auto& [name, size] : listed_) {
    if (present.contains(name) && present.at(name) == size) continue;
    throw InputError(
        (folder_.root / name).string() +
        ": is gone, or has changed since the run wrote it; --overwrite repeats the run");
  }
}

void OutputOwner::require_safe(const std::set<Path>& inputs) const {
  const ResultList present = named_as_results(folder_);
  if (present.empty()) return;
  const Path root = fs::canonical(folder_.root);
  const Path seismograms = fs::weakly_canonical(folder_.seismograms());
  for (const Path& input : inputs) {
    const Path file = fs::weakly_canonical(input);
    if (!present.contains(OutputFolder{}.seismograms() / file.lexically_relative(seismograms)) &&
        !present.contains(file.lexically_relative(root)))
      continue;
    throw InputError(input.string() +
                     ": the run reads this, and would overwrite it; copy it out of the folder, or "
                     "choose another --output");
  }
}

std::vector<Path> OutputOwner::publish() const {
  const OutputFolder staged = folder_.staging();
  ResultList fresh = named_as_results(staged);
  for (const Path& name : {OutputFolder{}.volume(), OutputFolder{}.surface()}) {
    if (fresh.contains(index_of(name))) fresh[name] = fs::file_size(draft_of(folder_.root / name));
  }
  std::vector<Path> moved;
  for (const auto& [name, size] : named_as_results(folder_)) {
    if (!fresh.contains(name) || listed_.contains(name)) continue;
    const Path file = folder_.root / name;
    Path& saved = moved.emplace_back(file.string() + ".saved");
    for (int n = 2; fs::exists(fs::symlink_status(saved)); ++n)
      saved = fmt::format("{}.saved{}", file.string(), n);
    fs::rename(file, saved);
  }
  const ResultList old = own_results();
  write_result_list(folder_.result_list(), old);
  // Nothing is given up for results that a power cut could still take.
  if ((!old.empty() || fs::exists(folder_.checkpoint())) && syncfs(fileno(lock_.get())) != 0)
    throw std::system_error(errno, std::generic_category(), folder_.root.string());
  replace_results(folder_, fresh);
  return moved;
}

}  // namespace starsem::io
