"""Builds the level sluice.glb in Blender 3.4, with each way that carom has to give a glTF node a part to play.

    blender --background --factory-startup --python maps/sluice.py

The way through leads along Blender's y axis: two doors, a pool, a ladder, a lift and a bridge. Lengths are metres.
"""

import json
import math
import pathlib
import struct

import bpy

OUTPUT = pathlib.Path(__file__).with_suffix(".glb")

BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
WEDGE_FACES = [(0, 2, 3, 1), (0, 1, 5, 4), (2, 4, 5, 3), (0, 4, 2), (1, 3, 5)]


def box_corners(low, high):
    return [(x, y, z) for z in (low[2], high[2]) for y in (low[1], high[1]) for x in (low[0], high[0])]


def make_mesh(material, corners, faces):
    """A mesh whose texture repeats once a metre, projected along the axis that each face looks along."""
    mesh = bpy.data.meshes.new(material)
    mesh.from_pydata(corners, [], faces)
    mesh.materials.append(bpy.data.materials.get(material) or bpy.data.materials.new(material))
    uvs = mesh.uv_layers.new().data
    for face in mesh.polygons:
        across = sorted(sorted(range(3), key=lambda axis: abs(face.normal[axis]))[:2])
        for loop in face.loop_indices:
            corner = corners[mesh.loops[loop].vertex_index]
            uvs[loop].uv = [corner[axis] for axis in across]
    return mesh


def boxes(material, *spans):
    """One mesh of any number of boxes, each given as its lowest and highest corner."""
    corners = [corner for span in spans for corner in box_corners(*span)]
    faces = [[8 * box + corner for corner in face] for box in range(len(spans)) for face in BOX_FACES]
    return make_mesh(material, corners, faces)


def add(name, mesh, location=(0, 0, 0), turn=0, scale=(1, 1, 1), parent=None, **properties):
    """An object, or without a mesh an empty. `turn` is in degrees about z."""
    thing = bpy.data.objects.new(name, mesh)
    thing.location, thing.scale, thing.parent = location, scale, parent
    thing.rotation_euler = (0, 0, math.radians(turn))
    for key, value in properties.items():
        thing[key] = value
    bpy.context.scene.collection.objects.link(thing)
    return thing


def build_shell():
    floors = boxes(
        "stone",
        ((-2, -2, -3), (2, 12, 0)),
        ((-2, 12, -3), (2, 18, -2.5)),
        ((-2, 18, -3), (2, 22, 3)),
        ((-2, 22, -3), (2, 25, 2.5)),
        ((-2, 25, -3), (2, 28, 6)),
        ((-2, 31, -3), (2, 37, 6)),
    )
    walls = boxes(
        "brick",
        ((-4, -3, -3), (-2, 38, 9)),
        ((2, -3, -3), (4, 38, 9)),
        ((-2, -3, -3), (2, -2, 9)),
        ((-2, 37, -3), (2, 38, 9)),
    )
    add("Floors-col", floors)
    add("Walls-col", walls)
    add("Pit", None, (0, 29.5, -2), scale=(2, 1.5, 1), classname="trigger_hurt", collision="box", dmg=1000)
    add("PitFloor-colonly", boxes("stone", ((-2, 28, -4), (2, 31, -3))))


def build_doors():
    add("info_player_start", None, (0, 0, 0.75), turn=90)
    medkit = boxes("medkit", ((0, -1, 0), (1, 0, 0.5)))
    add("Medkit", medkit, (-1.9, 2, 0.1), classname="item_health", collision="none")

    # The leaves share one mesh. Each slides along its own x axis, so the mirrored one goes the other way.
    gate = add("Gate", None, (0, 4, 0))
    leaf, handle = boxes("wood", ((0, -0.1, 0), (2, 0.1, 3))), boxes("iron", ((0, -0.2, 0), (0.1, 0.2, 0.4)))
    for name, side in (("Right", 1), ("Left", -1)):
        door = add(name, leaf, scale=(side, 1, 1), parent=gate, classname="func_door", collision="box")
        add("Handle", handle, (0.2, 0, 1), parent=door, collision="none")

    plate = boxes("trigger", ((-2, -0.5, 0), (2, 0.5, 2)))
    add("Plate", plate, (0, 7, 0), classname="trigger_once", collision="mesh", target="grate")
    bars = boxes("iron", *[((x - 0.1, -0.1, 0), (x + 0.1, 0.1, 3)) for x in (-1.6, -0.8, 0, 0.8, 1.6)])
    add("Grate", bars, (0, 10, 0), classname="func_door", collision="mesh", targetname="grate", angle=-1, wait=-1)


def build_climb():
    add("Pool", boxes("water", ((-2, 12, -2.5), (2, 18, -0.25))), collision="box", contents="water")
    rungs = boxes("iron", *[((-0.5, -0.1, z), (0.5, 0, z + 0.1)) for z in (-2.5, -1.4, -0.3, 0.8, 1.9, 2.9)])
    add("Ladder", rungs, (0, 18, 0), classname="func_ladder", collision="hull")
    deck = boxes("iron", ((-2, -1.5, -0.25), (2, 1.5, 0)))
    add("Lift", deck, (0, 23.5, 6), classname="func_plat", collision="hull", height=3)
    # It turns about its origin, which is at one end.
    add("Vane", boxes("wood", ((0, -0.1, 0), (1.5, 0.1, 0.3))), (0, 20, 7), classname="func_rotating", collision="box")


def build_summit():
    add("Bridge", boxes("wood", ((-1, -1.5, -0.1), (1, 1.5, 0.1))), (0, 29.5, 5.9))
    add("Banner", boxes("cloth", ((-2, 0, 0), (2, 0.05, 3))), (0, 32, 6))
    add("Blockout-noimp", boxes("stone", ((-2, 26, 6), (2, 27, 9))))
    ramp = make_mesh("stone", box_corners((-2, -2, 0), (2, 0, 1))[:6], WEDGE_FACES)
    add("Ramp-convcol", ramp, (0, 33, 6), turn=180)
    add("Post", boxes("iron", ((-0.15, -0.15, -0.5), (0.15, 0.15, 0.5))), (1.6, 27.5, 6.5))
    add("Exit", None, (0, 36, 7), classname="trigger_changelevel", map="foundry")


def add_physics(gltf):
    """Blender writes the physics extensions only with an add-on, so they are put into its JSON here."""
    nodes = {node["name"]: node for node in gltf["nodes"]}
    post = {"type": "cylinder", "cylinder": {"height": 1, "radiusTop": 0.2, "radiusBottom": 0.2}}
    gltf["extensions"] = {
        "OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [2, 0.2, 3]}}]},
        "KHR_implicit_shapes": {"shapes": [post, {"type": "box", "box": {"size": [4, 2, 1]}}]},
    }
    nodes["Bridge"]["extensions"] = {"OMI_physics_body": {"collider": {"shape": 0}}}
    nodes["Post"]["extensions"] = {"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}}}
    nodes["Exit"]["extensions"] = {"KHR_physics_rigid_bodies": {"trigger": {"geometry": {"shape": 1}}}}
    gltf["extensionsUsed"] = [*gltf["extensions"], "OMI_physics_body", "KHR_physics_rigid_bodies"]


def export():
    bpy.ops.export_scene.gltf(filepath=str(OUTPUT), export_format="GLB", export_extras=True)
    glb = OUTPUT.read_bytes()
    end = 20 + struct.unpack_from("<I", glb, 12)[0]
    gltf = json.loads(glb[20:end])
    add_physics(gltf)
    text = json.dumps(gltf, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + glb[end:]
    OUTPUT.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


bpy.ops.wm.read_factory_settings(use_empty=True)
build_shell()
build_doors()
build_climb()
build_summit()
export()
