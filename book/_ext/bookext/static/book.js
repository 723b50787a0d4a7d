// A wide formula, table or listing scrolls by itself, so the keyboard must be able to reach it.
document.addEventListener("DOMContentLoaded", async () => {
  await window.MathJax?.startup?.promise;
  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    }
  });
  const scrollers = "div.math, div.math mjx-container, pre, .text_html, .pst-scrollable-table-container";
  document.querySelector("article")?.querySelectorAll(scrollers).forEach((e) => watcher.observe(e));
});
