"""A horse and rider among your own VPython objects. Click on the horse to change its colour."""

import itertools
import math
import time

from vpython import box, color, cone, scene, sphere, vector

import gaits
import puppets
import viewer

scene.width, scene.height = 900, 540
scene.background = vector(0.75, 0.87, 1)
scene.ambient = color.gray(0.45)
scene.center, scene.forward, scene.range = vector(0, 0.6, 0), vector(-0.6, -0.35, -1), 4.5
scene.fov = 0.6

box(pos=vector(0, -0.1, 0), size=vector(12, 0.2, 12), color=vector(0.45, 0.65, 0.3), shininess=0)
for x, z in itertools.product((-5, 5), repeat=2):
    cone(pos=vector(x, 0, z), axis=vector(0, 0.7, 0), radius=0.25, color=color.orange)
ball = sphere(pos=vector(0, 0.3, 0), radius=0.3, color=color.red)

horse = puppets.load("horse")
walker = gaits.Walker(horse, speed=3, at=(-4.1, -0.8))
mare, rider = puppets.Frame(walker.sample().pose), puppets.Frame("human")
rider.attach(mare, "saddle")
figure = viewer.draw(mare)  # the mare, and all that is attached to her

coats = itertools.cycle(["white", "sienna", "dimgray"])


def clicked():
    if scene.mouse.pick in figure.objects:
        figure.colour = next(coats)


scene.bind("click", clicked)

start = time.perf_counter()
for step in itertools.count(1):
    walker.turn(0.82)  # degrees, for a circle about 8 m across
    walker.step()
    figure.pose = walker.sample().pose
    ball.pos.y = 0.3 + 1.5 * abs(math.sin(step / 20))
    time.sleep(max(start + step / 60 - time.perf_counter(), 0))  # smoother than VPython's rate(60), and less work
