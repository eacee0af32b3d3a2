// A step advances the velocity and then the stress. With several blocks, each of those is
//
//   ghosts, sources, the four outer columns ── halo ──▶ the neighbours' other field
//      └▶ the inner columns, receivers
#include "mesh/blocks/exchange_plans.hpp"
#include "miniapp/fd2d/grid.hpp"
#include "miniapp/workloads/setup.hpp"
#include "starsem/error.hpp"

namespace starsem::fd2d {
namespace {

using namespace workloads;

/// A block's ghosts are the two columns before it, and then the two after it.
mesh::Loans loans_of(int id, int blocks, int columns) {
  const int left = (id + blocks - 1) % blocks;
  const int right = (id + 1) % blocks;
  mesh::Loans loans{id, {{right, {columns - 2, columns - 1}}}, {{left, {0, 1}}}};
  for (const LocalId n : {0, 1}) {
    loans.lent[left].push_back(n);
    loans.borrowed[right].push_back(2 + n);
  }
  return loans;
}

template <class Real>
class Propagation : public Solver {
 public:
  Propagation(const runtime::Engine& engine, const Problem& problem)
      : engine_(engine), problem_(problem), strips_(cut()), grid_(engine, problem, strips_, size_) {
    axis = grid_.axis();
    has_halves_ ? choose_updates<Half>() : choose_updates<Real>();
    engine.world().together([&] {
      for (std::size_t b = 0; b < strips_.size(); ++b) parts_.push_back(make_part(b));
    });
    if (blocks == 1) return;
    const mesh::Dealing dealing{blocks, engine.world().size()};
    std::vector<mesh::Loans> loans;
    for (const Strip& strip : strips_) {
      const int id = dealing.first_block(engine.world().rank()) + static_cast<int>(loans.size());
      loans.push_back(loans_of(id, blocks, strip.count));
    }
    // Columns travel as words of 32 bits, whatever they hold.
    const int words = nz_ * size_ / 4;
    for (const Field field : {velocity, stress}) {
      halos_[field] = std::make_unique<runtime::Halo<float>>(
          engine, mesh::plan_ghosts(loans, dealing), codelet_for<Assemble<float>>(engine),
          2 * words, (2 + field) * words);
    }
    submit_to_blocks(engine, "assemble", parts_.size(),
                     [this](Task& task, std::size_t b) { publish(task, b, stress); });
    halos_[stress]->exchange();
  }

  void submit_step() override {
    for (const Field field : {velocity, stress}) {
      if (blocks > 1) {
        submit_columns(field, /*on_rim=*/true);
        halos_[field]->exchange();
      }
      submit_columns(field, /*on_rim=*/false);
    }
    ++steps_done;
  }

  std::future<bool> submit_check() override {
    return watch_.submit(parts_.size(), [this](Task& task, std::size_t b) {
      return task.read(parts_[b].fields[velocity].values);
    });
  }

  std::vector<double> state() const override {
    std::vector<double> all;
    for (const Part& part : parts_) {
      const Numbers numbers(part.fields[velocity].values.download(), size_);
      all.reserve(numbers.bytes.size() / size_ * parts_.size());
      for (std::size_t i = 0; i < numbers.bytes.size() / size_; ++i) all.push_back(numbers[i]);
    }
    return all;
  }

  void tabulate(const TableSink& sink) override {
    const std::size_t nx = problem_.cells[0];
    const std::size_t nz = nz_;
    Table corners{"coordinates", Table::Role::coordinates, nx * nz, 3};
    for (const Strip& strip : strips_) {
      std::vector<double>& values = corners.pieces[strip.first * nz];
      for (int i = strip.first; strip.holds(i); ++i) {
        for (int k = 0; k < nz_; ++k) {
          const Point x = problem_.position(i, k);
          values.insert(values.end(), {x.x, x.y, x.z});
        }
      }
    }
    sink(std::move(corners));
    for (const Component& c : components) {
      Table table{c.name, Table::Role::on_points, nx, nz};
      for (std::size_t b = 0; b < parts_.size(); ++b) {
        const Numbers numbers(parts_[b].fields[c.field].values.download(), size_);
        std::vector<double>& values = table.pieces[strips_[b].first];
        for (int i = strips_[b].first; strips_[b].holds(i); ++i) {
          for (int k = 0; k < nz_; ++k)
            values.push_back(numbers[grid_.place(strips_[b], c, i, k)] / grid_.scale(c.field));
        }
      }
      sink(std::move(table));
    }
  }

  /// The taps are added up last, and in one order, so that the blocks make no difference.
  std::vector<Recording> recordings() const override {
    std::vector<std::vector<Real>> samples;
    samples.reserve(parts_.size());
    for (const Part& part : parts_) samples.push_back(part.samples.download());
    std::vector<std::size_t> next(parts_.size());
    std::vector<Recording> all;
    for (const Receiver& receiver : problem_.receivers) {
      for (const int c : {0, 1}) {
        const std::array<Tap, 4> taps = grid_.taps(receiver.position, components[c]);
        std::vector<double> terms(4 * steps_done);
        for (std::size_t b = 0; b < parts_.size(); ++b) {
          for (std::size_t t = 0; t < 4; ++t) {
            if (!strips_[b].holds(taps[t].i)) continue;
            for (std::int64_t n = 0; n < steps_done; ++n)
              terms[4 * n + t] = taps[t].weight * samples[b][n * parts_[b].taps.size() + next[b]];
            ++next[b];
          }
        }
        terms = engine_.world().sum(terms);
        all.push_back({receiver.name, "XZ"[c], std::vector<double>(steps_done)});
        for (std::size_t i = 0; i < terms.size(); ++i)
          all.back().velocity[i / 4] += terms[i] / grid_.scale(velocity);
      }
    }
    return all;
  }

 private:
  struct FieldArrays {
    Array<std::byte> values, ghosts, material;
    Array<std::int64_t> source_places;
    Array<Real> source_terms;
  };

  struct Part {
    std::array<FieldArrays, 2> fields;
    Array<std::byte> damping_x, damping_z;
    Array<std::int64_t> taps;  ///< of the receivers
    Array<Real> samples;
  };

  /// Advances some columns of one field.
  struct Update {
    const char* name = nullptr;
    std::function<void(Task&, std::size_t block, int first, int count)> run;
  };

  /// Also sets the sizes of the Solver, and refuses a grid that would not fit.
  std::vector<Strip> cut() {
    const GlobalId nx = problem_.cells[0];
    if (has_halves_ && nz_ % 2 != 0) {
      throw InputError(problem_.origin +
                       ": mesh.cells: halves are stored in pairs along z; make that count even");
    }
    elements = nx * nz_;
    unknowns = 5 * static_cast<double>(elements);
    cost = static_cast<double>(elements) / 50;
    require_memory(engine_, problem_, 2 * size_ * unknowns, (size_ + 5) * unknowns);
    const mesh::Dealing dealing = deal_blocks(engine_, cost, 1, nx / 4);
    blocks = dealing.blocks;
    std::vector<Strip> strips;
    const int rank = engine_.world().rank();
    for (int id = dealing.first_block(rank); id < dealing.first_block(rank + 1); ++id) {
      const auto first = static_cast<int>(nx * id / blocks);
      strips.push_back({first, static_cast<int>(nx * (id + 1) / blocks) - first});
    }
    return strips;
  }

  Part make_part(std::size_t b) const {
    const Strip& strip = strips_[b];
    const runtime::Place place = engine_.place_of(b);
    Part part;
    std::array<Numbers, 2> materials = grid_.materials(strip);
    for (const Field field : {velocity, stress})
      part.fields[field].material = array_on(place, std::exchange(materials[field].bytes, {}));
    for (const Field field : {velocity, stress}) {
      FieldArrays& arrays = part.fields[field];
      const Injection injection = grid_.injection(strip, field);
      arrays.values = array_on(place, grid_.initial(strip, field).bytes);
      arrays.ghosts = array_on(place, Numbers(blocks > 1 ? 4 * (2 + field) * nz_ : 0, size_).bytes);
      arrays.source_places = array_on(place, injection.places);
      arrays.source_terms = array_on(place, converted<Real>(injection.terms));
    }
    part.damping_x = array_on(place, grid_.damping(0, strip.first, strip.count).bytes);
    part.damping_z = array_on(place, grid_.damping(1, 0, nz_).bytes);
    std::vector<std::int64_t> taps;
    for (const Receiver& receiver : problem_.receivers) {
      for (const Component& c : std::span(components).first(2)) {
        for (const Tap& tap : grid_.taps(receiver.position, c)) {
          if (strip.holds(tap.i)) taps.push_back(grid_.place(strip, c, tap.i, tap.k));
        }
      }
    }
    part.taps = array_on(place, taps);
    part.samples = array_on(place, std::vector<Real>(taps.size() * axis.steps));
    return part;
  }

  template <class Stored>
  void choose_updates() {
    updates_ = {update_of<Fd2dVelocity<Real, Stored>, Stored>(velocity),
                update_of<Fd2dStress<Real, Stored>, Stored>(stress)};
  }

  /// A lone block is its own neighbour.
  template <class Operation, class Stored>
  Update update_of(Field field) {
    const auto codelet = codelet_for<Operation>(engine_);
    return {Operation::name,
            [this, codelet, field](Task& task, std::size_t b, int first, int count) {
              Part& part = parts_[b];
              const auto read = [&](const Array<std::byte>& array) {
                return task.read(array).template as<const Stored>();
              };
              const View<const Stored> other = read(part.fields[1 - field].values);
              const View<const Stored> ghosts = read(part.fields[1 - field].ghosts);
              const std::size_t two = std::size_t{2} * (3 - field) * nz_;
              task.run(codelet, {{strips_[b].count, nz_, first, count,
                                  task.modify(part.fields[field].values).template as<Stored>(),
                                  other, blocks > 1 ? ghosts.slice(0, two) : other.last(two),
                                  blocks > 1 ? ghosts.last(two) : other.slice(0, two),
                                  read(part.fields[field].material), read(part.damping_x),
                                  read(part.damping_z)}});
            }};
  }

  void publish(Task& task, std::size_t b, Field field) {
    halos_[field]->publish(task, b,
                           task.read(parts_[b].fields[field].values).template as<const float>());
  }

  void advance(Task& task, std::size_t b, Field field, bool on_rim, std::int64_t step) {
    Part& part = parts_[b];
    FieldArrays& own = part.fields[field];
    const int nx = strips_[b].count;
    const int rim = blocks > 1 ? 2 : 0;
    if (const std::size_t count = own.source_places.size(); count > 0 && on_rim == (rim > 0)) {
      task.run(points_, {has_halves_,
                         task.modify(own.values),
                         task.read(own.source_places),
                         task.read(own.source_terms).slice(step * count, count),
                         {}});
    }
    if (on_rim) {
      halos_[1 - field]->assemble(task, b,
                                  task.modify(part.fields[1 - field].ghosts).template as<float>());
      for (const int first : {0, nx - rim}) updates_[field].run(task, b, first, rim);
      return publish(task, b, field);
    }
    updates_[field].run(task, b, rim, nx - 2 * rim);
    if (const std::size_t count = part.taps.size(); count > 0 && field == velocity) {
      task.run(points_, {has_halves_,
                         task.modify(own.values),
                         task.read(part.taps),
                         {},
                         task.modify(part.samples).slice(step * count, count)});
    }
  }

  void submit_columns(Field field, bool on_rim) {
    const auto body = [=, this, step = steps_done](Task& task, std::size_t b) {
      advance(task, b, field, on_rim, step);
    };
    submit_to_blocks(engine_, updates_[field].name, parts_.size(), body,
                     on_rim ? runtime::Priority::urgent : runtime::Priority::normal);
  }

  const runtime::Engine& engine_;
  const Problem& problem_;
  int nz_ = problem_.cells[1];
  bool has_halves_ = engine_.storage == Storage::fp16;
  int size_ = has_halves_ ? sizeof(Half) : sizeof(Real);  ///< of a stored number
  std::vector<Strip> strips_;
  Grid grid_;
  std::array<Update, 2> updates_;
  Codelet<codelets::fd2d::Points<Real>> points_ =
      codelet_for<codelets::fd2d::Points<Real>>(engine_);
  std::vector<Part> parts_;
  std::array<std::unique_ptr<runtime::Halo<float>>, 2> halos_;
  OverflowWatch<Real> watch_{engine_, has_halves_};
  runtime::WaitForTasks wait_;
};

}  // namespace

std::unique_ptr<workloads::Solver> Problem::set_up(const runtime::Engine& engine,
                                                   Precision precision) const {
  return workloads::solver_in<Propagation>(precision, engine, *this);
}

}  // namespace starsem::fd2d
