// Shows a volume, a stack of layers or a cube in space, with one parallel ray for each pixel. `image` holds the texels,
// and `other` the samples of the plane that cuts them. Colours are premultiplied until the end.

const int VOLUME = 0, LAYERS = 1, CUBE = 2;
const float FAR = 1e30;
const int MOST_SHEETS = 32;

uniform int kind;
uniform ivec3 size;
uniform int first;
uniform mat4x3 rays; // from a pixel and a depth to texels
uniform int steps; // along the box's diagonal; 0 draws the texels solid
uniform float diagonal; // in depth

uniform bool cuts;
uniform mat4x3 toCut; // from texels to a sample's column and row, and the height over the plane
uniform ivec2 cutSize;
uniform int cutFirst;
uniform vec2 cutRange;

vec4 texelLevels(ivec3 texel) {
    texel = clamp(texel, ivec3(0), size - 1);
    return levels(decodeAll(cellAt(image, imageShift, first + (texel.z * size.y + texel.y) * size.x + texel.x), imageEncoding), range);
}

vec3 texelColour(vec3 place) {
    return mapped(texelLevels(ivec3(floor(place))), imageChannels);
}

float strength(vec4 t, int channels) {
    return isAlone(channels) ? levelAlone(t, channels) : max(t.x, max(t.y, channels > 2 ? t.z : 0.0));
}

vec4 over(vec4 front, vec4 behind) {
    return front + (1.0 - front.a) * behind;
}

vec3 faceColour(vec3 direction) {
    vec3 reach = abs(direction);
    int axis = reach.x >= max(reach.y, reach.z) ? 0 : reach.y >= reach.z ? 1 : 2;
    float side = sign(direction[axis]);
    vec2 across = axis == 0 ? vec2(-side * direction.z, -direction.y)
                : axis == 1 ? vec2(direction.x, side * direction.z) : vec2(side * direction.x, -direction.y);
    return texelColour(vec3((across + 1.0) / 2.0 * vec2(size.xy), float(2 * axis + (side < 0.0 ? 1 : 0))));
}

vec4 cloud(vec3 origin, vec3 direction, float from, float to, float density) {
    float pace = diagonal / float(steps);
    // An uneven start turns bands into fine grain.
    float t = from + pace * fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < steps && t < to && sum.a < 0.97; ++i, t += pace) {
        vec4 level = texelLevels(ivec3(origin + t * direction));
        float bright = strength(level, imageChannels);
        float alpha = 1.0 - exp(-density * bright * bright / float(steps));
        if (alpha > 0.0) sum = over(sum, vec4(mapped(level, imageChannels), 1.0) * alpha);
    }
    return sum;
}

vec4 sheets(vec3 origin, vec3 direction, float from, float to, float cut) {
    int shown = min(size.z, MOST_SHEETS);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < shown && sum.a < 0.97; ++i) {
        int layer = (direction.z > 0.0 ? i : shown - 1 - i) * (size.z - 1) / max(shown - 1, 1);
        float t = (float(layer) + 0.5 - origin.z) / direction.z;
        if (t < from || t > to) continue;
        vec4 level = texelLevels(ivec3(floor(origin + t * direction)));
        float bright = steps > 0 ? strength(level, imageChannels) : 1.0;
        sum = over(sum, vec4(mapped(level, imageChannels), 1.0) * bright * bright * (t < cut - 0.01 ? 0.2 : 0.9));
    }
    return sum;
}

void main() {
    vec3 origin = rays * vec4(gl_FragCoord.xy, 0.0, 1.0);
    vec3 direction = mix(rays[2], vec3(1e-9), lessThan(abs(rays[2]), vec3(1e-9)));
    vec3 box = vec3(kind == CUBE ? size.xxx : size);
    vec3 nearSides = min(-origin / direction, (box - origin) / direction);
    vec3 farSides = max(-origin / direction, (box - origin) / direction);
    float enter = max(nearSides.x, max(nearSides.y, nearSides.z));
    float leave = min(farSides.x, min(farSides.y, farSides.z));
    if (enter >= leave) discard;
    float light = enter == nearSides.z ? 1.0 : enter == nearSides.y ? 0.88 : 0.74;
    if (kind == CUBE) {
        colour = vec4(faceColour((origin + enter * direction) / box * 2.0 - 1.0) * light, 1.0);
        return;
    }

    // What lies before the plane is cut away, and only hinted at.
    vec3 cutOrigin = toCut * vec4(origin, 1.0);
    vec3 cutDirection = toCut * vec4(direction, 0.0);
    float cut = cuts && cutDirection.z != 0.0 ? -cutOrigin.z / cutDirection.z : -FAR;
    vec2 cell = floor(cutOrigin.xy + cut * cutDirection.xy);
    vec4 plane = vec4(0.0);
    if (cut >= enter && cut <= leave && all(greaterThanEqual(cell, vec2(0.0))) && all(lessThan(cell, vec2(cutSize)))) {
        int index = cutFirst + int(cell.y) * cutSize.x + int(cell.x);
        vec4 level = levels(decodeAll(cellAt(other, otherShift, index), otherEncoding), cutRange);
        float alpha = steps > 0 ? mix(0.45, 1.0, smoothstep(0.0, 0.15, strength(level, otherChannels))) : 1.0;
        plane = vec4(mapped(level, otherChannels), 1.0) * alpha;
    }

    vec4 rest = vec4(0.0);
    if (plane.a == 1.0) {
        rest = plane;
    } else if (kind == LAYERS) {
        rest = sheets(origin, direction, enter, leave, cut);
    } else if (steps > 0) {
        rest = over(cloud(origin, direction, enter, min(cut, leave), 3.0), cloud(origin, direction, max(cut, enter), leave, 24.0));
    } else if (cut > leave) {
        rest = vec4(texelColour(origin + leave * direction), 1.0) * 0.14;
    } else {
        rest = vec4(texelColour(origin + max(cut, enter) * direction) * light * 0.85, 1.0);
    }
    vec4 whole = over(plane, rest);
    colour = vec4(whole.rgb / max(whole.a, 1e-6), whole.a);
}
