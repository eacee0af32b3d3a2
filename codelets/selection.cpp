#include "codelets/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "starsem/error.hpp"

namespace starsem::codelets {

bool serves(const Variant& variant, const Need& need) {
  return variant.operation == need.operation && variant.device == need.device &&
         variant.precision == need.precision && variant.lowest_degree <= need.degree &&
         need.degree <= variant.highest_degree && (variant.takes_curved || !need.is_curved);
}

std::vector<const Variant*> variants_for(const Registry& registry, const Need& need) {
  std::vector<const Variant*> able;
  for (const Variant& variant : registry.variants()) {
    if (serves(variant, need)) able.push_back(&variant);
  }
  std::ranges::sort(able, {}, &Variant::name);
  return able;
}

bool names_operation(const std::string& word, const std::string& operation) {
  return operation == word || operation.starts_with(word + "_");
}

const char* to_string(Precision precision) {
  return precision == Precision::fp32 ? "fp32" : "fp64";
}

Selection::Selection(const Registry& registry, const std::vector<std::string>& choices,
                     bool deterministic, Tuner tuner)
    : registry_(&registry), deterministic_(deterministic), tuner_(std::move(tuner)) {
  for (const std::string& choice : choices) choose(choice);
}

void Selection::choose(const std::string& choice) {
  const std::size_t equals = choice.find('=');
  const bool for_all = equals == std::string::npos;
  const std::string operation = for_all ? "" : choice.substr(0, equals);
  const std::string name = for_all ? choice : choice.substr(equals + 1);
  if (name == "auto" && deterministic_) {
    throw InputError(
        "--codelet auto may choose differently next time, which --deterministic forbids; name the "
        "variants");
  }

  std::set<std::string> operations;
  std::set<std::string> names;
  for (const Variant& variant : registry_->variants()) {
    operations.insert(variant.operation);
    if (for_all || names_operation(operation, variant.operation)) {
      names.insert({variant.name, "auto"});
      if (variant.name == name || name == "auto") variant_of_operation_[variant.operation] = name;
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

Selection Selection::with_fallback(const std::string& variant) const {
  Selection selection = *this;
  selection.defaults_.insert(selection.defaults_.end() - 1, variant);
  return selection;
}

const Variant& Selection::pick(const Need& need) const {
  std::vector<const Variant*> able = variants_for(*registry_, need);
  if (deterministic_) std::erase_if(able, [](const Variant* v) { return !v->deterministic; });

  std::vector<std::string> wanted = defaults_;
  const auto chosen = variant_of_operation_.find(need.operation);
  if (chosen != variant_of_operation_.end()) {
    if (chosen->second != "auto") {
      wanted = {chosen->second};
    } else if (able.size() > 1) {
      wanted = {tuner_(need)};
    }
  }
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(able, name, &Variant::name);
    if (found != able.end()) return **found;
  }
  std::vector<std::string> names(able.size());
  std::ranges::transform(able, names.begin(), &Variant::name);
  throw InputError(fmt::format(
      "--codelet: variant '{}' of {} cannot run degree {} in {} on a {}{}{}; those that can: {}",
      wanted[0], need.operation, need.degree, to_string(need.precision),
      need.device == Device::cpu ? "CPU" : "GPU", deterministic_ ? " deterministically" : "",
      need.is_curved ? " for curved elements" : "", fmt::join(names, ", ")));
}

}  // namespace starsem::codelets
