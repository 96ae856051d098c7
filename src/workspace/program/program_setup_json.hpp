#pragma once

#include "workspace/program/program_setup.hpp"

#include <nlohmann/json.hpp>

template <> struct nlohmann::adl_serializer<texelscope::Encoding> {
    // NOLINTBEGIN(readability-identifier-naming): the library's names
    template <class Json> static void to_json(Json& value, texelscope::Encoding encoding) {
        value = texelscope::encodingInfo(encoding).key;
    }
    template <class Json> static void from_json(const Json& value, texelscope::Encoding& encoding) {
        encoding = texelscope::encodingCalled(value.template get<std::string>());
    }
};

template <> struct nlohmann::adl_serializer<texelscope::ChosenEncodings> {
    template <class Json> static void to_json(Json& value, const texelscope::ChosenEncodings& chosen) {
        value["byFile"] = chosen.byFile;
        if (chosen.forAll) value["forAll"] = *chosen.forAll;
    }
    template <class Json> static void from_json(const Json& value, texelscope::ChosenEncodings& chosen) {
        value.at("byFile").get_to(chosen.byFile);
        if (value.contains("forAll")) chosen.forAll = value.at("forAll").template get<texelscope::Encoding>();
    }
    // NOLINTEND(readability-identifier-naming)
};

namespace texelscope {

// With defaults, for the keys that earlier releases did not write.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(BuildOptions, files, includeFolders, definitions, standard,
                                                relaxesConstexpr, usesOpenMp, edited, encodings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ProgramSetup, build, arguments, input, folder, seconds, stallSeconds,
                                                memoryMebibytes, outputMebibytes, threads)

} // namespace texelscope
