/** Connects an explorer's sliders to its pre-rendered frames, which are named by position. */
export function initializeExplorer(explorer) {
  const sliders = [...explorer.querySelectorAll("input")];
  const image = explorer.querySelector("img");
  const status = explorer.querySelector("[role=status]");
  const directoryUrl = new URL(".", image.src);
  const prefetchedFrames = new Map();
  const getPositions = () => sliders.map((slider) => slider.valueAsNumber);
  const getFrameUrl = (positions) => new URL(`${positions.join("-")}.png`, directoryUrl).href;

  function prefetchFrame(src) {
    if (prefetchedFrames.has(src)) return;
    const frame = Object.assign(new Image(), { fetchPriority: "low", src });
    frame.onerror = () => prefetchedFrames.delete(src);
    prefetchedFrames.set(src, frame);
  }

  // Prefetches every frame that `slider` can reach, the nearest first.
  function prefetchFrames(slider) {
    const [positions, index] = [getPositions(), sliders.indexOf(slider)];
    const stops = Array.from({ length: Number(slider.max) + 1 }, (_, stop) => stop);
    stops.sort((a, b) => Math.abs(a - positions[index]) - Math.abs(b - positions[index]));
    for (const stop of stops) prefetchFrame(getFrameUrl(positions.with(index, stop)));
  }

  for (const slider of sliders) {
    const labels = JSON.parse(slider.dataset.labels);
    const renderValue = () => {
      slider.nextElementSibling.textContent = labels[slider.value];
      slider.setAttribute("aria-valuetext", labels[slider.value]);
    };
    renderValue();
    slider.addEventListener("input", () => {
      renderValue();
      image.loading = "eager";
      image.src = getFrameUrl(getPositions());
      // The previous frame stays in view until this one loads, so it is dimmed meanwhile.
      image.classList.toggle("loading", !image.complete);
      prefetchFrames(slider);
    });
    slider.addEventListener("focus", () => prefetchFrames(slider));
    slider.addEventListener("pointerdown", () => prefetchFrames(slider));
  }
  image.addEventListener("load", () => {
    image.classList.remove("loading");
    status.textContent = "";
  });
  image.addEventListener("error", () => {
    status.textContent = "This picture did not load. Check your connection, or reload the page.";
  });
}
