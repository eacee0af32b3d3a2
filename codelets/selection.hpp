#pragma once

#include <map>
#include <string>
#include <vector>

#include "starsem/variant.hpp"

namespace starsem::codelets {

/// What a variant is needed for.
struct Need {
  std::string operation;
  Device device;
  Precision precision;
  int degree;
};

bool serves(const Variant& variant, const Need& need);

const char* to_string(Precision precision);

/// Decides which variant runs each operation.
class Selection {
 public:
  /// A choice is `VARIANT`, for every operation that has it, or `OPERATION=VARIANT`, where `force`
  /// stands for all of `force_…`. Later choices win.
  explicit Selection(const Registry& registry, const std::vector<std::string>& choices = {});

  /// The chosen variant; by default `tuned` if it serves the need, or else `reference`.
  const Variant& pick(const Need& need) const;

 private:
  void choose(const std::string& choice);

  const Registry* registry_;
  std::map<std::string, std::string> variant_of_operation_;
};

}  // namespace starsem::codelets
