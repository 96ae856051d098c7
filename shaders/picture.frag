// Shows raw texels or samples as colours.

const int NONE = -1, WRAP = 0, CLAMP = 1, MIRROR = 2;

uniform bool subtract;
uniform vec4 cellOfPixel; // cell = xy + gl_FragCoord.xy * zw
uniform ivec2 size;
uniform ivec2 stride; // from a cell to the next along a row, and to the next row
uniform int first;
uniform int end;
uniform ivec2 outside; // the address modes that draw the copies around the picture
uniform vec4 border;
uniform bvec3 overlays; // zero, NaN, infinity

uniform bool shade;
uniform usampler2D affected; // a flag for each column, then for each row; or for each cell of a list
uniform int affectedShift;
uniform bool affectedByCell;
uniform bool sliceAffected;
uniform bool hidesAffected;
uniform float stripe;

// -1 stands for the border.
int address(int index, int count, int mode) {
    if (index >= 0 && index < count) return index;
    if (mode == CLAMP) return clamp(index, 0, count - 1);
    if (mode != WRAP && mode != MIRROR) return -1;
    int period = mode == WRAP ? count : 2 * count;
    int phase = index >= 0 ? index % period : period - 1 - (-index - 1) % period;
    return phase < count ? phase : period - 1 - phase;
}

void main() {
    ivec2 cell = ivec2(floor(cellOfPixel.xy + gl_FragCoord.xy * cellOfPixel.zw));
    ivec2 texel = ivec2(address(cell.x, size.x, outside.x), address(cell.y, size.y, outside.y));
    bvec2 beyond = notEqual(clamp(cell, ivec2(0), size - 1), cell);
    int index = first + texel.y * stride.y + texel.x * stride.x;
    bool inBorder = texel.x < 0 || texel.y < 0;
    if ((beyond.x && outside.x == NONE) || (beyond.y && outside.y == NONE) || (!inBorder && index >= end)) discard;

    vec4 value = inBorder ? border : decodeAll(cellAt(image, imageShift, index), imageEncoding);
    if (subtract) value = abs(value - decodeAll(cellAt(other, otherShift, index), otherEncoding));

    // By bits, since drivers may assume that NaN never occurs and may flush denormals.
    bool zero = true, notANumber = false, infinite = false;
    for (int c = 0; c < imageChannels; ++c) {
        if (solo >= 0 && solo < imageChannels && c != solo) continue;
        uint magnitude = floatBitsToUint(value[c]) & 0x7FFFFFFFu;
        zero = zero && magnitude == 0u;
        notANumber = notANumber || magnitude > 0x7F800000u;
        infinite = infinite || magnitude == 0x7F800000u;
    }
    vec3 rgb = notANumber ? vec3(0.0) : mapped(levels(value, range), imageChannels);
    bool rising = mod(gl_FragCoord.x + gl_FragCoord.y, 2.0 * stripe) < stripe;
    if (overlays.x && zero) rgb = rising ? vec3(0.15, 0.35, 0.75) : vec3(0.08, 0.18, 0.4);
    if (overlays.z && infinite) rgb = rising ? vec3(0.1, 0.9, 0.9) : vec3(0.05, 0.5, 0.5);
    if (overlays.y && notANumber) rgb = rising ? vec3(1.0, 0.2, 0.9) : vec3(0.55, 0.1, 0.5);

    if (shade && hidesAffected && cellAt(affected, affectedShift, index).x != 0u) rgb = vec3(0.1);
    if (shade && mod(gl_FragCoord.x - gl_FragCoord.y, 3.0 * stripe) < 0.5 * stripe) {
        bool hit = affectedByCell ? cellAt(affected, affectedShift, index).x != 0u
                                  : sliceAffected || cellAt(affected, affectedShift, cell.x).x != 0u ||
                                        cellAt(affected, affectedShift, size.x + cell.y).x != 0u;
        if (hit) rgb = mix(rgb, vec3(1.0, 0.55, 0.2), 0.42);
    }
    colour = vec4(rgb, any(beyond) ? 0.3 : 1.0);
}
