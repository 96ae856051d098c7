#include "ui/shell/topics.hpp"

#include "base/text.hpp"
#include "formats/scenarios/scenario_reader.hpp"

namespace texelscope {

namespace {

struct TopicRule {
    const char* topic;
    std::string_view starts; ///< of the presets' names, in the order that they are shown
};

constexpr auto topicRules = std::to_array<TopicRule>(
    {{"Filters and edges", "welcome texel-centres address-modes border-colour rotation fading-edge flat-ends "
                           "shifted-resize gather own-kernel"},
     {"Volumes, layers and cubes", "tilted-plane three-images volume layers cubemap"},
     {"Mipmaps and gradients", "mipmaps gradients anisotropy"},
     {"Formats", "read-modes srgb narrow-types normalized-kind doubles first-channel compressed"},
     {"Precision", "filter-precision coordinate-precision result-precision"},
     {"Memory and surfaces", "pitched-memory padded-rows surface"},
     {"The five founding problems", "lab"},
     {"Mistakes to fix", "mistake"},
     {"More", ""}});

} // namespace

const std::vector<Shelf>& presetShelves() {
    static const std::vector<Shelf> shelves = [] {
        std::vector<std::string> left = presetNames();
        std::vector<Shelf> all;
        for (const TopicRule& rule : topicRules) {
            Shelf& shelf = all.emplace_back(rule.topic);
            for (const std::string_view start : split(rule.starts, ' ')) {
                for (const std::string& name : left) {
                    if (!name.starts_with(start)) continue;
                    const Scenario preset = loadPreset(name);
                    shelf.entries.push_back({"preset:" + name, preset.title, preset.notes});
                }
                std::erase_if(left, [&](const std::string& name) { return name.starts_with(start); });
            }
        }
        return all;
    }();
    return shelves;
}

} // namespace texelscope
