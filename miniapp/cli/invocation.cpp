#include "miniapp/cli/invocation.hpp"

#include <boost/program_options.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "miniapp/io/files/spelling.hpp"
#include "starsem/error.hpp"

namespace starsem::cli {
namespace {

namespace po = boost::program_options;

po::options_description describe(std::initializer_list<Options> groups) {
  constexpr unsigned line_length = 100;
  po::options_description description(line_length);
  for (const Options& group : groups) {
    for (const auto& [name, value, help] : group) {
      if (value == nullptr) {
        description.add_options()(name, help);
      } else {
        description.add_options()(name, po::value<std::string>()->value_name(value), help);
      }
    }
  }
  description.add_options()("help,h", "show this help");
  return description;
}

/// Abbreviations are refused, because a later option could make one ambiguous.
std::vector<po::option> split(const std::vector<std::string>& words,
                              const po::options_description& description) {
  try {
    return po::command_line_parser(words)
        .options(description)
        .style(po::command_line_style::unix_style ^ po::command_line_style::allow_guessing)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string_view> names;
    for (const auto& option : description.options()) names.emplace_back(option->long_name());
    const std::string word = error.get_option_name();
    const std::size_t first = std::min(word.find_first_not_of('-'), word.size());
    throw InputError(
        fmt::format("{} is not an option of this command; {}", word,
                    io::suggestion(word.substr(first, word.find('=') - first), names)));
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

}  // namespace

bool Invocation::parse(std::initializer_list<Options> groups, std::size_t most_arguments) {
  const po::options_description description = describe(groups);
  for (const po::option& option : split(words_, description)) {
    const std::string value = option.value.empty() ? "" : option.value[0];
    if (option.position_key >= static_cast<int>(most_arguments)) {
      throw InputError(fmt::format("'{}' is one word too many; see --help", value));
    }
    if (option.position_key >= 0) {
      arguments_.push_back(value);
    } else if (value.starts_with("--")) {
      throw InputError(fmt::format("--{} needs a value before {}", option.string_key, value));
    } else {
      given_[option.string_key].push_back(value);
    }
  }
  if (!has("help")) return true;
  std::ostringstream help;
  help << heading_ << "\n\n" << description;
  console.say(help.str());
  return false;
}

std::vector<std::string> Invocation::all(const std::string& option) const {
  return has(option) ? given_.at(option) : std::vector<std::string>{};
}

std::optional<std::string> Invocation::text(const std::string& option) const {
  return has(option) ? std::optional(given_.at(option).back()) : std::nullopt;
}

std::optional<int> Invocation::number(const std::string& option, int lowest, int highest) const {
  const std::optional<std::string> word = text(option);
  if (!word) return std::nullopt;
  int value = 0;
  const char* end = word->data() + word->size();
  const auto [stop, error] = std::from_chars(word->data(), end, value);
  if (error != std::errc{} || stop != end || value < lowest || value > highest) {
    throw InputError(
        fmt::format("--{} {}: give a whole number from {} to {}", option, *word, lowest, highest));
  }
  return value;
}

std::size_t Invocation::choice(const std::string& option,
                               const std::vector<std::string_view>& choices) const {
  const std::string word = text(option).value_or(std::string(choices[0]));
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) {
    throw InputError(
        fmt::format("--{} {}: not known; {}", option, word, io::suggestion(word, choices)));
  }
  return found - choices.begin();
}

std::optional<std::size_t> Invocation::bytes(const std::string& option) const {
  const std::optional<std::string> word = text(option);
  if (!word) return std::nullopt;
  char* rest = nullptr;
  double size = std::strtod(word->c_str(), &rest);
  std::string unit = rest;
  std::erase(unit, ' ');
  for (char& c : unit) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  if (const std::size_t power = std::string_view("KMGT").find(unit[0]);
      power != std::string::npos) {
    size *= std::pow(1024, power + 1);
    unit.erase(0, unit.substr(1) == "IB" ? 2 : 1);
  }
  const bool is_size = size >= 1 && size < 1e18 && (unit.empty() || unit == "B");
  if (!is_size) {
    throw InputError(fmt::format("--{} {}: give a size such as 500M or 20G", option, *word));
  }
  return static_cast<std::size_t>(size);
}

}  // namespace starsem::cli
