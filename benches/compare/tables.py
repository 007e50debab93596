"""How long a table takes to load, and what it costs a tick. Both go by processor time, less that of a tiny table."""

from collections.abc import Iterator
from pathlib import Path

from growth import CHECK, MAIN, MOST_GROWTH, Game, run

ROWS = 10_000
MOST_MILLISECONDS = 100
TICKS = 60_000
SCENE = "[vars.const]\nitems = table(items.csv)\n[sign]\nvar.n = {items.item7.whole0}\n"


def sheet(rows: int) -> str:
    """A sheet of 20 columns: ids, names, whole numbers, fractions, flags and words."""
    kinds = ["whole"] * 8 + ["fraction"] * 4 + ["flag"] * 2 + ["word"] * 4
    lines = ["id,name," + ",".join(f"{kind}{at}" for at, kind in enumerate(kinds))]
    for row in range(rows):
        cells = {"whole": str(row * 37 % 9973), "fraction": f"{row % 997 / 8}", "flag": "TRUE", "word": f"kind {row % 50}"}
        lines.append(f'item{row},"Sword, no. {row}",' + ",".join(cells[kind] for kind in kinds))
    return "\r\n".join(lines)


def game(rows: int) -> Game:
    return {MAIN: SCENE, "assets/items.csv": sheet(rows)}


def tables(binary: Path, rounds: int) -> Iterator[list[str]]:
    def milliseconds(rows: int, command: tuple[str, ...]) -> float:
        cost = run(binary, game(rows), command, rounds)
        if cost.errors:
            raise RuntimeError(cost.errors)
        return cost.seconds * 1e3

    start = milliseconds(10, CHECK)
    small, large = (milliseconds(rows, CHECK) - start for rows in (ROWS, 10 * ROWS))
    yield [f"Loading {ROWS:,} rows of 20 columns from CSV", f"{small:.0f} ms; the aim is under {MOST_MILLISECONDS}"]
    yield ["Ten times as many", f"{large:.0f} ms, {large / small:.1f} ×; the aim is at most {MOST_GROWTH}"]
    ticks = ("trace", MAIN, "--at", f"{TICKS}t")
    few, many = milliseconds(10, ticks) - start, milliseconds(ROWS, ticks) - start - small
    yield [f"{TICKS:,} ticks that read a cell, with 10 rows and with {ROWS:,}", f"{few:.0f} ms and {many:.0f} ms"]
