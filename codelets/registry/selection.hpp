#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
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
  bool is_curved = false;  ///< the operation has elements, and they are
};

bool serves(const Variant& variant, const Need& need);

/// Those that serve, by name.
std::vector<const Variant*> variants_for(const Registry& registry, const Need& need);

/// `force` stands for all of `force_…`.
bool names_operation(const std::string& word, const std::string& operation);

const char* to_string(Precision precision);

/// Decides which variant runs each operation. Its copies share a record of what they have picked.
class Selection {
 public:
  /// Variants, each with a degree.
  using Picks = std::set<std::pair<const Variant*, int>>;
  /// Names the best variant by trying them.
  using Tuner = std::function<std::string(const Need&)>;

  /// A choice is `VARIANT`, for every operation that has it, or `OPERATION=VARIANT`. Later choices
  /// win. The variant `auto` is left to the tuner.
  explicit Selection(const Registry& registry, const std::vector<std::string>& choices = {},
                     bool deterministic = false, Tuner tuner = {});

  /// The chosen variant; by default the first of `tuned`, `stored`, `ordered` and `reference` that
  /// will do.
  const Variant& pick(const Need& need) const;

  /// The same, but that `variant` comes just before `reference` among the defaults.
  Selection with_fallback(const std::string& variant) const;

  const Picks& picks() const { return *picks_; }
  /// The same, for a new run: nothing has been picked.
  Selection afresh() const;

  /// Throws InputError for a choice that no pick has followed, because its variant would never run.
  void refuse_idle_choices() const;
  /// The same selection, but that these choices may be idle.
  Selection excusing(const std::vector<std::string>& choices) const;

  /// Whether a choice names the operation, or gives it a variant that it would not get by itself.
  bool singles_out(const std::string& operation) const { return singled_out_.contains(operation); }

  bool is_deterministic() const { return deterministic_; }

 private:
  struct Choice {
    std::string text, variant;
    std::set<std::string> operations{};  ///< that have the variant
  };

  void choose(const std::string& choice);
  std::string why_idle(const Choice& choice) const;

  const Registry* registry_;
  bool deterministic_;
  Tuner tuner_;
  std::vector<std::string> defaults_{"tuned", "stored", "ordered", "reference"};
  std::map<std::string, std::string> variant_of_operation_;
  std::set<std::string> singled_out_;
  std::vector<Choice> choices_;
  std::shared_ptr<Picks> picks_ = std::make_shared<Picks>();
};

}  // namespace starsem::codelets
