from tests.building import call, run_build

# The file, the old text as `read` shows it, the new text, and the file afterwards.
EDITS = [
    (b"a\r\nb\nc\r\nd\r\n", "a\nb\nc\n", "a\nb\nx\nC\n", b"a\r\nb\nx\nC\nd\r\n"),
    (b"a\nb\r\nc\nd\ne\n", "b\nc", "B\nc", b"a\nB\r\nc\nd\ne\n"),
    (b"a\nb\nc\r\n", "c", "c\nd", b"a\nb\nc\r\nd\r\n"),
    (b"a\r\nb", "b", "b\nc", b"a\r\nb\r\nc"),
    (b"a\r\nb\r\n", "\nb", "", b"a\r\n"),
    (b"\xef\xbb\xbfcaf\xe9 = 1\n", "caf\ufffd = 1", "caf\ufffd = 2", b"\xef\xbb\xbfcaf\xe9 = 2\n"),
    (b"x = /a.*/\n", "/a.*/", r"/\1\n/", b"x = /\\1\\n/\n"),
]


def test_an_edit_matches_what_read_showed_and_keeps_the_files_own_endings_and_bytes(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    script = []
    for number, (before, old, new, _) in enumerate(EDITS):
        (project / f"f{number}").write_bytes(before)
        script.append(call("edit", path=f"f{number}", old=old, new=new))
    (project / "twice").write_bytes(b"a\r\nb\r\na\nb\n")
    built = run_build(tmp_path, [*script, call("edit", path="twice", old="a\nb", new="")], workdir=project)
    assert [(built.workspace / f"f{n}").read_bytes() for n in range(len(EDITS))] == [edit[-1] for edit in EDITS]
    assert "2 times" in built.results[-1]
