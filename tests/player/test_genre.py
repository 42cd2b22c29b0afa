import pytest

from playproof.player.genre import read_genre

BLOCKS = "blocks.push(cell); function placeBlock() {}"
PIECES = "let nextPiece; function clearLines() {}"
ENGINE = "p5.prototype.requestPointerLock = 0; const WEBGL = 'webgl', CROSS = 'crosshair', chunkSize = 1;"


@pytest.mark.parametrize(
    "source",
    [
        f"<style>#board {{ perspective: 600px }}</style> {BLOCKS}",
        f"// Clears a row, or two, or three. {BLOCKS} const dirt = 'brown';",
        f"{ENGINE} {BLOCKS}",
        f"<title>Blockcraft</title> new THREE.WebGLRenderer(); {BLOCKS} {PIECES}",
        "_emscripten_request_pointerlock; requestPointerLock(); getContext('webgl'); cursors = ['crosshair'];",
    ],
)
def test_a_flat_game_with_blocks_is_no_voxel_world(source):
    assert not read_genre(source).is_voxel


@pytest.mark.parametrize(
    "source",
    [
        f"new PointerLockControls(camera); {BLOCKS}",
        f"new THREE.Scene(); {BLOCKS} const dirt = 1; // Sand is a falling block.",
        "<title>Minecraft</title> canvas.getContext('webgl'); chat.clearLines();",
        "new THREE.Scene(); click: add voxel, shift + click: remove voxel",
    ],
)
def test_a_block_world_is_known_by_little_code(source):
    assert read_genre(source).is_voxel
