"""What the gameplay suite should say of each game. The tests play a few of these, and a benchmark plays them all."""

from tests.explore.games import line_of

# For each faulty game, the checks that fail, and words that their reasons must have.
FAULTY = {
    "orchard crash": {"no_errors": line_of("apple.tree.shake()")},
    "orchard hang": {"no_errors": "The game froze"},
    "orchard stops": {"no_dead_end": "the picture stops"},
    "orchard dead-left": {"controls": "Left does nothing"},
    "orchard harmless": {"lose": "Nothing hurts"},
    "orchard dead-score": {"score": "A dead score"},
    "orchard no-restart": {"restart": '"Game Over" stays on the screen'},
    "orchard frozen-restart": {"restart": "answers to no input"},
    "orchard two-loops": {"restart": "twice as fast"},
    "orchard keeps-score": {"restart": "the new game begins with 'Score'"},
    "orchard trapdoor": {"no_dead_end": "out of sight for good"},
    "orchard nan": {"no_nonsense": "Score: NaN"},
    "orchard below-zero": {"no_nonsense": "Lives: -"},
    "orchard unfair": {"fair_start": "An unfair start"},
    "parcels no-drop": {"controls": "no drag changed anything"},
}

# For each sound game, the milestones that are reached. Most have a trait that could be taken for a fault.
SOUND = {
    "orchard short": "score lose restart win",
    "orchard purse": "score lose restart progress",
    "orchard hearts": "score lose restart progress",
    "orchard ruled story": "score lose restart progress",
    "orchard refresh": "score lose restart progress",
    "orchard framed title": "score lose restart progress",
    "orchard short linked": "score lose restart win",
    "orchard dialogs": "score lose restart progress",
    "orchard reloads-at-end": "score lose restart progress",
    "orchard reloads": "score",
    "orchard unrepeatable": "",
    "lamps": "",
    "moles": "score",
    "parcels": "score",
    "crates": "score",
    "basket": "score",
    "basket keys": "score",
    "balloon": "score lose restart",
    "hands": "score lose restart win",
    "bricks": "score lose restart",
    "comet": "",
}
