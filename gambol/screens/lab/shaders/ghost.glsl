// A flat, clear silhouette behind the figure. All of it lies at one depth, so each pixel is tinted only once.
#include "scene"

#ifdef VERTEX
uniform sampler2D bones;  // the three rows of each joint's matrix
uniform float depth;
in vec3 place;
in vec4 joints, weights;

void main() {
    vec3 bent = vec3(0.0);
    for (int i = 0; i < 4; i++)
        for (int row = 0; row < 3; row++)
            bent[row] += weights[i] * dot(texelFetch(bones, ivec2(row, joints[i]), 0), vec4(place, 1.0));
    vec4 clip = to_clip * vec4(bent, 1.0);
    gl_Position = vec4(clip.xy / clip.w, depth, 1.0);
}
#else
uniform vec4 tint;
out vec4 pixel;

void main() { pixel = tint; }
#endif
