#include "miniapp/driver/compare/tuning.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "miniapp/io/files/cache.hpp"
#include "starsem/error.hpp"

namespace starsem::driver {
namespace {

/// When the library that holds a variant was last built.
std::int64_t build_time(const Variant& variant) {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(variant.run_function), &library) == 0) return 0;
  std::error_code unknown;
  return std::filesystem::last_write_time(library.dli_fname, unknown).time_since_epoch().count();
}

std::string fastest(const Contest& contest, const codelets::Need& need) {
  std::vector<compare::Score> scores =
      contest.scores(need, compare::timing_grid(need.device, need.degree));
  std::erase_if(scores, [](const compare::Score& score) { return !score.is_correct(); });
  if (scores.empty()) throw NumericalError("no variant of " + need.operation + " is correct here");
  return std::ranges::min(scores, {}, &compare::Score::seconds).variant->name;
}

}  // namespace

codelets::Selection::Tuner tuner(const Contest& contest) {
  const auto known = std::make_shared<std::map<std::string, std::string>>();
  return [&contest, known](const codelets::Need& need) {
    // The key changes with the contestants, so a rebuilt plug-in is judged afresh.
    std::string key =
        fmt::format("{}, {}, degree {}, {}:", contest.runtime.device_name(need.device),
                    need.operation, need.degree, codelets::to_string(need.precision));
    const std::vector<const Variant*> able = codelets::variants_for(contest.variants, need);
    for (const Variant* variant : able)
      key += fmt::format(" {}@{}", variant->name, build_time(*variant));
    std::string& name = (*known)[key];
    if (name.empty()) name = io::recall("codelets", key);
    if (std::ranges::count(able, name, &Variant::name) == 0) {
      name = fastest(contest, need);
      io::remember("codelets", key, name);
    }
    return name;
  };
}

}  // namespace starsem::driver
