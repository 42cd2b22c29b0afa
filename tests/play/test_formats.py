import omg
import pytest

from playproof.errors import UsageError
from playproof.play.doom.level.formats import read_layout
from playproof.play.doom.level.layout import Activation
from playproof.play.doom.level.wads import Wad


def lumps(line, thing):
    return {
        "VERTEXES": bytes(omg.Vertex(0, 0)) + bytes(omg.Vertex(64, -32)) + b"\0",
        "LINEDEFS": bytes(line),
        "SIDEDEFS": bytes(omg.Sidedef()),
        "SECTORS": bytes(omg.Sector(z_floor=-8, tag=3)),
        "THINGS": bytes(thing),
    }


def test_a_map_in_the_hexen_format_is_read():
    line = omg.ZLinedef(vx_a=0, vx_b=1, front=0, action=12, arg0=3, trigger=1, repeat=1)
    thing = omg.ZThing(tid=7, x=5, y=-6, type=1, easy=1, solo=1)
    layout = read_layout(lumps(line, thing) | {"BEHAVIOR": b""}, {})
    assert (layout.end.tolist(), layout.back.tolist(), layout.floor.tolist()) == ([[64, -32]], [-1], [-8])
    assert layout.specials[0][:5] == (0, "Door_Raise", (3, 0, 0, 0, 0), Activation.USE, True)
    assert layout.spawns == [(1, 5, -6, 7, (True, True, False, False, False))]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [({"SECTORS": b"short"}, "it has no SECTORS"), ({"LINEDEFS": bytes(omg.Linedef(vx_b=9))}, "names vertex 9")],
)
def test_a_broken_map_is_refused_with_the_cause(broken, cause):
    with pytest.raises(ValueError, match=cause):
        read_layout(lumps(omg.Linedef(vx_b=1, front=0), omg.Thing()) | broken, {})


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"PK\3\4", "ZIP or PK3"), (b"text" * 9, "not a WAD"), (b"PWAD\1\0\0\0\xff\0\0\0", "cut short")],
)
def test_a_file_that_is_no_whole_wad_is_refused_with_the_cause(tmp_path, content, cause):
    (path := tmp_path / "bad.wad").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        Wad(path)
