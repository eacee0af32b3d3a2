// Changing the model of a simulation that is set up.
#pragma once

#include "miniapp/waves/domain/domain.hpp"

namespace starsem::waves {

/// Calls visit(place in a PointModel, group, element, point, position, volume), on several threads.
using PointVisit =
    std::function<void(std::size_t, const Group&, std::size_t, int, const Point&, double)>;
void for_each_model_point(const Domain& domain, const PointVisit& visit);

/// The domain's model as it now is. The domain gains the sizes that go with a PointModel.
PointModel tabulate_model(Domain& domain);

/// By how much, at most, a model raises the mesh's highest frequency above that of `old`; infinite
/// if no bound is known. Throws InputError on all ranks if the domain cannot take the model.
double check_model(const Domain& domain, const PointModel& model, const PointModel& old);

/// Case::resolved_frequency, for the model that the domain has been given. All ranks call it.
double resolved_frequency(const Domain& domain);

}  // namespace starsem::waves
