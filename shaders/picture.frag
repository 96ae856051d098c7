#version 330 core

// Shows raw texels or samples as colours. Images hold integers in rows of 2^shift cells, whatever their real shape.

const int FLOAT = 0, HALF = 1, SIGNED = 2;
const int NONE = -1, WRAP = 0, CLAMP = 1, MIRROR = 2;

uniform usampler2D image;
uniform int imageShift;
uniform ivec2 encoding; // the kind, and the bits of one value
uniform int channels;

uniform bool subtract;
uniform usampler2D other;
uniform int otherShift;
uniform ivec2 otherEncoding;

uniform vec4 cellOfPixel; // cell = xy + gl_FragCoord.xy * zw
uniform ivec2 size;
uniform int first;
uniform int end;
uniform ivec2 outside; // the address modes that draw the copies around the picture
uniform vec4 border;

uniform int solo;
uniform vec2 range;
uniform sampler2D colourMap;
uniform bvec3 overlays; // zero, NaN, infinity

uniform bool shade;
uniform usampler2D affected; // a flag for each column, then for each row; or for each cell of a list
uniform int affectedShift;
uniform bool affectedByCell;
uniform bool sliceAffected;
uniform float stripe;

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

// -1 stands for the border.
int address(int index, int count, int mode) {
    if (index >= 0 && index < count) return index;
    if (mode == CLAMP) return clamp(index, 0, count - 1);
    if (mode != WRAP && mode != MIRROR) return -1;
    int period = mode == WRAP ? count : 2 * count;
    int phase = index >= 0 ? index % period : period - 1 - (-index - 1) % period;
    return phase < count ? phase : period - 1 - phase;
}

vec3 mapped(vec4 value) {
    vec4 t = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0);
    if (solo >= 0 || channels == 1) return texture(colourMap, vec2((t[max(solo, 0)] * 255.0 + 0.5) / 256.0, 0.5)).rgb;
    return channels == 2 ? vec3(t.xy, 0.0) : t.xyz;
}

void main() {
    ivec2 cell = ivec2(floor(cellOfPixel.xy + gl_FragCoord.xy * cellOfPixel.zw));
    ivec2 texel = ivec2(address(cell.x, size.x, outside.x), address(cell.y, size.y, outside.y));
    bvec2 beyond = notEqual(clamp(cell, ivec2(0), size - 1), cell);
    int index = first + texel.y * size.x + texel.x;
    bool inBorder = texel.x < 0 || texel.y < 0;
    if ((beyond.x && outside.x == NONE) || (beyond.y && outside.y == NONE) || (!inBorder && index >= end)) discard;

    vec4 value = inBorder ? border : decodeAll(cellAt(image, imageShift, index), encoding);
    if (subtract) value = abs(value - decodeAll(cellAt(other, otherShift, index), otherEncoding));

    // By bits, since drivers may assume that NaN never occurs and may flush denormals.
    bool zero = true, notANumber = false, infinite = false;
    for (int c = 0; c < channels; ++c) {
        if (solo >= 0 && c != solo) continue;
        uint magnitude = floatBitsToUint(value[c]) & 0x7FFFFFFFu;
        zero = zero && magnitude == 0u;
        notANumber = notANumber || magnitude > 0x7F800000u;
        infinite = infinite || magnitude == 0x7F800000u;
    }
    vec3 rgb = notANumber ? vec3(0.0) : mapped(value);
    bool rising = mod(gl_FragCoord.x + gl_FragCoord.y, 2.0 * stripe) < stripe;
    if (overlays.x && zero) rgb = rising ? vec3(0.15, 0.35, 0.75) : vec3(0.08, 0.18, 0.4);
    if (overlays.z && infinite) rgb = rising ? vec3(0.1, 0.9, 0.9) : vec3(0.05, 0.5, 0.5);
    if (overlays.y && notANumber) rgb = rising ? vec3(1.0, 0.2, 0.9) : vec3(0.55, 0.1, 0.5);

    if (shade && mod(gl_FragCoord.x - gl_FragCoord.y, 3.0 * stripe) < 0.5 * stripe) {
        bool hit = affectedByCell ? cellAt(affected, affectedShift, index).x != 0u
                                  : sliceAffected || cellAt(affected, affectedShift, cell.x).x != 0u ||
                                        cellAt(affected, affectedShift, size.x + cell.y).x != 0u;
        if (hit) rgb = mix(rgb, vec3(1.0, 0.55, 0.2), 0.42);
    }
    colour = vec4(rgb, any(beyond) ? 0.3 : 1.0);
}
