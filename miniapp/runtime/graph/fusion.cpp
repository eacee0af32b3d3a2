#include "miniapp/runtime/graph/fusion.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "miniapp/runtime/fields/strands.hpp"
#include "miniapp/runtime/graph/dependencies.hpp"

namespace starsem::runtime {
namespace {

using gpu_backend::Mark;
using gpu_backend::stream_count;

enum class Bond : std::uint8_t { worker, block, none };
using Team = std::pair<Bond, int>;

/// Where a link lies in the graph.
struct Node {
  Team team;
  std::vector<std::size_t> after;
  int level = 0;            ///< is above that of whatever it needs from other teams
  int turn = 0;             ///< within a level, the strands of one turn go before those of the next
  bool is_awaited = false;  ///< by another team
};

/// A message's level is above that of all tasks before it. So no chain waits for a message that its
/// peer sends only after hearing from the same chain.
std::vector<Node> find_levels(std::vector<Link>& links, bool has_one_worker,
                              Dependencies& dependencies) {
  std::vector<Node> nodes;
  std::map<int, int> reached;  // by each block, whose tasks keep their order
  int top = 0;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Place& place = links[i].place;
    const Team team = links[i].transfer                   ? Team{Bond::none, i}
                      : place.may_move && !has_one_worker ? Team{Bond::block, place.block}
                                                          : Team{Bond::worker, place.worker.id};
    Node node{team, dependencies.add(i, 1, links[i].task.accesses()),
              links[i].transfer ? top + 1 : reached[place.block],
              links[i].strand / strands_per_turn};
    for (const std::size_t before : node.after) {
      const bool is_foreign = nodes[before].team != team;
      nodes[before].is_awaited |= is_foreign;
      node.level = std::max(node.level, nodes[before].level + (is_foreign ? 1 : 0));
      node.turn = std::max(node.turn, nodes[before].turn);
    }
    if (!links[i].transfer) top = std::max(top, reached[place.block] = node.level);
    nodes.push_back(std::move(node));
  }
  return nodes;
}

class Fusion {
 public:
  Fusion(std::vector<Link> links, bool has_one_worker, Ledger& ledger)
      : links_(std::move(links)),
        nodes_(find_levels(links_, has_one_worker, dependencies_)),
        has_one_worker_(has_one_worker),
        ledger_(ledger) {}

  Program compile() && {
    std::map<Team, Members> teams;
    for (std::size_t i = 0; i < links_.size(); ++i) teams[nodes_[i].team].push_back(i);
    for (auto& [team, members] : teams) {
      std::ranges::stable_sort(
          members, {}, [&](std::size_t i) { return std::pair(nodes_[i].level, nodes_[i].turn); });
      const Link& first = links_[members.front()];
      if (!first.transfer && first.place.worker.device == Device::gpu) {
        add_for_gpu(members);
      } else {
        add_for_cpu(members);
      }
    }
    for (const auto& [level, chain] : by_level_) program_.chains.push_back(chain);
    return std::move(program_);
  }

 private:
  using Members = std::vector<std::size_t>;
  using Part = std::span<const std::size_t>;

  std::vector<Part> levels_of(Part members) const {
    std::vector<Part> parts;
    for (std::size_t first = 0, end = 1; first < members.size(); first = end++) {
      while (end < members.size() && nodes_[members[end]].level == nodes_[members[first]].level)
        ++end;
      parts.push_back(members.subspan(first, end - first));
    }
    return parts;
  }

  Stint& new_stint(Part part) {
    return *program_.stints.emplace_back(std::make_unique<Stint>(links_[part[0]].place, ledger_));
  }

  void fill(Chain& chain, Part part) {
    by_level_.emplace(nodes_[part[0]].level, &chain);
    for (const std::size_t i : part) chain.add(std::move(links_[i]));
  }

  void add_for_cpu(const Members& members) {
    for (const Part level : levels_of(members)) {
      std::size_t head = level.size();
      while (head > 0 && !nodes_[level[head - 1]].is_awaited) --head;
      for (const Part part : {level.first(head), level.subspan(head)}) {
        if (part.empty()) continue;
        Stint& stint = new_stint(part);
        links_[part.back()].is_marked = true;  // for a policy that gives it to a GPU
        stint.chains.emplace_back(stint).awaited = {Mark{}};
        fill(stint.chains.back(), part);
      }
    }
  }

  /// Blocks and strands overlap on the streams, which fills the ends of their kernels; but not
  /// while they are timed. What other workers or ranks wait for goes ahead.
  int stream_for(const Link& link, std::map<std::pair<int, int>, int>& of_block) const {
    using gpu_backend::first_urgent_stream;
    if (link.event != nullptr) return 0;
    if (link.place.block < 0) return gpu_backend::message_stream;
    if (link.is_timed) return 0;
    const auto next = static_cast<int>(of_block.size() % first_urgent_stream);
    const bool goes_ahead = link.priority == Priority::urgent && !has_one_worker_;
    return of_block.try_emplace({link.strand % strands_per_turn, link.place.block}, next)
               .first->second +
           (goes_ahead ? first_urgent_stream : 0);
  }

  void deal_streams(const Members& members) {
    std::map<std::pair<int, int>, int> stream_of_block;
    std::array<std::array<std::size_t, stream_count>, stream_count> waited_up_to{};
    for (std::size_t count = 0; const std::size_t i : members) {
      Link& link = links_[i];
      const int stream = stream_for(link, stream_of_block);
      link.mark = {stream, count++};
      for (const std::size_t before : nodes_[i].after | std::views::reverse) {
        Link& other = links_[before];
        if (nodes_[before].team != nodes_[i].team || other.mark.stream == stream) continue;
        std::size_t& end = waited_up_to[stream][other.mark.stream];
        if (other.mark.number < end) continue;
        end = other.mark.number + 1;
        other.is_marked = true;
        link.after.push_back(other.mark);
      }
    }
  }

  /// Of the last such link on each stream.
  std::vector<Mark> last_marks(Part part, bool only_awaited) {
    std::vector<Mark> marks;
    for (const std::size_t i : part | std::views::reverse) {
      if (only_awaited && !nodes_[i].is_awaited) continue;
      if (std::ranges::count(marks, links_[i].mark.stream, &Mark::stream) > 0) continue;
      links_[i].is_marked = true;
      marks.push_back(links_[i].mark);
    }
    return marks;
  }

  void add_for_gpu(const Members& members) {
    deal_streams(members);
    const std::vector<Part> levels = levels_of(members);
    Stint& stint = new_stint(members);
    stint.settles = nodes_[members[0]].team.first == Bond::block;
    if (stint.settles) ledger_.introduce(stint.place.block, stint.place.worker.id);
    for (const Part level : levels)
      stint.chains.emplace_back(stint).awaited = last_marks(level, /*only_awaited=*/true);
    Chain& last = stint.chains.back();
    last.awaited = last_marks(members, /*only_awaited=*/false);
    // StarPU must not take an array for free while a kernel may still use it. So the last chain
    // holds those of the tasks that no chain has awaited, unless another team has since taken them
    // over.
    for (const std::size_t i : Part(members).first(members.size() - levels.back().size())) {
      if (nodes_[i].is_awaited) continue;
      for (const Task::Access& access : links_[i].task.accesses()) {
        const std::size_t writer = dependencies_.last_writer(access.handle).value_or(i);
        if (writer <= i || nodes_[writer].team == nodes_[i].team) last.hold(access);
      }
    }
    for (std::size_t l = 0; l < levels.size(); ++l) fill(stint.chains[l], levels[l]);
  }

  std::vector<Link> links_;
  Dependencies dependencies_;
  std::vector<Node> nodes_;
  bool has_one_worker_;
  Ledger& ledger_;
  Program program_;
  std::multimap<int, Chain*> by_level_;
};

}  // namespace

Program fuse(std::vector<Link> links, bool has_one_worker, Ledger& ledger) {
  return Fusion(std::move(links), has_one_worker, ledger).compile();
}

Program keep_apart(std::vector<Link> links, Ledger& ledger) {
  Program program;
  for (Link& link : links) {
    Stint& stint = *program.stints.emplace_back(std::make_unique<Stint>(link.place, ledger));
    Chain& chain = *program.chains.emplace_back(&stint.chains.emplace_back(stint));
    link.is_marked = true;
    chain.awaited = {link.mark};
    chain.add(std::move(link));
  }
  return program;
}

}  // namespace starsem::runtime
