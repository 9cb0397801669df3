// A belt round two rollers. Its stripes move exactly as a planted foot does.
#include "scene"

PASS vec3 v_place;
PASS vec3 v_local;
uniform vec3 size;    // half the width, a roller's radius, and half the distance between the rollers
uniform float run;    // how far the belt has gone, less whole stripes
uniform float pitch;  // of the stripes

#ifdef VERTEX
uniform vec3 middle;
in vec4 corner;  // on a unit cylinder along x; w says which roller it belongs to

void main() {
    v_local = corner.xyz * size.xyy + vec3(0.0, 0.0, corner.w * size.z);
    v_place = middle + v_local;
    gl_Position = to_clip * vec4(v_place, 1.0);
}
#else
out vec4 pixel;

float within(float value, float limit) { return clamp(0.5 + (limit - value) / (fwidth(value) + 1e-6), 0.0, 1.0); }

void main() {
    vec2 spoke = vec2(v_local.z - clamp(v_local.z, -size.z, size.z), v_local.y) / size.y;
    float along = clamp(v_local.z, -size.z, size.z) * sign(v_local.y) + atan(spoke.x, abs(spoke.y)) * size.y * sign(v_local.y);
    float stripe = within(abs(fract((along + run) / pitch) - 0.5), 0.06);
    vec3 colour = mix(vec3(0.40, 0.43, 0.48), vec3(0.62, 0.65, 0.70), stripe);
    if (abs(v_local.x) > size.x * 0.9995) {
        vec2 hub = vec2(abs(v_local.z) - size.z, v_local.y) / size.y;
        vec3 plate = mix(vec3(0.20, 0.22, 0.27), vec3(0.72, 0.75, 0.80), within(abs(length(hub) - 0.3), 0.13));
        colour = mix(colour * (0.75 + 0.45 * stripe), plate, within(length(spoke), 0.62));
    } else {
        float sun = 1.0;
        for (int tile = 0; tile < int(weather.y); tile++) sun *= sunlit(v_place, tile);
        colour *= 0.72 + 0.36 * sun * max(spoke.y, 0.0);
    }
    pixel = vec4(colour, 1.0);
}
#endif
