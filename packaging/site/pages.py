"""Usage: pages.py FOLDER

Lays the manual out as a book for mdBook. The pages under `docs/` are written to be read in the repository, so this
gives each example its Run link, and gives each link into the source somewhere to lead.
"""

import html
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import quote

from examples import FENCED, Block, run_link

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
DOCS = TOP / "docs"

# Code is matched too, so that what looks like a link inside it is passed over.
LINK = re.compile(rf"{FENCED.pattern}|`[^`\n]*`|\]\((?P<address>[^)\s]+)\)", re.MULTILINE)


def source_page(path: Path, pages: Path) -> str:
    """Shows a file or a folder of the repository, and gives the address of that."""
    name = path.relative_to(TOP).as_posix()
    if path.is_dir():
        entries = [(entry.name, address_of(entry, pages)) for entry in sorted(path.iterdir())]
        body = "".join(f'<p><a href="../{address}">{html.escape(entry)}</a>' for entry, address in entries)
    else:
        body = f'<pre style="white-space: pre-wrap">\n{html.escape(path.read_text("utf-8", "replace"))}</pre>'
    # mdBook rewrites a link that has `.md` anywhere in it.
    page = pages / "source" / f"{name.replace('/', '-').replace('.md', '-md')}.html"
    page.parent.mkdir(exist_ok=True)
    head = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    page.write_text(f"{head}<title>{html.escape(name)}</title><h1>{html.escape(name)}</h1>{body}\n", "utf-8")
    return f"source/{quote(page.name)}"


def address_of(path: Path, pages: Path) -> str:
    """Where a file of the repository is on the site. A sample game opens in the playground."""
    if path == TOP / "README.md":
        return "index.md"
    if path.is_relative_to(DOCS):
        return path.relative_to(DOCS).as_posix()
    if path.is_relative_to(TOP / "scenes") and (path.suffix == ".txt" or (path / "main.txt").is_file()):
        return f"play/index.html#sample={quote(path.relative_to(TOP / 'scenes').with_suffix('').as_posix())}"
    return source_page(path, pages)


def with_links_moved(text: str, page: Path, pages: Path) -> str:
    def moved(found: re.Match[str]) -> str:
        address = found["address"]
        if not address or address.startswith(("#", "http")):
            return found[0]
        file, sign, anchor = address.partition("#")
        path = (page.parent / file).resolve()
        if not path.exists():
            sys.exit(f"error: {page.relative_to(TOP)} links to {address}, which does not exist")
        return f"]({address_of(path, pages)}{sign}{anchor})"

    return LINK.sub(moved, text)


def with_run_links(text: str, label: str) -> str:
    blocks = [Block.of(found) for found in FENCED.finditer(text)]

    def shown(found: re.Match[str]) -> str:
        block = Block.of(found)
        link = run_link(block, blocks)
        # `manual.js` colours these, since to the usual rules for INI `#ff0` is a comment.
        is_dialect = block.language == "ini" and not (block.file or "").endswith((".map", ".rhai"))
        language = "text,scene" if is_dialect else block.language
        if language in ("ini", "ron", "csv", "play", ""):
            language = "text"
        parts = [f"<code>{html.escape(block.file)}</code>"] if block.file else []
        # What the link says is drawn by the style sheet, which keeps it out of the search's results.
        parts += [f'<a class="run" href="{html.escape(link)}" aria-label="{label}"></a>'] if link else []
        foot = f'\n<div class="example-foot">{"".join(parts)}</div>\n' if parts else ""
        return f"```{language}\n{block.text}```{foot}"

    return FENCED.sub(shown, text)


def contents(sources: list[Path]) -> str:
    """`SUMMARY.md`, and then the pages that it lacks, which mdBook would leave out."""
    listed = (HERE / "SUMMARY.md").read_text("utf-8")
    for page in [page for page in sources if f"]({page.name})" not in listed]:
        print(f"warning: {page.name} comes last, since packaging/site/SUMMARY.md lacks it", file=sys.stderr)
        listed += f"- [{page.read_text('utf-8').splitlines()[0].lstrip('# ')}]({page.name})\n"
    return listed


def main(book: Path) -> None:
    sources = [TOP / "README.md", *sorted(DOCS.glob("*.md"))]
    pages = book / "src"
    shutil.rmtree(pages, ignore_errors=True)
    shutil.copytree(DOCS / "pictures", pages / "pictures")
    (pages / "SUMMARY.md").write_text(contents(sources), "utf-8")
    for name in ["book.toml", "manual.css", "manual.js", "search.js"]:
        shutil.copy(HERE / name, book)
    for page in sources:
        text = with_links_moved(page.read_text("utf-8"), page, pages)
        (pages / page.name).write_text(with_run_links(text, "執行" if ".zh" in page.name else "Run"), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
