import math

import pytest

from playproof.play.actions import Walk
from playproof.play.catalogue import open_level
from playproof.play.players.scripted import rehearse
from playproof.play.request import EpisodeSetup
from tests.playing import playing


def tracked(table, name):
    return next(it for it in table.game.world.tracker.things.values() if it.kind.name == name)


def test_going_through_a_way_never_arrives_in_the_same_area():
    with playing("e1m1") as table:
        for _ in range(8):
            scene = table.game.scene()
            way = min(
                (it for it in scene.ways if not it.lock and it.to is not None), key=lambda it: it.to in scene.visited
            )
            assert table.do(f"go w{way.number}").outcome == "arrived"
            assert table.game.scene().me.area == way.to != scene.me.area


def test_walking_to_a_doorway_is_not_arriving():
    with playing() as table:
        step = table.do("walk {drop}")
        assert (step.outcome, step.state.area) == ("at_doorway", "yard")


def test_a_drop_is_taken_down_and_refused_upwards_at_no_cost():
    with playing() as table:
        drop = table.line("drop").split()[0]
        down = table.do(f"go {drop}")
        assert (down.outcome, down.state.area, down.state.z) == ("arrived", "pit", -192)
        up = table.do(f"go {drop}")
        assert (up.outcome, up.state.tic) == ("unreachable", down.state.tic)
        assert "too high to climb" in up.told
        assert table.do("go {lift}").state.z == 0


def test_a_key_a_storey_up_is_said_to_be_there_and_is_fetched_by_the_lift():
    with playing() as table:
        table.do("use p1")
        table.do("go {shutter}")
        x, y, z = tracked(table, "clerk").at
        below = table.game.level.areas[table.game.scene().me.area].at
        wrong = table.do(f"walk {below.x} {below.y} {z}")
        assert (wrong.outcome, "96 above you" in wrong.told) == ("wrong_storey", True)
        table.do(f"walk {x + 50} {y}")
        number = table.line("clerk").split()[0]
        assert "hands you the yellow keycard" in table.do("use {clerk}").told
        assert table.line("clerk").split()[0] == number


def test_pressing_a_door_again_does_not_shut_it():
    with playing() as table:
        table.do("attack {padlock:}")
        table.do("go {shed door}")
        for command in ("use {dock door}", "use {dock door}", "use", "wait 1", "use", "use {dock door}"):
            table.do(command)
            assert table.line("dock door").endswith("open")
        assert table.do("go {dock door}").state.area == "dock"


@pytest.mark.parametrize(
    ("way", "cause"), [("office door", "yellow keycard"), ("shed door", "padlock"), ("shutter", "panel p1")]
)
def test_a_locked_way_says_why_and_costs_no_time(way, cause):
    with playing() as table:
        began, step = table.game.tic, table.do(f"go {{{way}}}")
        assert (step.outcome, step.state.tic, cause in step.told) == ("locked", began, True)


def test_a_point_with_no_route_costs_no_time_and_names_what_bars_it():
    with playing() as table:
        began, (x, y, _) = table.game.tic, tracked(table, "console").at
        barred, nowhere = table.do(f"walk {x + 50} {y}"), table.do("walk 30000 30000")
        assert (barred.outcome, nowhere.outcome, table.game.tic) == ("unreachable", "unreachable", began)
        assert "needs yellow keycard" in barred.told


def test_a_timed_door_shuts_again():
    with playing() as table:
        table.do("use p1")
        table.do("wait 12")
        assert table.do("go {shutter}").outcome == "locked"


def test_walks_end_where_the_engine_says_that_they_do():
    with playing("map01") as table:
        for area in table.game.level.areas[:12]:
            result = table.game.perform(Walk(x=area.at.x, y=area.at.y)).result
            assert result in ("arrived", "unreachable", "wrong_storey")
            assert result != "arrived" or math.dist(table.game.world.engine.pose()[:2], area.at[:2]) <= 40
        assert len(table.game.scene().visited) > 5


def test_fire_is_returned():
    with playing(monsters=True) as table:
        for command in ("attack {padlock:}", "go {shed door}", "go {dock door}", "wait 3"):
            table.do(command)
        assert [it.alive for it in table.game.world.tracker.things.values() if it.kind.name == "guard"] == [False] * 2


def test_fire_is_held_while_a_friend_is_in_the_line():
    with playing() as table:
        for command in ("use p1", "go {shutter}", "go {lift}", "walk {clerk}", "use {clerk}"):
            table.do(command)
        gunner, clerk, me = table.game.gunner, tracked(table, "clerk"), table.game.world.body.at
        behind = (2 * clerk.at.x - me.x, 2 * clerk.at.y - me.y)
        assert not gunner.line_is_safe(me, behind)
        assert gunner.line_is_safe(me, (2 * me.x - clerk.at.x, 2 * me.y - clerk.at.y))


def test_danger_interrupts():
    with playing() as table:
        for command in ("attack {padlock:}", "go {shed door}", "attack {tank}"):
            table.do(command)
        step = table.do("wait 30")
        assert (step.outcome, 50 < step.state.health <= 70) == ("interrupted", True)


@pytest.mark.parametrize("name", ["e1m2", "e1m3", "map02", "map08", "e3m1"])
def test_the_reference_finishes_maps_with_keys_lifts_switches_and_teleporters(name):
    setup = EpisodeSetup(level=name, monsters=False, decisions=100)
    assert rehearse(open_level(setup), setup, "reference").ending == "completed"
