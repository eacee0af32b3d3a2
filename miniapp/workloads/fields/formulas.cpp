#include "miniapp/workloads/fields/formulas.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <muParser.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <numbers>

#include "starsem/error.hpp"

namespace starsem::workloads {
namespace {

/// The parser holds the addresses of the variables, so a copy parses the text anew.
class Expression {
 public:
  Expression(std::string text, io::Words variables, std::string place)
      : text_(std::move(text)), variables_(std::move(variables)), place_(std::move(place)) {
    static std::mutex mutex;  // Parsers share a locale.
    const std::lock_guard lock(mutex);
    parser_ = std::make_unique<mu::Parser>();
    parser_->DefineConst("pi", std::numbers::pi);
    const io::Words all{"x", "y", "z", "t", "level"};
    for (const std::string_view name : variables_)
      parser_->DefineVar(std::string(name), &values_[std::ranges::find(all, name) - all.begin()]);
    parser_->SetExpr(text_);
    parser_->Eval();
    for (std::size_t at = 1; at < text_.size(); ++at) {
      if (text_[at] == '=' && text_[at + 1] != '=' && std::strchr("<>=!", text_[at - 1]) == nullptr)
        throw mu::ParserError("A single '=' would assign; compare with '=='");
    }
    if (parser_->GetNumResults() != 1) throw mu::ParserError("It has several values");
  }
  Expression(const Expression& other) : Expression(other.text_, other.variables_, other.place_) {}
  Expression& operator=(const Expression&) = delete;
  ~Expression() = default;

  bool uses_time() const { return parser_->GetUsedVar().contains("t"); }

  double operator()(const Point& x, double time, int level) {
    values_ = {x.x, x.y, x.z, time, static_cast<double>(level)};
    const double value = parser_->Eval();
    if (std::isfinite(value)) return value;
    throw InputError(fmt::format("{}: is {} at ({}, {}, {}) and t = {}; make it finite there",
                                 place_, value, x.x, x.y, x.z, time));
  }

 private:
  std::string text_;
  io::Words variables_;
  std::string place_;
  std::array<double, 5> values_{};
  std::unique_ptr<mu::Parser> parser_;
};

}  // namespace

Formula read_formula(const io::Entry& entry, const io::Words& variables) {
  if (!entry.is_text())
    return {[value = entry.number()](const Point&, double, int) { return value; }, true,
            entry.place()};
  try {
    const Expression expression(entry.text(), variables, entry.place());
    return {expression, !expression.uses_time(), entry.place()};
  } catch (const mu::ParserError& error) {
    std::string reason = error.GetMsg();
    if (reason.ends_with('.')) reason.pop_back();
    entry.refuse(
        fmt::format("not a formula: {}. Write it as in \"2 * sin(pi * {})\", with the variables {}",
                    reason, variables[0], fmt::join(variables, ", ")));
  }
}

}  // namespace starsem::workloads
