#pragma once

#include "base/background.hpp"
#include "engine/routes.hpp"
#include "ui/views/scene.hpp"

namespace texelscope {

/// Answers whether a texture is worth it for the open scenario's fetches, by timing them by each route.
class SpeedTab {
public:
    explicit SpeedTab(Activity& activity) : routes_(activity, Pace::Slow) {}

    void draw(const Scene& scene);
    void releaseResults() {
        asked_.reset();
        routes_.forget();
    }

private:
    EvaluationPtr asked_;
    Background<EvaluationPtr, std::vector<RouteResult>> routes_;
};

} // namespace texelscope
