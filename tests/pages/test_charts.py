from xml.etree import ElementTree

import pytest

from playproof.pages.charts import Axis, ChartPoint, Series, chart


def drawn(form, points, x, y, name="model"):
    return ElementTree.fromstring(chart(form, [Series(name, points)], x, y)).find("svg")


def ticks(svg, anchor):
    return [text for text in svg.findall(f"text[@text-anchor='{anchor}']") if not text.text.isalpha()]


@pytest.mark.parametrize(
    ("values", "axis", "expected"),
    [
        ([3, 88], Axis("score", 0, 100), "0 20 40 60 80 100"),
        ([0.001, 0.003], Axis("dollars", low=0), "0 0.0005 0.001 0.0015 0.002 0.0025 0.003"),
        ([-12, 9], Axis("points"), "-10 -5 0 5 10"),
        ([0, 1], Axis("round", whole=True), "0 1"),
        ([0], Axis("score", low=0), "0 0.2 0.4 0.6 0.8 1"),
        ([], Axis("round", whole=True), "-1 0 1"),
    ],
)
def test_ticks_are_round_and_cover_the_points(values, axis, expected):
    svg = drawn("line", [ChartPoint(0, value) for value in values], Axis("x"), axis)
    assert [text.text for text in ticks(svg, "end")] == expected.split()


def test_a_point_stands_at_its_ticks_and_markup_in_its_name_stays_text():
    svg = drawn("scatter", [ChartPoint(4, 60, 40, 80)], Axis("x", 0, 10), Axis("y", 0, 100), name='"><b>')
    across = {text.text: float(text.get("x")) for text in ticks(svg, "middle")}
    up = {text.text: float(text.get("y")) - 4 for text in ticks(svg, "end")}
    interval, point = svg.find("g")
    assert point.get("transform").startswith(f"translate({across['4']:g} {up['60']:g})")
    assert f" {up['40']:g}h" in interval.get("d")
    assert f"V{up['80']:g}m" in interval.get("d")
    assert point.findtext("title") == '"><b>, x 4: 60'


def test_a_loss_hangs_below_zero_and_a_gain_stands_above():
    svg = drawn("bar", [ChartPoint(1, 5), ChartPoint(2, -5)], Axis("round", whole=True), Axis("points"))
    tops = [float(bar.get("d").split("V")[1].split("H")[0]) for bar in svg.find("g")]
    zero = next(float(text.get("y")) - 4 for text in ticks(svg, "end") if text.text == "0")
    assert tops[0] < zero < tops[1]
