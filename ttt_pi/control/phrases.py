"""How messages name a place or a position. Small boards go by cell number, large ones as h8."""

from ttt_pi.game.colour import EMPTY, Colour
from ttt_pi.game.notation import cell_name
from ttt_pi.grid import Grid

MOST_NUMBERED_CELLS = 9
MOST_LISTED = 4


def place(grid: Grid, cell: int) -> str:
    is_small = grid.cell_count <= MOST_NUMBERED_CELLS
    return f"cell {cell + 1}" if is_small else f"point {cell_name(grid, cell)}"


def position(grid: Grid, wanted: str, seen: str | None) -> str:
    """A large board is too long to spell, so it is given by how it differs from the one seen."""
    if grid.cell_count <= MOST_NUMBERED_CELLS:
        return wanted
    changes = [
        f"{'nothing' if piece == EMPTY else Colour(piece).word} on {cell_name(grid, cell)}"
        for cell, piece in enumerate(wanted)
        if seen and seen[cell] != piece
    ]
    if len(changes) > MOST_LISTED:
        changes[MOST_LISTED:] = [f"{len(changes) - MOST_LISTED} more"]
    return "the game's position" + (f" ({', '.join(changes)})" if changes else "")
