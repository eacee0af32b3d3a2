#include "miniapp/workloads/checks.hpp"

#include <algorithm>

#include "codelets/registry/builtin.hpp"

namespace starsem::verification {
namespace {

std::multimap<int, Check>& known_checks() {
  static std::multimap<int, Check> by_place;
  return by_place;
}

}  // namespace

CheckList::CheckList(int place, const std::vector<Check>& checks) {
  for (const Check& check : checks) known_checks().emplace(place, check);
}

std::vector<Check> all_checks() {
  std::vector<Check> all;
  for (const auto& [place, check] : known_checks()) all.push_back(check);
  return all;
}

Findings run_check(const Check& check, runtime::Engine engine) {
  engine.blocks = engine.blocks.value_or(std::clamp(engine.world().size(), 4, 16));
  engine.shows_progress = false;
  return check.run(engine);
}

runtime::Engine with_default_variants(runtime::Engine engine) {
  engine.selection = codelets::Selection(codelets::builtin_variants());
  return engine;
}

}  // namespace starsem::verification
