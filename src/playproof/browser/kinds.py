"""The kinds of file that games are made of, by the ending of their names."""


def _endings(names: str) -> tuple[str, ...]:
    return tuple(f".{name}" for name in names.split())


PAGES = _endings("html htm")
SCRIPTS = _endings("js mjs cjs")
CODE = SCRIPTS + _endings("css wasm glsl vert frag vs fs wgsl")
MEDIA = _endings(
    "png jpg jpeg gif webp avif bmp ico svg tga dds ktx ktx2 basis hdr exr "
    "mp3 ogg oga opus wav flac m4a aac mid midi mod xm mp4 webm ogv "
    "ttf otf woff woff2 fnt atlas skel glb gltf obj mtl fbx dae stl ply vox drc babylon tmx tmj tsj ldtk"
)
DATA = _endings("json xml tsx txt csv bin dat")
"""Levels are written in these, and so are keys and private notes."""
