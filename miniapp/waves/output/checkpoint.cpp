#include "miniapp/waves/output/checkpoint.hpp"

#include <fmt/format.h>

#include "miniapp/io/files/hdf5.hpp"
#include "miniapp/waves/output/element_slots.hpp"
#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using waves::SavedState;
using waves::SavedTable;

constexpr int checkpoint_format = 1;
constexpr std::size_t sample_columns = sizeof(codelets::Sample<double>) / sizeof(double);
constexpr std::size_t rows_per_chunk = 4000;
constexpr std::string_view node_prefix = "node_";
constexpr std::string_view point_prefix = "point_";

/// Calls visit(name in the file, table, whether its rows are nodes).
template <class State, class Visit>
void for_each_table(State& state, const Visit& visit) {
  for (auto& [name, table] : state.at_nodes) visit(std::string(node_prefix) + name, table, true);
  for (auto& [name, table] : state.at_points) visit(std::string(point_prefix) + name, table, false);
}

/// Calls visit(real) for a table's reals at the points of a run of elements, in the file's order.
template <class Table, class Visit>
void for_each_real(const waves::Domain& domain, Table& table, bool is_nodal,
                   std::span<const ElementSlot> run, const Visit& visit) {
  for (const auto& [id, block, element, face] : run) {
    const std::span<const LocalId> nodes = domain.blocks[block].nodes_of(element);
    for (std::size_t p = 0; p < nodes.size(); ++p) {
      const std::size_t row = is_nodal ? nodes[p] : element * nodes.size() + p;
      for (std::size_t c = 0; c < table.columns; ++c)
        visit(table.blocks[block][row * table.columns + c]);
    }
  }
}

template <class T>
void write_list(Hdf5File& file, const std::string& name, std::span<const T> items) {
  file.create_table<T>(name, items.size(), 1, rows_per_chunk);
  file.write_rows(name, 0, items);
}

/// Rank 0 always has a block, and so knows every table.
void create_tables(Hdf5File& file, const CheckpointLabel& label, const waves::Domain& domain,
                   Precision precision, const SavedState& state) {
  file.set_attribute("format", checkpoint_format);
  file.set_attribute("steps_done", state.steps_done);
  file.set_attribute("samples", state.samples);
  file.set_attribute("data_digest", label.data_digest);
  if (label.input_digest) file.set_attribute("input_digest", *label.input_digest);
  file.set_attribute("attempt", label.attempt);
  write_list<char>(file, "command", label.command);
  write_list<char>(file, "case", label.case_text);
  write_list<double>(file, "dt", {&label.dt, 1});
  file.create_table<double>("seismograms", domain.problem.receivers.size() * state.samples,
                            sample_columns, rows_per_chunk);
  const std::size_t rows = domain.problem.mesh->element_count() * domain.basis.points_per_element();
  const auto create = precision == Precision::fp32 ? &Hdf5File::create_table<float>
                                                   : &Hdf5File::create_table<double>;
  for_each_table(state, [&](const std::string& name, const SavedTable& table, bool /*is_nodal*/) {
    (file.*create)(name, rows, table.columns, rows_per_chunk);
  });
}

void write_own_rows(Hdf5File& file, const waves::Domain& domain, const SavedState& state) {
  for (std::size_t r = 0; r < state.seismograms.size(); ++r) {
    const View<const double> reals = view_of(state.seismograms[r]).as<const double>();
    file.write_rows<double>("seismograms", domain.receivers[r].index * state.samples,
                            {reals.data, reals.size});
  }
  std::vector<double> reals;
  for_each_run(element_slots(domain.blocks), [&](std::span<const ElementSlot> run) {
    for_each_table(state, [&](const std::string& name, const SavedTable& table, bool is_nodal) {
      reals.clear();
      for_each_real(domain, table, is_nodal, run, [&](double x) { reals.push_back(x); });
      file.write_rows<double>(name, run[0].id * domain.basis.points_per_element(), reals);
    });
  });
}

SavedState read_own_rows(const Hdf5File& file, const waves::Domain& domain) {
  SavedState state{.steps_done = file.attribute("steps_done"),
                   .samples = file.attribute("samples")};
  for (const waves::Site& receiver : domain.receivers) {
    const std::vector<double> reals =
        file.read_rows<double>("seismograms", receiver.index * state.samples, state.samples);
    const auto samples = view_of(reals).as<const codelets::Sample<double>>();
    state.seismograms.emplace_back(samples.begin(), samples.end());
  }
  for (const std::string& name : file.table_names()) {
    if (name.starts_with(node_prefix)) state.at_nodes[name.substr(node_prefix.size())] = {};
    if (name.starts_with(point_prefix)) state.at_points[name.substr(point_prefix.size())] = {};
  }
  const std::size_t points = domain.basis.points_per_element();
  for_each_table(state, [&](const std::string& name, SavedTable& table, bool is_nodal) {
    table.columns = file.shape(name)[1];
    for (const mesh::Block& block : domain.blocks) {
      table.blocks.emplace_back(table.columns *
                                (is_nodal ? block.node_count : block.node_of_point.size()));
    }
    for_each_run(element_slots(domain.blocks), [&](std::span<const ElementSlot> run) {
      const std::vector<double> reals =
          file.read_rows<double>(name, run[0].id * points, run.size() * points);
      auto next = reals.begin();
      for_each_real(domain, table, is_nodal, run, [&](double& x) { x = *next++; });
    });
  });
  return state;
}

template <class Read>
auto read_intact(const Path& path, const Read& read) {
  try {
    const Hdf5File file(path, Hdf5File::Mode::read);
    if (file.attribute("format") <= checkpoint_format) return read(file);
  } catch (const std::runtime_error& error) {
    throw InputError(
        fmt::format("{}. The checkpoint is cut short or damaged; put back a whole copy, "
                    "or start again with --overwrite",
                    error.what()));
  }
  throw InputError(path.string() + ": its format is that of a later StarSEM; upgrade");
}

}  // namespace

void write_checkpoint(const Path& file, const CheckpointLabel& label, const waves::Domain& domain,
                      Precision precision, const SavedState& state) {
  const runtime::World& world = domain.engine.world();
  world.in_turn([&] {
    try {
      Hdf5File draft(draft_of(file),
                     world.is_root() ? Hdf5File::Mode::create : Hdf5File::Mode::modify);
      if (world.is_root()) create_tables(draft, label, domain, precision, state);
      write_own_rows(draft, domain, state);
      draft.flush();
      sync_to_disk(draft_of(file));
    } catch (const std::runtime_error& error) {
      std::error_code ignored;
      std::filesystem::remove(draft_of(file), ignored);
      throw std::runtime_error(fmt::format(
          "{}. No checkpoint was written; any earlier one is intact, for --resume", error.what()));
    }
  });
  world.on_root([&] { publish_draft(file); });
}

CheckpointLabel read_checkpoint_label(const Path& file) {
  return read_intact(file, [](const Hdf5File& opened) {
    const auto text = [&](const std::string& name) {
      const std::vector<char> letters = opened.read_rows<char>(name, 0, opened.shape(name)[0]);
      return std::string(letters.begin(), letters.end());
    };
    return CheckpointLabel{text("command"),
                           opened.find_attribute("input_digest"),
                           text("case"),
                           opened.attribute("data_digest"),
                           opened.read_rows<double>("dt", 0, 1)[0],
                           opened.find_attribute("attempt").value_or(0)};
  });
}

SavedState read_checkpoint(const Path& file, const waves::Domain& domain) {
  return read_intact(file, [&](const Hdf5File& opened) { return read_own_rows(opened, domain); });
}

}  // namespace starsem::io
