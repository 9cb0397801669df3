// The lighting of bodies, tack and rods. With SHADOW it only casts, and with GHOST it draws a flat silhouette.
// With FAST it lights vertices, not pixels: a CPU shades sixteen pixels for even the smallest triangle.
// With FLESH it looks shadows up at vertices, which on our bodies are about as close as a shadow's edge is wide.
// With TEXTURED a model's picture is laid on, pixel by pixel, and with CUTOUT that picture has holes.
#include "scene"

// The share of the sun that reaches a surface, which stands off by the width of the filter or it would shade itself.
float unshaded(vec3 place, vec3 normal) {
    float sun = 1.0;
    for (int tile = 0; tile < int(weather.y); tile++) sun *= sunlit(place + normal * 1.4 * tile_low[tile].w, tile);
    return sun;
}

vec4 lit(vec3 place, vec3 normal, vec4 colour, float sun) {
    vec3 toward = normalize(eye.xyz - place), paint = colour.rgb * colour.rgb;
    float facing = max(dot(normal, toward), 0.0), slant = dot(normal, SUN);
    sun *= smoothstep(-0.1, 0.25, slant);
    vec3 around = mix(BOUNCE, SKYLIGHT, 0.5 + 0.5 * normal.y) * 0.85 + vec3(0.27, 0.24, 0.21) * facing * facing;
    vec3 light = paint * (around + SUNLIGHT * sun * (0.1 + 0.9 * max(slant, 0.0)));

    // A groomed coat has a broad sheen, and mirrors the sky at its edges.
    float sheen = pow(max(dot(normal, normalize(SUN + toward)), 1e-4), 28.0), rim = 1.0 - facing;
    light += SUNLIGHT * (0.05 + 0.25 * paint) * sheen * sun;
    light += SKYLIGHT * (0.006 + 0.16 * rim * rim * rim) * (0.6 + 0.4 * normal.y);
    vec3 glare = max(light - 0.5, 0.0);
    light -= glare * glare / (glare + 0.6);  // so that a white coat keeps its form
    return vec4(shown(hazed(light, place)).rgb, colour.a);
}

#ifdef TEXTURED
centroid PASS vec2 v_uv;
flat PASS vec3 v_coat;
PASS vec4 v_marks;  // the colour that is laid over the picture; alpha: how much of the picture still shows
#ifdef VERTEX
in vec2 uv;
#else
uniform sampler2D picture;
uniform float cutoff;
uniform vec2 mirrored;  // 1 along u or v, where every other repeat of the picture is turned over
uniform vec3 main_colour;
#include "dye"

vec3 texel() {
    vec4 found = texture(picture, mix(v_uv, 1.0 - abs(mod(v_uv, 2.0) - 1.0), mirrored));
#ifdef CUTOUT
    if (found.a < cutoff) discard;
#endif
    return found.rgb;
}
#endif
#endif

#if defined(SHADOW)
#ifdef VERTEX
uniform int tile;
void emit(vec3 place, vec3 normal, vec4 colour) { gl_Position = vec4(in_tile(place, tile) * 2.0 - 1.0, 1.0); }
#elif defined(CUTOUT)
void main() { texel(); }
#else
void main() {}
#endif

#elif (defined(FAST) && !defined(TEXTURED)) || defined(GHOST)
PASS vec4 v_colour;
#ifdef VERTEX
uniform float depth;  // all of a ghost lies at this one, so each pixel is tinted only once
void emit(vec3 place, vec3 normal, vec4 colour) {
    gl_Position = to_clip * vec4(place, 1.0);
#ifdef GHOST
    gl_Position = vec4(gl_Position.xy / gl_Position.w, depth, 1.0);
    v_colour = colour;
#else
    v_colour = lit(place, normal, colour, unshaded(place, normal));
#endif
}
#else
out vec4 pixel;
void main() { pixel = v_colour; }
#endif

#else
centroid PASS vec3 v_place;
centroid PASS vec3 v_normal;
centroid PASS vec4 v_colour;
#ifdef FLESH
centroid PASS float v_sun;
#endif
#ifdef VERTEX
void emit(vec3 place, vec3 normal, vec4 colour) {
    v_place = place;
    v_normal = normal;
#ifdef FLESH
    v_sun = unshaded(place, normal);
#endif
    v_colour = colour;
    gl_Position = to_clip * vec4(place, 1.0);
}
#elif defined(TEXTURED)
out vec4 pixel;
void main() {
    vec3 paint = dyed(v_colour.rgb * texel(), main_colour, v_coat) * v_marks.a + v_marks.rgb;
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
    pixel = lit(v_place, normal, vec4(paint, v_colour.a), unshaded(v_place, normal));
}
#elif defined(FLESH)
out vec4 pixel;
void main() { pixel = lit(v_place, normalize(v_normal), v_colour, v_sun); }
#else
out vec4 pixel;
void main() { pixel = lit(v_place, normalize(v_normal), v_colour, unshaded(v_place, normalize(v_normal))); }
#endif
#endif
