// All that a plug-in needs. See docs/codelets.md.
#pragma once

#include "starsem/operations/assemble.hpp"
#include "starsem/operations/fd2d.hpp"
#include "starsem/operations/force_acoustic.hpp"
#include "starsem/operations/force_curved_fluid.hpp"
#include "starsem/operations/force_curved_solid.hpp"
#include "starsem/operations/force_elastic.hpp"
#include "starsem/operations/force_pml.hpp"
#include "starsem/operations/force_viscoelastic.hpp"
#include "starsem/operations/icon.hpp"
#include "starsem/operations/kernel_acoustic.hpp"
#include "starsem/operations/kernel_elastic.hpp"
#include "starsem/operations/kernel_inertia.hpp"
#include "starsem/operations/kernel_strain.hpp"
#include "starsem/operations/makeext.hpp"
#include "starsem/operations/strain.hpp"
#include "starsem/operations/transport.hpp"
#include "starsem/operations/update_fluid.hpp"
#include "starsem/operations/update_solid.hpp"
#include "starsem/variant.hpp"

namespace starsem {

/// Changes whenever a plug-in has to be compiled again: when a struct that it sees changes.
inline constexpr int plugin_interface = 2;

/// What a plug-in exports. The first member stays the same in every version.
struct Plugin {
  int interface_version;
  const char* gpu_backend;
  void (*add_variants)(Registry&);
};

}  // namespace starsem

#if defined(STARSEM_HIP)
#define STARSEM_GPU_BACKEND "hip"
#elif defined(STARSEM_CUDA)
#define STARSEM_GPU_BACKEND "cuda"
#else
#define STARSEM_GPU_BACKEND "none"
#endif

/// Makes a shared library a plug-in. `function` takes a Registry&, and adds the variants to it.
#define STARSEM_PLUGIN(function)                                                           \
  extern "C" __attribute__((visibility("default"))) const starsem::Plugin starsem_plugin { \
    starsem::plugin_interface, STARSEM_GPU_BACKEND, function                               \
  }
