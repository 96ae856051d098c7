#version 330 core

// What each fragment shader starts with. Images hold integers in rows of 2^shift cells, whatever their real shape.

const int FLOAT = 0, HALF = 1, SIGNED = 2;

uniform usampler2D image;
uniform int imageShift;
uniform ivec2 imageEncoding; // the kind, and the bits of one value
uniform int imageChannels;
uniform vec2 range;

uniform usampler2D other;
uniform int otherShift;
uniform ivec2 otherEncoding;
uniform int otherChannels;

uniform int solo;
uniform sampler2D colourMap;

out vec4 colour;

uvec4 cellAt(usampler2D cells, int shift, int index) {
    return texelFetch(cells, ivec2(index & ((1 << shift) - 1), index >> shift), 0);
}

float decode(uint word, ivec2 how) {
    if (how.x == FLOAT) return uintBitsToFloat(word);
    if (how.x == SIGNED) return float(int(word << uint(32 - how.y)) >> (32 - how.y));
    if (how.x != HALF) return float(word);
    uint magnitude = word & 0x7FFFu;
    float value = magnitude < 0x400u ? float(magnitude) / 16777216.0
                                     : uintBitsToFloat((magnitude << 13) + (magnitude >= 0x7C00u ? 0x70000000u : 0x38000000u));
    return uintBitsToFloat(floatBitsToUint(value) | (word & 0x8000u) << 16);
}

vec4 decodeAll(uvec4 words, ivec2 how) {
    return vec4(decode(words.x, how), decode(words.y, how), decode(words.z, how), decode(words.w, how));
}

// Each channel from 0 to 1 across the range.
vec4 levels(vec4 value, vec2 ends) {
    return clamp((value - ends.x) / (ends.y - ends.x), 0.0, 1.0);
}

bool isAlone(int channels) {
    return channels == 1 || (solo >= 0 && solo < channels);
}

float levelAlone(vec4 t, int channels) {
    return t[solo < channels ? max(solo, 0) : 0];
}

vec3 mapped(vec4 t, int channels) {
    if (isAlone(channels)) return textureLod(colourMap, vec2((levelAlone(t, channels) * 255.0 + 0.5) / 256.0, 0.5), 0.0).rgb;
    return channels == 2 ? vec3(t.xy, 0.0) : t.xyz;
}
