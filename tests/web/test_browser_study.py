"""Puzzles, opening rules, a pupil's program and the search, in a real Chromium."""

import re
from contextlib import closing

from playwright.sync_api import expect

from tests.web.pages import do_next, guide_says, unfold
from tests.web.served import on_paper, settings, until
from ttt_pi.app.overrides import overridden
from ttt_pi.app.players import Players
from ttt_pi.game.explain import with_piece
from ttt_pi.game.registry import game_named
from ttt_pi.game.tree import search_tree


def put(page, paper, cell):
    game = paper.wait_for("await_human")["game"]
    paper.table.set(with_piece(game["position"], cell - 1, game["to_move"]))
    do_next(page, "GO")


def test_a_puzzle_is_tried_wrongly_looked_up_solved_and_ticked(page, paper):
    page.goto(f"{paper.url}#puzzles")
    guide_says(page, "Puzzle 1", "to play and win")
    text = b"BW..B...W\n"  # black forks with 4 or 7
    page.set_input_files("#puzzle-file", {"name": "own.txt", "mimeType": "", "buffer": text})
    expect(page.locator('#grades [aria-pressed="true"]')).to_have_text("Yours0/1")
    do_next(page, "Set it up")
    guide_says(page, "You are black: win in 2 moves")
    put(page, paper, 3)
    guide_says(page, "win in 2 moves", "Try again")
    paper.wait_for("await_human")  # it says so before it takes the piece back
    assert paper.table.cells == "BW..B...W"

    page.locator("#other", has_text="Solution").click()
    page.locator("#solution button").last.click()
    expect(page.locator('#puzzle-board [data-note="order"]')).to_have_count(3)
    first, _, last = map(int, page.locator("#solution button").all_inner_texts())
    do_next(page, "Go on solving")
    put(page, paper, first)
    guide_says(page, "win with this move", "is right")
    put(page, paper, last)
    guide_says(page, "Solved!", "Wrong tries: 1")
    until(lambda: paper.get("/api/puzzles").json["puzzles"][-1]["is_solved"])
    page.goto(f"{paper.url}#puzzles")
    page.reload()
    expect(page.locator('[data-grade="own"]')).to_have_text("Yours1/1")


def test_two_people_open_by_the_rif_rule_with_its_swap_and_its_offers(page, tmp_path):
    with on_paper(overridden(settings(tmp_path), game={"name": "renju"})) as paper:
        page.goto(paper.url)
        page.get_by_label("Two people").check()
        page.fill("[name=black_name]", "Ann")
        page.select_option("[name=opening]", "rif")
        do_next(page, "Start the game")
        for cell, where in ((25, "on the centre"), (18, "3 × 3"), (19, "5 × 5")):
            guide_says(page, "The opening", where)
            put(page, paper, cell)
        guide_says(page, "Your choice")
        expect(page.locator("#next")).to_be_hidden()
        assert paper.post("/api/choice", {"option": "more"}).status == 400
        page.get_by_role("button", name="Play black").click()
        expect(page.locator("#sides b")).to_have_text(["Black", "Ann"])
        put(page, paper, 31)
        for number, cell in ((1, 26), (2, 33)):
            guide_says(page, "Your choice", f"offer {number} of 2")
            page.click(f'#position [data-cell="{cell}"]')
        guide_says(page, "The opening", "one of the points offered")
        expect(page.locator('#position [data-note="suggestion"]')).to_have_count(2)
        put(page, paper, 33)
        guide_says(page, "White to move")


def test_a_pupils_fault_is_shown_as_text_and_the_mended_file_plays(page, tmp_path):
    script = tmp_path / "mine.py"
    script.write_text("def choose(position):\n    raise ValueError('<img src=x>')\n")
    config = overridden(settings(tmp_path), game={"script": str(script), "script_time_s": 60})
    with (
        closing(Players(game=config.game)) as players,
        on_paper(config, player_for=players.get) as paper,
    ):
        page.goto(paper.url)
        page.get_by_label("Robot first").check()
        page.check("[name=level][value=script]")
        do_next(page, "Start the game")
        guide_says(page, "Your program failed", "mine.py")
        expect(page.locator("#detail")).to_contain_text(re.compile("ine 2.*<img src=x>"))
        script.write_text("def choose(position):\n    return position.legal_moves()[-1]\n")
        do_next(page, "load it again")
        expect(page.locator("#position")).to_have_attribute("data-position", "........B")


def test_the_search_shows_values_cuts_and_what_they_save(page, paper):
    paper.do("orders", kind="play", robot="", moves=[1, 5, 9])
    paper.wait_for("await_human")
    page.goto(paper.url)
    unfold(page, "#search-card")
    game = game_named("tictactoe")
    tree = search_tree(game, game.parse("B...W...B"))
    expect(page.locator("#with-cuts b")).to_have_text(f"{tree.root.nodes:,}")
    expect(page.locator("#without-cuts b")).to_have_text(f"{tree.nodes_without_cuts:,}")
    expect(page.locator('#search-board [data-note="loss"]')).to_have_count(2)  # the corners
    cuts = [sum(reply.score is None for reply in move.children) for move in tree.root.children]
    assert max(cuts)
    page.locator("#tree > details > summary").nth(cuts.index(max(cuts))).click()
    expect(page.locator("#tree .cut b")).to_have_text(["✂ cut"] * max(cuts))
    expect(page.locator('#search-board [data-piece="W"]')).to_have_count(2)
    page.click("#shallower")
    expect(page.locator("#depth")).to_have_text("Looks ahead: 5")


def test_marks_are_drawn_as_marks_in_the_game_and_in_its_history(page, tmp_path):
    with on_paper(overridden(settings(tmp_path), game={"pieces": "marks"})) as paper:
        paper.do("orders", kind="play", robot="", moves=[1, 4, 2, 5])
        page.goto(paper.url)
        put(page, paper, 3)
        guide_says(page, "X wins")
        expect(page.locator('#position [data-look="x"] .mark')).to_have_count(3)
        page.click('a[href="#history"]')
        page.get_by_role("button", name="X wins").click()
        expect(page.locator('#replay-board [data-look="o"] .mark')).to_have_count(2)
