"""The two ways in which Sandlot says no."""

from typing import Any, Literal

from sandlot.games.base import GameError, IllegalMove

Code = Literal[
    "bad_request",
    "bad_token",
    "not_found",
    "room_full",
    "not_seated",
    "not_your_turn",
    "illegal_move",
    "stale",
    "game_over",
    "not_allowed",
    "too_late",
    "rate_limited",
    "unavailable",
]


class Refusal(Exception):
    """A request that changed nothing. `why` and `params` let a page say `message` in its own language."""

    def __init__(self, code: Code, message: str, why: str | None = None, /, **params: str | int) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.why = why
        self.params = params

    @classmethod
    def of(cls, error: GameError) -> "Refusal":
        code: Code = "illegal_move" if isinstance(error, IllegalMove) else "bad_request"
        return cls(code, error.message, error.why, **error.params)

    def body(self) -> dict[str, Any]:
        body: dict[str, Any] = {"code": self.code, "message": self.message}
        if self.why:
            body |= {"why": self.why, "params": self.params}
        return body


class Unavailable(Refusal):
    """The store did not answer, so the request may or may not have been stored."""

    def __init__(self, message: str = "the store does not answer; try again", why: str | None = None) -> None:
        super().__init__("unavailable", message, why)


class Fatal(Exception):
    """A reason why a command cannot run, in one line for the operator."""
