// The members of a herd, one an instance, with blended matrices: those need no conversion, and carry a size.
// With BAKED their joints come from the steady stride, and their rows say only where to find it and put it.
// With FLAT it draws their shadows, by laying each down along the sun's rays on the plane of the ground under it.
#ifdef FLAT
#include "scene"
#else
#include "surface"
#endif

#ifdef VERTEX
uniform sampler2D bones;  // a row for each member: its ground plane, five colours, then three texels for each joint
#ifdef BAKED
// In place of the joints, a row has a frame; where its pose begins in the gait being left and in the next; and a blend.
uniform sampler2D strides;
#endif
uniform int first_row;
uniform float by_side, opacity;
uniform vec3 earth;  // the colour of the ground
in vec3 place, normal;
in vec4 colour;  // alpha: which of the member's colours replaces it, or less than 0 for none
in vec4 leg;
in vec4 joints, weights;
#endif

#ifdef FLAT
PASS vec4 v_shade;
#endif

#ifdef VERTEX
mat3x4 read_frame(sampler2D table, ivec2 at) {
    return mat3x4(texelFetch(table, at, 0), texelFetch(table, at + ivec2(1, 0), 0), texelFetch(table, at + ivec2(2, 0), 0));
}

// This vertex's frame, in the pose that begins at the texel `start`.
mat3x4 skinned(sampler2D table, ivec2 start) {
    mat3x4 frame = mat3x4(0.0);
    for (int i = 0; i < INFLUENCES; i++) frame += weights[i] * read_frame(table, start + ivec2(3 * int(joints[i]), 0));
    return frame;
}

void main() {
    int row = first_row + gl_InstanceID;
#ifdef BAKED
    ivec4 poses = ivec4(texelFetch(bones, ivec2(9, row), 0));
    float blend = texelFetch(bones, ivec2(10, row), 0).x;
    mat3x4 frame = skinned(strides, poses.zw), placing = read_frame(bones, ivec2(6, row));
    if (blend < 1.0) frame = blend * frame + (1.0 - blend) * skinned(strides, poses.xy);
    vec3 at = vec4(vec4(place, 1.0) * frame, 1.0) * placing;
    vec3 facing = vec4(vec4(normal, 0.0) * frame, 0.0) * placing;
#else
    mat3x4 frame = skinned(bones, ivec2(6, row));
    vec3 at = vec4(place, 1.0) * frame, facing = vec4(normal, 0.0) * frame;
#endif
#ifdef FLAT
    vec4 plane = texelFetch(bones, ivec2(0, row), 0);
    at -= SUN * dot(plane, vec4(at, 1.0)) / max(dot(plane.xyz, SUN), 0.2);
    v_shade = shown(hazed(earth * (SKYLIGHT * 1.1 + 0.06 * SUNLIGHT), at));
    vec3 ray = eye.xyz - at;  // drawn towards the eye, it keeps its place in the picture and clears the ground
    gl_Position = to_clip * vec4(at + ray * min(0.03 / max(abs(ray.y), 0.01), 0.03), 1.0);
#elif defined(TEXTURED)
    v_uv = uv, v_coat = texelFetch(bones, ivec2(1, row), 0).rgb;
    v_marks = vec4(by_side * leg.rgb, 1.0 - by_side * abs(leg.a));
    emit(at, facing, vec4(colour.rgb, opacity));
#else
    vec3 paint = colour.a < 0.0 ? colour.rgb : texelFetch(bones, ivec2(1 + int(colour.a), row), 0).rgb;
    paint = paint * (1.0 - by_side * abs(leg.a)) + by_side * leg.rgb;
    emit(at, normalize(facing), vec4(paint, opacity));
#endif
}
#elif defined(FLAT)
out vec4 pixel;
void main() { pixel = v_shade; }
#endif
