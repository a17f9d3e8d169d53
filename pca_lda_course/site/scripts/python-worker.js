// The script's data attributes name the runtime's files, relative to the script.
const { src: SCRIPT_URL, dataset: RUNTIME_FILES } = document.currentScript;

/** Python, in a worker so that it can be terminated. Nothing is fetched until the first run. */
export class PythonWorker {
  #lesson;
  #worker = null;
  #reject = null;

  constructor(lesson) {
    this.#lesson = lesson;
  }

  /** Resolves to the result of `LessonRuntime.run_cells`, or rejects with a learner's message. */
  runCells(sources, onProgress) {
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      const reportFailure = (cause) =>
        this.terminate(`${cause} Your code is safe, and you can try again.`);
      if (location.protocol === "file:") {
        return this.terminate("Python cannot load from a file on disk. Serve the site's folder.");
      }
      try {
        this.#worker ??= new Worker(new URL(RUNTIME_FILES.worker, SCRIPT_URL), { type: "module" });
      } catch {
        return reportFailure("Python could not load in this browser.");
      }
      this.#worker.onerror = () => reportFailure("Python could not load. Check your connection.");
      this.#worker.onmessage = ({ data }) => {
        if (data.progress) onProgress(data.progress);
        else if (data.failure) reportFailure(data.failure);
        else resolve(data.result);
      };
      const variablesUrl = new URL(`${this.#lesson.assetUrl}/variables.bin`, location).href;
      const urls = { ...RUNTIME_FILES, variables: variablesUrl };
      this.#worker.postMessage({ urls, lesson: this.#lesson, sources });
    });
  }

  terminate(message) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#reject?.(new Error(message));
  }
}
