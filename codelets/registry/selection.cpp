#include "codelets/registry/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "codelets/registry/trial.hpp"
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

  Choice& entry = choices_.emplace_back(Choice{choice, name});
  std::set<std::string> operations;
  std::set<std::string> names;
  for (const Variant& variant : registry_->variants()) {
    operations.insert(variant.operation);
    if (for_all || names_operation(operation, variant.operation)) {
      names.insert({variant.name, "auto"});
      if (variant.name == name || name == "auto") entry.operations.insert(variant.operation);
    }
  }
  for (const std::string& chosen : entry.operations) variant_of_operation_[chosen] = name;
  if (!for_all || (name != "tuned" && name != "auto"))
    singled_out_.insert(entry.operations.begin(), entry.operations.end());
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

Selection Selection::afresh() const {
  Selection selection = *this;
  selection.picks_ = std::make_shared<Picks>();
  return selection;
}

Selection Selection::excusing(const std::vector<std::string>& choices) const {
  Selection selection = *this;
  std::erase_if(selection.choices_,
                [&](const Choice& choice) { return std::ranges::count(choices, choice.text) > 0; });
  return selection;
}

/// Empty if it is not.
std::string Selection::why_idle(const Choice& choice) const {
  bool is_replaced = false;
  std::set<std::string> in_use;
  for (const auto& [variant, degree] : *picks_) {
    const std::string& operation = variant->operation;
    if (trials().contains(operation)) in_use.insert(operation);
    if (!choice.operations.contains(operation)) continue;
    if (variant_of_operation_.at(operation) == choice.variant) return "";
    is_replaced = true;
  }
  if (is_replaced) return "a later --codelet takes its place; put it last, or leave it out";
  return fmt::format("it is for {}, and this run uses {}; choose for one of those, or leave it out",
                     fmt::join(choice.operations, ", "), fmt::join(in_use, ", "));
}

void Selection::refuse_idle_choices() const {
  for (const Choice& choice : choices_) {
    const std::string reason = why_idle(choice);
    if (reason.empty()) continue;
    throw InputError(
        fmt::format("--codelet {}: that variant would never run: {}", choice.text, reason));
  }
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
    if (found != able.end()) return *picks_->emplace(*found, need.degree).first->first;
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
