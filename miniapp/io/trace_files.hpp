#pragma once

#include "miniapp/io/output_folder.hpp"
#include "miniapp/runtime/trace.hpp"
#include "miniapp/runtime/world.hpp"

namespace starsem::io {

/// Writes the timeline in Chrome's trace format, and the last whole step's graph for Graphviz.
/// All ranks call it, and take turns.
void write_trace(const OutputFolder& folder, const runtime::World& world,
                 const runtime::TraceRecord& trace);

}  // namespace starsem::io
