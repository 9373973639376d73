"""The dashboard: how well the words are known, on photos that the model never saw."""

from flask import Blueprint, render_template

from searchengine.web import charts
from searchengine.web.context import paging, searcher
from searchengine.web.queries.quality import quality
from searchengine.web.queries.words import WordChoice, list_words
from searchengine.web.words import word_table

dashboard = Blueprint("dashboard", __name__)

_WORDS_NAMED = 24
_WORDS_IN_TABLE = 15


@dashboard.get("/dashboard")
def page() -> str:
    measured = quality(searcher())
    return render_template(
        "dashboard.html",
        scores=measured.scores,
        runs=measured.runs,
        trusted=list_words(searcher(), WordChoice(verdict="trusted"), _WORDS_NAMED),
        needy=list_words(searcher(), WordChoice(verdict="needs examples"), _WORDS_NAMED),
        scatter=charts.word_scatter(measured.words),
        sweep=charts.threshold_sweep(measured.sweep),
        calibration=charts.calibration(measured.calibration),
        convergence=charts.convergence(measured.iterations),
        **word_table(*paging(_WORDS_IN_TABLE)),
    )
