#include "codelets/elements/slots.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "mesh/blocks/block.hpp"
#include "mesh/generators/box.hpp"

namespace starsem::codelets {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;

/// Of elements of degree 1, of which the odd ones are uniform, and all but the first affine.
std::vector<Slot> listed_slots(const std::vector<LocalId>& nodes, int per_batch) {
  const Prepared prepared =
      fill_slots(view_of(nodes), 1, per_batch, SlotOrder::as_listed, [](std::size_t element) {
        return element % 2 * Slot::uniform + (element > 0 ? Slot::affine : 0);
      });
  const auto slots = view_of(prepared.data).as<const Slot>();
  return {slots.begin(), slots.end()};
}

TEST(Slots, NameTheFirstElementWhoseNodesDifferByAConstant) {
  EXPECT_THAT(listed_slots({10, 11, 12, 13, 20, 21, 22, 23,  //
                            10, 11, 12, 13, 20, 21, 23, 22,  //
                            3,  4,  5,  6,  13, 14, 15, 16,  //
                            50, 51, 52, 53, 60, 61, 63, 62},
                           3),
              ElementsAre(FieldsAre(0, 0, 0, _, _, true, 0), FieldsAre(1, 1, 0, _, _, true, 1),
                          FieldsAre(2, 0, -7, _, _, true, 0), FieldsAre(3, 1, 40, _, _, true, 3),
                          FieldsAre(3, 1, 40, false, false, false, _),
                          FieldsAre(3, 1, 40, false, false, false, _)));
}

TEST(Slots, JoinOnlyFacesThatAgreeAtEveryPointAndLieInOneBatch) {
  const std::vector<LocalId> nodes{0,  10, 1,  11, 2,  12, 3,  13,  //
                                   10, 20, 11, 21, 12, 22, 13, 23,  //
                                   20, 30, 21, 31, 22, 32, 23, 33,  //
                                   30, 40, 32, 42, 31, 41, 33, 43};
  const auto meets = [](bool previous, bool next) {
    return FieldsAre(_, _, _, previous, next, _, _);
  };
  EXPECT_THAT(listed_slots(nodes, 4), ElementsAre(meets(false, true), meets(true, true),
                                                  meets(true, false), meets(false, false)));
  EXPECT_THAT(listed_slots(nodes, 2), ElementsAre(meets(false, true), meets(true, false),
                                                  meets(false, false), meets(false, false)));
}

/// The nodes to which a slot adds, as the kernel does.
std::vector<LocalId> targets(const Slot& slot, const std::vector<LocalId>& numbers, int n) {
  std::vector<LocalId> nodes;
  for (int point = 0; point < n * n * n && slot.is_real; ++point) {
    if (!slot.meets_previous || point % n > 0)
      nodes.push_back(numbers[slot.model * n * n * n + point] + slot.shift);
  }
  return nodes;
}

TEST(Slots, InOneColourAddToEachNodeOnceWhateverTheMeshAndItsOrder) {
  for (int seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 generator(seed);
    const auto draw = [&](int most) { return 1 + static_cast<int>(generator() % most); };
    const int n = 1 + draw(3);
    const int per_batch = draw(6);
    const mesh::Box box{
        {}, {1, 1, 1}, {draw(9), draw(4), draw(4)}, {draw(3) == 1, draw(3) == 1, draw(3) == 1}};
    const mesh::Block block = mesh::make_block(mesh::BoxMesh(box), n - 1, 0, 1);
    std::vector<std::size_t> order(block.elements.size());
    std::iota(order.begin(), order.end(), 0);
    if (seed % 3 == 0) std::ranges::shuffle(order, generator);
    std::vector<LocalId> numbers;
    bool has_twins = false;
    for (const std::size_t e : order) {
      const auto own = block.nodes_of(e);
      numbers.insert(numbers.end(), own.begin(), own.end());
      has_twins |= std::set(own.begin(), own.end()).size() < own.size();
    }

    const Prepared prepared = fill_slots(view_of(numbers), n - 1, per_batch, SlotOrder::coloured,
                                         [](std::size_t /*element*/) { return 0; });
    const SlotNotes notes{view_of(prepared.notes)};
    EXPECT_EQ(notes.meets_itself(), has_twins);
    const Slot* slot = view_of(prepared.data).as<const Slot>().data;
    std::vector<std::size_t> taken;
    for (const std::int64_t batches : notes.batches_of_colours()) {
      std::set<LocalId> touched;
      for (const Slot* end = slot + batches * per_batch; slot < end; ++slot) {
        if (slot->is_real) taken.push_back(slot->element);
        const std::vector<LocalId> own = targets(*slot, numbers, n);
        for (const LocalId node : std::set(own.begin(), own.end()))
          ASSERT_TRUE(touched.insert(node).second);
      }
    }
    EXPECT_THAT(taken, testing::UnorderedElementsAreArray(order));
  }
}

}  // namespace
}  // namespace starsem::codelets
