// Downloading Python's files, once. Each address has a hash in it, so a kept copy is never stale.

declare const FILES: Record<string, { path: string; size: number }>; // written in by the build
declare const MATPLOTLIB: { path: string; size: number } | null;

/** Whether the build had its compiler, which makes both matplotlib and `tiled_matmul`. */
export const WAS_COMPILED = MATPLOTLIB !== null;

/** It blocks, as the import that wants it cannot wait. The browser's own cache keeps the file. */
export function loadMatplotlib(): Uint8Array {
  if (!MATPLOTLIB) throw new Error("This site was built without matplotlib.");
  const request = new XMLHttpRequest();
  request.open("GET", MATPLOTLIB.path, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
    if (request.response.byteLength === MATPLOTLIB.size) return new Uint8Array(request.response);
  } catch {
    // It is reported below, as a file that came incomplete is.
  }
  throw new Error("matplotlib could not be downloaded. Check your connection, and run again.");
}

export async function loadFiles(
  report: (loaded: number, total: number) => void,
): Promise<Record<string, Uint8Array<ArrayBuffer>>> {
  const address = (path: string): string => new URL(path, location.href).href;
  const total = Object.values(FILES).reduce((sum, file) => sum + file.size, 0);
  // There is no store on a plain http host, or where the browser forbids one.
  const store = await self.caches?.open(address(".")).catch(() => undefined);
  let loaded = 0;

  async function load(path: string, size: number): Promise<Uint8Array<ArrayBuffer>> {
    const kept = await store?.match(address(path));
    const response = kept ?? (await fetch(address(path)));
    if (!response.ok) throw new Error(`status ${response.status}`);
    const counter = new TransformStream<Uint8Array>({
      transform(chunk, next) {
        loaded += chunk.length;
        if (!kept) report(loaded, total);
        next.enqueue(chunk);
      },
    });
    const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
    if (bytes.byteLength !== size) throw new Error("a file came incomplete");
    if (!kept) await store?.put(address(path), new Response(bytes)).catch(() => undefined);
    return new Uint8Array(bytes);
  }

  const files = await Promise.all(
    Object.entries(FILES).map(async ([name, { path, size }]) => [name, await load(path, size)]),
  );
  const current = Object.values(FILES).map((file) => address(file.path));
  for (const old of (await store?.keys()) ?? []) {
    if (!current.includes(old.url)) await store?.delete(old);
  }
  return Object.fromEntries(files);
}
