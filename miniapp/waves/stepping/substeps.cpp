// The sub-steps turn a step's impulse r into the one that moves the nodes as their finer steps
// would. With N_k = h²K/4 over the elements of level k and the finer ones, and h that level's step:
//
//   substeps(k):   stash r;  substeps(k + 1);  w = D⁻¹r;  put r back;  r −= N_k w;  substeps(k + 1)
//
// So an element of level k has 2^k − 1 forces here, beside that of the step itself.
#include "miniapp/waves/stepping/substeps.hpp"

#include "codelets/waves/update/substeps.hpp"
#include "miniapp/waves/domain/levels/levels.hpp"

namespace starsem::waves {
namespace {

Sym3<double> inverse_of(const Sym3<double>& m) {
  const Point x{m.xx, m.xy, m.xz};
  const Point y{m.xy, m.yy, m.yz};
  const Point z{m.xz, m.yz, m.zz};
  return (1 / dot(x, cross(y, z))) * Sym3<double>{cross(y, z).x, cross(z, x).y, cross(x, y).z,
                                                  cross(z, x).z, cross(y, z).z, cross(y, z).y};
}

template <class Real, Matter Of>
class Substeps {
  using Own = Unknown<Real, Of>;
  using Value = typename Own::Value;
  using Part = typename Levels<Real>::Part;
  using Item = codelets::ImpulseOf<Real, Value>;
  using Face = codelets::FaceNode<Real, Value>;
  using Handover = codelets::Handover;

 public:
  Substeps(Wavefield<Real>& field, const std::deque<Own>& unknowns) : field_(field) {
    for (const mesh::HaloPlan& plan : levels_.halo_plans[Of]) {
      if (domain_.dealing.blocks > 1) {
        halos_.emplace_back(domain_.engine, plan, field.body.assembly, Own::layout.components,
                            Own::layout.stride);
      }
    }
    for (const Own& own : unknowns) {
      const Part& part = levels_.parts[Of][own.block];
      if (part.nodes.empty()) continue;
      const Arrays& arrays = blocks_.emplace_back(declare(field.fields, own, part));
      field.add_at(part.nodes, stage::recall, Of, own.block,
                   [this, &arrays](Task& task, const Step& /*step*/) {
                     hand_over(task, arrays, Handover::before_forces);
                   });
    }
  }

  /// The sub-steps come in the order of the marks on a ruler. Each is a task for each block, which
  /// ends by publishing what the next one needs. The first and the last round only hand over.
  void submit(const Step& step) {
    const int rounds = 1 << depth_;
    std::vector<int> sides(depth_ + 1);
    for (int round = 0; round <= rounds; ++round) {
      const int level = level_in(round);
      const int next = level_in(round + 1);
      const Round own{round, sides[level]++ % 2, sides[next] % 2, step.snapshot != nullptr};
      const std::string name = "level_" + std::to_string(round % rounds == 0 ? 0 : level);
      for (const Arrays& block : blocks_) {
        domain_.engine.graph().submit(
            name, domain_.engine.place_of(block.own.block),
            [this, &block, own](Task& task) { take(task, block, own); }, runtime::Priority::urgent);
      }
      if (round < rounds && !halos_.empty()) halos_[next - 1].exchange(own.next_side);
    }
  }

 private:
  struct Arrays {
    const Own& own;
    const Part& part;
    Field<Item>& rest;
    Field<Value>& value;
    Field<Real>& inverse_mass;
    Field<Item>& shared_sums;
    std::vector<Field<Value>*> stashes{};  ///< from level 1 on, of the nodes of finer levels
    const Field<LocalId>* face_of_node{};
    const Field<Face>* faces{};
  };
  struct Round {
    int number, side, next_side;
    bool keeps_change;
  };

  /// The last round assembles level 1 again.
  int level_in(int round) const {
    return round == 0 ? 0 : std::max(1, depth_ - std::countr_zero(static_cast<unsigned>(round)));
  }

  Arrays declare(FieldSet& fields, const Own& own, const Part& part) const {
    const auto list = [&](std::size_t size) { return domain_.list(own.block, size); };
    const std::string prefix = Own::is_solid ? "" : "fluid_";
    const auto inverse = [&part, &mass = field_.body.mass[Of][own.block]](std::size_t i) {
      return 1 / mass[part.nodes[i]];
    };
    const Extent nodes = list(part.nodes.size());
    Arrays arrays{
        own,
        part,
        fields.template declare<Item>("fine_rest", Role::scratch, nodes),
        fields.template declare<Value>(prefix + fine_change_name, Role::scratch, nodes),
        fields.template generate<Real>("fine_inverse_mass", Role::constant,
                                       nodes.only_if(!Own::is_solid), inverse),
        fields.template declare<Item>("fine_sums", Role::scratch, list(part.owns_shared.size()))};
    for (int level = 1; level <= depth_; ++level) {
      arrays.stashes.push_back(&fields.template declare<Value>(
          "fine_stash", Role::scratch,
          list(part.nodes.size() - part.first_of(level + 1)).only_if(level < depth_)));
    }
    std::vector<LocalId> face_of_node(part.nodes.size(), -1);
    const std::vector<Face> faces = find_faces(own, part, face_of_node);
    if (faces.empty()) face_of_node.clear();
    arrays.face_of_node = &fields.declare("face_of_node", nodes.place, face_of_node);
    arrays.faces = &fields.declare("fine_faces", nodes.place, faces);
    return arrays;
  }

  std::vector<Face> find_faces(const Own& own, const Part& part,
                               std::span<LocalId> face_of_node) const {
    const auto& masses = field_.body.mass[Of][own.block];
    const auto& dampings = field_.body.damping[Of][own.block];
    const std::vector<std::uint8_t> owns = mesh::owned_shared_nodes(part.numbers);
    const codelets::Ownership ownership{part.numbers.first_shared(), view_of(owns)};
    const auto narrowed = [](const Sym3<double>& matrix) {
      if constexpr (Own::is_solid) {
        return cast<Real>(matrix);
      } else {
        return static_cast<Real>(matrix.xx);
      }
    };
    std::vector<Face> faces;
    for (std::size_t i = 0; i < part.nodes.size(); ++i) {
      const std::size_t node = part.nodes[i];
      if (node < own.plain || std::isinf(masses[node])) continue;
      const std::size_t from_end = masses.size() - node;
      const Sym3<double> damping =
          from_end > dampings.size()
              ? Sym3<double>{}
              : (field_.options.dt / 2) * cast<double>(dampings[dampings.size() - from_end]);
      const Sym3<double> added = own.added_mass ? own.added_mass(node) : Sym3<double>{};
      if (trace(damping) + trace(added) == 0) continue;
      const double mass = masses[node];
      const double step = std::ldexp(1, -part.level_of_node[i]);
      face_of_node[i] = static_cast<LocalId>(faces.size());
      faces.push_back({narrowed(inverse_of(isotropic(mass) + added + step * damping)),
                       narrowed(damping),
                       static_cast<Real>(trace(damping) / (Own::layout.components * mass)),
                       static_cast<Real>(step), ownership.owns(i) ? Real{1} : Real{0},
                       static_cast<LocalId>(node - own.plain)});
    }
    return faces;
  }

  static codelets::FineNodes<Real, Value> fine_nodes(Task& task, const Arrays& of) {
    return {task.modify(of.rest), task.read(of.inverse_mass), task.read(*of.face_of_node),
            task.read(*of.faces), of.part.numbers.first_shared()};
  }

  void hand_over(Task& task, const Arrays& of, Handover way, View<const Item> shared_sums = {},
                 bool keeps_change = false) const {
    task.run(hand_over_, {way, fine_nodes(task, of), task.read(of.part.nodes_on_worker),
                          task.modify(of.own.impulse), task.read(of.own.velocity),
                          task.read(of.part.owns_shared), shared_sums,
                          keeps_change ? task.modify(of.value) : View<Value>{}});
  }

  void take(Task& task, const Arrays& of, const Round& round) {
    const int level = level_in(round.number);
    const std::size_t block = of.own.block;
    View<Item> sums{};
    if (level > 0 && !of.part.shared[level - 1].empty()) {
      sums = task.modify(of.shared_sums).slice(0, of.part.shared[level - 1].size());
      halos_[level - 1].assemble(task, block, sums.template as<Real>(), round.side);
    }
    if (round.number == 1 << depth_)
      return hand_over(task, of, Handover::to_update, sums, round.keeps_change);
    level == 0 ? hand_over(task, of, Handover::to_substeps) : substep(task, of, level, sums);
    for (int finer = level + 1; finer < depth_; ++finer)
      task.run(stash_, {task.read(of.rest), task.write(*of.stashes[finer - 1])});
    if (const int next = level_in(round.number + 1); !of.part.shared[next - 1].empty()) {
      halos_[next - 1].publish(
          task, block, task.read(of.rest).last(of.shared_sums.size()).template as<const Real>(),
          round.next_side);
    }
  }

  void substep(Task& task, const Arrays& of, int level, View<const Item> shared_sums) const {
    task.run(substep_,
             {fine_nodes(task, of), of.part.first_of(level), task.read(of.part.shared[level - 1]),
              shared_sums, task.read(*of.stashes[level - 1]), task.modify(of.value),
              std::ldexp(Real{1}, -level)});
    const auto factor = static_cast<Real>(std::pow(field_.options.dt, 2) * grading_.factor(level));
    for (const auto& run : of.part.runs) {
      if (run.level != level) continue;
      levels_.push(task, Of, run, task.read(of.value).template as<const Real>(),
                   task.modify(of.rest).template as<Real>(), factor);
    }
  }

  const Wavefield<Real>& field_;
  const Domain& domain_ = field_.domain;
  const Levels<Real>& levels_ = *field_.body.levels;
  Grading grading_ = field_.options.is_on_trial ? levels_.grading.tightened() : levels_.grading;
  int depth_ = levels_.depth[Of];
  runtime::Codelet<codelets::HandOver<Real, Value>> hand_over_ =
      domain_.codelet<codelets::HandOver<Real, Value>>();
  runtime::Codelet<codelets::StashLevel<Real, Value>> stash_ =
      domain_.codelet<codelets::StashLevel<Real, Value>>();
  runtime::Codelet<codelets::Substep<Real, Value>> substep_ =
      domain_.codelet<codelets::Substep<Real, Value>>();
  std::deque<runtime::Halo<Real>> halos_;  ///< from level 1 on
  std::deque<Arrays> blocks_;              ///< those with fine nodes
};

template <class Real, Matter Of>
void add_substeps_of(Wavefield<Real>& field, const std::deque<Unknown<Real, Of>>& unknowns) {
  if (field.body.levels->depth[Of] == 0) return;
  field.substeps[Of] = [own = std::make_shared<Substeps<Real, Of>>(field, unknowns)](
                           const Step& step) { own->submit(step); };
}

}  // namespace

template <class Real>
void add_substeps(Wavefield<Real>& field) {
  add_substeps_of(field, field.solids);
  add_substeps_of(field, field.fluids);
}

template void add_substeps(Wavefield<float>&);
template void add_substeps(Wavefield<double>&);

}  // namespace starsem::waves
