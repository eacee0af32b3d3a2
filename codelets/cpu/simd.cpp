#include "codelets/cpu/simd.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace starsem::codelets {
namespace {

int hardware_lanes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    return 16;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return 8;
#endif
  return 4;
}

int allowed_lanes() {
  const char* setting = std::getenv("STARSEM_SIMD_LANES");
  const std::string_view limit = setting != nullptr ? setting : "";
  if (limit == "4") return 4;
  return limit == "8" ? 8 : 16;
}

}  // namespace

int choose_simd_lanes() { return std::min(hardware_lanes(), allowed_lanes()); }

}  // namespace starsem::codelets
