#include "codelets/selection.hpp"

#include <fmt/format.h>

#include <set>

#include "starsem/error.hpp"

namespace starsem::codelets {

bool serves(const Variant& variant, const Need& need) {
  return variant.operation == need.operation && variant.device == need.device &&
         variant.precision == need.precision && variant.lowest_degree <= need.degree &&
         need.degree <= variant.highest_degree;
}

const char* to_string(Precision precision) {
  return precision == Precision::fp32 ? "fp32" : "fp64";
}

Selection::Selection(const Registry& registry, const std::vector<std::string>& choices)
    : registry_(&registry) {
  for (const std::string& choice : choices) choose(choice);
}

void Selection::choose(const std::string& choice) {
  const std::size_t equals = choice.find('=');
  const bool for_all = equals == std::string::npos;
  const std::string operation = for_all ? "" : choice.substr(0, equals);
  const std::string name = for_all ? choice : choice.substr(equals + 1);

  std::set<std::string> operations;
  std::set<std::string> names;
  for (const Variant& variant : registry_->variants()) {
    operations.insert(variant.operation);
    if (for_all || variant.operation == operation ||
        variant.operation.starts_with(operation + "_")) {
      names.insert(variant.name);
      if (variant.name == name) variant_of_operation_[variant.operation] = name;
    }
  }
  if (names.empty()) {
    throw InputError(fmt::format("--codelet {}: there is no operation '{}'; choose from {}", choice,
                                 operation, fmt::join(operations, ", ")));
  }
  if (!names.contains(name)) {
    throw InputError(fmt::format("--codelet {}: there is no variant '{}'; choose from {}", choice,
                                 name, fmt::join(names, ", ")));
  }
}

const Variant& Selection::pick(const Need& need) const {
  std::map<std::string, const Variant*> able;
  std::vector<std::string> names;
  for (const Variant& variant : registry_->variants()) {
    if (!serves(variant, need)) continue;
    able[variant.name] = &variant;
    names.push_back(variant.name);
  }

  std::string name = able.contains("tuned") ? "tuned" : "reference";
  if (variant_of_operation_.contains(need.operation)) {
    name = variant_of_operation_.at(need.operation);
  }
  if (!able.contains(name)) {
    throw InputError(fmt::format(
        "--codelet: variant '{}' of {} cannot run degree {} in {} on a {}; those that can: {}",
        name, need.operation, need.degree, to_string(need.precision),
        need.device == Device::cpu ? "CPU" : "GPU", fmt::join(names, ", ")));
  }
  return *able.at(name);
}

}  // namespace starsem::codelets
