"""What `gambol quiz` does: it makes one page, and saves it or serves it."""

from __future__ import annotations

import asyncio
from pathlib import Path

from gambol import atomic
from gambol.screens.lesson import inlining
from gambol.screens.lesson.recorder import Stock
from gambol.screens.page import bridge, server, wire
from gambol.screens.page.scene import PageScene
from gambol.screens.quiz.cases import QUESTIONS
from gambol.screens.quiz.recording import record
from gambol.terminal import UsageError, say, tracked
from puppets.checks import choose


def quiz(kind: str | None = None, output: Path | None = None, port: int | None = None, browser: bool = True) -> None:
    """Ask questions of that `kind`, or of all kinds. Without an `output`, serve them until the program is ended."""
    if output is None:
        with server.listen(port) as listener:
            page = html(kind)
            server.announce(listener, "Ctrl-C here", browser)
            return asyncio.run(server.serve_page(listener, page))
    if port is not None:
        raise UsageError("--port does not go with -o, which saves the quiz and does not serve it")
    with atomic.writing(output) as temporary:
        size = temporary.write_bytes(html(kind).encode())
    topics = kind or "lameness, leads and gaits"
    say(f"Wrote {output}: a quiz on {topics}, in {size / 1e6:.1f} MB. Open it in a browser.")


def html(kind: str | None = None) -> str:
    """The page. `assets/quiz.js` picks among its cases."""
    questions = list(QUESTIONS.values()) if kind is None else [QUESTIONS[choose("quiz", kind, QUESTIONS)]]
    store, recordings = bytearray(), []
    stock = Stock(PageScene(bridge.Canvas()))
    for number, question in enumerate(tracked(questions)):
        for case in question.cases():
            about = {"question": number, "answer": case.answer, "truth": case.truth, "signs": case.signs}
            recordings.append(record(case, stock, store) | about)
    asked = [{"asks": question.asks, "answers": question.answers} for question in questions]
    index = wire.dumps({"stock": stock.whole, "recordings": recordings, "questions": asked})
    return inlining.page("Quiz", index, bytes(store), "quiz")
