from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof.build.reply import unpack

PAGE = '<!DOCTYPE html>\n<html><link href="style.css"><script src="js/main.js"></script></html>\n'
quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@pytest.mark.parametrize(
    "reply",
    [
        f"Here it is, using Three.js.\n\n```html\n{PAGE}```\n\nIt has one <script> tag.",
        f"```\n{PAGE}```",
        f"~~~HTML\n{PAGE}~~~",
        f"Here: ```html\n{PAGE}```\nEnjoy!",
        f"```html\n{PAGE.strip()}```",
        f"<answer>\n```html\n{PAGE}```\n</answer>",
        f"```html\n{PAGE}```\nServe it:\n```bash\npython3 -m http.server\n```",
        f"```html\n{PAGE}```\nTo add a title:\n```html\n<title>x</title>\n```",
        f"```html\n{PAGE}```".replace("\n", "\r\n"),
        PAGE,
        f"Sure.\n{PAGE}Have fun.",
    ],
)
def test_a_page_is_found_however_it_is_wrapped(reply):
    unpacked = unpack(reply)
    assert {name: text.strip() for name, text in unpacked.files.items()} == {"index.html": PAGE.strip()}
    assert not unpacked.cut_off


def test_unnamed_files_take_the_names_that_the_page_asks_for():
    reply = f"```html\n{PAGE}```\nThe logic uses Three.js and is short.\n```javascript\ngo()\n```\n```css\na{{}}\n```"
    assert unpack(reply).files == {"index.html": PAGE, "js/main.js": "go()\n", "style.css": "a{}\n"}


def test_a_correction_replaces_a_file_and_a_snippet_does_not():
    first, second = "let a = 1; let b = 2;\n", "let a = 2; let b = 3;\n"
    reply = f"a.js\n```js\n{first}```\na.js\n```js\n{second}```\na.js\n```js\na++\n```"
    assert unpack(reply).files == {"a.js": second}


@pytest.mark.parametrize(
    "reply",
    [
        "```html\n<!DOCTYPE html>\n<html><body>",
        f"```html\n{PAGE}```\n```js\nlet a =",
        "<!DOCTYPE html>\n<html><script>let a =",
        "```html\n<!DOCTYPE html>\n<html><script>let a =\n```",
    ],
)
def test_a_reply_that_ends_inside_a_fence_or_a_script_is_cut_off(reply):
    assert unpack(reply).cut_off


@pytest.mark.parametrize("reply", ["", "I cannot do that.", "Use an <html> tag.", "```js\ngo()\n```", "```html\n```"])
def test_a_reply_without_a_page_yields_none(reply):
    assert not unpack(reply).pages


NAMINGS = ["{name}\n```{kind}\n", "### 2. `{name}`\n\n```{kind}\n", "Now **{name}**, with more:\n```{kind}\n"]
NAMINGS += ["```{kind} {name}\n", '```{kind} title="{name}"\n', "```{kind}:{name}\n", "```{name}\n"]
names = st.from_regex(r"([a-z]{1,5}/)?[a-z][a-z_-]{0,5}[a-z]\.(js|css|json)", fullmatch=True)
code = st.lists(st.text("abc {}();=`'é世\t", min_size=1).map(lambda line: f"x{line}\n"), min_size=1).map("".join)


@quick
@given(st.dictionaries(names, code, max_size=4), st.sampled_from(NAMINGS), st.data())
def test_files_come_back_as_written_and_any_cut_inside_one_is_seen(others, naming, data):
    files = {"index.html": PAGE, **others}
    openings = {name: naming.format(name=name, kind=name.rpartition(".")[2]) for name in files}
    reply = "".join(f"{openings[name]}{text}```\n\n" for name, text in files.items())
    assert (unpack(reply).files, unpack(reply).cut_off) == (files, False)

    kept = reply.removesuffix("```\n\n")[: -data.draw(st.integers(1, len(list(files.values())[-1])))]
    assert unpack(kept).cut_off or kept.rstrip().endswith("```")


PIECES = ["```", "```html\n", "```js ", "\n", "../", "/", ".git/", "a.js", "index.html", "<html>", "<script src='", "'"]


@quick
@given(st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=3))).map("".join))
def test_no_reply_crashes_the_parser_or_names_a_file_outside_the_workspace(reply):
    for name in unpack(reply).files:
        assert not name.startswith("/")
        assert not any(part.startswith(".") for part in PurePosixPath(name).parts)


@pytest.mark.parametrize("naming", NAMINGS)
def test_a_name_that_leads_outside_the_workspace_is_not_kept_where_a_plain_one_is(naming):
    def kept(name):
        return set(unpack(f"```html\n{PAGE}```\n\n{naming.format(name=name, kind='js')}go();\n```\n").files)

    assert kept("js/a.js") == {"index.html", "js/a.js"}
    for name in ("../a.js", "/js/a.js", ".git/a.js", "js/../../a.js"):
        # A block with no name that can be used may be given the one that the page asks for.
        assert kept(name) <= {"index.html", "js/a.js", "js/main.js"}, name
