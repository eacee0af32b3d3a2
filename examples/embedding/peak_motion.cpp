// peak_motion CASE [KEY=VALUE…]
// Runs a case, and prints each receiver's largest vertical displacement and its time.
#include <starsem/solver.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>

int main(int argc, char** argv) try {
  if (argc < 2) throw starsem::InputError("usage: peak_motion CASE [KEY=VALUE...]");
  const starsem::Solver solver;
  const starsem::Result result = solver.run(argv[1], {argv + 2, argv + argc});
  if (solver.rank() != 0) return 0;

  for (const starsem::Traces& traces : result.receivers) {
    const auto peak = std::ranges::max_element(traces.displacement, {},
                                               [](const auto& u) { return std::abs(u.z); });
    const auto step = static_cast<double>(peak - traces.displacement.begin());
    std::printf("%s %.6e m at %.3f s\n", traces.name.c_str(), peak->z,
                result.start + step * result.dt);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
