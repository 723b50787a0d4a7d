// Swaps in the pictures that were drawn in advance for the sliders' positions.
(() => {
  const root = document.currentScript.parentNode;
  const stored = JSON.parse(root.querySelector('script[type="application/json"]').textContent);
  const sliders = [...root.querySelectorAll("input")];
  const outputs = root.querySelectorAll("output");
  const images = root.querySelectorAll("img");

  function show() {
    stored.frames[sliders.map((slider) => slider.value).join()].forEach(([source, alt], i) => {
      images[i].src = stored.sources[source];
      images[i].alt = alt;
    });
    sliders.forEach((slider, i) => {
      outputs[i].textContent = stored.values[i][slider.value];
      slider.setAttribute("aria-valuetext", outputs[i].textContent);
    });
  }
  root.addEventListener("input", show);
  // The theme turns the page on an arrow key, and the lecture view on Page Down.
  root.addEventListener("keydown", (event) => event.stopPropagation());
  show();

  const button = root.querySelector("button");
  if (!button) return;
  const slider = button.parentNode.querySelector("input");
  let timer = null;
  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }
  function step() {
    slider.value = slider.value === slider.max ? 0 : Number(slider.value) + 1;
    show();
    if (slider.value === slider.max) pause();
  }
  button.addEventListener("click", () => {
    if (timer) return pause();
    button.textContent = "Pause";
    timer = setInterval(step, 600);
    step();
  });
  slider.addEventListener("input", pause);
})();
