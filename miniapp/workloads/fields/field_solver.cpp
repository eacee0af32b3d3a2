#include "miniapp/workloads/fields/field_solver.hpp"

#include <fmt/format.h>

#include "miniapp/io/traces/series.hpp"

namespace starsem::workloads {

io::Section FieldWorkload::read_root(io::Document& document, io::Words own_keys) {
  own_keys.insert(own_keys.begin(), {"format", "workload", "mesh", "time", "output"});
  io::Section root(document.root(), own_keys);
  const io::Section output(root.get("output", toml::table{}), {"final_fields"});
  writes_fields = output.get("final_fields", true).is_true();
  return root;
}

io::Entry FieldWorkload::read_time(const io::Section& root, double default_start) {
  const io::Section section(root["time"], {"steps", "duration", "dt", "start"});
  io::read_length(section, time);
  io::read_step(section, time);
  time.start = section.get("start", default_start).number();
  return section["start"];
}

TimeAxis FieldWorkload::constant_axis(double stability_limit) const {
  const double dt = io::stable_step(resumed_time(), stability_limit);
  if (time.steps > 0) return {time.start, dt, time.steps};
  const std::int64_t steps = io::steps_within(time.duration, dt, origin);
  return {time.start, time.duration / static_cast<double>(steps), steps};
}

void FieldSolver::allocate() {
  own_.engine.world().together([&] { own_.fields.reset(); });
  blocks = own_.dealing.blocks;
  checkpoint_bytes = own_.saved_bytes;
  has_large_results = workload_.writes_fields;
}

void FieldSolver::report(Summary& summary) {
  summary.unknowns = unknowns_;
  summary.figures = figures();
  require_stable();
}

void FieldSolver::write(const io::OutputFolder& folder) {
  const runtime::World& world = own_.engine.world();
  const std::vector<Recording> traces = recordings();
  world.on_root([&] {
    for (const auto& [station, component, velocity] : traces) {
      std::filesystem::create_directories(folder.seismograms());
      const auto name = fmt::format("{}.{}X{}.semv", station, io::band_code(axis.dt), component);
      const io::SeriesWriter write_series({axis.start + axis.dt / 2, axis.dt, std::ssize(velocity)},
                                          precision_ == Precision::fp32 ? 9 : 17);
      write_series(folder.seismograms() / name, velocity);
    }
  });
  if (!workload_.writes_fields) return;
  write_fields(world, folder.fields(), axis.at(steps_done),
               [this](const TableSink& sink) { tabulate(sink); });
}

}  // namespace starsem::workloads
