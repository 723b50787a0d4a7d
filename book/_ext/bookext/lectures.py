"""A view of each chapter for the projector, lifted from the parts that are tagged ``slide``."""

from pathlib import Path

from bs4 import BeautifulSoup
from sphinx.application import Sphinx


def lecture(page: str, chapter: str) -> str:
    """Return the slides of a built ``page``. They keep its styles, maths and widgets."""
    soup = BeautifulSoup(page, "html.parser")
    assert soup.html and soup.head and soup.body and soup.article and soup.article.h1
    for anchor in soup.select("a.headerlink"):
        anchor.decompose()
    help_line = f'<p>Page Down moves on. <a href="{chapter}">Back to the chapter</a></p>'
    slides = [f'<section class="lecture-slide">{soup.article.h1}{help_line}</section>']
    for part in soup.article.select(".slide, .tag_slide .cell_output"):
        for link in part.select('a[href^="#"]'):  # its target may not be on a slide
            link["href"] = f"{chapter}{link['href']}"
        heading = part.find_previous("h2") or ""
        slides.append(f'<section class="lecture-slide">{heading}{part}</section>')
    for script in soup.head.select("script"):  # the theme's scripts look for its menus
        if "mathjax" not in str(script).lower():
            script.decompose()
    return (
        f'<!DOCTYPE html><html lang="en" class="lecture" data-theme="light">{soup.head}'
        f'<body><main class="bd-content"><article class="bd-article">{"".join(slides)}'
        '</article></main><script src="../../_static/lecture.js"></script></body></html>'
    )


def write_lectures(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    for name in app.env.found_docs:
        if name.startswith("book/chapters/"):
            page = Path(app.outdir) / f"{name}.html"
            slides = lecture(page.read_text(encoding="utf-8"), page.name)
            page.with_stem(f"{page.stem}-lecture").write_text(slides, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("build-finished", write_lectures)
