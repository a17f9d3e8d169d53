import { createButton, createElement } from "./dom.js";

const MIN_LEGIBLE_SCALE = 0.7;

/** Lets a tap or a button show `image` at full size, in a container that scrolls sideways. */
export function enableZoom(image) {
  const viewport = createElement("div", { className: "figure-viewport" });
  const button = createButton("Enlarge figure", () => toggleZoom(0));
  button.className = "figure-zoom";
  image.replaceWith(viewport, button);
  viewport.append(image);

  // `centerFraction` is the horizontal position to centre, from 0 to 1.
  function toggleZoom(centerFraction) {
    const isZoomed = viewport.classList.toggle("zoomed");
    button.textContent = isZoomed ? "Fit figure to the screen" : "Enlarge figure";
    viewport.scrollLeft = centerFraction * viewport.scrollWidth - viewport.clientWidth / 2;
  }

  image.addEventListener("click", ({ offsetX }) => {
    if (!button.hidden) toggleZoom(offsetX / image.clientWidth);
  });
  new ResizeObserver(() => {
    const fullWidth = image.getAttribute("width") ?? image.naturalWidth;
    const isZoomed = viewport.classList.contains("zoomed");
    button.hidden = !isZoomed && viewport.clientWidth >= MIN_LEGIBLE_SCALE * fullWidth;
  }).observe(viewport);
}
