"""Smart Game Format, game type 4 (gomoku and renju). Only the main line of a game is read."""

import re
from string import ascii_lowercase

from sgfmill import sgf_grammar

from ttt_pi import __version__
from ttt_pi.errors import InputError
from ttt_pi.game.colour import Colour
from ttt_pi.game.rules import Outcome, Rules, Variant
from ttt_pi.grid import Grid
from ttt_pi.records.record import Record

_GOMOKU = "4"
_LINE_LENGTH = "LL"  # a private property, written only when the length is not five
# Programs name the rules in words, or by their Gomocup numbers.
_VARIANTS = {
    **dict.fromkeys(("freestyle", "free-style", "gomoku", "0"), Variant.FREESTYLE),
    **dict.fromkeys(("exact", "standard", "1"), Variant.EXACT),
    **dict.fromkeys(("renju", "rif", "4"), Variant.RENJU),
}

_Node = dict[str, list[bytes]]


def dumps(record: Record) -> str:
    game = {"PB": record.black, "PW": record.white, "RE": _result(record.outcome)}
    moves = [
        {"BW"[index % 2]: [_point(record.rules.grid, move)]}
        for index, move in enumerate(record.moves)
    ]
    return _serialised([_root(record.rules, game), *moves])


def dumps_setup(rules: Rules, cells: str, comment: str = "") -> str:
    """A position whose order of moves is not known, such as one read from a photo."""
    root = _root(rules, {"C": comment})
    for colour in Colour:
        if stones := [cell for cell, content in enumerate(cells) if content == colour]:
            root[f"A{colour}"] = [_point(rules.grid, cell) for cell in stones]
    lead = cells.count(Colour.BLACK) - cells.count(Colour.WHITE)
    if lead in (0, 1):
        root["PL"] = [b"BW"[lead : lead + 1]]
    return _serialised([root])


def _root(rules: Rules, more: dict[str, str]) -> _Node:
    grid = rules.grid
    root = {
        "FF": "4",
        "GM": _GOMOKU,
        "CA": "UTF-8",
        "AP": f"ttt-pi:{__version__}",
        "SZ": f"{grid.columns}" if grid.rows == grid.columns else f"{grid.columns}:{grid.rows}",
        "RU": rules.variant.value,
        _LINE_LENGTH: "" if rules.line_length == 5 else f"{rules.line_length}",
        **more,
    }
    return {key: [sgf_grammar.escape_text(text.encode())] for key, text in root.items() if text}


def _point(grid: Grid, cell: int) -> bytes:
    row, column = grid.row_column(cell)
    return (ascii_lowercase[column] + ascii_lowercase[row]).encode()


def _serialised(nodes: list[_Node]) -> str:
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence += nodes
    return str(sgf_grammar.serialise_game_tree(tree).decode())


def loads(text: str, assumed: Rules) -> list[Record]:
    """Every game in the text. `assumed` supplies whatever a game does not say about its rules."""
    try:
        trees = sgf_grammar.parse_sgf_collection(text.encode())
    except ValueError as error:
        raise InputError(f"this is not SGF: {error}") from None
    return [_record(list(sgf_grammar.main_sequence_iter(tree)), assumed) for tree in trees]


def _record(nodes: list[_Node], assumed: Rules) -> Record:
    root = nodes[0]
    rules = _rules(root, assumed)
    moves: list[int] = []
    for node in nodes:
        if node.keys() & {"AB", "AW", "AE"}:
            raise InputError(
                "stones set up with AB, AW or AE are not supported; store them as moves"
            )
        for colour in filter(node.__contains__, Colour):
            if colour != "BW"[len(moves) % 2]:
                raise InputError(f"move {len(moves) + 1} is {colour.word}'s, out of turn")
            moves.append(_cell(rules.grid, _text(node, colour), len(moves) + 1))
    result = _text(root, "RE").upper()
    outcomes = {"B+": Outcome(Colour.BLACK), "W+": Outcome(Colour.WHITE)}
    outcome = Outcome(None) if result in ("0", "DRAW") else outcomes.get(result[:2])
    return Record(rules, tuple(moves), _text(root, "PB"), _text(root, "PW"), outcome).checked()


def _rules(root: _Node, assumed: Rules) -> Rules:
    if _text(root, "GM") not in ("", _GOMOKU):
        raise InputError(f"GM[{_text(root, 'GM')}] is another game; gomoku is GM[{_GOMOKU}]")
    grid = assumed.grid
    if size := _text(root, "SZ"):
        if not (sides := re.fullmatch(r"([0-9]{1,3})(?:\s*:\s*([0-9]{1,3}))?", size)):
            raise InputError(f"SZ[{size}] is not a size such as SZ[15]")
        grid = Grid(int(sides[2] or sides[1]), int(sides[1]))
    name = _text(root, "RU").lower()
    if name and name not in _VARIANTS:
        raise InputError(f"RU[{name}] is not known; use freestyle, exact or renju")
    length = _text(root, _LINE_LENGTH) or str(5 if name else assumed.line_length)
    if not re.fullmatch("[0-9]", length):
        raise InputError(f"{_LINE_LENGTH}[{length}] is not a line length")
    return Rules(grid, int(length), _VARIANTS.get(name, assumed.variant))


def _cell(grid: Grid, point: str, number: int) -> int:
    letters = point.lower()
    if len(letters) == 2:
        column, row = map(ascii_lowercase.find, letters)
        if 0 <= column < grid.columns and 0 <= row < grid.rows:
            return grid.cell(row, column)
    raise InputError(f"move {number}, [{point[:10]}], is a pass or is off the board")


def _text(node: _Node, key: str) -> str:
    return str(sgf_grammar.simpletext_value(node.get(key, [b""])[0]).decode().strip())


def _result(outcome: Outcome | None) -> str:
    if outcome is None:
        return ""
    return f"{outcome.winner}+" if outcome.winner else "0"
