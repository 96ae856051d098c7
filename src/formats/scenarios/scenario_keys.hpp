#pragma once

#include "formats/scenarios/toml_document.hpp"
#include "scenario/fields/fields.hpp"

namespace texelscope {

/// The keys that one table of a document gives, and their values as fields. Every refusal names the file and the line.
class ScenarioKeys {
public:
    /// Refuses unknown and repeated keys. The table must outlive this.
    ScenarioKeys(const toml::table& table, std::filesystem::path origin);

    [[nodiscard]] const std::filesystem::path& origin() const { return origin_; }
    [[nodiscard]] const SourceLines& lines() const { return lines_; }
    /// Null where the key is left out.
    [[nodiscard]] const toml::node* given(FieldId id) const;

    [[nodiscard]] double number(const toml::node& node, FieldId id) const;
    [[nodiscard]] FieldValue valueOf(const Field& field, const toml::node& node) const;
    [[noreturn]] void fail(const toml::node& node, FieldId id, std::string_view problem) const;

private:
    void collect(const toml::table& table, std::string_view section);
    [[nodiscard]] double choice(const Field& field, const toml::node& node) const;
    [[nodiscard]] double flag(const Field& field, const toml::node& node) const;
    [[nodiscard]] double element(const Field& field, const toml::node& node) const;

    std::filesystem::path origin_;
    SourceLines lines_;
    std::map<FieldId, const toml::node*> nodes_;
};

} // namespace texelscope
