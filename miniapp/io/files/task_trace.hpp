#pragma once

#include "miniapp/io/folder/output_folder.hpp"
#include "miniapp/runtime/comm/world.hpp"
#include "miniapp/runtime/graph/trace.hpp"

namespace starsem::io {

/// Writes the timeline in Chrome's trace format, and the last whole step's graph for Graphviz.
/// All ranks call it, and take turns.
void write_trace(const OutputFolder& folder, const runtime::World& world,
                 const runtime::TraceRecord& trace);

}  // namespace starsem::io
