#include "miniapp/workloads/registry.hpp"

namespace starsem::workloads {
namespace {

std::map<std::string, WorkloadType>& types() {
  static std::map<std::string, WorkloadType> by_name;
  return by_name;
}

}  // namespace

Registration::Registration(const WorkloadType& type) { types().emplace(type.name, type); }

std::vector<std::string_view> names() {
  std::vector<std::string_view> all;
  for (const auto& [name, type] : types()) all.push_back(name);
  return all;
}

const WorkloadType& type_named(std::string_view name) { return types().at(std::string(name)); }

std::string workload_of(io::Document& document) {
  return std::string(names()[document["workload"].choice(names())]);
}

std::unique_ptr<Workload> read_workload(io::Document document) {
  io::InputFiles files;
  const io::InputFiles::Watch watch(files);
  const WorkloadType& type = type_named(workload_of(document));
  std::unique_ptr<Workload> workload = type.read(document);
  workload->name = type.name;
  workload->origin = document.origin.string();
  workload->text = document.text();
  workload->files = files;
  return workload;
}

}  // namespace starsem::workloads
