import json

from tests.suites.trials import one_browser

# An id as three.js makes it: four numbers of 32 bits, lowest byte first, and then one case throughout.
PAGE = """<body><script>
const id = (inCase) => {
  const words = [0, 1, 2, 3].map(() => Math.random() * 0xffffffff | 0);
  const digits = words.flatMap((word) => [0, 8, 16, 24].map((by) => (word >> by & 255).toString(16).padStart(2, "0")));
  return digits.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")[inCase]();
};
const ids = Array.from({ length: MESHES }, () => [id("toLowerCase"), id("toUpperCase"), crypto.randomUUID()]).flat();
const other = "ABCDEF01-0000-4000-8000-000000000000".toLowerCase();
document.body.innerText = JSON.stringify([Math.random(), new Set(ids.map((each) => each.toLowerCase())).size, other]);
</script>"""


def test_the_ids_of_more_meshes_leave_the_seeded_world_as_it_was_and_are_unique(tmp_path):
    shown = []
    with one_browser(tmp_path) as trials:
        for meshes in (0, 500):
            trials.load(PAGE.replace("MESHES", str(meshes)))
            trials.tab.open()
            shown.append(json.loads(trials.tab.view.screen().texts[0]))
    assert shown[1] == [shown[0][0], 1500, "abcdef01-0000-4000-8000-000000000000"]
