// Python's own thread. It hands each request to `regcv_page.messages.answer`.

import { loadPyodide } from "pyodide";
// @ts-expect-error: Pyodide has no types for this file
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { reason } from "../dom";
import { loadFiles, loadMatplotlib, WAS_COMPILED } from "./files";
import type { News, Question } from "./messages";

type Answer = (request: string, show: (text: string) => void) => string;

const tell = (news: News): void => postMessage(news);
let running = 0; // the question's id

async function start(): Promise<Answer> {
  const files = await loadFiles((loaded, total) => tell({ loaded, total })).catch((error) => {
    throw new Error(`Python could not be downloaded (${reason(error)}). Check your connection.`);
  });
  tell({ loaded: 1, total: 1 });
  // Pyodide asks for its files by name, and gets the ones that are already here.
  self.fetch = async (asked) =>
    new Response(files[String(asked).replace(/.*\//, "")], {
      headers: { "Content-Type": "application/wasm" },
    });
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location.href).href,
    createPyodideModule,
  });
  pyodide.setStdin({ error: true });
  // Safari ends a worker only while it runs JavaScript. Looking into this makes any loop run some.
  pyodide.setInterruptBuffer(new Uint8Array(1));
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["libraries.zip", "package.zip"]) {
    pyodide.unpackArchive(files[name], "zip", { extractDir });
  }
  if (WAS_COMPILED) pyodide.pyimport("tiled_matmul");
  pyodide.pyimport("regcv_page.drawing").fetch_on_import((): string => {
    tell({ id: running, doing: "Loading matplotlib…" });
    try {
      pyodide.unpackArchive(loadMatplotlib(), "zip", { extractDir });
      return "";
    } catch (error) {
      return reason(error);
    } finally {
      tell({ id: running, doing: "Working…" });
    }
  });
  return pyodide.pyimport("regcv_page.messages").answer;
}

const started = start();
started.catch((error) => tell({ failure: reason(error) }));

self.onmessage = async ({ data: { id, request } }: MessageEvent<Question>) => {
  const answer = await started.catch(() => undefined);
  if (!answer) return;
  running = id;
  tell({ id, started: true });
  try {
    tell({ id, reply: answer(request, (shown) => tell({ id, shown })) });
  } catch (error) {
    tell({ failure: `Python broke down (${reason(error).trim().split("\n").at(-1)}).` });
  }
};
