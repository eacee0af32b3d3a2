// mutate CASE FILE COUNT: damages FILE in so many seeded ways, and each time reads the case and
// builds its blocks. It is built with AddressSanitizer and UBSan, and fails on anything but an
// InputError. It prints how many of the cases were read and how many refused, and keeps the last
// two that were read as FILE.read0 and FILE.read1.
#include <iostream>
#include <random>

#include "mesh/blocks/locate.hpp"
#include "miniapp/waves/input/case_file.hpp"
#include "miniapp/waves/input/checks.hpp"
#include "starsem/error.hpp"

namespace starsem {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
  const std::vector<std::string> words{
      "0",     "-1",     "1",      "2",      "5",          "27",
      "1e300", "-1e300", "1e-300", "nan",    "2147483648", "99999999999999999999",
      "",      "\n",     "\"",     "$Nodes", ".true.",     "1000000"};
  const auto below = [&](std::size_t bound) { return random() % std::max<std::size_t>(bound, 1); };
  // Counts and headers lie near the start.
  const std::size_t at =
      below(below(2) == 0 ? text.size() : std::min<std::size_t>(text.size(), 200));
  const auto around = [&](const char* ends) {
    const std::size_t first = text.find_last_of(ends, at) + 1;
    return std::pair(first, std::min(text.find_first_of(ends, first), text.size()) - first);
  };
  const auto [word, word_length] = around(" \n");
  const auto [line, line_length] = around("\n");
  switch (below(7)) {
    case 0:
      return text.substr(0, at);
    case 1:
      return text.replace(at, 1, 1, static_cast<char>(random()));
    case 2:
      return text.erase(line, line_length);
    case 3:
      return text.insert(line, text.substr(line, line_length + 1));
    case 4:
      return text.erase(at, below(9));
    default:
      return text.replace(word, word_length, words[below(words.size())]);
  }
}

void read_and_build(const io::Path& path) {
  const io::Case input = io::read_case(io::read_document(path));
  const waves::Problem& problem = input.problem;
  if (problem.mesh->element_count() > 1000) return;
  const int count = problem.mesh->element_count() > 1 ? 2 : 1;
  const std::vector blocks{mesh::make_block(*problem.mesh, 2, 0, count, problem.classifier())};
  mesh::locate(blocks, std::vector{problem.sources[0].position});
  io::check_times(input, io::time_axis(input, input.is_of_noise() ? 1e3 : 0.01));
}

}  // namespace
}  // namespace starsem

int main(int /*count*/, char** words) {  // NOLINT(bugprone-exception-escape): that is a failure
  using namespace starsem;
  const std::string original = io::read_text(words[2], 1 << 20);
  read_and_build(words[1]);
  int read = 0;
  int refused = 0;
  for (int seed = 0; seed < std::stoi(words[3]); ++seed) {
    std::mt19937 random(seed);
    const std::string text = mutated(original, random);
    io::write_text(words[2], text);
    try {
      read_and_build(words[1]);
      ++read;
      if (text != original)
        io::write_text(std::string(words[2]) + ".read" + std::to_string(read % 2), text);
    } catch (const InputError&) {
      ++refused;
    }
  }
  std::cout << read << ' ' << refused << '\n';
}
