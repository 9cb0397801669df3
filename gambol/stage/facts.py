"""What `gambol info` knows of a puppet, a model, a show, a move or a BVH file, as plain values that JSON can hold."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

import gaits
from gaits.terrain import NAMED, Slope
from gambol.model.show import ActorSpec, Cue, ShowSpec
from gambol.refine import SKETCHES
from gambol.stage.directing import CHOSEN
from gambol.stage.manner import on_circle
from gambol.stage.sources import FOLDERS
from puppets import Puppet, files
from puppets.colours import to_hex
from puppets.move import Move
from puppets.vectors import unit

if TYPE_CHECKING:
    from gambol.capture.opening import Capture

Facts = dict[str, Any]


def built_in() -> Facts:
    names = {f"{kind}s": files.built_in(folder) for kind, folder in FOLDERS.items()}
    return names | {"grounds": list(NAMED), "sketches": files.built_in(SKETCHES)}


def of_puppet(puppet: Puppet) -> Facts:
    joints = [
        {
            "name": joint.name,
            "parent": puppet.names[joint.parent] if joint.parent >= 0 else None,
            "limits": joint.limits.tolist(),
            "mass": joint.mass,
            "centre": (joint.centre + 0.0).tolist(),
            "inertia": ((joint.inertia + joint.inertia.T) / 2 + 0.0).tolist(),
        }
        for joint in puppet.joints
    ]
    return {
        "name": puppet.name,
        "mass": round(puppet.mass, 9),
        "hip_height": puppet.hip_height,
        "gaits": {gait: [float(speed) for speed in span] for gait, span in gaits.ranges(puppet).items()},
        "joints": joints,
    } | ({"model": _of_model(puppet)} if puppet.model else {})


def _of_model(puppet: Puppet) -> Facts:
    """`up` and `forward` are in the file's axes, and `parts` has the bones that each joint moves, the topmost first."""
    from gambol.rigs.model import Model

    model = puppet.model
    assert isinstance(model, Model)
    skinned, (_, up, forward) = model.file.skinned, model.to_file[:3, :3].T
    parts = {joint: np.flatnonzero(model.carriers == number) for number, joint in enumerate(puppet.names)}
    return {
        "remarks": model.remarks,
        "legs": len(puppet.legs),
        "height": float(model.mesh.vertices[:, 1].max()),
        "metres_per_unit": float(1 / np.linalg.norm(up)),
        "up": (unit(up).round(2) + 0.0).tolist(),
        "forward": (unit(forward).round(2) + 0.0).tolist(),
        "like": puppet.gaits and str(puppet.gaits),
        "bones": len(skinned.names),
        "triangles": len(model.mesh.triangles),
        "parts": {joint: [skinned.names[bone] for bone in bones] for joint, bones in parts.items() if len(bones)},
        "clips": {name: clip.seconds for name, clip in skinned.clips.items()},
    }


def of_stride(stride: gaits.Stride, fps: float) -> Facts:
    """A puppet that stands has no frames to a stride."""
    return (
        {
            "gait": stride.gait,
            "speed": float(stride.speed),
            "length": float(stride.length),
            "hz": float(stride.hz),
            "duty": stride.duty,
            "phases": stride.phases,
            "fps": fps,
            "frames": stride.frames(fps) if stride.hz else 0,
            "offset": float(stride.offset(fps)),
            "lead": stride.lead,
        }
        | ({"lame": stride.lame, "grade": stride.grade} if stride.lame else {})
        | ({} if stride.style is None else {"style": of_style(stride.style.on(stride.puppet))})
    )


def of_style(style: gaits.Style) -> Facts:
    values: dict[str, float] = {}
    for under, own in (("", style), *((f"in.{gait}", own) for gait, own in style.by_gait.items())):
        named = {("", "speed_scale"): own.speed_scale} if own.speed_scale != 1 else {}
        values |= {".".join(filter(None, (under, *at))): value for at, value in (named | dict(own.values)).items()}
    return {"name": style.name, "about": style.about, "stretch": style.stretch, "values": values}


def of_show(show: ShowSpec) -> Facts:
    actors: list[Facts] = []
    for role in show.roles:
        if role.plays:
            actors.append({"name": role.name, "puppet": role.puppet.name, "plays": str(role.plays.capture.file.path)})
            continue
        stride = gaits.stride(role.puppet, *on_circle(role, role.speed, role.gait))
        pace = {"gait": stride.gait, "speed": float(stride.speed)} if role.rides is None else {"rides": role.rides}
        style = {"style": role.style.name} if role.style else {}
        actors.append(
            {"name": role.name, "puppet": role.puppet.name, **pace, **style, **_manner(role)}
            | ({"count": role.breed.count} if role.breed else {})
            | ({"note": role.note} if role.note else {})
        )
    name = next((name for name, ground in NAMED.items() if ground == show.ground), "height map")
    ground = {"slope": show.ground.degrees} if isinstance(show.ground, Slope) else name
    cues = [_of_cue(cue) for cue in show.cues]
    return {
        "name": show.title,
        "seconds": show.seconds,
        "ground": ground,
        "lanes": show.lanes,
        "actors": actors,
        "cues": cues,
    }


def _manner(role: ActorSpec) -> Facts:
    """Those that were given."""
    plain = ActorSpec(role.name, role.puppet, role.colour)
    return {key: getattr(role, key) for key in (*CHOSEN, "route") if getattr(role, key) != getattr(plain, key)}


def _of_cue(cue: Cue) -> Facts:
    """With the keys that it has in a show file."""
    colours = [to_hex(colour) for colour in cue.colours]
    style = cue.command.style
    orders = vars(cue.command) | {"style": style.name if isinstance(style, gaits.Style) else style}
    orders |= {"colour": colours[0] if len(colours) == 1 else colours or None, "by_user": None, "by_script": None}
    return {key: value for key, value in {"at": cue.at, "every": cue.every, **orders}.items() if value is not None}


def of_move(move: Move) -> Facts:
    return {
        "name": move.name,
        "puppet": move.puppet.name,
        "seconds": move.seconds,
        "keys": move.times.tolist(),
        "joints": [move.puppet.names[joint] for joint in np.flatnonzero(move.bent)],
        "throw": move.throw,
    }


def _of_body(capture: Capture) -> Facts:
    """What the skeleton was taken for. Each part is its joints' names, from the trunk outwards."""
    figure, roles, found = capture.body.puppet, capture.body.roles, capture.anatomy
    parts: dict[str, list[int]] = {
        role: [roles[role]] for role in ("pelvis", "spine", "chest", "neck", "head") if role in roles
    }
    if tail := [joint for role, joint in roles.items() if role.startswith("tail_")]:
        parts["tail"] = figure.below(min(tail))
    parts |= {f"{leg.name}_leg": [*leg.chain, leg.toe] for leg in figure.legs}
    parts |= {f"{arm.name}_arm": list(arm.chain) for arm in figure.arms}
    kind = "animal" if figure.legs else "unknown" if found.hand is None else "hand"
    return {
        "kind": "person" if found.person and len(figure.legs) == 2 else kind,
        "legs": len(figure.legs),
        "arms": len(figure.arms),
        "forward": (found.forward.round(2) + 0.0).tolist() if found.legs else None,
        "doubt": None if capture.body.own or (figure.legs and capture.on) else found.doubt or None,
        "parts": {part: [figure.names[joint] for joint in dict.fromkeys(joints)] for part, joints in parts.items()},
    }


def of_capture(capture: Capture) -> Facts:
    """Offsets are in the file's units and axes. A joint's `matches` are the puppet's joints that it drives."""
    from gambol.capture.retargeting import matches
    from gambol.formats import is_bap

    file, measures, body = capture.file, capture.measures, capture.body
    roles = body.roles if capture.on is None else matches(body, capture.on)
    joints = [
        {
            "name": name,
            "parent": file.names[file.parents[joint]] if joint else None,
            "offset": file.offsets[joint].tolist(),
            "channels": [file.channels[column].word for column in file.columns[joint]],
            "matches": [role for role, match in roles.items() if body.puppet.names[match] == name],
        }
        for joint, name in enumerate(file.names)
    ]
    return {
        "name": file.path.stem,
        "format": "BAP" if is_bap(file.path) else "BVH",
        "frames": len(file),
        "frame_time": file.frame_time,
        "fps": file.fps,
        "seconds": len(file) / file.fps,
        "units": measures.units,
        "metres_per_unit": measures.metres,
        "up": measures.up,
        "guessed": ["units"] * measures.units_guessed + ["up"] * measures.up_guessed,
        "read_in": str(measures),
        "hip_height": body.puppet.hip_height,
        "height": body.height,
        "body": _of_body(capture),
        "calibration_frame": capture.posed_first,
        "on": None if capture.on is None else capture.on.name,
        "warnings": list(file.warnings),
        "joints": joints,
    }
