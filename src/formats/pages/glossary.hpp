#pragma once

#include "formats/pages/manual.hpp"

#include <set>

namespace texelscope {

struct GlossaryEntry {
    std::string heading; ///< the names of the term, between commas
    std::string target;  ///< what a link to it holds
    std::string meaning;
};

/// From docs/glossary.md.
const std::vector<GlossaryEntry>& glossary();
/// Null where the link leads elsewhere.
const GlossaryEntry* glossaryEntryAt(std::string_view target);

/// The text as it is, with a link at the first use of each term whose target is not yet in `linked`.
RichText withTermsLinked(std::string_view text, std::set<std::string>& linked);

} // namespace texelscope
