// Each workload's reader of its own tables.
#pragma once

#include "miniapp/io/files/files.hpp"
#include "miniapp/workloads/formulas.hpp"

namespace starsem::workloads {

/// The keys that every case has at its top, and more.
io::Words root_keys(const io::Words& more);

/// [time], for a constant step.
/// Returns the entry of `start`.
io::Entry read_time(const io::Section& root, Problem& problem, double default_start = 0);

template <std::size_t Size>
void read_formulas(const io::Entry& list, const io::Words& variables, Formula* formulas) {
  for (const io::Entry& item : list.list(Size)) *formulas++ = read_formula(item, variables);
}

std::unique_ptr<Problem> read_transport(const io::Entry& document, bool is_flow);
std::unique_ptr<Problem> read_fd2d(const io::Entry& document, const io::Path& folder);
std::unique_ptr<Problem> read_icon(const io::Entry& document);

}  // namespace starsem::workloads
