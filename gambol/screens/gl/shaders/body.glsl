// Dual-quaternion skinning (Kavan and others, 2007): a blend of rigid motions is rigid, so joints keep their volume.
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

void main() {
    int row = first_row + gl_InstanceID;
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
    vec3 shift = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));

    vec4 coat = texelFetch(bones, ivec2(0, row), 0);
    vec3 paint = mix(colour.rgb, coat.rgb, colour.a) * (1.0 - by_side * abs(leg.a)) + by_side * leg.rgb;
    paint = mix(paint, vec3(0.70, 0.75, 0.82), 0.8 * smoothstep(0.3, 0.9, leg.a * far_side));
#ifdef GHOST
    paint = coat.rgb;
#endif
    emit(turn(real, place) + shift, turn(real, normal), vec4(paint, coat.a));
}
#endif
