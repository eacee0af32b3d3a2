#include "codelets/common/node_patterns.hpp"

#include <gmock/gmock.h>

namespace starsem::codelets {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST(NodePatterns, NameTheFirstElementWhoseNodesDifferByAConstant) {
  const std::vector<LocalId> nodes{10, 11, 12, 13, 20, 21, 22, 23,  //
                                   10, 11, 12, 13, 20, 21, 23, 22,  //
                                   3,  4,  5,  6,  13, 14, 15, 16,  //
                                   50, 51, 52, 53, 60, 61, 63, 62};
  const std::vector<Hexahedron<float>> shapes(4);
  const Prepared prepared = find_node_patterns({{1, {}, {}, {}}, view_of(nodes), view_of(shapes)});
  const auto patterns = view_of(prepared.data).as<const NodePattern>();
  EXPECT_THAT(std::vector(patterns.begin(), patterns.end()),
              ElementsAre(FieldsAre(0, 0), FieldsAre(1, 0), FieldsAre(0, -7), FieldsAre(1, 40)));
}

}  // namespace
}  // namespace starsem::codelets
