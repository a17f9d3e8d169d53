import { findNames } from "./dependencies.js";
import { createButton, createElement } from "./dom.js";
import { Editor, KEYBOARD_HELP } from "./editor.js";
import { loadItem, saveItem } from "./storage.js";

const STORAGE_WARNING = "This browser is not keeping your answers. Download them before you leave.";

// The checker escapes whatever its HTML quotes. Streams are plain text.
function renderOutput({ output_type, name, text, data }) {
  if (output_type !== "stream") return createElement("div", { innerHTML: data["text/html"] });
  return createElement("pre", { className: name, textContent: text, tabIndex: 0 });
}

/**
 * An exercise's editor, controls and stored answer.
 *
 * The stored `answer` has the current `code`, and from the last run its `status` and `outputs`,
 * the code that `ran`, and `dependencies`: the code of each earlier exercise that it used, by name.
 */
export class Exercise {
  #editor;
  #output;
  #initialOutput;
  #status = createElement("p", { role: "status" });
  #staleNotice = createElement("p", { className: "stale-notice" });
  #runButton;
  #stopButton;
  #onChange;

  constructor(definition, { lessonName, earlierExercises, onChange, onRun, onStop }) {
    Object.assign(this, definition, { earlierExercises, key: `${lessonName}/${definition.name}` });
    this.#onChange = onChange;
    this.#output = document.querySelector(`[data-exercise="${this.name}"]`);
    this.#output.ariaLive = "polite";
    this.#output.before(this.#staleNotice);
    this.#initialOutput = [...this.#output.childNodes];

    const helpText = createElement("p", { id: `${this.name}-keys`, className: "keyboard-help" });
    helpText.append(KEYBOARD_HELP);
    this.#editor = new Editor({
      label: `Your code for ${this.name}`,
      descriptionId: helpText.id,
      onChange: (code) => this.saveAnswer({ code }),
      onRun: () => onRun(this),
    });
    this.#runButton = createButton("Run this cell", () => onRun(this));
    this.#stopButton = Object.assign(createButton("Stop", onStop), { hidden: true });
    const resetButton = createButton("Start again", () => this.#resetAnswer());
    // Stop comes last, so that no button moves when it appears or disappears.
    const buttons = [this.#runButton, resetButton, this.#stopButton];
    const controls = createElement("div", { className: "controls" }, ...buttons, this.#status);

    const cell = this.#output.closest(".cell");
    const input = cell.querySelector(".cell_input");
    cell.classList.add("exercise");
    cell.id = input.querySelector("pre").id; // Search results link to it.
    input.replaceChildren(this.#editor.element);
    input.after(helpText, controls);
    this.loadAnswer();
  }

  /** The earlier exercises whose definitions this one uses, directly or through one another. */
  get dependencies() {
    const requiredNames = new Set(this.names.freeNames);
    return this.earlierExercises.toReversed().filter(({ name, names }) => {
      if (!requiredNames.has(name) && requiredNames.isDisjointFrom(names.globalNames)) return false;
      for (const freeName of names.freeNames) requiredNames.add(freeName);
      return true;
    });
  }

  /** Why the last run's outputs are out of date, or "" if they are not. */
  get staleReason() {
    const { code, ran: executedCode, outputs, dependencies } = this.answer;
    if (!outputs) return "";
    if (code !== executedCode) return "You have changed the code since this result.";
    // Answers that version 0.3 stored have no `dependencies`.
    const changedExercise = dependencies
      ? this.earlierExercises.find(
          ({ name, answer }) => name in dependencies && dependencies[name] !== answer.code,
        )
      : this.dependencies.findLast((dependency) => !dependency.hasPassed);
    return changedExercise
      ? `This builds on ${changedExercise.name}, which has changed. Run it again.`
      : "";
  }

  get hasPassed() {
    return this.answer.status === "passed" && !this.staleReason;
  }

  loadAnswer() {
    const keys = [this.key, ...this.formerLessons.map((lesson) => `${lesson}/${this.name}`)];
    this.answer = { code: this.stub, ...keys.map(loadItem).find(Boolean) };
    this.names = findNames(this.answer.code);
    this.#editor.loadCode(this.answer.code);
    this.#renderOutputs();
  }

  saveAnswer(changes) {
    Object.assign(this.answer, changes);
    this.names = findNames(this.answer.code);
    if (!saveItem(this.key, this.answer)) this.setStatus(STORAGE_WARNING);
    if ("outputs" in changes) this.#renderOutputs();
    this.#onChange();
  }

  setStatus(message) {
    this.#status.textContent = message;
  }

  /** `runningExercise` is the page's exercise that Python is running, or null. */
  renderControls(runningExercise) {
    if (!runningExercise && document.activeElement === this.#stopButton) this.#runButton.focus();
    this.#runButton.ariaDisabled = Boolean(runningExercise);
    this.#stopButton.hidden = !runningExercise;
    this.#status.classList.toggle("busy", runningExercise === this);
  }

  renderStaleness() {
    const { staleReason } = this;
    this.#staleNotice.textContent = staleReason;
    // A verdict that no longer holds is hidden. Feedback on a mistake stays while it is fixed.
    this.#output.hidden = Boolean(staleReason) && this.answer.status === "passed";
  }

  #renderOutputs() {
    const outputs = this.answer.outputs?.map(renderOutput) ?? this.#initialOutput;
    this.#output.replaceChildren(...outputs);
  }

  #resetAnswer() {
    const isEdited = this.answer.code !== this.stub;
    if (isEdited && !confirm("Replace your code with the blank exercise?")) return;
    this.#editor.replaceCode(this.stub);
    this.saveAnswer({ ran: null, status: null, outputs: null, dependencies: null });
  }
}
