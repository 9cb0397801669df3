"""HorseWalk: a horse walks to and fro, rears, throws its rider, and then changes colour at every turn.

Press r to make it rear again, and Esc to quit.
"""

import itertools

import viewer

END = 3  # metres from the middle, at which the horse turns round
COATS = itertools.cycle(["#d8b070", "#e6e2da", "#3a3230", "#b0502a", "#8d949e", "#6f5bb5"])

show = viewer.Show()
horse = show.add("horse", speed=1.5, at=(-1.5, -END), life=1)
rider = show.add("human", name="rider", colour="cyan", rides=horse)
show.cue(13, horse, do="rear")  # he cannot stay on through that
way = 1  # the horse is going along +Z, or with -1 back again


@show.each_step
def to_and_fro(seconds):
    global way
    if seconds == 0:  # the start, or a restart
        way = 1
    _, z = horse.place
    if z * way > END:
        way = -way
        horse.order(turn=180)
        if rider.gait != "riding":
            horse.order(colour=next(COATS))
    show.say("The rider is off!" if rider.gait in ("falling", "lying") else "")


@show.on_key("r")
def rear():
    horse.order(do="rear")


viewer.show(show)
