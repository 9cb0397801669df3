"""A small game with its own loop, ground and drawing. The arrow keys run; Esc ends it."""

import math

import pygame

import gaits

ROCK_X, ROCK_Z, ROCK_RADIUS = 3.0, 0.0, 0.8  # metres
BODY_RADIUS, RUN = 0.4, 3.5  # metres, and metres a second
SCALE = 90  # pixels a metre


def ground(x, z):
    return 0.25 * math.sin(x / 2) * math.cos(z / 3)


def on_screen(x, y, z):
    """Seen from above and in front, with the walker in the middle: +X is to the right, and +Z comes towards you."""
    middle_x, middle_z = walker.place[0]
    return 400 + SCALE * (x - middle_x), 340 + SCALE * (0.5 * (z - middle_z) - 0.87 * y)


def draw_rock():
    x, y = on_screen(ROCK_X, ground(ROCK_X, ROCK_Z), ROCK_Z)
    radius = SCALE * ROCK_RADIUS
    pygame.draw.ellipse(screen, "slategray", (x - radius, y - radius, 2 * radius, 1.5 * radius))


def draw_walker():
    joints = [on_screen(*place) for place in walker.sample().pose.positions[0]]
    for joint, parent in zip(joints[1:], walker.puppet.parents[1:], strict=True):
        pygame.draw.line(screen, "navy", joint, joints[parent], 5)
    pygame.draw.circle(screen, "navy", joints[walker.puppet.names.index("head")], 11)


walker = gaits.Walker("human", speed=0, ground=ground, agility=5)
pygame.init()
screen, clock = pygame.display.set_mode((800, 600)), pygame.time.Clock()
held: set[int] = set()
footprints: list[gaits.Landing] = []

while pygame.K_ESCAPE not in held:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            held.add(pygame.K_ESCAPE)
        elif event.type == pygame.KEYDOWN:
            held.add(event.key)
        elif event.type == pygame.KEYUP and event.key != pygame.K_ESCAPE:
            held.discard(event.key)

    right = (pygame.K_RIGHT in held) - (pygame.K_LEFT in held)
    down = (pygame.K_DOWN in held) - (pygame.K_UP in held)
    if right or down:
        walker.drive(RUN, math.degrees(math.atan2(right, down)))
    else:
        walker.ask(speed=0)
    footprints += walker.step(min(clock.tick(60) / 1000, 0.1))  # a longer hitch could carry it through the rock

    x, z = walker.place[0]
    gap, least = math.hypot(x - ROCK_X, z - ROCK_Z), ROCK_RADIUS + BODY_RADIUS
    if gap < least:
        walker.move_to(ROCK_X + (x - ROCK_X) * least / gap, ROCK_Z + (z - ROCK_Z) * least / gap)

    screen.fill("darkseagreen")
    for post_x in range(round(x) - 5, round(x) + 6):
        for post_z in range(round(z) - 8, round(z) + 8):
            pygame.draw.circle(screen, "seagreen", on_screen(post_x, ground(post_x, post_z), post_z), 3)
    for footprint in footprints[-30:]:
        pygame.draw.circle(screen, "sienna", on_screen(*footprint.place), 4)
    for draw in (draw_rock, draw_walker) if z >= ROCK_Z else (draw_walker, draw_rock):  # the further one first
        draw()
    pygame.display.flip()

pygame.quit()
print(f"You took {len(footprints)} steps.")
