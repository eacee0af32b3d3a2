// No call renames several files at once. So each name, old or new, first becomes a link through one
// switch, which points at the old results. One rename turns the switch to the new ones, and then
// those take the places of their links. Every step can be repeated after a kill.
#include "miniapp/io/folder/replacement.hpp"

namespace starsem::io {
namespace {

namespace fs = std::filesystem;

bool is_there(const Path& path) { return fs::exists(fs::symlink_status(path)); }

struct Replacement {
  /// In one step, whatever is there.
  void point(const Path& link, const Path& target) const {
    const Path draft = folder.bookkeeping() / "link";
    fs::remove(draft);
    fs::create_symlink(target, draft);
    fs::rename(draft, link);
  }

  void link_through_switch(const Path& name) const {
    const Path file = folder.root / name;
    if (fs::is_symlink(file)) return;
    for (const Path& own : {file, kept / name}) fs::create_directories(own.parent_path());
    if (fs::exists(file) && !fs::exists(kept / name)) fs::create_hard_link(file, kept / name);
    point(file, fs::relative(folder.bookkeeping(), file.parent_path()) / turn.filename() / name);
  }

  void switch_over() const {
    if (fs::is_symlink(turn) && fs::read_symlink(turn) == staged.root.filename()) return;
    try {
      fs::create_directories(kept);
      point(turn, kept.filename());
      for (const ResultList* list : {&old, &fresh}) {
        for (const auto& [name, size] : *list) link_through_switch(name);
      }
      point(turn, staged.root.filename());
    } catch (const fs::filesystem_error&) {
      // Without links, the summary's absence marks the moment in which the results are mixed.
      if (fs::exists(staged.summary())) fs::remove(folder.summary());
    }
  }

  void move_in(const Path& name) const {
    if (!is_there(staged.root / name)) return;
    fs::create_directories((folder.root / name).parent_path());
    fs::rename(staged.root / name, folder.root / name);
  }

  void run() const {
    const OutputFolder names;
    for (const Path& name : {names.volume(), names.surface()}) {
      if (fresh.contains(name) && fs::exists(draft_of(folder.root / name)))
        fs::rename(draft_of(folder.root / name), staged.root / name);
    }
    if (!old.empty()) switch_over();
    if (!is_there(folder.seismograms())) move_in(names.seismograms());
    for (const auto& [name, size] : old) {
      if (fresh.contains(name)) continue;
      fs::remove(folder.root / name);
      // A shot's folder goes with its last file.
      if (std::error_code has_more; name.parent_path().has_parent_path())
        fs::remove(folder.root / name.parent_path(), has_more);
    }
    for (const auto& [name, size] : fresh) {
      if (name != names.summary()) move_in(name);
    }
    move_in(names.summary());
    fs::remove(folder.checkpoint());
    fs::remove_all(folder.finished_shots());
    for (const Path& file : {folder.checkpoint(), folder.volume(), folder.surface()})
      fs::remove(draft_of(file));
  }

  OutputFolder folder;
  ResultList old, fresh;
  OutputFolder staged = folder.staging();
  Path kept = folder.bookkeeping() / "old";
  Path turn = folder.bookkeeping() / "switch";
};

/// Once it is there, the new results are whole, and will be put in place.
Path next_list_of(const OutputFolder& folder) { return folder.bookkeeping() / "next"; }

}  // namespace

void replace_results(const OutputFolder& folder, const ResultList& fresh) {
  write_result_list(next_list_of(folder), fresh);
  complete_replacement(folder);
}

void complete_replacement(const OutputFolder& folder) {
  const Replacement replacement{folder, read_result_list(folder.result_list()),
                                read_result_list(next_list_of(folder))};
  if (!replacement.fresh.empty()) {
    replacement.run();
    fs::rename(next_list_of(folder), folder.result_list());
  }
  for (const Path& path : {replacement.turn, replacement.kept, replacement.staged.root})
    fs::remove_all(path);
}

}  // namespace starsem::io
