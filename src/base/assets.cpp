#include "base/assets.hpp"

#include <algorithm>
#include <iterator>

namespace texelscope {

std::vector<Asset> assetsIn(std::string_view folder) {
    std::vector<Asset> found;
    std::ranges::copy_if(allAssets(), std::back_inserter(found),
                         [&](const Asset& a) { return a.name.starts_with(folder); });
    return found;
}

std::string_view asset(std::string_view name) {
    const auto all = allAssets();
    const auto found = std::ranges::find(all, name, &Asset::name);
    return found == all.end() ? std::string_view() : found->content;
}

} // namespace texelscope
