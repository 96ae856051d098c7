#pragma once

#include "scenario/data/shape.hpp"
#include "scenario/surface/surface_unit.hpp"
#include "scenario/tables/function_table.hpp"

namespace texelscope {

inline bool readsSurface(const Scenario& scenario) { return info(scenario.fetch.function).readsSurface(); }
inline bool writesSurface(const Scenario& scenario) { return scenario.surface.function != SurfaceWrite::None; }
inline bool usesSurface(const Scenario& scenario) { return readsSurface(scenario) || writesSurface(scenario); }

/// The read that takes the same arguments as this write. With no write, it is the one that takes all three.
Function readLike(SurfaceWrite function);
SurfaceWrite surfaceWriteFor(Geometry geometry);

/// Which part of a SurfacePlace an argument of a surface function gives.
std::size_t placeAxis(const Argument& argument);
SurfacePlace placeOf(Function read, const Point& point);
Point pointOf(Function read, const SurfacePlace& place);

/// Of level 0, which is the one that a scenario's surface is made on.
SurfaceShape surfaceShape(const Scenario& scenario);

/// Whether cudaCreateSurfaceObject takes the resource: only an array that is not block-compressed.
bool canHaveSurface(const Scenario& scenario);

/// The type that holds the bits of one texel.
FetchType texelType(const Scenario& scenario);

} // namespace texelscope
