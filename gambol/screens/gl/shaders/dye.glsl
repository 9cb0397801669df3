// A model's own `colour`, with its main colour changed to `coat`. Lighter and darker shades of the main colour change
// with it, and other colours stay, so that it keeps its eyes and its markings. The page uses this too.
vec3 dyed(vec3 colour, vec3 main_colour, vec3 coat) {
    const vec3 LUMA = vec3(0.3, 0.59, 0.11);
    float shade = clamp((dot(colour, LUMA) + 0.05) / (dot(main_colour, LUMA) + 0.05), 0.4, 1.4);
    float likeness = 1.0 - smoothstep(0.12, 0.3, distance(colour / shade, main_colour));
    return clamp(colour + likeness * shade * (coat - main_colour), 0.0, 1.0);
}
