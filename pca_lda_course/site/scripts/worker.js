// Loads Pyodide, NumPy and the checker, and then runs cells with browser_runtime.py.

let runtime;

function reportProgress(progress) {
  postMessage({ progress });
}

async function fetchBytes(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function startPyodide(directory) {
  const indexURL = new URL(`${directory}/`, import.meta.url).href;
  // Pyodide hangs if these fail to load. After this request it finds them in the cache.
  const fileNames = ["pyodide.asm.wasm", "python_stdlib.zip"];
  await Promise.all(fileNames.map((name) => fetchBytes(indexURL + name)));
  reportProgress("Starting Python (step 2 of 3)…");
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  return loadPyodide({ indexURL, packageBaseUrl: indexURL });
}

async function loadRuntime(urls, lesson) {
  reportProgress("Fetching Python, about 19 MB the first time (step 1 of 3)…");
  const [pyodide, numpyWheel, checkerArchive, snapshots] = await Promise.all([
    startPyodide(urls.pyodide),
    ...[urls.numpy, urls.checker, urls.variables].map(fetchBytes),
  ]);
  reportProgress("Starting NumPy and the checker (step 3 of 3)…");
  for (const archive of [numpyWheel, checkerArchive]) pyodide.unpackArchive(archive, "zip");
  const { LessonRuntime } = pyodide.pyimport("browser_runtime");
  return LessonRuntime(JSON.stringify(lesson), pyodide.toPy(snapshots), reportProgress);
}

self.onmessage = async ({ data: { urls, lesson, sources } }) => {
  try {
    runtime ??= await loadRuntime(urls, lesson);
    postMessage({ result: JSON.parse(runtime.run_cells(JSON.stringify(sources))) });
  } catch (error) {
    console.error(error);
    const cause = String(error.message).trim().split("\n").at(-1);
    const summary = runtime ? "Python crashed" : "Python could not load. Check your connection";
    postMessage({ failure: `${summary} (${cause}).` });
  }
};
