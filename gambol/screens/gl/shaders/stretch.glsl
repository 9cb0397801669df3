// Lays a picture over the whole viewport.

PASS vec2 v_at;

#ifdef VERTEX
in vec2 corner;
void main() {
    v_at = corner + 1.0;  // one triangle, twice as wide and as high as the viewport, has no seam to shade twice
    gl_Position = vec4(2.0 * v_at - 1.0, 0.0, 1.0);
}
#else
uniform sampler2D canvas;
out vec4 pixel;
void main() { pixel = textureLod(canvas, v_at, 0.0); }
#endif
