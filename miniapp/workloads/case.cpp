#include "miniapp/workloads/case.hpp"

#include "miniapp/workloads/case_tables.hpp"

namespace starsem::workloads {

io::Words root_keys(const io::Words& more) {
  io::Words keys{"format", "workload", "mesh", "time", "output"};
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

io::Entry read_time(const io::Section& root, Problem& problem, double default_start) {
  const io::Section time(root["time"], {"steps", "duration", "dt", "start"});
  io::read_length(time, problem.time);
  io::read_step(time, problem.time);
  problem.time.start = time.get("start", default_start).number();
  return time["start"];
}

std::string workload_of(io::Document& document) {
  return std::string(names[document["workload"].choice(names)]);
}

Case read_case(io::Document document) {
  document.table.insert("output", toml::table{});
  Case input;
  const io::InputFiles::Watch watch(input.files);
  input.workload = workload_of(document);
  const io::Entry root = document.root();
  input.problem = input.workload == "icon"   ? read_icon(root)
                  : input.workload == "fd2d" ? read_fd2d(root, document.folder)
                                             : read_transport(root, input.workload == "flow");
  input.problem->origin = document.origin.string();
  input.writes_fields =
      io::Section(document["output"], {"final_fields"}).get("final_fields", true).is_true();
  input.text = document.text();
  return input;
}

}  // namespace starsem::workloads
