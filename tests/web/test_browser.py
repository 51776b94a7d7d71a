"""The page in a real Chromium, on a simulated rig."""

from playwright.sync_api import expect

from tests.records.stored_games import FORK, stored
from tests.web.served import on_a_rig, on_the_table, until
from ttt_pi.records.journal import Journal
from ttt_pi.web.access import load_token


def reach(page, state):
    expect(page.locator("body")).to_have_attribute("data-state", state)


def start_game(page, panel, players="W"):
    page.goto(panel.url)
    reach(page, "idle")
    page.select_option("[name=robot]", players)
    page.get_by_role("button", name="New game").click()


def drag(page, cell, piece=".piece.B:not([data-cell])"):
    page.locator(piece).first.drag_to(page.locator(f'[data-square="{cell}"]'), force=True)


def go_and_await_reply(page, panel, move_count):
    page.click("#go")
    until(lambda: len(panel.state["game"]["moves"]) >= move_count)
    state = until(lambda: (now := panel.state)["path"][1] == "waiting" and now)
    reach(page, state["state"])
    expect(page.locator("#position")).to_have_attribute("data-position", state["position"])
    return state


def test_a_whole_game_by_dragging(page, panel):
    page.goto(panel.url)
    page.fill("[name=black_name]", "Mei")
    page.get_by_role("button", name="Start a game").click()
    page.click("#hints")
    reach(page, "await_human")
    for move_count in (2, 4, 6, 8, 9):
        drag(page, page.locator('#position [data-note="draw"]').first.get_attribute("data-cell"))
        state = go_and_await_reply(page, panel, move_count)
        assert on_the_table(state) == state["position"]
    expect(page.locator("#headline")).to_have_text("A draw")
    expect(page.locator("#chart button[aria-current]")).to_have_text("game_over")
    expect(page.locator("#picture")).to_have_js_property("naturalWidth", 640)
    expect(page.locator("#overlay .ring:not(.spare)")).to_have_count(9)

    page.get_by_role("link", name="History").click()
    expect(page.locator("#leaders td")).to_have_text(["perfect", "Mei", "0", "1", "0"])


def test_a_cheat_is_repaired_and_a_move_taken_back(page, panel):
    start_game(page, panel, "B")
    reach(page, "await_human")
    honest = on_the_table(panel.state)
    free = honest.index(".") + 1
    drag(page, free, ".piece.B[data-cell]")
    until(lambda: on_the_table(panel.state) != honest)
    page.click("#go")
    expect(page.locator("#events")).to_contain_text("reply_look → repair")
    assert on_the_table(panel.wait_for("await_human")) == honest

    reach(page, "await_human")
    page.locator(".piece.W").first.press(str(free))  # by keyboard, this time
    go_and_await_reply(page, panel, 3)
    page.get_by_role("button", name="Take back").click()
    state = panel.wait_for("await_human", lambda state: len(state["game"]["moves"]) == 1)
    assert on_the_table(state) == honest


def test_stop_in_the_middle_of_a_move(page, tmp_path):
    with on_a_rig(tmp_path, pace=1) as panel:
        page.set_viewport_size({"width": 360, "height": 640})
        # A show, so that a slow machine that misses one move stops the next.
        start_game(page, panel, "BW")
        page.locator("#arrange-card").scroll_into_view_if_needed()
        expect(page.locator("#stop")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for _ in range(5):
            until(lambda: panel.state["simulation"]["magnet_is_on"])
            page.click("#stop")
            state = panel.wait_for("stopped")
            if state["events"][-1]["from"] == "move":
                break
            page.click("#go")
        assert state["events"][-1]["from"] == "move"
        assert not state["simulation"]["magnet_is_on"]
        expect(page.locator("#headline")).to_have_text("Stopped")
        expect(page.locator("#lamps .red b")).to_have_attribute("aria-label", "lit")

        page.keyboard.press("g")
        until(lambda: "working" in panel.state["path"])
        page.keyboard.press("Escape")
        panel.wait_for("stopped")


def test_a_stored_game_is_replayed_on_the_page_and_on_the_table(page, panel, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    Journal(tmp_path).save(stored(FORK, robot="B", white_name=name))
    page.goto(f"{panel.url}#history")
    page.get_by_role("button", name=name).click()
    for _ in range(2):
        page.click("#forward")
    expect(page.locator("#replay-board")).to_have_attribute("data-position", "BW.......")
    expect(page.locator("#comment")).to_contain_text("The deciding mistake: White plays 2")
    expect(page.locator('#replay-board [data-note="draw"]')).to_have_attribute("data-cell", "5")
    expect(page.locator("#leaders")).to_contain_text(name)
    expect(page.locator("#games img, #leaders img")).to_have_count(0)

    foreign = {"name": "go.sgf", "mimeType": "text/plain", "buffer": b"(;GM[1]SZ[19];B[pd])"}
    page.set_input_files("#file", foreign)
    expect(page.locator("#notice")).to_contain_text("another game")

    page.get_by_role("button", name="Replay on the table").click()
    panel.wait_for("idle", lambda state: on_the_table(state) == stored(FORK).position.cells)


def test_tapped_cells_are_placed_and_trouble_is_told_in_chinese(page, panel):
    page.goto(panel.url)
    page.click("#language")
    for cell in (1, 6, 6):
        page.click(f'#draft [data-cell="{cell}"]')
    page.get_by_role("button", name="按顺序放置").click()
    panel.wait_for("idle", lambda state: on_the_table(state) == "B....W...")

    page.get_by_role("button", name="拔掉舵机板").click()
    page.get_by_role("button", name="清空棋盘").click()
    expect(page.locator("#headline")).to_have_text("硬件故障")
    expect(page.locator("#detail")).to_have_text(panel.state["message"])


def test_the_token_is_given_once_and_the_page_reconnects(page, tmp_path):
    with on_a_rig(tmp_path, pace=1, network=True) as panel:
        assert page.goto(panel.url).status == 401
        page.goto(f"{panel.url}?token={load_token(tmp_path)}")
        reach(page, "idle")
        expect(page.locator("#picture")).to_be_visible()
        assert page.url == panel.url
    expect(page.locator("#headline")).to_have_text("Not connected")
    with on_a_rig(tmp_path, pace=1, network=True, port=panel.port):
        reach(page, "idle")
