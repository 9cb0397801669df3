"""A puppet grown from a rigged model, whose motion the model's bones follow. `grow_proxy` tells the steps in order."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gaits.loading.likeness import gaits_for
from gambol.formats.gltf import Gltf
from gambol.rigs import posture as postures
from gambol.rigs.mesh_blobs import fit_blobs
from gambol.rigs.model import Model
from gambol.rigs.model_feet import foot_of
from gambol.rigs.model_plan import understand_model
from gambol.rigs.posture import PosedModel
from gambol.rigs.proxy_joints import ProxyJoints
from gambol.rigs.sole_skin import SoleSkin
from puppets import GambolError, Puppet
from puppets.loading.build import as_puppet
from puppets.loading.masses import weigh
from puppets.rotations import Array, X, Y, Z
from puppets.skeleton import Seat
from puppets.skin.meshes import Mesh
from puppets.solids import solids

ALOFT = 0.4  # of the model's height: a limb that ends higher is no leg
SADDLE = 0.63  # of the way from the hind feet to the forefeet


def grow_proxy(file: Gltf, name: str, like: Puppet | None, height: float | None) -> Puppet:
    # 1. Find its legs, trunk and size.
    plan = understand_model(file.skinned, like, height)
    body, colours = plan.body, file.skinned.mesh.seen_colours
    assert body.trunk is not None
    trunk, tail = body.trunk, body.trunk.tail
    # 2. Stand it naturally.
    posture = PosedModel(plan, file.skinned)
    legs = [leg for pair in body.legs for leg in pair]
    if like and max(posture.flesh(leg.middle)[:, Y].min() for leg in legs) > ALOFT * posture.vertices()[:, Y].max():
        raise GambolError(f"it cannot move like a {like.name}, as fewer than {len(legs)} of its limbs reach the ground")
    feet = [foot_of(posture, leg, body.person) for leg in legs]
    postures.stand_on_soles(posture, legs, feet, body.person)
    postures.centre(posture, legs, _root_of(posture, file.skinned.parents))
    if body.arms and plan.has_wings:
        postures.fold_wings(posture, body.arms)
        if len(legs) == 2 and trunk.neck and trunk.head is not None:
            postures.raise_neck(posture, trunk.neck[0], trunk.head)
    elif body.arms:
        postures.lower_arms(posture, body.arms, body.person)
    if tail[1:]:
        postures.lift_tail(posture, tail)
    # 3. Give it joints, soles and flesh.
    puppet = _grown(file, posture, feet, colours)
    # 4. Take the gaits of the nearest species. A mount takes its saddle too, and hangs its tail as a horse does.
    gaits = gaits_for(puppet, like)
    species = like or (as_puppet(gaits) if gaits else None)
    if species and species.seats and len(legs) == 4:
        if tail[1:] and postures.sticks_out(posture, tail):
            postures.hang_tail(posture, tail)
            puppet = _grown(file, posture, feet, colours)
        puppet = replace(puppet, seats=(_saddle(puppet, species),))

    assert isinstance(puppet.model, Model)
    tall = puppet.model.mesh.vertices[:, Y].max()
    moves = f"like a {species.name}" if species else "as its body suggests"
    guessed = " (a guess; --height sets it)" * bool(plan.units_guessed and not height)
    remarks = f"{len(legs)} legs, {tall:.3g} m tall{guessed}, moves {moves}" + " (--like changes it)" * (not like)
    return replace(puppet, name=name, gaits=gaits, model=replace(puppet.model, remarks=remarks))


def _root_of(posture: PosedModel, parents: Array) -> Array:
    """The place of the bone that the body hangs from, or else of the file's origin."""
    above = parents[np.argmax(posture.plan.carriers >= 0)]
    return (posture.bones[above] if above >= 0 else np.linalg.inv(posture.to_file))[:3, 3]


def _grown(file: Gltf, posture: PosedModel, feet: list[int], colours: Array) -> Puppet:
    """The puppet that stands as `posture` does."""
    plan, skinned, proxy = posture.plan, file.skinned, ProxyJoints(posture, feet)
    puppet = proxy.puppet
    proxies = np.array([proxy.carrier(joint) for joint in range(len(posture.moves))])
    mesh = replace(skinned.mesh, vertices=posture.vertices(), normals=posture.normals(), joints=proxies[posture.owners])

    owners = plan.carriers.copy()
    for bone, parent in enumerate(skinned.parents):
        if owners[bone] < 0 <= parent:
            owners[bone] = owners[parent]
    held = posture.moves[owners] @ posture.bones
    held[:, :3, 3] -= puppet.places[proxies[owners]]
    model = Model(
        file,
        mesh,
        posture.to_file,
        np.where(owners < 0, -1, proxies[owners]),
        held,
        SoleSkin.of(puppet, posture, proxies),
    )

    blobs, densities = fit_blobs(puppet, mesh, colours)
    joints = weigh(puppet.joints, [None] * len(puppet.joints), blobs, densities, None)
    return replace(puppet, joints=joints, blobs=tuple(blobs), colour=mesh.main_colour, model=model)


def _section(mesh: Mesh, z: float) -> Array:
    """(point, 3): where the mesh's edges cross the plane at `z`, or the nearest such plane if it has a gap there."""
    ends = np.sort(mesh.vertices[mesh.triangles, Z])[:, ::2]
    deep = ends[ends[:, 0] < ends[:, 1]]
    z = min(np.clip(z, *(deep @ [[0.99, 0.01], [0.01, 0.99]]).T), key=lambda each: abs(each - z))
    start, end = mesh.vertices[mesh.triangles.ravel()], mesh.vertices[np.roll(mesh.triangles, 1, axis=1).ravel()]
    crosses = (start[:, Z] < z) != (end[:, Z] < z)
    start, end = start[crosses], end[crosses]
    return start + (end - start) * ((z - start[:, Z]) / (end - start)[:, Z])[:, None]


def _saddle(puppet: Puppet, species: Puppet) -> Seat:
    """The seat of `species`, on this puppet's back. The rider is the same, so his legs only spread to the barrel."""
    assert puppet.model is not None
    usual, mesh = species.seats[0], puppet.model.mesh
    fore, hind = (puppet.places[puppet.legs[pair[0]].chain[-1], Z] for pair in puppet.girdles)
    ring = _section(mesh, hind + SADDLE * (fore - hind))
    place = np.array([0, ring[:, Y].max(), ring[0, Z]])
    back = [puppet.index(name) for name in ("pelvis", "lumbar", "spine") if name in puppet.names]
    joint = max((each for each in back if puppet.places[each, Z] <= place[Z]), default=0)

    flesh = solids(species.rest)
    barrel = flesh.only(flesh.joints == usual.joint).skin()[:, X].max()
    spread = np.array([(ring[:, X].max() / barrel) ** 0.7, 1, 1])
    place -= puppet.places[joint]
    knee, stirrup, hand = (place + (each - usual.place) * spread for each in (usual.knee, usual.stirrup, usual.hand))
    head = puppet.index("head") if "head" in puppet.names else joint
    muzzle = puppet.offsets[puppet.index("muzzle")] if "muzzle" in puppet.names else hand
    return Seat("saddle", joint, place, knee, stirrup, hand, head, 0.8 * muzzle + [usual.bit[X], 0, 0])
