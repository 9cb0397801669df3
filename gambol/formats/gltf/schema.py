"""The parts of a glTF document that we read, with their types and the lists that their numbers point into."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

import pydantic
from pydantic import AfterValidator, Field
from pydantic.alias_generators import to_camel

from puppets.errors import GambolError

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
SHAPES = {"SCALAR": (), "VEC2": (2,), "VEC3": (3,), "VEC4": (4,), "MAT2": (2, 2), "MAT3": (3, 3), "MAT4": (4, 4)}


def _into(kind: str) -> AfterValidator:
    def check(number: int, info: pydantic.ValidationInfo) -> int:
        entries = (info.context or {}).get(kind)
        count = len(entries) if isinstance(entries, list) else 0
        if number >= count:
            raise ValueError(f"there is no {kind}[{number}]; the file has {count}")
        return number

    return AfterValidator(check)


Count = Annotated[int, Field(strict=True, ge=0, lt=2**32)]
Real = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-1e30, le=1e30)]
AccessorNumber = Annotated[Count, _into("accessors")]
ViewNumber = Annotated[Count, _into("bufferViews")]
NodeNumber = Annotated[Count, _into("nodes")]
ImageNumber = Annotated[Count, _into("images")]


class _Object(pydantic.BaseModel):
    """A JSON object. Keys that are not listed are no concern of ours."""

    model_config = pydantic.ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


class BufferEntry(_Object):
    byte_length: Count
    uri: str | None = None


class ViewEntry(_Object):
    buffer: Annotated[Count, _into("buffers")]
    byte_length: Count
    byte_offset: Count = 0
    byte_stride: Count = 0
    extensions: dict[str, Any] | None = None


class SparseValues(_Object):
    buffer_view: ViewNumber
    byte_offset: Count = 0


class SparseIndices(SparseValues):
    component_type: Literal[5121, 5123, 5125]


class SparseEntry(_Object):
    count: Annotated[Count, Field(ge=1)]
    indices: SparseIndices
    values: SparseValues


class AccessorEntry(_Object):
    buffer_view: ViewNumber | None = None
    byte_offset: Count = 0
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    normalized: bool = False
    count: Annotated[Count, Field(ge=1)]
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    sparse: SparseEntry | None = None


class NodeEntry(_Object):
    name: str | None = None
    children: tuple[NodeNumber, ...] = ()
    mesh: Annotated[Count, _into("meshes")] | None = None
    skin: Annotated[Count, _into("skins")] | None = None
    matrix: Annotated[list[Real], Field(min_length=16, max_length=16)] | None = None
    translation: tuple[Real, Real, Real] = (0, 0, 0)
    rotation: tuple[Real, Real, Real, Real] = (0, 0, 0, 1)
    scale: tuple[Real, Real, Real] = (1, 1, 1)
    weights: tuple[Real, ...] = ()


class SceneEntry(_Object):
    nodes: tuple[NodeNumber, ...] = ()


class SkinEntry(_Object):
    joints: Annotated[list[NodeNumber], Field(min_length=1)]
    inverse_bind_matrices: AccessorNumber | None = None
    skeleton: NodeNumber | None = None


class PrimitiveEntry(_Object):
    attributes: dict[str, AccessorNumber]
    indices: AccessorNumber | None = None
    material: Annotated[Count, _into("materials")] | None = None
    mode: Annotated[Count, Field(le=6)] = 4
    targets: tuple[dict[str, AccessorNumber], ...] = ()


class MeshEntry(_Object):
    primitives: list[PrimitiveEntry]
    weights: tuple[Real, ...] = ()


class ImageEntry(_Object):
    uri: str | None = None
    buffer_view: ViewNumber | None = None


class ImageSource(_Object):
    source: ImageNumber | None = None


class TextureExtensions(_Object):
    webp: ImageSource = Field(default_factory=ImageSource, alias="EXT_texture_webp")


class TextureEntry(ImageSource):
    sampler: Annotated[Count, _into("samplers")] | None = None
    known: TextureExtensions = Field(default_factory=TextureExtensions, alias="extensions")


class SamplerEntry(_Object):
    wrap_s: Count = 10497
    wrap_t: Count = 10497


class TextureTransform(_Object):
    offset: tuple[Real, Real] = (0, 0)
    rotation: Real = 0
    scale: tuple[Real, Real] = (1, 1)
    tex_coord: Count | None = None


class TextureUseExtensions(_Object):
    transform: TextureTransform = Field(default_factory=TextureTransform, alias="KHR_texture_transform")


class TextureUse(_Object):
    index: Annotated[Count, _into("textures")]
    tex_coord: Count = 0
    known: TextureUseExtensions = Field(default_factory=TextureUseExtensions, alias="extensions")


class BaseColour(_Object):
    base_color_factor: tuple[Real, Real, Real, Real] = (1, 1, 1, 1)
    base_color_texture: TextureUse | None = None


class DiffuseColour(_Object):
    diffuse_factor: tuple[Real, Real, Real, Real] = (1, 1, 1, 1)
    diffuse_texture: TextureUse | None = None


class MaterialExtensions(_Object):
    glossy: DiffuseColour | None = Field(default=None, alias="KHR_materials_pbrSpecularGlossiness")


class MaterialEntry(_Object):
    pbr_metallic_roughness: BaseColour = Field(default_factory=BaseColour)
    alpha_mode: str = "OPAQUE"
    alpha_cutoff: Real = 0.5
    double_sided: bool = False
    known: MaterialExtensions = Field(default_factory=MaterialExtensions, alias="extensions")


class ChannelTarget(_Object):
    node: NodeNumber | None = None
    path: str


class ChannelEntry(_Object):
    sampler: Count
    target: ChannelTarget


class KeysEntry(_Object):
    input: AccessorNumber
    output: AccessorNumber
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class AnimationEntry(_Object):
    name: str | None = None
    channels: list[ChannelEntry]
    samplers: list[KeysEntry]

    @pydantic.model_validator(mode="after")
    def _has_its_samplers(self) -> AnimationEntry:
        last = max((channel.sampler for channel in self.channels), default=-1)
        if last >= len(self.samplers):
            raise ValueError(f"there is no samplers[{last}]; the clip has {len(self.samplers)}")
        return self


class Contents(_Object):
    extensions_required: tuple[str, ...] = ()
    scene: Annotated[Count, _into("scenes")] = 0
    buffers: tuple[BufferEntry, ...] = ()
    buffer_views: tuple[ViewEntry, ...] = ()
    accessors: tuple[AccessorEntry, ...] = ()
    nodes: tuple[NodeEntry, ...] = ()
    scenes: tuple[SceneEntry, ...] = ()
    skins: tuple[SkinEntry, ...] = ()
    meshes: tuple[MeshEntry, ...] = ()
    images: tuple[ImageEntry, ...] = ()
    textures: tuple[TextureEntry, ...] = ()
    samplers: tuple[SamplerEntry, ...] = ()
    materials: tuple[MaterialEntry, ...] = ()
    animations: tuple[AnimationEntry, ...] = ()


def checked(document: dict[str, Any]) -> Contents:
    """`document` with its types, or its first fault, at a place such as `nodes[3].rotation`."""
    try:
        return Contents.model_validate(document, context=document)
    except pydantic.ValidationError as error:
        faults = error.errors()
    # glTF lets a whole number be written as 3.0. It becomes 3 in `document` itself, for all who index by it.
    pointed = [fault for fault in faults if fault["type"] == "int_type" and _is_whole(fault["input"])]
    for fault in pointed:
        holder: Any = document
        for step in fault["loc"][:-1]:
            holder = holder[step]
        holder[fault["loc"][-1]] = int(fault["input"])
    if pointed:
        return checked(document)
    first = faults[0]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step:.60}" for step in first["loc"])[1:]
    cause = re.sub(
        r"^Value error, |^(Input|List|Tuple) | after validation| or instance of \w+|,? unable.*", "", first["msg"]
    )
    cause = re.sub("a valid (tuple|list)", "a list", cause).replace("a valid dictionary", "an object")
    got = f", not {first['input']!r:.40}" if cause.startswith("should be") else ""
    raise GambolError(f"{place}: {'is missing' if first['type'] == 'missing' else cause + got}")


def _is_whole(value: object) -> bool:
    return isinstance(value, float) and value.is_integer()
