import { loadItem } from "./storage.js";

/** Shows each lesson's stored count of passes beside its link in the sidebar. */
export function renderSidebarProgress() {
  for (const link of document.querySelectorAll(".bd-docs-nav a")) {
    const lessonName = link.pathname.match(/.*notebooks\/(.+?)(\.html)?$/)?.[1];
    link.dataset.passed = loadItem(lessonName) ?? "";
  }
}

/** Scrolls to the element that the URL's fragment names, and moves the focus there. */
export async function focusFragment() {
  const target = document.querySelector("article :target");
  // After a reload or a step back, the browser restores the scroll position.
  if (!target || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  for (const details of document.querySelectorAll("details:has(:target)")) details.open = true;
  await document.fonts.ready;
  const alignment = target.matches("section") ? "start" : "center";
  if (!target.matches("summary, [tabindex]")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: alignment, behavior: "instant" });
}

/** Closes the drawer that holds the contents on a phone, then follows the clicked link. */
export function handleDrawerClick(event) {
  const link = event.target.closest("dialog[open] a[href]");
  if (!link) return;
  const drawer = link.closest("dialog");
  // On closing, the theme returns the focus to its button, which would cancel a scroll.
  drawer.addEventListener("close", () => location.assign(link.href), { once: true });
  event.preventDefault();
  drawer.close();
}
