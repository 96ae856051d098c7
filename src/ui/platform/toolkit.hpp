#pragma once

// Dear ImGui's vector operators must be asked for before its header is first seen.
#define IMGUI_DEFINE_MATH_OPERATORS
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>
#include <implot.h>
