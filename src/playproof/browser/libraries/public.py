"""Which packages are known to be public.

A game, or a model, may ask for any package, and the user's credentials open private ones. So they are sent only for
these, which is what lets a mirror that asks for a password stand in for the CDNs.
"""

import os
from fnmatch import fnmatchcase

DECLARED = "PLAYPROOF_PUBLIC_PACKAGES"
WELL_KNOWN = (
    *("three", "three-mesh-bvh", "three-stdlib", "postprocessing", "aframe", "playcanvas", "regl", "twgl.js"),
    *("babylonjs", "babylonjs-gui", "babylonjs-loaders", "babylonjs-materials", "@babylonjs/*"),
    *("gl-matrix", "simplex-noise", "noisejs", "seedrandom"),
    *("phaser", "pixi.js", "p5", "kaboom", "kaplay", "excalibur", "konva", "rot-js", "chess.js", "d3"),
    *("cannon", "cannon-es", "oimo", "ammojs-typed", "matter-js", "planck", "@dimforge/rapier*", "recast-detour"),
    *("howler", "tone", "gsap", "animejs", "@tweenjs/tween.js", "canvas-confetti", "earcut", "pepjs", "nipplejs"),
    *("stats.js", "dat.gui", "lil-gui", "es-module-shims", "jquery", "lodash", "underscore", "socket.io-client"),
    *("react", "react-dom", "vue", "preact", "@babel/standalone", "bootstrap", "tailwindcss", "tailwindcss-cdn"),
    *("@tailwindcss/browser", "font-awesome", "@fortawesome/fontawesome-free"),
)


def is_public(name: str) -> bool:
    declared = os.environ.get(DECLARED, "").replace(",", " ").split()
    return any(fnmatchcase(name, pattern) for pattern in (*WELL_KNOWN, *declared))
