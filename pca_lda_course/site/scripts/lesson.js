// The entry point for a lesson's page: exercises, progress, the download, sliders and quizzes.

import { createButton, createElement } from "./dom.js";
import { Exercise } from "./exercise.js";
import { renderSidebarProgress } from "./navigation.js";
import { PythonWorker } from "./python-worker.js";
import { persistQuizzes } from "./quizzes.js";
import { initializeExplorer } from "./sliders.js";
import { KEY_PREFIX, saveItem } from "./storage.js";

class LessonPage {
  #lesson;
  #pythonWorker;
  #exercises = [];
  #progressElements = [];
  #runningExercise = null;

  constructor(lesson, toolbarParents) {
    this.#lesson = lesson;
    this.#pythonWorker = new PythonWorker(lesson);
    for (const definition of lesson.exercises) {
      const exercise = new Exercise(definition, {
        lessonName: lesson.name,
        earlierExercises: [...this.#exercises],
        onChange: () => this.#renderProgress(),
        onRun: (target) => this.#runExercise(target),
        onStop: () => this.#pythonWorker.terminate("Stopped. Your code is safe."),
      });
      this.#exercises.push(exercise);
    }
    for (const parent of toolbarParents) parent.append(this.#createToolbar());
    this.#renderProgress();
    // The lesson may be edited in another tab, even while this page is in the back-forward cache.
    addEventListener("storage", ({ key }) => {
      this.#reloadAnswers(this.#exercises.filter((exercise) => key === KEY_PREFIX + exercise.key));
    });
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted) this.#reloadAnswers(this.#exercises);
    });
  }

  #createToolbar() {
    const progress = createElement("span", { role: "status" });
    const message = createElement("p", { role: "status" });
    const label = this.#exercises.length ? "Download with your answers" : "Download the notebook";
    const button = createButton(label, () => this.#downloadNotebook(message));
    this.#progressElements.push(progress);
    return createElement("div", { className: "controls" }, button, progress, message);
  }

  #reloadAnswers(exercises) {
    for (const exercise of exercises) exercise.loadAnswer();
    if (exercises.length) this.#renderProgress();
  }

  async #runExercise(exercise) {
    if (this.#runningExercise) return;
    const sources = [...exercise.earlierExercises, exercise].map(({ answer }) => answer.code);
    const dependencies = Object.fromEntries(
      exercise.dependencies.map(({ name, answer }) => [name, answer.code]),
    );
    let earlierName; // Of the earlier exercise that is running, if any.
    this.#setRunningExercise(exercise);
    try {
      const result = await this.#pythonWorker.runCells(sources, (progress) => {
        earlierName = progress.match(/earlier exercise (\w+)/)?.[1];
        exercise.setStatus(progress);
      });
      exercise.setStatus("");
      exercise.saveAnswer({ ran: sources.at(-1), dependencies, ...result });
    } catch (error) {
      const locationText = earlierName ? ` Python was in the earlier exercise ${earlierName}.` : "";
      exercise.setStatus(error.message + locationText);
    }
    this.#setRunningExercise(null);
  }

  #setRunningExercise(runningExercise) {
    this.#runningExercise = runningExercise;
    for (const exercise of this.#exercises) exercise.renderControls(runningExercise);
  }

  #renderProgress() {
    for (const exercise of this.#exercises) exercise.renderStaleness();
    const { name, labOnlyCount } = this.#lesson;
    const exerciseCount = this.#exercises.length;
    const passedCount = this.#exercises.filter((exercise) => exercise.hasPassed).length;
    const verb = labOnlyCount === 1 ? "needs" : "need";
    const labOnlyText = labOnlyCount ? ` here; ${labOnlyCount} more ${verb} JupyterLab` : "";
    const countText = `${passedCount} of ${exerciseCount} passed${labOnlyText}`;
    const text = exerciseCount ? `${countText}. Your answers are kept in this browser only.` : "";
    for (const element of this.#progressElements) {
      if (element.textContent !== text) element.textContent = text; // Each change is announced.
    }
    saveItem(name, passedCount ? `${passedCount}/${exerciseCount + labOnlyCount}` : "");
    renderSidebarProgress();
  }

  async #downloadNotebook(message) {
    const { name, assetUrl, installationUrl } = this.#lesson;
    let notebook;
    try {
      notebook = await (await fetch(`${assetUrl}/blank.ipynb`)).json();
    } catch {
      message.textContent = "The notebook did not load. Check your connection, or reload the page.";
      return;
    }
    for (const { cellId, stub, answer, staleReason } of this.#exercises) {
      if (answer.code === stub) continue;
      const cell = notebook.cells.find(({ id }) => id === cellId);
      Object.assign(cell, { source: answer.code, outputs: (!staleReason && answer.outputs) || [] });
    }
    const blob = new Blob([JSON.stringify(notebook, null, 1)], {
      type: "application/x-ipynb+json",
    });
    const pathSegments = ["pca-lda-course", "notebooks", ...`${name}.ipynb`.split("/")];
    createElement("a", { href: URL.createObjectURL(blob), download: pathSegments.at(-1) }).click();
    message.replaceChildren(
      "To open it, ",
      createElement("a", { href: installationUrl }, "download and install the course"),
      `, and move the notebook into ${pathSegments.slice(0, -1).join("/")}. It replaces the blank `,
      "one; if you have already worked in that, rename it first.",
    );
  }
}

const introduction = document.getElementById("lesson");
const lesson = JSON.parse(introduction.querySelector("script").textContent);
new LessonPage(lesson, [introduction, document.querySelector("article")]);
document.querySelectorAll(".explorer").forEach(initializeExplorer);
persistQuizzes(lesson.name);
