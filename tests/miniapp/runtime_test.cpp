#include <gmock/gmock.h>

#include "miniapp/runtime/halo.hpp"
#include "miniapp/runtime/share.hpp"
#include "miniapp/waves/subdomain.hpp"
#include "starsem/error.hpp"
#include "tests/mesh/turned_mesh.hpp"
#include "tests/on_device.hpp"

namespace starsem::runtime {
namespace {

using testing::ElementsAre;

STARSEM_DEVICE_SUITE(RuntimeOnAnyRanks);

TEST(Share, RanksThatSeeTheSameItemsSplitThem) {
  EXPECT_THAT(share_out({"a", "a", "b", "b"}, 1, 5).items, ElementsAre(2, 3));
  EXPECT_THAT(share_out({"a", "b", "c"}, 2, 2).items, ElementsAre(0, 1));
}

TEST(Share, RanksThatOutnumberTheItemsTakeTurns) {
  const Share share = share_out({"a", "a", "a"}, 2, 2);
  EXPECT_THAT(share.items, ElementsAre(0));
  EXPECT_EQ(share.users, 2);
}

TEST_P(RuntimeOnAnyRanks, AnErrorOnOneRankReachesAll) {
  const World& world = engine().world();
  const auto fail_last = [&] {
    if (world.rank() == world.size() - 1) throw InputError("the last rank's");
  };
  EXPECT_THAT([&] { world.together(fail_last); },
              testing::ThrowsMessage<InputError>(testing::StrEq("the last rank's")));
}

/// Each block puts its own bit on its nodes, so the sum names the blocks that met there.
TEST_P(RuntimeOnAnyRanks, AHaloAddsEveryCopyOfANodeOnce) {
  engine().blocks = 7;
  const auto mesh = std::make_shared<mesh::TurnedMesh>(mesh::Box{{}, {4, 3, 2}, {4, 3, 2}, {}});
  const waves::Subdomain part(engine(),
                              {.mesh = mesh, .degree = 3, .model = [](const auto&, const auto&) {
                                 return waves::Medium{1, 1, 1};
                               }});
  const Codelet<Assemble<float>> codelet(engine().selection, engine().workers, 3);
  Halo<float> halo(engine(), part.halo_plans.solid, codelet, 1, 1);
  std::vector<std::vector<float>> shared;
  shared.reserve(part.blocks.size());
  for (const mesh::Block& block : part.blocks)
    shared.emplace_back(block.shared_ids.size(), 1 << block.id);
  std::vector<std::vector<float>> expected = shared;
  for (std::size_t b = 0; b < shared.size(); ++b) {
    for (const auto& [neighbour, positions] : part.blocks[b].shared_with) {
      for (const LocalId i : positions) expected[b][i] += static_cast<float>(1 << neighbour);
    }
  }
  halo.sum_on_host(shared);
  EXPECT_EQ(shared, expected);
}

}  // namespace
}  // namespace starsem::runtime
