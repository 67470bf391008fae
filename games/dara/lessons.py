"""Positions that teach: one for each of the tips."""

from sandlot.games.base import Lesson

_RECORDS = {
    "gap": """
        d2 d3 c2 e2 a2 b2 c3 e3 d4 f1 f4 c4 b1 a5 a1 c1 e1 b4 a4 a3 b3 f5
    """,
    "shuttle": """
        c3 d5 b3 d2 c1 e2 b2 b1 b5 d4 f2 e4 c4 e1 f1 a1 f5 a4 e3 c5 e5 a2 a5 d1 b5-b4 xe4 d2-d3 xc1 b2-c2
        xa2 d1-c1 xb3 e3-f3 xa4 d3-e3 xc2 a5-a4 xd4 a1-a2 b4-b3 e1-d1 xb3 f1-e1 c1-c2 f5-f4 xc2 e2-d2 f2-e2
        e3-d3 xf3 f4-e4 d3-e3 e4-d4 e3-d3 xc4 e5-e4 d2-c2 e4-e3 xc2 d1-c1 e3-e4 a2-a1 xe4 a4-b4 a1-a2 c3-c4
        xa2 c5-b5 d4-e4 d5-d4 e4-e3 xb5 c1-c2
    """,
    "take": """
        c4 f3 d5 b5 d3 e3 c2 d4 b2 c3 b3 e4 a5 d2 a4 a3 e5 b4 f4 c5 d1 a2 e1 b1 c2-c1 xa3 d2-e2 xc1 f4-f5
        xd4 e4-d4 b3-a3 xd4 c3-b3 xe1 c4-d4 xe2 b4-c4 a4-b4 b3-c3 xb4 e5-e4 f3-f4 e4-e5 xb5 c3-b3 d3-c3
        e3-d3 c3-c2 d3-c3 xb2 c2-b2 c4-b4 a5-b5 b4-c4 xd4 d5-d4 b3-b4 d4-d5 xb4 a2-a1 d5-d4 c5-d5 b2-a2
        d5-c5 xf5 d1-e1 c3-c2 b5-b4 c2-c1 xb4 e5-e4 c1-c2 e4-e3 c2-c1 xa3 e1-e2 c1-c2 d4-e4
    """,
    "freeze": """
        e5 e4 f3 a5 e1 d5 f4 b2 b1 d3 c1 c5 e3 b3 a4 c2 f1 e2 c4 f2 a2 d1 c3 f5 a2-a1 xe2 d3-d2 xe5 c3-d3
        xb3 f5-e5 xe3 f3-e3 d2-e2 f4-f3 xd1 c2-d2 xc4 c1-d1 xe4 d5-d4 a4-a3 d4-d5 xf1 b1-c1 xd5 f2-f1 f3-f4
        f1-f2 xf4 c1-b1 f2-f3 d1-c1 xc5 b2-c2 xc1 b1-b2 e2-f2 b2-a2 xa5 f2-e2 xd3 a1-b1 e2-f2 b1-a1 xe5
        f2-e2 xe1 a3-a4 d2-d3 a4-a3 xf3 d3-d2 xe3 a1-b1 e2-e1 b1-c1 c2-b2 a3-a4 b2-b1 a2-b2 d2-c2 a4-a3
        e1-d1 a3-a4 b1-a1 b2-b1 c2-b2 c1-c2 b2-a2 b1-b2 d1-c1 c2-d2 c1-b1 d2-d1 a2-a3 d1-c1 a3-a2
    """,
}

LESSONS = tuple(Lesson(name, {}, tuple(record.split())) for name, record in _RECORDS.items())
