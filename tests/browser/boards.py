"""Playing moves on the page's boards, as a person would."""

from playwright.async_api import Locator, Page


def target(page: Page, name: str) -> Locator:
    """A Dara hole (`c3`), a Dots line (`a1-b1`) or a Streaks wedge (`t2`)."""
    return page.locator(f'[data-board] [data-target="{name}"]')


def targets_of(game: str, move: str) -> list[str]:
    """The targets that a move takes, in order: two for a Dara slide, otherwise one."""
    return move.removeprefix("x").split("-") if game == "dara" else [move]


async def wait_for_turn(page: Page, game: str) -> None:
    await page.locator(f'[data-board="{game}"][data-active="true"]').wait_for()


async def play_move(page: Page, game: str, move: str) -> None:
    """Click a move, given in its stored spelling, once the board takes one."""
    await wait_for_turn(page, game)
    for name in targets_of(game, move):
        await target(page, name).click()
