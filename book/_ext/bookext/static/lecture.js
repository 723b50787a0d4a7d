// Shrinks any slide that is taller than the screen.
async function fitSlides() {
  await window.MathJax?.startup?.promise;
  for (const slide of document.querySelectorAll(".lecture-slide")) {
    for (let zoom = 1; zoom > 0.5; zoom -= 0.05) {
      for (const part of slide.children) part.style.zoom = zoom;
      if (slide.offsetHeight <= innerHeight) break;
    }
  }
}
addEventListener("load", fitSlides);
addEventListener("resize", fitSlides);
