// Dual-quaternion skinning (Kavan and others, 2007): a blend of rigid motions is rigid, so joints keep their volume.
// A model is skinned linearly instead, as it will be in a game.
#include "surface"

#ifdef VERTEX
uniform sampler2D bones;  // a row for each figure: its coat, then two texels for each joint
uniform int first_row;
uniform float by_side;   // how much the legs wear their own colours
uniform float far_side;  // 1 or -1: the side whose legs are drawn pale
in vec3 place, normal;
in vec4 colour;  // alpha: how much of the coat replaces it
in vec4 leg;     // its colour, times the share of this vertex that is in it; alpha: that share, less than 0 on the right
in vec4 joints, weights;

vec3 turn(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
vec3 shift(vec4 real, vec4 dual) { return 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz)); }

void main() {
    int row = first_row + gl_InstanceID;
#ifdef TEXTURED
    vec3 at = vec3(0.0), facing = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        int column = 1 + 2 * int(joints[i]);
        vec4 real = texelFetch(bones, ivec2(column, row), 0), dual = texelFetch(bones, ivec2(column + 1, row), 0);
        at += weights[i] * (turn(real, place) + shift(real, dual));
        facing += weights[i] * turn(real, normal);
    }
#else
    vec4 real = vec4(0.0), dual = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        int column = 1 + 2 * int(joints[i]);
        vec4 q = texelFetch(bones, ivec2(column, row), 0);
        float weight = dot(q, real) < 0.0 ? -weights[i] : weights[i];  // q and -q are one turn
        real += weight * q;
        dual += weight * texelFetch(bones, ivec2(column + 1, row), 0);
    }
    float size = inversesqrt(dot(real, real));
    real *= size;
    dual *= size;
    vec3 at = turn(real, place) + shift(real, dual), facing = turn(real, normal);
#endif

    vec4 coat = texelFetch(bones, ivec2(0, row), 0);
    vec4 marks = vec4(by_side * leg.rgb, 1.0 - by_side * abs(leg.a));  // alpha: how much of its own paint shows
    marks = mix(marks, vec4(0.70, 0.75, 0.82, 0.0), 0.8 * smoothstep(0.3, 0.9, leg.a * far_side));
#if defined(GHOST)
    vec3 paint = coat.rgb;
#elif defined(TEXTURED)
    vec3 paint = colour.rgb;
    v_uv = uv, v_coat = coat.rgb, v_marks = marks;
#else
    vec3 paint = mix(colour.rgb, coat.rgb, colour.a) * marks.a + marks.rgb;
#endif
    emit(at, facing, vec4(paint, coat.a));
}
#endif
