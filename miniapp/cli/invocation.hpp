#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "miniapp/cli/console.hpp"
#include "miniapp/runtime/graph/pacer.hpp"

namespace starsem::cli {

struct Option {
  const char* name;
  const char* value;  ///< what the help calls it; null for a switch
  const char* help;
};

using Options = std::vector<Option>;

/// One call of a command: the words after its name, and then the options found in them.
class Invocation {
 public:
  Invocation(const Console& output, std::vector<std::string> words, std::string heading,
             runtime::Clock::time_point program_start)
      : console(output),
        start(program_start),
        words_(std::move(words)),
        heading_(std::move(heading)) {}

  /// Returns false if all that was wanted was the help, which it has printed.
  bool parse(std::initializer_list<Options> groups, std::size_t most_arguments = 1);

  /// One of the words that are no options.
  std::optional<std::string> argument(std::size_t position = 0) const {
    return position < arguments_.size() ? std::optional(arguments_[position]) : std::nullopt;
  }

  bool has(const std::string& option) const { return given_.contains(option); }
  std::vector<std::string> all(const std::string& option) const;
  /// If an option is repeated, the last one counts.
  std::optional<std::string> text(const std::string& option) const;
  std::optional<int> number(const std::string& option, int lowest,
                            int highest = std::numeric_limits<int>::max()) const;
  /// The position of the value among `choices`; by default 0.
  std::size_t choice(const std::string& option, const std::vector<std::string_view>& choices) const;
  /// A size such as 20G or 1.5 GiB, in powers of 1024.
  std::optional<std::size_t> bytes(const std::string& option) const;

  const runtime::World& world() const { return console.world; }

  Console console;
  runtime::Clock::time_point start;

 private:
  std::vector<std::string> words_;
  std::string heading_;
  std::vector<std::string> arguments_;
  std::map<std::string, std::vector<std::string>> given_;
};

}  // namespace starsem::cli
