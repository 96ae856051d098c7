#include "ui/widgets/landmarks.hpp"

namespace texelscope {

namespace {

Landmarks marked;

} // namespace

const Landmarks& landmarks() { return marked; }
void forgetLandmarks() { marked.clear(); }
void markItem(std::string name, std::string text) {
    markArea(std::move(name), {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, std::move(text));
}
void markArea(std::string name, const ImRect& area, std::string text) {
    marked.insert_or_assign(std::move(name), Landmark{area, std::move(text)});
}

} // namespace texelscope
