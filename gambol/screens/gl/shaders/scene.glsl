// What every program knows of the view and the light. Places count from an origin near the camera,
// as a float could not hold a hoof still a kilometre from the world's own.

layout(std140) uniform Scene {
    mat4 to_clip;
    mat4 to_sun;        // a rotation: z points away from the sun
    vec4 eye;           // w: 1 behind the red glass of an anaglyph
    vec4 weather;       // x: haze to the metre; y: shadow tiles in use; z: the distance at which haze begins
    vec4 tile_low[4];   // each tile's corner in the sun's space; w: its penumbra in metres
    vec4 tile_scale[4]; // one over its size
};

#define SUN (-vec3(to_sun[0].z, to_sun[1].z, to_sun[2].z))
const vec3 SUNLIGHT = vec3(1.02, 0.92, 0.76);
const vec3 SKYLIGHT = vec3(0.42, 0.50, 0.64);
const vec3 BOUNCE = vec3(0.27, 0.28, 0.20);
const vec3 HAZE = vec3(0.60, 0.72, 0.70);

uniform sampler2DShadow shadows;

// A place in a tile's box, from 0 to 1 each way.
vec3 in_tile(vec3 place, int tile) { return (mat3(to_sun) * place - tile_low[tile].xyz) * tile_scale[tile].xyz; }

// The share of the sun that the figures of one tile let through.
float sunlit(vec3 place, int tile) {
    vec3 at = in_tile(place, tile);
    vec2 reach = tile_low[tile].w * tile_scale[tile].xy;
    bool is_outside = any(greaterThan(abs(at.xy - 0.5), vec2(0.5)));
    at.xy = clamp(at.xy, reach * 1.5, 1.0 - reach * 1.5);  // a tile's rim is empty
    at = vec3((at.x + float(tile)) / 4.0, at.y, clamp(at.z, 0.0, 0.999));
    reach.x /= 4.0;
#define TAP(offset) textureLod(shadows, at + vec3(reach * (offset), 0.0), 0.0)
#if defined(FAST) && defined(VERTEX)
    return (TAP(vec2(0.3, 0.4)) + TAP(vec2(-0.3, -0.4))) / 2.0;
#elif defined(FAST)
    return (TAP(vec2(0.2, 0.6)) + TAP(vec2(0.6, -0.2)) + TAP(vec2(-0.2, -0.6)) + TAP(vec2(-0.6, 0.2))) / 4.0;
#else
    float sum = 0.0;
#ifdef VERTEX
    int taps = is_outside ? 1 : 16;  // a CPU skips no branch, but it does leave a loop early
#else
    const int taps = 16;
#endif
    for (int k = 0; k < taps; k++) {  // a sunflower's spiral covers a disc evenly
        float angle = 2.39996 * float(k);
        sum += TAP(sqrt((float(k) + 0.5) / 16.0) * vec2(cos(angle), sin(angle)));
    }
    return sum / float(taps);
#endif
}

vec3 hazed(vec3 light, vec3 place) {
    float clear = clamp(1.0 - (length(place - eye.xyz) - weather.z) * weather.x, 0.0, 1.0);
    return mix(HAZE, light, clear * clear);
}

// Light to the screen's values, with a gamma of 2. The red glass gets grey, or a cyan coat would be black to it.
vec4 shown(vec3 light) {
    vec3 colour = sqrt(light);
    return vec4(mix(colour, vec3(dot(colour, vec3(0.3, 0.59, 0.11))), eye.w), 1.0);
}
