"""Run by Blender's own Python: `in_blender.py OUT.json FPS FILE...` imports each file, and notes what Blender sees."""

import json
import sys
from pathlib import Path

import bpy


def y_up(point):
    return [point.x, point.z, -point.y]


def load(path, fps):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = fps
    if path.endswith(".bvh"):
        bpy.ops.import_anim.bvh(filepath=path)
    else:
        bpy.ops.import_scene.gltf(filepath=path)


def survey():
    """The joints of each armature at every frame, the box round each skin at the last, and the facts of its clips."""
    scene = bpy.context.scene
    rigs = {thing.name: thing for thing in scene.objects if thing.type == "ARMATURE"}
    joints = {name: {bone.name: [] for bone in rig.pose.bones} for name, rig in rigs.items()}
    first, last = map(round, bpy.data.actions[0].frame_range)
    for frame in range(first, last + 1):
        scene.frame_set(frame)
        for name, rig in rigs.items():
            for bone in rig.pose.bones:
                joints[name][bone.name].append(y_up(rig.matrix_world @ bone.head))
    boxes = {}
    for thing in scene.objects:
        if thing.type == "MESH" and thing.find_armature():
            bent = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
            axes = list(zip(*(y_up(bent.matrix_world @ vertex.co) for vertex in bent.data.vertices), strict=True))
            boxes[thing.find_armature().name] = [list(map(min, axes)), list(map(max, axes))]
    clips = {name: rig["clips"].to_dict() for name, rig in rigs.items() if "clips" in rig}
    return {"joints": joints, "boxes": boxes, "actions": [action.name for action in bpy.data.actions], "clips": clips}


if __name__ == "__main__":
    output, fps, *paths = sys.argv[1:]
    seen = []
    for path in paths:
        load(path, int(fps))
        seen.append(survey())
    Path(output).write_text(json.dumps(seen))
